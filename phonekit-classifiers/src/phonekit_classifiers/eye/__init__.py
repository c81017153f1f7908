"""The eye model of graphical characters, and its pictures."""
