"""Another tool's label files, each paired with its reference."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np

from phonekit import (
    UNNAMED,
    FloatArray,
    PhonekitError,
    Problem,
    Recording,
    Tier,
    Utterance,
    digest_of,
    to_samples,
)
from phonekit_app.corpus.discovery import find_labels, without_versions
from phonekit_app.corpus.found import Labelled, read_each
from phonekit_app.corpus.names import NameIndex, key_of
from phonekit_app.corpus.notes import WORDS_ONLY, note
from phonekit_app.corpus.provenance import without_our_output
from phonekit_app.corpus.reference import under_words, with_reference, words_of
from phonekit_app.corpus.settings import CorpusSettings
from phonekit_app.corpus.tiers import chosen_tier, read_tiers
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.repairs import MIN_COVERAGE
from phonekit_app.formats.tier_names import holds, same_intervals, words_among_phones

_OUR_TIERS = re.compile(r"segments(-\d+)?|predicted\b.*")
_OF_A_SPEAKER = re.compile(r"(.+) - ((?:word|phone)s?(?:-\d+)?)")
_REMARKS = re.compile(r"(note|comment|remark|gloss|translation)s?(?![a-z])", re.IGNORECASE)


@dataclass
class Paired:
    """Each reference's utterance with its predicted tier, the files that failed, and notes."""

    pairs: list[tuple[Utterance, Tier]] = field(default_factory=list)
    failed: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Unheard(Recording):
    """Stands in for audio that is not at hand."""

    rate = 16_000

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds

    @property
    def duration(self) -> float:
        return self._seconds

    @property
    def length(self) -> int:
        return to_samples(self._seconds, self.rate)

    @property
    def digest(self) -> str:
        return digest_of("unheard", self._seconds)

    def read(self, start: int, stop: int) -> FloatArray:
        return np.zeros(stop - start, dtype=np.float32)


@dataclass(frozen=True)
class _Pair(Labelled):
    predicted: Labelled | None = None


@dataclass(frozen=True)
class _Read:
    utterance: Utterance
    predicted: Tier | Problem | None


def paired_predictions(
    reference: Path, predicted: Path, settings: CorpusSettings, predicted_tier: str | None
) -> Paired:
    """Return each reference with its prediction, which has no boundaries if it is missing."""
    references, failed = find_labels(reference, settings.label_rate)
    predictions, problems = find_labels(predicted, settings.label_rate)
    result = Paired(failed=failed + problems)
    if reference.is_dir():
        references, result.notes = without_our_output(references)
    references, predictions = _at_one_level(references, predictions)
    predictions = [each for each in predictions if each.files]
    references, versions = without_versions([each for each in references if each.files])
    if reference.is_file() and predicted.is_file() and len(references) == len(predictions) == 1:
        partners = {references[0].id: predictions[0]}
    else:
        folder = (reference if reference.is_dir() else reference.parent).resolve()
        partners = _partners(references, predictions, folder, result)
    chosen = settings.select(reference, references)[0]
    # Where the others have audio, no tool can have been given a recording that has none.
    heard = any(each.audio for each in references)
    unheard = {
        each.id: each for each in chosen if heard and not (each.audio or each.id in partners)
    }
    pairs = [_Pair(**vars(e), predicted=partners.get(e.id)) for e in chosen if e.id not in unheard]
    lost = [name for name, each in unheard.items() if any(f.suffix != ".txt" for f in each.files)]
    result.notes += [*versions, *note("Labels left out for having no audio", lost)]
    read = read_each(partial(_read, settings, predicted_tier), pairs, result.failed)
    if not _add_pairs([each for _, own in read for each in own], settings, result):
        raise _nothing_to_score(reference, predicted, result)
    return result


def _at_one_level(
    references: list[Labelled], predictions: list[Labelled]
) -> tuple[list[Labelled], list[Labelled]]:
    """Return both sides as segments where a tool's output is for those, not for recordings."""
    if any(each.segments for each in references):
        predictions = [part for each in predictions for part in each.segments or [each]]
    names = {key_of(each.id)[-1] for each in predictions}
    if any(key_of(part.id)[-1] in names for each in references for part in each.segments):
        references = [part for each in references for part in each.segments or [each]]
    return references, predictions


