"""What holds for all steps: chunked equals whole, and odd audio gives finite values."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from synthetic_speech import speech

from phonekit import Audio, feature
from phonekit.data.audio import BLOCK_SECONDS
from phonekit.data.frames import Frames, Grid

SIGNAL_STEPS = {
    "unit-power": {},
    "preemphasis": {},
    "noise": {"colour": "pink", "snr_db": [0, 20]},
    "telephone": {},
    "reverb": {"rt60_ms": [100, 300], "direct_db": -5},
}
FRONT_ENDS = ["log-mel", "mfcc", "lpcc", "plp", "wp-erb", "wavelet-rms"]
TRANSFORMS = {
    "deltas": {"order": 3},
    "context": {"step": 3},
    "cms": {"variance": True},
    "standardise": {},
    "unity-variance": {},
    "min-max": {},
    "cbklt": {},
}
ODD_AUDIO = {
    "silence": np.zeros(2000),
    "offset": np.full(2000, 0.5),
    "clipped": np.clip(speech(0.125).samples * 100, -1, 1),
    "faint": speech(0.125).samples * 1e-25,
    "as integers": speech(0.125).samples * 32768,
    "click": np.arange(2000) == 1000,
    "one sample": np.ones(1),
    "empty": np.zeros(0),
}
rates = st.sampled_from([8000, 22050])


@cache
def long_speech(rate):
    return speech(BLOCK_SECONDS + 1.2345, rate)


@cache
def signal_both_ways(name, rate):
    step, audio = feature(name, **SIGNAL_STEPS[name]), long_speech(rate)
    assert step.context_ms is not None
    return step.stream(audio), step.prepare(audio)(audio)


@pytest.mark.parametrize("name", SIGNAL_STEPS)
@settings(max_examples=25)
@given(rate=rates, place=st.floats(0, 1), length=st.integers(1, 3000))
def test_any_range_of_a_signal_step_equals_the_whole(name, rate, place, length):
    stream, whole = signal_both_ways(name, rate)
    start = round(place * (len(whole) - length))
    part = stream.read(start, start + length)
    np.testing.assert_allclose(part, whole[start : start + length], atol=1e-6, rtol=1e-6)


@pytest.mark.parametrize("name", FRONT_ENDS)
@settings(max_examples=10)
@given(
    rate=rates,
    block_seconds=st.floats(0.05, 0.3),
    window_ms=st.sampled_from([20, 25, 32]),
    hop_ms=st.floats(2, 40),
)
def test_a_front_end_in_blocks_equals_the_whole(name, rate, block_seconds, window_ms, hop_ms):
    step, audio = feature(name, window_ms=window_ms, hop_ms=hop_ms), speech(0.7, rate)
    whole = step(audio)
    step.block_seconds = block_seconds
    stream = step.stream(audio)
    assert not isinstance(stream, Frames)
    assert stream.grid == whole.grid
    # How BLAS rounds a row depends on its place in the matrix.
    np.testing.assert_allclose(stream.loaded().values, whole.values, atol=1e-3, rtol=0)


@pytest.mark.parametrize("name", TRANSFORMS)
@settings(max_examples=10)
@given(hop=st.floats(0.5, 10), count=st.integers(61, 200))
def test_a_transform_in_blocks_equals_the_whole(name, hop, count):
    values = np.random.default_rng(count).normal(3, 2, (count, 4)).astype(np.float32)
    step = feature(name, **TRANSFORMS[name])
    step.fit(values, np.arange(count) % 3)
    stream = step.stream(Frames(values, Grid(count, hop, hop, 0)))
    whole = step(Frames(values, Grid(count, 0.01, 0.01, 0)))
    assert not isinstance(stream, Frames)
    np.testing.assert_allclose(stream.loaded().values, whole.values, atol=1e-5)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", [*SIGNAL_STEPS, *FRONT_ENDS])
def test_odd_audio_gives_finite_values(name):
    for what, samples in ODD_AUDIO.items():
        result = feature(name)(Audio(samples, 16000))
        assert np.isfinite(result.values if name in FRONT_ENDS else result.samples).all(), what


@pytest.mark.parametrize("name", SIGNAL_STEPS)
def test_silence_stays_silent(name):
    assert not feature(name)(Audio(np.zeros(2000), 16000)).samples.any()


@pytest.mark.parametrize("name", FRONT_ENDS)
@pytest.mark.parametrize("rate", [8000, 11025, 44100, 96000])
def test_front_ends_work_at_any_rate(name, rate):
    step = feature(name)
    values = step(speech(0.1, rate)).values
    assert values.shape[1] == step(speech(0.1)).values.shape[1]
    assert (values.std(axis=0) > 1e-4).all()  # an empty band would be constant
