"""Recipes: from YAML to checked settings."""
