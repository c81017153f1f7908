"""The corpus layouts that phonekit knows."""
