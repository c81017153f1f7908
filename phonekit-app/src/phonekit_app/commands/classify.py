"""`phonekit classify`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np

from phonekit import BoolArray, Model, PhonekitError, Recording, Tier, load_model
from phonekit.host import scored_pipeline
from phonekit_app.commands import options
from phonekit_app.commands.batch import Batch
from phonekit_app.commands.label_task import check_trained, existing_tier, label_task
from phonekit_app.commands.outcome import Outcome
from phonekit_app.commands.signature import command
from phonekit_app.corpus.found import Found
from phonekit_app.corpus.reference import covering, unlabelled_spans
from phonekit_app.corpus.settings import CorpusSettings
from phonekit_app.formats.output_folder import Labelling
from phonekit_app.formats.tier_names import holds

_LONGEST_PHONE_SECONDS = 0.5
_SILENCE = CorpusSettings().pauses


@command
def classify(
    paths: options.Recordings,
    *,
    model: Annotated[str, "From 'phonekit train'."],
    out: options.OutFolder,
    tier: options.TierName = None,
    overrides: options.Overrides = (),
    channel: options.Channel = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    progress: options.Progress = False,
) -> Outcome[list[Path]]:
    """Label the intervals of a tier that the recordings already have.

    >>> recipe = {"features": ["mfcc"], "classifier": "logistic"}
    >>> phonekit.train(recipe, corpus="mine").save("phones.model")
    >>> [file] = phonekit_app.classify("a.wav", model="phones.model", out="classified").value
    >>> phonekit.read_labels(file)[-1].name
    'predicted'
    """
    loaded = load_model(model, overrides)
    pipeline = scored_pipeline(loaded.system)
    if pipeline is None:
        raise PhonekitError("This model finds boundaries. Use it with 'phonekit segment'.")
    if not pipeline.items.tokens:
        raise PhonekitError(
            "This model classifies single frames, not intervals. Train one on segments."
        )
    check_trained(loaded)
    batch = Batch(paths, out, channel, jobs, scheduler, progress)
    task = label_task(partial(_classified, loaded, tier), f"classify {loaded.digest} {tier}", batch)
    with batch.running(loaded.system):
        return batch.run(task, batch.recordings)


def _classified(
    model: Model, wanted: str | None, found: Found, audio: Recording, tiers: list[Tier]
) -> list[Labelling]:
    tier, pipeline = existing_tier(found, tiers, wanted), scored_pipeline(model.system)
    frames = pipeline.features(audio.at(model.rate))
    best = pipeline.log_scores(frames, tier.starts, tier.ends).argmax(axis=1)
    skipped = _unsegmented(tier, tiers, audio.duration)
    labels = tuple(map(str, np.where(skipped, "", pipeline.classes[best])))
    notes = [
        f"Tier {tier.name!r} has no boundaries from {start:.3f} to {end:.3f} s: it stays empty."
        for start, end in zip(tier.starts[skipped], tier.ends[skipped], strict=True)
    ]
    if wanted is None and holds(tier, "words"):
        notes.append(f"It has no tier of phones, so {tier.name!r} was labelled. See --tier.")
    labelled = replace(tier, name="predicted", labels=labels, scores=None, parent=None)
    return [Labelling(replace(labelled, notes=tuple(notes)))]


def _unsegmented(tier: Tier, tiers: list[Tier], duration: float) -> BoolArray:
    """Return which intervals are empty, lie under a word, and are too long to be one phone."""
    spoken = np.zeros(len(tier), dtype=bool)
    for start, end in unlabelled_spans(covering(tier, duration, _SILENCE), tier, tiers):
        spoken |= (
            np.minimum(tier.ends, end) - np.maximum(tier.starts, start) > _LONGEST_PHONE_SECONDS
        )
    return spoken
