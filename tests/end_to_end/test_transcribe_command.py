import shutil

import numpy as np
import pytest
import soundfile

import phonekit
from phonekit import Tier
from phonekit_segmenters.recognition.whisper import speech_windows


@pytest.fixture
def audio(demo, tmp_path):
    return shutil.copy(demo / "sentences" / "slt" / "s01.flac", tmp_path)


def test_phones_are_ipa_with_empty_pauses(cli, audio, tmp_path):
    assert cli("transcribe", audio, "--out", tmp_path / "out").code == 0
    (phones,) = phonekit.read_labels(tmp_path / "out" / "s01.TextGrid")
    assert (phones.name, phones.labels[0], phones.labels[-1]) == ("phones", "", "")
    assert len(phones) > 15
    assert not any(map(str.isupper, phones.labels))
    assert phonekit.transcribe(audio).labels == phones.labels


def test_whole_stops_have_fewer_boundaries(cli, audio, tmp_path):
    counts = []
    for stops in ("whole", "split"):
        cli("segment", audio, "--stops", stops, "--out", tmp_path / stops)
        counts.append(len(phonekit.read_labels(tmp_path / stops / "s01.TextGrid")[0]))
    assert counts[0] < counts[1]


def test_an_option_of_words_needs_words(cli, audio, tmp_path):
    assert "go with --words" in cli("transcribe", audio, "--out", tmp_path, "--language", "tr").err


def test_windows_hold_all_speech_and_are_cut_at_pauses():
    starts = np.arange(0, 100, 0.1)
    starts = starts[(abs(starts - 24) > 0.25) & (abs(starts - 60) > 5)]
    phones = Tier.from_intervals("phones", [(start, start + 0.1, "a") for start in starts])
    windows = np.array(list(speech_windows(phones)))
    assert np.diff(windows).max() <= 30
    assert (windows[1:, 0] >= windows[:-1, 1] - 1e-9).all()
    assert windows[0, 1] == pytest.approx(24.05)
    assert all(((windows[:, 0] <= t) & (t < windows[:, 1])).any() for t in starts + 0.05)
    assert not ((windows[:, 0] < 60) & (windows[:, 1] > 60)).any()


def test_whispers_words_are_aligned_and_silence_gives_none(cli, data, tmp_path):
    pytest.importorskip("transformers")
    source = data / "timit-sample" / "dr1-fvmh0" / "sa1.wav"
    speech = soundfile.read(source)[0]
    soundfile.write(tmp_path / "late.wav", np.r_[np.zeros(40 * 16_000), speech], 16_000)
    soundfile.write(tmp_path / "silent.wav", np.zeros(32_000), 16_000)
    options = ("--words", "--whisper", "openai/whisper-tiny")
    done = cli("transcribe", tmp_path, "--out", tmp_path / "out", *options)
    if "Cannot load the model" in done.err:
        pytest.skip("needs the Hugging Face hub")
    assert "silent.wav: No words were heard" in done.err
    words, _ = phonekit.read_labels(tmp_path / "out" / "late.TextGrid")
    truth = phonekit.read_labels(source.with_suffix(".wrd"), rate=16_000)[0]
    for word in ("dark", "greasy", "water"):
        start = words.starts[words.labels.index(word)] - 40
        assert start == pytest.approx(truth.starts[truth.labels.index(word)], abs=0.06)
