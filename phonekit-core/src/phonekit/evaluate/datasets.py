"""The training set and the test set: a split's sides as a system gets them."""

from collections.abc import Sequence
from dataclasses import replace

from phonekit.data import Transcript, Utterance
from phonekit.kinds import CorpusStep
from phonekit.recipe.protocol import Protocol

Origins = dict[str, tuple[Utterance, float, float]]
"""For the id of each piece, the utterance that it was cut from and where."""


def labelled_pieces(utterances: Sequence[Utterance]) -> tuple[list[Utterance], Origins]:
    """Return the utterances with unlabelled speech cut out, and where each piece came from."""
    pieces, origins = [], {}
    for utterance in utterances:
        if not utterance.unlabelled:
            pieces.append(utterance)
            continue
        for start, end in utterance.labelled_spans():
            pieces.append(utterance.excerpt(start, end))
            origins[pieces[-1].id] = (utterance, start, end)
    return pieces, origins


def test_side(
    utterances: Sequence[Utterance], protocol: Protocol
) -> tuple[list[Utterance], Origins]:
    """Return the labelled pieces, resampled and through `prepare`, and where each came from."""
    pieces, origins = labelled_pieces(utterances)
    pieces = [replace(piece, audio=piece.audio.at(protocol.rate)) for piece in pieces]
    return _through(protocol.prepare, pieces), origins


def training_side(utterances: Sequence[Utterance], protocol: Protocol) -> list[Utterance]:
    """Return the utterances to fit on: prepared as for a test, then through `augment`."""
    prepared = _through(protocol.augment, test_side(utterances, protocol)[0])
    if protocol.split.by != "transcripts":
        return prepared
    return [replace(u, transcript=transcript_of(u), reference=None, tiers=()) for u in prepared]


def transcript_of(utterance: Utterance) -> Transcript:
    """Return its transcript or, failing that, its reference's labels without their times."""
    return utterance.transcript or Transcript(utterance.tier.labels, silence=utterance.tier.silence)


def _through(steps: Sequence[CorpusStep], utterances: list[Utterance]) -> list[Utterance]:
    for step in steps if utterances else ():
        with step.blamed():
            utterances = step(utterances)
    return utterances
