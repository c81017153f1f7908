"""Commands that turn each of many recordings into one file."""
