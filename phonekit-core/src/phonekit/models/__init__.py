"""Fitted systems, and the one file that each is saved as."""
