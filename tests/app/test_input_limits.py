"""Input past a limit is refused quickly, and a damaged list of files spoils nothing."""

import gzip
import json
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from corpus_trees import put, sound
from hypothesis import given, settings
from hypothesis import strategies as st

import phonekit_app
from phonekit import PhonekitError, PluginError

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (800_000_000, 800_000_000))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from pathlib import Path
import phonekit
from phonekit_app.corpus.discovery import find_recordings
from phonekit_app.corpus.transcript import read_turns
from phonekit_app.formats.audio import AudioFile
from phonekit_segmenters.pronunciation import pronounce

for folder in sorted(Path(sys.argv[1]).iterdir()):
    try:
        (found,) = find_recordings([folder])
        texts = [turn.text for turn in read_turns(found, AudioFile(found.audio))]
        pronounce(texts, dictionary="".join(path.read_text() for path in folder.glob("*.dict")))
    except phonekit.PhonekitError as error:
        print(folder.name, error)
"""


def hollow(path, head, size):
    """A file that takes no room on the disk."""
    with put(path, head).open("r+b") as file:
        file.truncate(size)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's caps on memory and time")
def test_refusals_need_little_memory_and_time(tmp_path):
    for name in ("words", "bytes", "entries", "speakers", "tiers"):
        sound(tmp_path / name / "a.wav")
    put(tmp_path / "words" / "a.txt", "so " * 3_000_000)
    hollow(tmp_path / "bytes" / "a.txt", b"so", 10**10)
    put(tmp_path / "entries" / "a.txt", "so")
    put(tmp_path / "entries" / "my.dict", "so s o\n" * 3_000_000)
    cues = (f"00:00.000 --> 00:00.400\n<v {number}>so\n\n" for number in range(1_000))
    put(tmp_path / "speakers" / "a.vtt", "".join(cues))
    put(tmp_path / "tiers" / "a.txt", "0\t0.4\tall at once\n" * 20_000)
    size = 101 * 3600 * 2_000
    form = struct.pack("<IHHIIHH", 16, 1, 1, 1_000, 2_000, 2, 16)
    head = struct.pack("<4sI8s20s4sI", b"RIFF", size + 36, b"WAVEfmt ", form, b"data", size)
    hollow(tmp_path / "hours" / "a.wav", head, size + 44)
    start = gzip.compress(b'{"recording_id": "a"}')
    put(tmp_path / "bomb" / "cuts.jsonl.gz", start + gzip.compress(b"\n" * 10**7) * 100)
    printed = subprocess.check_output([sys.executable, "-c", CAPPED, tmp_path], text=True)
    said = dict(line.split(" ", 1) for line in printed.splitlines())
    for name, message in {
        "words": "the limit is 3,000,000",
        "bytes": "the limit for a label file is 200 MB",
        "entries": "limit for the dictionary is 2,000,000 lines",
        "speakers": "1,000 speakers, and the limit is 200",
        "tiers": "20,000 tiers, and the limit is 2,000",
        "hours": "101 hours, and the limit is 100",
        "bomb": "It unpacks to over",
    }.items():
        assert message in said[name]


RECORDING = {"id": "r", "sources": [{"type": "file", "channels": [0], "source": "a.wav"}]}
SUPERVISION = {"id": "u", "recording_id": "r", "start": 0.1, "duration": 0.3, "channel": 0}
SUPERVISION |= {"text": "so", "speaker": "p", "alignment": {"word": [["so", 0.1, 0.2, None]]}}
CORPORA = [
    {
        "wav.scp": "r a.wav\n",
        "segments": "u r 0.1 0.4 0\nv r 0.4 -1\n",
        "text": "u so\nv no\n",
        "utt2spk": "u p\nv q\n",
        "reco2file_and_channel": "r a A\n",
        "ctm": "u 1 0 0.2 so 0.9\n",
    },
    {
        "recordings.jsonl": json.dumps(RECORDING | {"sampling_rate": 16_000, "duration": 0.5}),
        "supervisions.jsonl": json.dumps(SUPERVISION),
    },
    {"validated.tsv": "client_id\tpath\tsentence\np\ta.wav\tSo.\n"},
    {"a.trans.txt": "a SO\n"},
]
PIECES = ["", " ", "\n", "\t", '"', "-", "9" * 400, "e999", "NaN", "\0", "\\ud800", "\\u0000", "/"]
PIECES += ["null", "[]", "{}", "x" * 300, ",", "../"]


@settings(max_examples=150)
@given(st.data(), st.integers(0, 300), st.integers(0, 6), st.sampled_from(PIECES))
def test_a_damaged_list_gives_recordings_or_our_own_error(data, place, removed, added):
    files = data.draw(st.sampled_from(CORPORA))
    name = data.draw(st.sampled_from(sorted(files)))
    at = place % (len(files[name]) + 1)
    damaged = files | {name: files[name][:at] + added + files[name][at + removed :]}
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "corpus")
        sound(root / ("clips/a.wav" if name == "validated.tsv" else "a.wav"))
        for each, content in damaged.items():
            put(root / each, content)
        try:
            checked = phonekit_app.check(root, jobs=1).value
        except PhonekitError as error:
            assert not isinstance(error, PluginError)  # which is how a crash is reported
        else:
            printed = "".join(map(str, [*checked.summary, *checked.errors, *checked.warnings]))
            assert b"Recordings: " in printed.encode() and " raised " not in printed
