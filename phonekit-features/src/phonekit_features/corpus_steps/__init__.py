"""Corpus steps that change the audio."""
