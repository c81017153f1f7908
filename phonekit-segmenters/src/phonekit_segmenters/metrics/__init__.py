"""Metrics that score a tier against a reference."""
