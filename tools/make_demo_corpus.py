"""Synthesise the demo corpora in recipes/demo. Needs the `flite` program.

python tools/make_demo_corpus.py [FOLDER]
"""

import subprocess
import sys
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
import soxr

TOOLS = Path(__file__).parent
RATE, DIGIT_RATE = 16000, 8000
PITCH_HZ = {"slt": 172, "rms": 100, "awb": 130, "kal16": 100}
WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
PHONES_IN_WORD = [4, 3, 2, 3, 3, 3, 4, 5, 2, 3]
# A stretch of time and a factor on pitch for each take. Takes 0-4 and 5-7 span a like range.
TAKES = [(1, 1), (0.85, 1.1), (1.15, 0.9), (0.92, 0.85), (1.08, 1.2)]
TAKES += [(0.88, 0.92), (1.12, 1.12), (0.97, 1.04)]
STRINGS_PER_VOICE, DIGITS_PER_STRING = 6, 4
# FLAC stores no bits that are always zero, so keeping 12 of 16 nearly halves the files.
STEP = 16


def speak(text, voice, *, stretch=1.0, pitch=1.0):
    """The samples at 16 kHz, and each phone as (start, end, label) in seconds."""
    with TemporaryDirectory() as folder:
        wave = Path(folder, "speech.wav")
        command = ["flite", "-voice", voice, "-psdur", "-t", text, "-o", wave]
        command += ["--setf", f"duration_stretch={stretch}"]
        command += ["--setf", f"int_f0_target_mean={PITCH_HZ[voice] * pitch}"]
        printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        samples, _ = soundfile.read(wave)
    labels, times = zip(*(phone.split(":") for phone in printed.split()), strict=True)
    # The audio stops part of the way through the last pause.
    inner = [float(time) for time in times[:-1]]
    return samples, list(zip([0, *inner], [*inner, len(samples) / RATE], labels, strict=True))


def write_audio(path, samples, rate, random):
    """Dither leaves a faint noise floor, as in a recording, instead of digital silence."""
    samples = soxr.resample(samples, RATE, rate)
    peak = 2**14 / STEP
    steps = samples / np.abs(samples).max() * peak + random.triangular(-1, 0, 1, len(samples))
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, (steps.round() * STEP).astype(np.int16), rate, compression_level=1)
    return len(samples)


def write_labels(path, intervals, rate, length):
    """TIMIT's format: first sample, last sample, label."""
    lines = (f"{round(a * rate)} {min(round(b * rate), length)} {x}\n" for a, b, x in intervals)
    path.write_text("".join(lines))


def sentences(folder, voice, texts, random):
    for number, text in texts:
        samples, phones = speak(text, voice)
        for edge in (0, -1):
            phones[edge] = (*phones[edge][:2], "h#")
        path = folder / voice / f"s{number:02}.flac"
        length = write_audio(path, samples, RATE, random)
        write_labels(path.with_suffix(".phn"), phones, RATE, length)


def digits(folder, voice, random):
    for digit, word in enumerate(WORDS):
        for take, (stretch, pitch) in enumerate(TAKES):
            samples, phones = speak(word, voice, stretch=stretch, pitch=pitch)
            spoken = samples[round(phones[1][0] * RATE) : round(phones[-2][1] * RATE)]
            write_audio(folder / f"{digit}_{voice}_{take}.flac", spoken, DIGIT_RATE, random)


def strings(folder, voice, random):
    deck = np.resize(random.permutation(10), STRINGS_PER_VOICE * DIGITS_PER_STRING)
    for string in random.permutation(deck).reshape(STRINGS_PER_VOICE, -1):
        samples, phones = speak(" ".join(WORDS[digit] for digit in string), voice, stretch=1.1)
        spoken = [phone for phone in phones if phone[2] != "pau"]
        stops = list(accumulate(PHONES_IN_WORD[digit] for digit in string))
        if stops[-1] != len(spoken):
            raise SystemExit(f"flite pronounced {string} in an unknown way: {spoken}")
        words = [
            (spoken[first][0], spoken[stop - 1][1], str(digit))
            for first, stop, digit in zip([0, *stops], stops, string, strict=False)
        ]
        path = folder / voice / f"{''.join(map(str, string))}.flac"
        length = write_audio(path, samples, DIGIT_RATE, random)
        write_labels(path.with_suffix(".wrd"), words, DIGIT_RATE, length)


def main(folder):
    texts = list(enumerate((TOOLS / "demo_sentences.txt").read_text().splitlines(), start=1))
    for index, voice in enumerate(PITCH_HZ):
        random = np.random.default_rng(index)
        sentences(folder / "sentences", voice, texts[index :: len(PITCH_HZ)], random)
        digits(folder / "digits", voice, random)
        strings(folder / "strings", voice, random)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else TOOLS.parent / "recipes" / "demo")