def _add_pairs(read: Sequence[_Read], settings: CorpusSettings, result: Paired) -> int:
    """Add the pairs, with the label map applied, and return how many have a prediction."""
    tiers = [each.predicted for each in read if isinstance(each.predicted, Tier)]
    if tiers and not settings.tier and all(holds(tier, "words") for tier in tiers):
        read = [replace(each, utterance=_at_word_level(each.utterance)) for each in read]
    words = words_among_phones([None if settings.tier else each.utterance.tier for each in read])
    result.notes += note(WORDS_ONLY, [each.utterance.id for each in compress(read, words)])
    read = list(compress(read, (not only for only in words)))
    fold, notes = settings.label_map.suited_to(each.utterance.tier for each in read)
    missing, unread = list[str](), list[str]()
    for each in read:
        reference, tier = each.utterance.tier, each.predicted
        if isinstance(tier, Tier):
            notes += [f"Tier {tier.name!r} is scored against {reference.name!r}.", *tier.notes]
            tier = fold(tier) if any(tier.labels) else tier  # bare boundaries are not silence
        else:
            (missing if tier is None else unread).append(each.utterance.id)
            result.failed += [tier] if tier else []
            tier = Tier.from_boundaries([], each.utterance.audio.duration)
        notes += reference.notes
        result.pairs.append((replace(each.utterance, reference=fold(reference)), tier))
    if all(t.name == u.tier.name and same_intervals(t, u.tier) for u, t in result.pairs):
        notes.append(
            "The prediction is the reference itself. Check that the reference is given first, "
            "and --predicted-tier."
        )
    result.notes += dict.fromkeys(notes)
    result.notes += note("Predictions that are missing, and count as missed", missing)
    result.notes += note("Predictions that are unreadable, and count as missed", unread)
    return len(read) - len(missing) - len(unread)


def _at_word_level(utterance: Utterance) -> Utterance:
    words = utterance.tier.parent
    return utterance if words is None else replace(utterance, reference=words, unlabelled=())


def _partners(
    references: Sequence[Labelled],
    predictions: Sequence[Labelled],
    folder: Path,
    result: Paired,
) -> dict[str, Labelled]:
    """Return each reference's prediction, by name. `folder` holds the references."""
    index, ids = NameIndex(each.id for each in references), {each.id for each in references}
    # The references may be one speaker's or split's, and the predictions all, under the same names.
    part = key_of(f"{folder.as_posix()}/")[-2:-1]
    theirs, ours = (
        {each.id for each in side if set(part) & set(key_of(each.id)[:-1])}
        for side in (predictions, references)
    )
    meant = theirs if theirs and not ours else {each.id for each in predictions}
    partners = {each.id: each for each in predictions if each.id in ids and each.id in meant}
    loose = [each for each in predictions if each.id not in partners]
    claims: dict[str, list[Labelled]] = defaultdict(list)
    spare = []
    for each in loose:
        owners = index.find(each.id) if each.id in meant else []
        if len(owners) > 1:
            why = f"It may be for {owners[0]} or {owners[1]}. Give it the reference's folders."
            result.failed.append(Problem(each.label_file, why))
        elif not owners or owners[0] in partners:
            spare += [each.id] if each.files[0].suffix != ".txt" else []  # may be a document
        else:
            claims[owners[0]].append(each)
    for name, (first, *others) in claims.items():
        if others:
            why = f"Both it and {others[0].label_file} may be for {name}. Give the folder of one."
            result.failed.append(Problem(first.label_file, why))
        else:
            partners[name] = first
    result.notes += note("Predictions that have no reference, and are not scored", spare)
    return partners


