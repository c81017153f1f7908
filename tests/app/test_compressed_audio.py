"""MP3, M4A, WMA, video and piped files, made by the ffmpeg program, with Praat as an oracle."""

import shutil
import socket
import subprocess
import sys

import numpy as np
import parselmouth
import pytest
import soundfile
from corpus_trees import put, sound

import phonekit
from shell import call

pytestmark = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs the ffmpeg program")

RATE, SECONDS = 16_000, 12  # long enough to be decoded in two parts
NOISE = np.random.default_rng(0).normal(scale=0.1, size=RATE * SECONDS)
VIDEO = f"-f lavfi -i color=s=16x16:r=5:d={SECONDS}"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """Encode the noise. A name that starts with `piped` is written through a pipe."""
    folder = tmp_path_factory.mktemp("encoded")
    sound(folder / "source.wav", RATE, NOISE)

    def encode(name, options="", before=""):
        command = f"ffmpeg -v error -y {before} -i source.wav {options}".split()
        if name.startswith("piped"):
            return put(folder / name, subprocess.check_output([*command, "-"], cwd=folder))
        call(*command, name, cwd=folder)
        return folder / name

    return encode


def lag(later, earlier):
    size = 2 * max(len(later), len(earlier))
    spectrum = np.fft.rfft(later, size) * np.fft.rfft(earlier, size).conj()
    return (int(np.fft.irfft(spectrum).argmax()) + size // 2) % size - size // 2


@pytest.mark.parametrize(
    ("name", "options", "before"),
    [
        ("a.m4a", "-ar 44100 -b:a 32k", ""),
        ("lossless.m4a", "-c:a alac -ac 2", ""),
        ("a.aac", "", ""),
        ("a.wma", "-ar 44100", ""),
        ("a.mp4", "", VIDEO),
        ("a.mov", "-c:a pcm_s24le", VIDEO),
        ("piped.webm", "-ar 48000 -f webm", VIDEO),
        ("piped.flac", "-f flac", ""),
        ("piped.wav", "-f wav -rf64 always", ""),
    ],
)
def test_the_sound_is_where_it_was_and_a_range_is_that_part_of_it(name, options, before, made):
    path = made(name, options, before)
    audio = phonekit.read_audio(path, rate=RATE, channel=1)
    assert lag(audio.samples, NOISE) == 0
    assert audio.duration == pytest.approx(SECONDS, abs=0.07)
    file = phonekit.open_audio(path, channel=1)
    whole = file.read(0, file.length)
    for start in (1, 9 * file.rate, file.length - file.rate):
        stop = min(start + 2 * file.rate, file.length)
        assert np.array_equal(file.read(start, stop), whole[start:stop])


def test_sound_that_starts_after_the_picture_is_where_a_player_has_it(made):
    audio = phonekit.read_audio(made("late.mp4", before=f"{VIDEO} -itsoffset 1"))
    assert lag(audio.samples, NOISE) == RATE


@pytest.mark.parametrize(
    "options",
    [
        "-ar 44100 -t 2",
        "-ar 48000 -ac 2 -t 2 -write_xing 0",
        "-q:a 4 -write_xing 0 -id3v2_version 0",
        "-ar 22050 -q:a 4 -t 2",
        "-ar 8000 -t 2 -write_id3v1 1 -metadata title=Tagged",
    ],
)
def test_an_mp3_is_what_praat_shows(options, made, capfd):
    path = made("a.mp3", options)
    file, praat = phonekit.open_audio(path, channel=1), parselmouth.Sound(str(path)).values[0]
    assert file.length == len(praat)
    for start in (0, file.length - 9_000):
        assert np.abs(file.read(start, start + 9_000) - praat[start : start + 9_000]).max() < 1e-3
    assert capfd.readouterr().err == ""


def test_a_cover_picture_does_not_move_an_mp3(made):
    picture = "-f lavfi -i color=s=64x64:r=1:d=1,noise=alls=99"
    path = made("cover.mp3", "-map 0 -map 1 -c:v png -t 2", picture)
    assert lag(phonekit.read_audio(path).samples, parselmouth.Sound(str(path)).values[0]) == 0


def test_an_mp3_that_was_cut_out_of_another_is_where_praat_has_it(made, tmp_path):
    options = ["-t", 2, "-c", "copy", "-write_xing", 0, path := tmp_path / "cut.mp3"]
    call("ffmpeg", "-ss", 1, "-i", made("whole.mp3"), *options, cwd=tmp_path)
    assert lag(phonekit.read_audio(path).samples, parselmouth.Sound(str(path)).values[0]) == 0


def test_a_textgrid_made_for_an_mp3_fits_the_sound_in_praat(cli, tmp_path):
    samples = np.concatenate([NOISE[:RATE] / 1000, NOISE[:RATE], NOISE[:RATE] / 1000])
    soundfile.write(tmp_path / "a.mp3", samples, RATE)
    blind = ("--model", "spectral-change")  # the shipped model marks no noise
    assert cli("segment", tmp_path / "a.mp3", *blind, "--out", tmp_path / "out").code == 0
    praat = parselmouth.Sound(str(tmp_path / "a.mp3"))
    onset = praat.xs()[np.argmax(np.abs(praat.values[0]) > 0.1)]
    (tier,) = phonekit.read_labels(tmp_path / "out" / "a.TextGrid")
    assert onset > 1.06
    assert np.abs(tier.boundaries - onset).min() < 0.02
    assert tier.end == pytest.approx(praat.xmax)


@pytest.mark.parametrize("name", ["cut.mp3", "cut.m4a", "cut.webm", "cut.wma"])
def test_a_truncated_file_says_so(name, made):
    path = made(name, "-t 3 -movflags faststart")
    put(path, path.read_bytes()[: path.stat().st_size * 8 // 10])
    with pytest.raises(phonekit.PhonekitError, match="truncated"):
        phonekit.read_audio(path)


def test_a_video_without_sound_says_so(made):
    with pytest.raises(phonekit.PhonekitError, match="no sound track"):
        phonekit.open_audio(made("mute.mp4", "-an", VIDEO))


def test_a_playlist_opens_neither_a_url_nor_another_file(tmp_path):
    sound(tmp_path / "other.wav")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.aac"
        hls = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n"
        for name, text in {
            "a.m3u8": hls,
            "a.m4a": "ffconcat version 1.0\nfile other.wav\n",
        }.items():
            with pytest.raises(phonekit.PhonekitError, match="not audio"):
                phonekit.open_audio(put(tmp_path / name, text))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_ffmpeg_is_not_loaded_for_a_wav(tmp_path):
    sound(tmp_path / "a.wav")
    code = "import sys, phonekit; phonekit.read_audio('a.wav'); print('av' in sys.modules)"
    assert call(sys.executable, "-c", code, cwd=tmp_path) == "False\n"
