"""Timed phones to train on, with each plosive split into closure and release where it has both."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

import phonekit
from phonekit import PhonekitError, Tier, Transcript, Utterance
from phonekit_segmenters.boundaries.spectrogram import spectrogram
from phonekit_segmenters.phonetics import (
    RELEASE_ONLY,
    UNRELEASED,
    alphabet_of,
    is_vowel,
    to_ipa,
    unit_of,
)

# Chosen on the TIMIT sample's dr1 to dr3, aligned from CMUdict's phones.
BURST_DB = 8.0  # the rise above 1 kHz that shows a release
VOICE_BAR_DB = -25.0  # below the loudest frame, under 400 Hz
TAP_SECONDS = 0.055
LEAST_PAUSE_SECONDS = 0.1  # a shorter one beside a closure is part of it
WORST_SHARE = 0.03  # of each language, left out as misread or misaligned


def labelled(
    utterances: Sequence[Utterance], aligner: str, *, english: bool
) -> Iterator[Utterance]:
    """Yield the utterances of one language that fit their transcripts, each with its phones."""
    usable = [
        replace(each, transcript=with_closures(each.transcript, english=english))
        for each in utterances
        if each.transcript.labels and all(word.pronunciations for word in each.transcript.words)
    ]
    system, done = phonekit.load_model(aligner).system.fit(usable), []
    for each in usable:
        try:
            done.append(replace(each, reference=system(each.audio, each.transcript)))
        except PhonekitError:  # a silent clip, or a text too long for it
            continue
    done.sort(key=lambda each: each.tier.fit or 0.0)
    for each in done[round(WORST_SHARE * len(done)) :]:
        yield replace(each, reference=as_heard(each.tier, each.audio, english=english))


def with_closures(transcript: Transcript, *, english: bool) -> Transcript:
    """Return a transcript in IPA whose plosives are each a closure and a release."""
    alphabet = alphabet_of(transcript.labels) if english else "ipa"

    def halved(labels: Sequence[str]) -> tuple[str, ...]:
        ipa = ["ə" if each == "AH0" else to_ipa(each, alphabet) for each in labels]
        return split_plosives(ipa, english=english)

    if not transcript.words:
        return Transcript(halved(transcript.labels))
    return Transcript.from_words(
        replace(
            w, pronunciations=tuple(p._replace(phones=halved(p.phones)) for p in w.pronunciations)
        )
        for w in transcript.words
    )


def split_plosives(phones: Sequence[str], *, english: bool) -> tuple[str, ...]:
    """Return the phones with plosives in halves. English releases no stop before another."""
    phones, halves = [phone for phone, _ in groupby(phones)], []
    for phone, after in zip(phones, [*phones[1:], ""], strict=True):
        if not plosive(phone):
            halves.append(phone)
            continue
        if not (halves and halves[-1].endswith(UNRELEASED)):
            halves.append(phone[0] + UNRELEASED)
        if not (english and plosive(phone) == "stop" and plosive(after)):
            halves.append(phone + RELEASE_ONLY)
    return tuple(halves)


def plosive(phone: str) -> str:
    """Return "stop" or "affricate", or "" for any other phone."""
    manner = unit_of(phone, "ipa").manner.removeprefix("voiced ")
    return manner if manner in ("stop", "affricate") else ""


def as_heard(tier: Tier, audio: phonekit.Recording, *, english: bool) -> Tier:
    """Return the tier without the closures and releases that the audio does not show."""
    power = spectrogram(audio)
    low, high = (10 * np.log10(power.values[:, b].sum(axis=1)) for b in (slice(7), slice(16, None)))
    low -= low.max()
    edges, labels = power.grid.nearest(np.append(tier.starts, tier.end)), [*tier.labels, ""]
    for index, (start, end, label) in enumerate(tier):
        before, after, (first, last) = labels[index - 1], labels[index + 1], edges[index:][:2]
        if not label and before and end - start < LEAST_PAUSE_SECONDS:
            if after.endswith(UNRELEASED):
                labels[index] = after
            elif before.endswith(UNRELEASED) and after.endswith(RELEASE_ONLY):
                labels[index] = before
        elif label.endswith(UNRELEASED) and not before:
            voiced = "voiced" in unit_of(label, "ipa").traits
            if not voiced or low[first : last + 1].mean() < VOICE_BAR_DB:
                labels[index] = ""
        elif label.endswith(RELEASE_ONLY) and before.endswith(UNRELEASED):
            closed = edges[index - 1]
            between = is_vowel(after, "ipa") and is_vowel(labels[index - 2], "ipa")
            brief = end - tier.starts[index - 1] < TAP_SECONDS
            rise = high[first : first + 4].max() - high[max(first - 4, closed) : first + 1].min()
            if english and label[:-1] in ("t", "d") and between and brief:
                labels[index - 1] = labels[index] = "ɾ"
            elif plosive(label[:-1]) == "stop" and rise < BURST_DB:
                labels[index] = before
    firsts = [next(run) for _, run in groupby(range(len(tier)), labels.__getitem__)]
    names = [labels[index] for index in firsts]
    return Tier.from_boundaries(tier.starts[firsts[1:]], tier.end, labels=names, name="phones")
