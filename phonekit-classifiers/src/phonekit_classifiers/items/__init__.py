"""What a pipeline classifies: segments, frames, or frames on and off boundaries."""
