"""Features on disk, keyed on the audio's content and the steps that made them."""

import os
import random
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

import numpy as np
import platformdirs

from phonekit.atomic import replacing
from phonekit.data.frames import Frames, Grid
from phonekit.errors import PhonekitError

DEFAULT_GIGABYTES = 10.0


class Cache:
    """A folder of features that drops the least recently used ones beyond its size."""

    def __init__(self) -> None:
        root = os.environ.get("PHONEKIT_CACHE") or platformdirs.user_cache_dir("phonekit")
        self.folder = Path(root).absolute() / "phonekit-1"
        size = os.environ.get("PHONEKIT_CACHE_GB") or DEFAULT_GIGABYTES
        try:
            self.limit = int(float(size) * 1e9)
        except ValueError:
            raise PhonekitError(f"PHONEKIT_CACHE_GB must be a number, not '{size}'.") from None

    def fetch(self, key: str, compute: Callable[[], Frames]) -> Frames:
        """Return the frames under a key, computed and stored if they are missing or damaged."""
        path = self.folder / f"{key}.frames"
        with suppress(OSError, ValueError, EOFError), path.open("rb") as file:
            count, *times = np.load(file).tolist()
            frames = Frames(np.load(file), Grid(int(count), *times))
            path.touch()
            return frames
        frames = compute()
        if frames.values.nbytes <= self.limit:
            self._store(path, frames)
        return frames

    def _store(self, path: Path, frames: Frames) -> None:
        # A full or read-only cache costs time, not the run.
        with suppress(OSError), replacing(path) as partial, partial.open("wb") as file:
            np.save(file, astuple(frames.grid))
            np.save(file, frames.values)
        # On average once for each tenth of the limit written, by however many processes.
        if random.random() * self.limit / 10 < frames.values.nbytes:
            self.prune()

    def prune(self) -> None:
        """Delete the least recently used files until the rest fit the limit."""
        files = []
        for path in self.folder.glob("*"):
            with suppress(OSError):  # another run may be pruning too
                status = path.stat()
                files.append((status.st_mtime, status.st_size, path))
        excess = sum(size for _, size, _ in files) - self.limit
        for _, size, path in sorted(files):
            if excess <= 0:
                break
            with suppress(OSError):
                path.unlink()
            excess -= size
