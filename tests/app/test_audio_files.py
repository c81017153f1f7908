import pickle

import numpy as np
import pytest
from corpus_trees import labelled, put, sound, tone
from hypothesis import given, settings
from hypothesis import strategies as st

import phonekit
from phonekit_app.formats.audio import AudioFile

KINDS = [  # format, coding, rate, and how far the coding may move a sample
    ("WAV", "PCM_16", 8_000, 1e-3),
    ("WAVEX", "PCM_24", 96_000, 1e-3),
    ("WAV", "FLOAT", 44_100, 1e-3),
    ("WAV", "ULAW", 8_000, 0.02),
    ("RF64", "PCM_32", 48_000, 1e-3),
    ("W64", "PCM_16", 16_000, 1e-3),
    ("AIFF", "PCM_16", 22_050, 1e-3),
    ("NIST", "PCM_16", 16_000, 1e-3),
    ("FLAC", "PCM_24", 22_050, 1e-3),
    ("OGG", "VORBIS", 32_000, 0.05),
    ("OGG", "OPUS", 48_000, 0.05),
]


@pytest.fixture(params=KINDS, ids=lambda kind: f"{kind[0]}-{kind[1]}")
def coded(request, tmp_path):
    """Three seconds of a tone under a name that says nothing, and its coding's error."""
    format, subtype, rate, error = request.param
    return sound(tmp_path / "a.wav", rate, tone(rate, 3), format=format, subtype=subtype), error


def test_every_coding_gives_the_same_tone_at_the_wanted_rate(coded):
    path, error = coded
    audio = phonekit.read_audio(path, rate=16_000)
    assert (audio.samples.dtype, audio.duration) == (np.float32, 3)
    assert np.abs(audio.samples - tone(16_000, 3))[2_000:-2_000].max() < error


