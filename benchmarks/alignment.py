"""Forced alignment beside pocketsphinx's, and the memory that a ten-minute recording takes."""

import harness  # isort: skip

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pocketsphinx

import phonekit
import processes
import speech
from phonekit import Transcript, Utterance
from phonekit_app.corpus.settings import CorpusSettings
from phonekit_app.formats.tier_names import select_tier

MEMORY_GOAL_MB = 1000


def sphinx_aligns(decoder: pocketsphinx.Decoder, samples: bytes, text: str) -> None:
    """It times the words in one pass, and their phones in a second."""
    for prepare in (lambda: decoder.set_align_text(text), decoder.set_alignment):
        prepare()
        decoder.start_utt()
        decoder.process_raw(samples, full_utt=True)
        decoder.end_utt()
    decoder.get_alignment()


def words_of(utterance: Utterance) -> list[str]:
    return [x for x in select_tier(utterance.tiers, "words", file=utterance.id).labels if x]


def against_pocketsphinx() -> None:
    corpus = CorpusSettings(exclude=("sa[12]",)).read(harness.data() / "timit-sample")
    timed = [replace(each, audio=each.audio.loaded()) for each in corpus.utterances]
    decoder = pocketsphinx.Decoder(lm=None, bestpath=False, loglevel="FATAL")
    test = [each for each in timed[:40] if all(map(decoder.lookup_word, words_of(each)))]
    test = [replace(each, transcript=Transcript(each.tier.labels)) for each in test]
    theirs = [((u.audio.samples * 32767).astype(np.int16).tobytes(), words_of(u)) for u in test]
    peer = harness.best(
        lambda: [sphinx_aligns(decoder, samples, " ".join(words)) for samples, words in theirs],
        warm_up=False,
    )
    what = f"{sum(each.audio.duration for each in test):.0f} s of sentences"

    def align(aligner: phonekit.Aligner) -> None:
        for each in test:
            aligner(each.audio, each.transcript)

    trained = phonekit.load_model("hmm-aligner").system.fit(timed[40:])
    ours = harness.best(lambda: align(trained), budget=2)
    harness.report(f"Aligning {what}", ours, "pocketsphinx", peer, goal=2)
    untimed = [replace(each, reference=None) for each in test]
    flat = phonekit.load_model("flat-start").system
    ours = harness.best(lambda: align(flat.fit(untimed)), warm_up=False)
    harness.report("The same with a flat start's training", ours, "pocketsphinx", peer)


def ten_minutes(folder: Path) -> None:
    audio = folder / "in" / "long.wav"
    seconds = speech.write_long_file(audio, 10)
    (tier,) = phonekit.read_labels(audio.with_suffix(".TextGrid"))
    audio.with_suffix(".TextGrid").unlink()
    audio.with_suffix(".lab").write_text(" ".join(tier.labels), "utf-8")
    cost = processes.phonekit("align", audio, "--out", folder / "out")
    verdict = "" if cost.megabytes < MEMORY_GOAL_MB else ", MISSED"
    memory = f"{cost.megabytes:.0f} MB of {MEMORY_GOAL_MB:,} allowed{verdict}"
    what = f"`phonekit align`, flat start on one ten-minute file ({memory})"
    harness.report(what, cost.seconds, "real time", seconds)


if __name__ == "__main__":
    against_pocketsphinx()
    with tempfile.TemporaryDirectory() as scratch:
        ten_minutes(Path(scratch))
