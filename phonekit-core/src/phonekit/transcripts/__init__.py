"""Phone sequences without times: from text files, and from tiers of IPA words."""
