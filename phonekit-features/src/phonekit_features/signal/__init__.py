"""Steps from audio to audio."""
