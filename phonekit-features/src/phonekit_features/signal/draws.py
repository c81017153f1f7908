"""Random numbers that are the same each time a step sees the same recording."""

import zlib

import numpy as np

from phonekit import Recording, random_for


def random_of(audio: Recording, *key: object) -> np.random.Generator:
    """Return a random generator that is seeded by the recording's samples and by `key`.

    `audio.digest` would not do as a seed, since it also changes with the file's format and with the
    source code of earlier steps.
    """
    checksum = 0
    for block in audio.blocks():
        checksum = zlib.crc32(np.ascontiguousarray(block.samples).data, checksum)
    return random_for(checksum, audio.length, *key)


def drawn(setting: float | tuple[float, float], random: np.random.Generator) -> float:
    """Return a number as it is, or a uniform draw from a range. Either uses up one draw."""
    low, high = setting if isinstance(setting, tuple | list) else (setting, setting)
    return low + (high - low) * random.random()
