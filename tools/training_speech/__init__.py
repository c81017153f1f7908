"""The speech and other sounds that the shipped network is trained on, and their labels."""
