"""Which utterances the aligner learns from, and which labels they hold."""

from collections.abc import Sequence

from phonekit import PhonekitError, Transcript, Utterance, digest_of
from phonekit_segmenters.alignment.evidence import Evidence
from phonekit_segmenters.alignment.placing import check_room

_MOST_LABELS = 1000


def labels_of(utterance: Utterance) -> Transcript:
    if utterance.reference is None and utterance.transcript is not None:
        return utterance.transcript
    return Transcript(utterance.tier.labels, silence=utterance.tier.silence)


def chosen(utterances: Sequence[Utterance], *, seconds: float) -> list[Utterance]:
    """A sample of about that length, and besides it one utterance for each label that it lacks."""
    kept, total = [], 0.0
    heard: set[str] = set()
    for utterance in sorted(utterances, key=lambda each: digest_of(each.id)):
        labels = labels_of(utterance).labels
        if total < seconds or not heard.issuperset(labels):
            kept.append(utterance)
            heard.update(labels)
            total += utterance.audio.duration
    return kept


def alignable(
    utterances: Sequence[Utterance], heard: Sequence[Evidence], *, needed: bool
) -> list[tuple[Evidence, Transcript]]:
    """Nothing is learned from a transcript that will be refused when its turn comes."""
    kept, refusals = [], []
    for utterance, evidence in zip(utterances, heard, strict=True):
        try:
            check_room(evidence, transcript := labels_of(utterance))
        except PhonekitError as error:
            refusals.append(f"{utterance.id}: {error}")
        else:
            kept.append((evidence, transcript))
    if needed and refusals and not kept:
        raise PhonekitError(f"No recording can be aligned. {min(refusals)}")
    return kept


def inventory(utterances: Sequence[Utterance]) -> tuple[set[str], set[str]]:
    """All labels, and the labels that mean silence."""
    transcripts = [labels_of(utterance) for utterance in utterances]
    labels = {label for transcript in transcripts for label in transcript.labels}
    if len(labels) > _MOST_LABELS:
        raise PhonekitError(
            f"There are {len(labels):,} different labels, and the aligner takes at most "
            f"{_MOST_LABELS:,}. Check that they are phones and not words."
        )
    return labels, {label for transcript in transcripts for label in transcript.silence}
