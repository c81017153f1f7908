"""The packages that `phonekit new-plugin` writes."""
