"""Small made-up inputs. All arrays are read-only, so a component that writes to one fails."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from phonekit.data import Audio, Tier, Transcript, Utterance, to_samples
from phonekit.data.arrays import Array, FloatArray, IntArray

A = TypeVar("A", bound=Array)

RATE = 16000
OTHER_RATES = (8000, 22050, 44100)
LABELS = ("2", "a", "ʃ")
DIMENSIONS = 6
_RESONANCES_HZ = dict(zip(LABELS, (350, 1100, 3000), strict=True))


def read_only(array: A) -> A:
    array.flags.writeable = False
    return array


def audio_of(samples: FloatArray, rate: int = RATE) -> Audio:
    return Audio(read_only(samples.astype(np.float32)), rate)


def tier_of(boundaries: FloatArray, labels: list[str], duration: float) -> Tier:
    tier = Tier.from_boundaries(boundaries, duration, labels=labels, name="phones")
    return replace(tier, starts=read_only(tier.starts), ends=read_only(tier.ends))


def utterance(number: int = 0, *, rate: int = RATE, phones: int = 9) -> Utterance:
    """Noise through a resonance that changes with each phone, between two pauses."""
    random = np.random.default_rng(number)
    steps = np.cumsum(random.integers(1, len(LABELS), phones))
    labels = ["", *(LABELS[step % len(LABELS)] for step in steps), ""]
    parts = [_sound(label, random.uniform(0.1, 0.2), rate, random) for label in labels]
    audio = audio_of(np.concatenate(parts), rate)
    tier = tier_of(np.cumsum([len(part) for part in parts])[:-1] / rate, labels, audio.duration)
    transcript = Transcript(tier.labels)
    return Utterance(f"u{number}", f"s{number % 2}", audio, tier, (tier,), transcript)


def awkward_audio() -> dict[str, Audio]:
    speech = utterance().audio.loaded().samples
    return {
        "clipped speech": audio_of(np.clip(50 * speech, -1, 1)),
        "a DC offset": audio_of(speech + 0.4),
        "very quiet speech": audio_of(speech * 1e-6),
    }


def short_audio() -> dict[str, Audio]:
    speech = utterance().audio.loaded().samples[RATE // 2 :]
    return {f"{count} samples": audio_of(speech[:count]) for count in (1, 40, 700)}


def silence() -> Audio:
    return audio_of(np.zeros(RATE))


def tokens(seed: int, *, frames: bool, each: int = 40) -> tuple[FloatArray, Array, IntArray]:
    """X, y and lengths of classes that lie well apart. Without `frames`, a token is one row."""
    random = np.random.default_rng(seed)
    classes = random.permutation(np.repeat(np.arange(len(LABELS)), each))
    lengths = random.integers(4, 10, len(classes)) if frames else np.ones_like(classes)
    centres = 1 + 4 * np.tile(np.eye(len(LABELS)), DIMENSIONS // len(LABELS))
    X = centres[np.repeat(classes, lengths)] + random.uniform(-1, 1, (lengths.sum(), DIMENSIONS))
    return read_only(X.astype(np.float32)), read_only(np.array(LABELS)[classes]), read_only(lengths)


def _sound(label: str, seconds: float, rate: int, random: np.random.Generator) -> FloatArray:
    noise = random.normal(size=to_samples(seconds, rate))
    if not label:
        return 1e-3 * noise
    hertz = np.fft.rfftfreq(len(noise), 1 / rate)
    gain = 1 / (1 + ((hertz - _RESONANCES_HZ[label]) / 120) ** 2) + 0.005
    shaped = np.fft.irfft(np.fft.rfft(noise) * gain, len(noise))
    return np.asarray(0.1 * shaped / shaped.std())
