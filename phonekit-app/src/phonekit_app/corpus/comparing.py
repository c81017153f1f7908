"""Pairing another tool's label files with their references, for `phonekit score`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np

from phonekit import (
    FloatArray,
    PhonekitError,
    Problem,
    Recording,
    Tier,
    Utterance,
    digest_of,
    to_samples,
)
from phonekit_app.corpus.discovery import Labelled
from phonekit_app.corpus.label_sets import find_labels, without_versions
from phonekit_app.corpus.layout import NameIndex, key_of
from phonekit_app.corpus.loading import some, words_only_note
from phonekit_app.corpus.provenance import without_our_output
from phonekit_app.corpus.reading import read_each
from phonekit_app.corpus.reference import covering, folded, with_reference
from phonekit_app.corpus.settings import CorpusSettings
from phonekit_app.corpus.speakers import with_speakers
from phonekit_app.corpus.tiers import read_tiers
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.repairs import MIN_COVERAGE
from phonekit_app.formats.tier_names import holds, same_intervals, select_tier, words_among_phones

_OUR_TIERS = re.compile(r"segments|predicted\b.*|.+-\d+")


@dataclass
class Comparison:
    pairs: list[tuple[Utterance, Tier]] = field(default_factory=list)
    failed: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class _Unheard(Recording):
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
    source: Tier
    """The tier that its reference was made from."""
    predicted: Tier | Problem | None
    notes: tuple[str, ...]


def compare(
    reference: Path,
    predicted: Path,
    settings: CorpusSettings,
    *,
    predicted_tier: str | None = None,
    rate: int | None = None,
) -> Comparison:
    """Each reference with its prediction. One that is missing or unreadable has no boundaries."""
    references, failed = find_labels(reference, rate)
    predictions, problems = find_labels(predicted, rate)
    notes: list[str] = []
    if reference.is_dir():
        references, notes = without_our_output(reference, references)
    references, predictions = (
        [each for each in side if each.labels or each.listings]
        for side in (references, predictions)
    )
    references, versions = without_versions(references)
    result = Comparison(failed=failed + problems, notes=notes + versions)
    if reference.is_file() and predicted.is_file() and len(references) == len(predictions) == 1:
        partners = {references[0].id: predictions[0]}
    else:
        folder = (reference if reference.is_dir() else reference.parent).resolve()
        partners = _partners(references, predictions, folder, result)
    pairs = [_Pair(**vars(each), predicted=partners.get(each.id)) for each in references]
    read = partial(_read, settings, predicted_tier, rate)
    missing, unread = list[str](), list[str]()
    outcomes = read_each(read, with_speakers(reference, pairs, settings), result.failed)
    done = [(found, who, each) for found, who, each in outcomes if each is not None]
    words = words_among_phones([None if settings.tier else each.source for _, _, each in done])
    if any(words):
        result.notes.append(words_only_note([found.id for found, _, _ in compress(done, words)]))
    for found, who, each in compress(done, (not only for only in words)):
        tier = each.predicted
        if not isinstance(tier, Tier):
            (missing if tier is None else unread).append(found.id)
            result.failed += [tier] if tier else []
            tier = Tier.from_boundaries([], each.utterance.audio.duration)
        result.pairs.append((replace(each.utterance, speaker=who), tier))
        result.notes += each.notes
    if len(missing) + len(unread) == len(result.pairs):
        raise _nothing_to_score(reference, predicted, result)
    if all(_is_reference(tier, utterance.tier) for utterance, tier in result.pairs):
        result.notes.append(
            "The prediction is the reference itself. Check that the reference is given first, "
            "and --predicted-tier."
        )
    result.notes = list(dict.fromkeys(result.notes))
    for names, what in ((missing, "missing"), (unread, "unreadable")):
        if names:
            result.notes.append(f"Predictions that are {what}, and count as missed: {some(names)}.")
    return result


def _is_reference(predicted: Tier, reference: Tier) -> bool:
    return predicted.name == reference.name and same_intervals(predicted, reference)


def _partners(
    references: Sequence[Labelled],
    predictions: Sequence[Labelled],
    folder: Path,
    result: Comparison,
) -> dict[str, Labelled]:
    """Each reference's prediction, by name. `folder` holds the references."""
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
            spare.append(each.id)
        else:
            claims[owners[0]].append(each)
    for name, (first, *others) in claims.items():
        if others:
            why = f"Both it and {others[0].label_file} may be for {name}. Give the folder of one."
            result.failed.append(Problem(first.label_file, why))
        else:
            partners[name] = first
    if spare:
        result.notes.append(
            f"Predictions that have no reference, and are not scored: {some(spare)}."
        )
    return partners


