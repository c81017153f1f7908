"""Random choices that belong to one recording."""

import zlib

import numpy as np

from phonekit import Recording, random_for


def random_of(audio: Recording, *key: object) -> np.random.Generator:
    """A generator that depends on the samples and the key alone.

    `audio.digest` would not do: it also changes with the way to the samples, such as a file's
    format or the source code of an earlier step.
    """
    checksum = 0
    for block in audio.blocks():
        checksum = zlib.crc32(np.ascontiguousarray(block.samples).data, checksum)
    return random_for(checksum, audio.length, *key)


def drawn(setting: float | tuple[float, float], random: np.random.Generator) -> float:
    """A number as it is, or a uniform draw from a range. Both use up one draw."""
    low, high = setting if isinstance(setting, tuple | list) else (setting, setting)
    return low + (high - low) * random.random()