def _read(settings: CorpusSettings, wanted: str | None, pair: _Pair) -> list[_Read]:
    """Return a recording's reference with its prediction, once for each of its speakers."""
    path, rate = pair.audio or (pair.predicted and pair.predicted.audio), settings.label_rate
    audio = pair.heard_in(AudioFile(path, settings.channel or 1)) if path else None
    tiers, file = read_tiers(pair, audio, rate=rate), (pair.predicted or pair).label_file
    theirs, unread = [], None
    try:
        theirs = read_tiers(pair.predicted, audio, rate=rate) if pair.predicted else []
    except PhonekitError as error:
        unread = Problem(file, str(error))
    sides = [(pair.id, pair.speaker, tiers, theirs)] if tiers else []
    if not settings.tier and len(speakers := _by_speaker(tiers)) > 1:
        own = _by_speaker(theirs)
        sides = [(f"{pair.id} - {who}", who, ours, own[who]) for who, ours in speakers.items()]
    read = []
    for name, speaker, ours, others in sides:
        source = chosen_tier(ours, settings.tier, file=pair.label_file)
        if source.end <= 0:
            raise PhonekitError(
                f"{pair.label_file}: tier {source.name!r} has nothing after time 0."
            )
        utterance = Utterance(name, speaker, audio or Unheard(source.end))
        utterance = with_reference(utterance, source, ours, settings.pauses)
        predicted: Tier | Problem | None = unread
        try:
            if others:
                tier = _prediction(others, source, ours, wanted, file)
                predicted = _fitted(tier, _own_words(tier, others, ours), utterance)
        except PhonekitError as error:
            predicted = Problem(file, str(error).replace("--tier", "--predicted-tier"))
        read.append(_Read(utterance, predicted))
    return read


def _by_speaker(tiers: list[Tier]) -> defaultdict[str, list[Tier]]:
    """Return the tiers named like `anna - words`, by speaker and without the speaker's name."""
    speakers = defaultdict(list)
    for tier in tiers:
        if match := _OF_A_SPEAKER.fullmatch(tier.name):
            speakers[match[1]].append(replace(tier, name=match[2]))
    return speakers


def _own_words(tier: Tier, tiers: list[Tier], given: list[Tier]) -> list[Tier]:
    """Return the tool's last tier of words, if it has one that is not the reference's."""
    plain = [_unnumbered(each) for each in tiers if each is not tier]
    words = [each for each in plain if holds(each, "words")]
    return [each for each in words if not any(same_intervals(each, x) for x in given)][-1:]


def _unnumbered(tier: Tier) -> Tier:
    """Return `words-2`, as phonekit calls a second tier of words, under the name `words`."""
    return replace(tier, name=re.sub(r"(words?)-\d+$", r"\1", tier.name))


def _fitted(tier: Tier, tiers: list[Tier], utterance: Utterance) -> Tier:
    """Return a prediction over the whole recording, and called `words` if it plainly is."""
    reference, duration = utterance.tier, utterance.audio.duration
    unheard = isinstance(utterance.audio, Unheard)
    if unheard and tier.end and not MIN_COVERAGE < tier.end / duration < 1 / MIN_COVERAGE:
        raise PhonekitError(
            f"the labels end at {tier.end:.6g} s, but the reference at {duration:.6g} s. "
            "Check the unit of the times."
        )
    if tier.name == UNNAMED and (words := words_of(reference)):
        vocabulary = {label.casefold() for label in words.labels if label not in reference.silence}
        if sum(x.casefold() in vocabulary for x in tier.labels) > sum(map(bool, tier.labels)) / 2:
            tier = replace(tier, name="words")
    return under_words(_unnumbered(tier), tiers, duration, reference.silence)


def _prediction(
    tiers: list[Tier], reference: Tier, given: list[Tier], wanted: str | None, file: str
) -> Tier:
    """Return the tool's own tier, though its file may hold the `given` tiers and notes too."""
    if wanted is not None:
        return chosen_tier(tiers, wanted, file=file)
    of_words, numbered = holds(reference, "words"), rf"{re.escape(reference.name)}(-\d+)?"
    alike = [t for t in tiers if _OUR_TIERS.fullmatch(t.name) or re.fullmatch(numbered, t.name)]
    alike = alike or [tier for tier in tiers if of_words and holds(tier, "words")]
    if new := [tier for tier in alike if not any(same_intervals(tier, each) for each in given)]:
        return new[-1]
    *earlier, last = [tier for tier in tiers if not _REMARKS.match(tier.name)] or tiers
    same_unit = not last.points and holds(last, "words") == of_words
    if same_unit and any(same_intervals(tier, reference) for tier in earlier):
        return last
    return alike[-1] if alike else chosen_tier(tiers, None, file=file)


def _nothing_to_score(reference: Path, predicted: Path, result: Paired) -> PhonekitError:
    if result.failed:
        return PhonekitError("\n".join(map(str, result.failed[:3])))
    if not result.pairs:
        return PhonekitError(f"{reference} holds no times: no labels in it have any.")
    return PhonekitError(
        f"No timed labels in {predicted} have the name of a reference, such as "
        f"{result.pairs[0][0].id!r}. Files are paired by name, whatever their suffix."
    )
