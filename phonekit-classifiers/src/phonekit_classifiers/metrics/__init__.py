"""Metrics of classified items."""
