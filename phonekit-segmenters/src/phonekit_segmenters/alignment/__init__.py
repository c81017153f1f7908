"""Forced alignment: timing a known sequence of phones."""
