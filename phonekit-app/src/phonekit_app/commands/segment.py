"""`phonekit segment`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from annotated_types import Ge, Le

from phonekit import Array, Model, PhonekitError, Recording, Segmenter, Tier, load_model
from phonekit.host import registry
from phonekit_app.commands import options
from phonekit_app.commands.batch import Batch
from phonekit_app.commands.label_task import check_trained, existing_tier, label_task
from phonekit_app.commands.outcome import Outcome
from phonekit_app.commands.signature import Usage, command
from phonekit_app.corpus.found import Found
from phonekit_app.formats.output_folder import Labelling

EDGE_SECONDS = 0.02
"""A boundary this near to an enclosing interval's edge is that edge, found again."""


@command
def segment(
    paths: options.Recordings,
    *,
    out: options.OutFolder,
    model: Annotated[
        str | None,
        Usage("MODEL_OR_RECIPE"),
        "A trained model, or a recipe that needs no training. By default the shipped network.",
    ] = None,
    sensitivity: Annotated[
        float | None, Ge(0), Le(1), "Above 0.5, more boundaries; below, only surer ones."
    ] = None,
    stops: Annotated[
        Literal["split", "whole"] | None, "Mark each stop's release too (the default), or not."
    ] = None,
    within: Annotated[
        Sequence[str],
        Usage("TIER", ("--within", "--tier")),
        "Segment inside this tier's intervals.",
    ] = (),
    overrides: options.Overrides = (),
    channel: options.Channel = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    progress: options.Progress = False,
) -> Outcome[list[Path]]:
    """Find the phone boundaries of recordings, and write TextGrids.

    >>> [file.name for file in phonekit_app.segment("a.wav", out="segmented").value]
    ['a.TextGrid']
    """
    chosen = {"sensitivity": sensitivity, "stops": stops}
    changes = [*overrides, {key: value for key, value in chosen.items() if value is not None}]
    loaded = load_segmenter(model or registry().default("segment model"), changes)
    batch = Batch(paths, out, channel, jobs, scheduler, progress)
    task = label_task(
        partial(_segmented, loaded, within), f"segment {loaded.digest} {list(within)}", batch
    )
    with batch.running(loaded.system):
        return batch.run(task, batch.recordings)


def load_segmenter(model: str | Path, overrides: options.Overrides = ()) -> Model:
    """Return a model or recipe that is ready to label audio which has no transcript."""
    loaded = load_model(model, overrides)
    if not isinstance(loaded.system, Segmenter):
        raise PhonekitError("This model classifies intervals. Use it with 'phonekit classify'.")
    if loaded.system.needs_transcript:
        raise PhonekitError("This model needs transcripts. Use it with 'phonekit align'.")
    check_trained(loaded)
    return loaded


def _segmented(
    model: Model, within: Sequence[str], found: Found, audio: Recording, tiers: list[Tier]
) -> list[Labelling]:
    outer = [existing_tier(found, tiers, name) for name in within]
    tier: Tier = model.system(audio.at(model.rate))
    return [Labelling(inside(tier, *outer) if outer else tier)]


def inside(tier: Tier, *outer: Tier) -> Tier:
    """Return the edges of the `outer` tiers, with `tier`'s boundaries in their labelled intervals.

    The segmenter hears the whole recording, so that the intervals' edges have their context.
    """
    times, given = tier.boundaries, np.unique([edge for t in outer for i in t for edge in i[:2]])
    labelled = np.array([each[:2] for t in outer for each in t if each.label.strip()])
    starts, ends = np.sort(labelled.reshape(-1, 2), axis=0).T

    def enclosed(points: Array) -> Array:
        return np.searchsorted(starts, points) > np.searchsorted(ends, points)

    near = given.searchsorted(times - EDGE_SECONDS) < given.searchsorted(times + EDGE_SECONDS)
    kept = enclosed(times) & ~near
    edges = np.union1d(given, times[kept])
    edges = edges[(edges > 0) & (edges < tier.end - 1e-3)]
    middles = (np.concatenate([[0.0], edges]) + np.concatenate([edges, [tier.end]])) / 2
    sources = np.searchsorted(tier.starts, middles) - 1
    labels = np.where(enclosed(middles), np.array([*tier.labels, ""])[sources], "")
    confidences = None
    if tier.confidences is not None:
        confidences = np.ones(len(edges))
        confidences[np.isin(edges, times[kept])] = tier.confidences[kept & np.isin(times, edges)]
    return Tier.from_boundaries(
        edges, tier.end, labels=labels, confidences=confidences, name=tier.name
    )
