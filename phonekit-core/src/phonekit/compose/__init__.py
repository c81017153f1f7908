"""Running feature steps: in chains, in blocks and through the cache."""