def _read(
    settings: CorpusSettings, wanted: str | None, rate: int | None, pair: _Pair
) -> _Read | None:
    path = pair.audio or (pair.predicted and pair.predicted.audio)
    audio = AudioFile(path, settings.channel or 1) if path else None
    if not (tiers := read_tiers(pair, audio, rate=rate)):
        return None
    source = select_tier(tiers, settings.tier, file=pair.label_file)
    if source.end <= 0:
        raise PhonekitError(f"{pair.label_file}: tier {source.name!r} has nothing after time 0.")
    utterance = Utterance(pair.id, None, audio or _Unheard(source.end))
    utterance = with_reference(utterance, source, tiers, settings)
    try:
        if not (pair.predicted and (theirs := read_tiers(pair.predicted, audio, rate=rate))):
            return _Read(utterance, source, None, source.notes)
        tier = _prediction(theirs, source, wanted, pair.predicted.label_file)
        if (
            audio is None
            and tier.end
            and not MIN_COVERAGE < tier.end / source.end < 1 / MIN_COVERAGE
        ):
            raise PhonekitError(
                f"{pair.predicted.label_file}: the labels end at {tier.end:.6g} s, but the "
                f"reference at {source.end:.6g} s. Check the unit of the times."
            )
    except PhonekitError as error:
        file = (pair.predicted or pair).label_file
        return _Read(utterance, source, Problem(file, str(error)), source.notes)
    notes = (f"Tier {tier.name!r} is scored against {source.name!r}.", *source.notes, *tier.notes)
    tier = covering(tier, utterance.audio.duration, settings.silent_labels)
    # A tier of boundaries alone has no labels to map: it would turn into silence.
    tier = folded(tier, settings.label_map) if any(tier.labels) else tier
    return _Read(utterance, source, tier, notes)


def _prediction(tiers: list[Tier], reference: Tier, wanted: str | None, file: str) -> Tier:
    """A tool may hand back the reference with its own tier after it. That one is meant."""
    if wanted is not None:
        return select_tier(tiers, wanted, file=file)
    last, copies = tiers[-1], [tier for tier in tiers[:-1] if same_intervals(tier, reference)]
    other_unit = last.points or holds(last, "words") != holds(reference, "words")
    if _OUR_TIERS.fullmatch(last.name) or (copies and not other_unit):
        return last
    alike = [tier for tier in tiers if tier.name == reference.name]
    alike = alike or [tier for tier in tiers if holds(tier, "words") and holds(reference, "words")]
    try:
        return alike[-1] if alike else select_tier(tiers, None, file=file)
    except PhonekitError as error:
        raise PhonekitError(str(error).replace("--tier", "--predicted-tier")) from None


def _nothing_to_score(reference: Path, predicted: Path, result: Comparison) -> PhonekitError:
    if result.failed:
        return PhonekitError("\n".join(map(str, result.failed[:3])))
    if not result.pairs:
        return PhonekitError(f"{reference} holds no times: no labels in it have any.")
    return PhonekitError(
        f"No timed labels in {predicted} have the name of a reference, such as "
        f"{result.pairs[0][0].id!r}. Files are paired by name, whatever their suffix."
    )
