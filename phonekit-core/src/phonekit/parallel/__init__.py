"""Spreading work over processes or a Dask cluster, through one `map`."""

from phonekit.parallel.context import current, progress_bar, running, threads
from phonekit.parallel.mapping import attempt, in_threads, map

__all__ = ["attempt", "current", "in_threads", "map", "progress_bar", "running", "threads"]
