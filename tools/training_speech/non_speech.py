"""Synthetic sounds that are not speech, for the network to learn to leave alone.

Music and sound effects are random MIDI notes, played by FluidSynth with the FluidR3 sound fonts.
The rest is filtered noise and pulses.
"""

import struct
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
from scipy.signal import lfilter

RATE = 16000
SECONDS = 5
LENGTH = RATE * SECONDS
FONTS = [f"/usr/share/sounds/sf2/FluidR3_{part}.sf2" for part in ("GM", "GS")]
INSTRUMENTS = sorted(set(range(120)) - {52, 53, 54, 85, 91})  # those five are voices
EFFECTS = [(bank, program) for bank in range(4) for program in range(120, 128)]
EFFECTS += [(4, 126), (5, 126), (5, 125), (6, 125)]
LAUGHTER = (1, 126)
DRUMS = 9  # the channel


def clips(rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Yield 63 minutes of clips, each over a steady background."""
    sounds = [*played([music(rng) for _ in range(180)] + [effects(rng) for _ in range(120)])]
    for event, count in ((click, 60), (cough, 50), (breath, 40), (laugh, 130), (beep, 20)):
        sounds += [scattered(event, rng) for _ in range(count)]
    for sound in sounds:
        yield sound + background(rng) * np.abs(sound).max() * 10 ** rng.uniform(-3.5, -1.5)
    yield from (background(rng) for _ in range(55))
    yield from (buzz(rng) + background(rng) * 10 ** rng.uniform(-5, -1) for _ in range(100))
    yield from (np.zeros(LENGTH) for _ in range(5))


def music(rng):
    """Return the (seconds, MIDI message) of a few instruments on one scale and beat."""
    beat, key, events = rng.uniform(0.12, 0.5), rng.integers(12), []
    for channel in [*range(rng.integers(1, 5)), *[DRUMS] * rng.integers(3)]:
        if channel != DRUMS:
            events += patch(channel, 0, rng.choice(INSTRUMENTS))
        lowest, time = 12 * rng.integers(3, 7) + key, 0.0
        while time < SECONDS:
            length = beat * rng.choice([1, 1, 1, 2, 2, 4, 8])
            chord = lowest + rng.choice([0, 2, 4, 5, 7, 9, 11, 12], rng.choice([1, 1, 3]))
            for pitch in rng.integers(35, 60, 1) if channel == DRUMS else chord:
                events += note(channel, pitch, time, length, rng)
            time += length
    return events


def effects(rng):
    """Return the events of a sound effect, often laughter, played at several pitches."""
    events, time = patch(0, *(LAUGHTER if rng.random() < 0.25 else rng.choice(EFFECTS))), 0.0
    while time < SECONDS:
        length = rng.uniform(0.3, 2.0)
        events += note(0, rng.integers(52, 69), time, length, rng)
        time += length + rng.uniform(0, 0.7)
    return events


def patch(channel, bank, program):
    return [(0.0, [0xB0 + channel, 0, bank]), (0.0, [0xC0 + channel, program])]


def note(channel, pitch, time, length, rng):
    press, release = [0x90 + channel, pitch, rng.integers(60, 120)], [0x80 + channel, pitch, 0]
    return [(time, press), (min(time + 0.95 * length, SECONDS), release)]


def played(pieces):
    """Return the samples of each list of events: (pieces, LENGTH)."""
    events = [(SECONDS * n + time, data) for n, each in enumerate(pieces) for time, data in each]
    track, reached = bytearray(), 0
    for time, data in sorted(events, key=lambda event: event[0]):
        wait = round(1000 * time) - reached  # in ticks of 1 ms, as two groups of 7 bits
        track += bytes([0x80 | wait >> 7, wait & 0x7F, *data])
        reached += wait
    track += b"\x00\xff\x2f\x00"
    header = struct.pack(">4sIHHH4sI", b"MThd", 6, 0, 1, 500, b"MTrk", len(track))
    with TemporaryDirectory() as folder:
        midi, wave = Path(folder, "notes.mid"), Path(folder, "notes.wav")
        midi.write_bytes(header + track)
        command = ["fluidsynth", "-niq", "-r", str(RATE), "-O", "float", "-F", wave, *FONTS, midi]
        subprocess.run(command, check=True, capture_output=True)
        samples = soundfile.read(wave)[0].mean(axis=1)
    return np.resize(samples, (len(pieces), LENGTH))


def scattered(event, rng):
    """Return a clip of events of one kind, with gaps between them."""
    parts = []
    while sum(map(len, parts)) < LENGTH:
        sound = event(rng)
        gap = np.zeros(int(RATE * 10 ** rng.uniform(-1.2, 0.3)))
        parts += [gap, sound / np.abs(sound).max() * rng.uniform(0.3, 1)]
    return np.concatenate(parts)[:LENGTH]


def background(rng):
    """Return noise from white to brown, with mains hum or buzz in some."""
    noise = lfilter([1], [1, -rng.choice([0, 0.5, 0.9, 0.99, 0.999])], rng.normal(size=LENGTH))
    if rng.random() < 0.3:
        harmonics = np.arange(1, rng.integers(2, 40))[:, None]
        phases = 2 * np.pi * rng.choice([50, 60, 100, 120]) * times(SECONDS)
        hum = (np.sin(harmonics * phases) / harmonics ** rng.uniform(0.5, 2)).sum(axis=0)
        noise += hum * noise.std() * 10 ** rng.uniform(-0.5, 2)
    return noise / noise.std()


def buzz(rng):
    """Return a sawtooth or a train of pulses at one low pitch, as from a motor or a dimmer."""
    phase = (
        rng.choice([50, 50, 50, 60, 60, 60, 100, 120]) * rng.uniform(0.9, 1.1) * times(SECONDS) % 1
    )
    wave = phase if rng.random() < 0.6 else (phase < rng.uniform(0.02, 0.5)).astype(float)
    return (wave - wave.mean()) / wave.std()


def click(rng):
    time = times(0.4)
    burst = rng.normal(size=len(time)) * np.exp(-time / 10 ** rng.uniform(-4, -1.3))
    return resonant(burst, 10 ** rng.uniform(1.8, 3.8, rng.integers(3)), rng.uniform(30, 1500))


def beep(rng):
    time = times(rng.uniform(0.05, 1.5))
    return np.sin(2 * np.pi * 10 ** rng.uniform(2.2, 3.6, (rng.integers(1, 3), 1)) * time).sum(0)


def breath(rng):
    count = len(times(rng.uniform(0.25, 1.0)))
    return resonant(rng.normal(size=count), formants(rng), 500) * np.hanning(count)


def cough(rng):
    time = times(rng.uniform(0.2, 0.5))
    source = rng.normal(size=len(time)) * (np.exp(-time / rng.uniform(0.03, 0.15)) + 0.05)
    voice = pulses(rng.uniform(150, 400) * (1 - time), rng) * (time / time[-1]) ** 2
    tract = resonant(source + rng.uniform(0, 1) * voice, formants(rng), rng.uniform(200, 900))
    return tract * np.minimum((time[-1] - time) / 0.04, 1)


def laugh(rng):
    """Return a bout of short breathy calls, about five a second, whose pitch and level fall."""
    time = times(rng.uniform(0.7, 2.5))
    cycle = 2 * np.pi * rng.uniform(4, 6.5) * time
    calls = np.maximum(np.sin(cycle + rng.normal(0, 0.02, len(time)).cumsum() / 2), 0)
    hertz = rng.uniform(130, 450) * (1 - 0.3 * time / time[-1]) * (0.85 + 0.25 * calls)
    calls = calls ** rng.uniform(0.7, 3) * rng.uniform(0.3, 1, 20)[(cycle / 2 / np.pi).astype(int)]
    air = rng.normal(size=len(time)) * (rng.uniform(0, 0.3) + calls) * 10 ** rng.uniform(-1.5, 0.7)
    source = (pulses(hertz, rng) * calls + air) * np.exp(-time * rng.uniform(0, 1))
    return resonant(source, formants(rng) * rng.uniform(0.6, 1.2, 5), rng.uniform(100, 500))


def pulses(hertz, rng):
    """Return glottal pulses with some jitter, for a pitch at each sample."""
    cycles = np.floor(np.cumsum(hertz * rng.normal(1, 0.15, len(hertz))) / RATE)
    return lfilter([3], [1, -0.85], np.diff(cycles, prepend=0))


def formants(rng):
    return rng.uniform([450, 1100, 2200, 3300, 4500], [950, 1900, 3000, 4200, 6500])


def resonant(samples, centres_hz, width_hz):
    """Return the sum of what resonators at those centres give; with none, the samples."""
    radius, total = np.exp(-np.pi * width_hz / RATE), 0.02 * samples
    for index, centre in enumerate(centres_hz):
        poles = [1, -2 * radius * np.cos(2 * np.pi * centre / RATE), radius**2]
        total += lfilter([1 - radius, 0, radius - 1], poles, samples) * (-0.6) ** index
    return total


def times(seconds):
    return np.arange(int(RATE * seconds)) / RATE