def test_a_range_is_that_part_of_the_whole(coded, capfd):
    file = AudioFile(coded[0])
    whole = file.read(0, file.length)
    for start in (1, file.length // 2, file.length - 700):
        error = np.abs(file.read(start, start + 700) - whole[start : start + 700]).max()
        assert error < (2e-3 if coded[1] == 0.05 and file.rate == 48_000 else 1e-6)
    assert capfd.readouterr().err == ""


def test_a_truncated_file_says_so(coded):
    path = put(coded[0], coded[0].read_bytes()[: coded[0].stat().st_size * 9 // 10])
    with pytest.raises(phonekit.PhonekitError, match="truncated"):
        phonekit.read_audio(path)


@pytest.mark.parametrize("size", [b"\xff" * 4, bytes(4)])
def test_a_wav_that_was_written_to_a_pipe_is_whole(size, tmp_path):
    data = sound(tmp_path / "a.wav").read_bytes()
    put(tmp_path / "a.wav", data[:4] + size + data[8:40] + size + data[44:])
    assert phonekit.read_audio(tmp_path / "a.wav").duration == 0.5


def test_a_file_pickles_small_and_its_digest_follows_content_and_channel(tmp_path):
    path = sound(tmp_path / "a.wav", samples=np.column_stack([tone(), tone(hz=900)]))
    digests = {AudioFile(path, channel).digest for channel in (None, 1, 2)}
    assert len(pickle.dumps(AudioFile(path))) < 600
    assert len(digests | {AudioFile(sound(path)).digest}) == 4


def test_stereo_is_mixed_down_saying_so_or_a_channel_is_chosen(cli, tmp_path):
    left, right = tone(), tone(hz=900)
    path = sound(labelled(tmp_path / "a.wav"), samples=np.column_stack([left, right]))
    assert np.allclose(phonekit.read_audio(path).samples, (left + right) / 2, atol=1e-4)
    assert np.allclose(phonekit.read_audio(path, channel=2).samples, right, atol=1e-4)
    assert "2 channels are mixed down" in cli("check", tmp_path).out
    assert "No problems" in cli("check", tmp_path, "--channel", 2).out
    assert "has no channel 3" in cli("check", tmp_path, "--channel", 3).out


@pytest.mark.parametrize("hum", [0.03, 0.3])
@pytest.mark.parametrize("harmonics", [1, 20])
def test_hum_in_both_channels_does_not_hide_that_their_speech_cancels(hum, harmonics, tmp_path):
    time = np.arange(48_000) / 16_000
    speech = 0.1 * np.random.default_rng(0).normal(size=len(time)) * (np.sin(9 * time) > 0)
    buzz = hum / 2 * sum(np.sin(2 * np.pi * 50 * n * time) / n for n in range(1, harmonics + 1))
    for name, right in {"inverted": -speech, "alike": speech, "silent": 0 * speech}.items():
        sound(tmp_path / f"{name}.wav", samples=np.column_stack([speech + buzz, right + buzz]))
    with pytest.raises(phonekit.PhonekitError, match="channels that cancel"):
        phonekit.read_audio(tmp_path / "inverted.wav")
    for name in ("alike", "silent"):
        assert phonekit.read_audio(tmp_path / f"{name}.wav").duration == 3


SHORTEN = (
    b"NIST_1A\n   1024\nchannel_count -i 1\nsample_rate -i 16000\nsample_n_bytes -i 2\n"
    b"sample_coding -s26 pcm,embedded-shorten-v2.00\nend_head\n"
).ljust(2000)
BAD = {
    "shorten.sph": (lambda path: put(path, SHORTEN), "sph2pipe"),
    "empty.wav": (lambda path: put(path, b""), "is empty"),
    "page.wav": (lambda path: put(path, "<html>Not found</html>"), "not audio"),
    "phone.m4a": (lambda path: put(path, b"\0\0\0\x18ftypM4A " + bytes(99)), "damaged"),
    "pointer.wav": (lambda path: put(path, "version https://git-lfs"), "git lfs pull"),
    "header.wav": (lambda path: sound(path, samples=[]), "holds no samples"),
    "nan.wav": (lambda path: sound(path, samples=[0.0, np.nan], subtype="FLOAT"), "NaN"),
    "rate.wav": (lambda path: sound(path, 1, [0.0]), "sample rate of 1 Hz"),
    "link.wav": (lambda path: path.symlink_to("nowhere"), "No such file"),
    "cancel.wav": (lambda path: sound(path, samples=np.outer(tone(), [1, -1])), "--channel"),
}


def test_each_bad_file_is_listed_with_its_cause_and_the_rest_is_done(cli, tmp_path):
    labelled(tmp_path / "in" / "good.wav")
    for name, (write, _) in BAD.items():
        write(tmp_path / "in" / name)
    checked = cli("check", tmp_path / "in")
    made = cli("features", "mfcc", tmp_path / "in", "--out", tmp_path / "out")
    assert (checked.code, made.code) == (3, 3)
    assert [path.name for path in (tmp_path / "out").glob("*.npz")] == ["good.npz"]
    for report in (checked.out, made.err):
        for name, (_, cause) in BAD.items():
            assert any(name in line and cause in line for line in report.splitlines()), name


@settings(max_examples=150)
@given(
    format=st.sampled_from(["WAV", "NIST", "FLAC", "AIFF"]),
    at=st.integers(0, 200),
    damage=st.binary(min_size=1, max_size=4),
)
def test_a_damaged_header_gives_audio_or_our_own_error(tmp_path_factory, format, at, damage):
    path = sound(tmp_path_factory.getbasetemp() / "damaged", 8_000, tone(800), format=format)
    data = path.read_bytes()
    put(path, data[:at] + damage + data[at + len(damage) :])
    try:
        assert np.isfinite(phonekit.read_audio(path, channel=1).samples).all()
    except phonekit.PhonekitError as error:
        assert str(path) in str(error)
