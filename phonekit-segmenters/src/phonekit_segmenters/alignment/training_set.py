"""Which utterances the aligner learns from, and which labels they hold."""

from collections.abc import Sequence

from phonekit.data.audio import digest_of
from phonekit.data.utterance import Transcript, Utterance
from phonekit.errors import PhonekitError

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
