"""Reading and writing audio and label files."""
