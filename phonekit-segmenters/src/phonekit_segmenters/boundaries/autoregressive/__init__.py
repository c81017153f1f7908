"""Tests for a change in an autoregressive model of the waveform."""
