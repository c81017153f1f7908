"""`phonekit align` from spelling beside pocketsphinx: on a folder, and on an hour in one file.

The hour is TIMIT's sentences in random order, and its text omits a tenth of them.
"""

import harness  # isort: skip

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pocketsphinx
import soundfile

import phonekit
import processes
from phonekit import Interval, Tier, Utterance
from phonekit_app.corpus.settings import CorpusSettings
from phonekit_segmenters.metrics.word_edges import edge_errors

RATE = 16_000
SPEED_GOAL, MEMORY_GOAL_MB = 6, 500


def words_of(utterance: Utterance) -> list[Interval]:
    return [word for word in utterance.tier.parent or () if word.label]


def text_of(utterance: Utterance) -> str:
    return " ".join(word.label for word in words_of(utterance))


def sphinx_pace(sentences: list[Utterance]) -> float:
    """Return pocketsphinx's seconds for each second of speech, without its start-up.

    It times the words in one pass, and their phones in a second.
    """
    decoder = pocketsphinx.Decoder(lm=None, bestpath=False, loglevel="FATAL")
    known = [x for x in sentences[:40] if all(map(decoder.lookup_word, text_of(x).split()))]

    def align(sentence: Utterance) -> None:
        samples = (sentence.audio.loaded().samples * 32767).astype(np.int16).tobytes()
        for prepare in (lambda: decoder.set_align_text(text_of(sentence)), decoder.set_alignment):
            prepare()
            decoder.start_utt()
            decoder.process_raw(samples, full_utt=True)
            decoder.end_utt()
        decoder.get_alignment()

    seconds = harness.best(lambda: [align(each) for each in known], warm_up=False)
    return seconds / sum(each.audio.duration for each in known)


def folder_of_sentences(folder: Path, sentences: list[Utterance], pace: float) -> None:
    folder.mkdir()
    for number, each in enumerate(sentences):
        soundfile.write(folder / f"{number}.wav", each.audio.loaded().samples, RATE)
        (folder / f"{number}.txt").write_text(text_of(each), "utf-8")
    cost = processes.phonekit("align", folder, "--out", folder.with_suffix(".out"))
    seconds = sum(each.audio.duration for each in sentences)
    what = f"`phonekit align`, {len(sentences):,} files of {seconds / 60:.0f} min in all"
    harness.report(what, cost.seconds, "pocketsphinx", pace * seconds, goal=SPEED_GOAL)


def one_hour(folder: Path, sentences: list[Utterance], pace: float) -> None:
    folder.mkdir()
    random, words = np.random.default_rng(0), []
    with soundfile.SoundFile(folder / "hour.wav", "w", RATE, 1) as file:
        while (now := file.frames / RATE) < 3600:
            sentence = sentences[random.integers(len(sentences))]
            file.write(sentence.audio.loaded().samples)
            if random.random() > 0.1:
                words += [(now + start, now + end, text) for start, end, text in words_of(sentence)]
    (folder / "hour.txt").write_text(" ".join(text for *_, text in words), "utf-8")
    cost = processes.phonekit("align", folder, "--out", folder.with_suffix(".out"))
    found = phonekit.read_labels(folder.with_suffix(".out") / "hour.TextGrid")[0]
    near = np.mean(np.abs(edge_errors(Tier.from_intervals("words", words), found)) <= 0.05)
    verdict = "" if cost.megabytes < MEMORY_GOAL_MB else ", MISSED"
    memory = f"{cost.megabytes:.0f} MB of {MEMORY_GOAL_MB} allowed{verdict}"
    what = f"`phonekit align`, an hour in one file ({memory}; {near:.3f} within 50 ms)"
    harness.report(what, cost.seconds, "pocketsphinx", pace * now, goal=SPEED_GOAL)


def main() -> None:
    corpus = CorpusSettings(exclude=("sa[12]",)).read(harness.data() / "timit-sample")
    sentences = [replace(each, audio=each.audio.loaded()) for each in corpus.utterances]
    pace = sphinx_pace(sentences)
    with tempfile.TemporaryDirectory() as scratch:
        folder_of_sentences(Path(scratch, "few"), sentences, pace)
        folder_of_sentences(Path(scratch, "many"), sentences * 12, pace)
        one_hour(Path(scratch, "hour"), sentences, pace)


if __name__ == "__main__":
    main()
