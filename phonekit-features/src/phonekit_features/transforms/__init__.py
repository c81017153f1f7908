"""Steps from frames to frames."""
