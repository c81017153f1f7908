"""`phonekit align` from spelling: beside pocketsphinx and MFA, on two cores, and on Dask.

The folders hold Common Voice's English sentences. The hour is TIMIT's sentences in random order,
and its text omits a tenth of them. Montreal Forced Aligner is timed if `mfa` is on the PATH, and
MFA_DICTIONARY and MFA_MODEL name its English dictionary and acoustic model.
"""

import harness  # isort: skip

import os
import re
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pocketsphinx
import soundfile

import phonekit
import processes
import speech
from phonekit import Interval, Tier, Utterance
from phonekit_app.corpus.settings import CorpusSettings
from phonekit_segmenters.metrics.word_edges import edge_errors
from speech import RATE

SPEED_GOAL, MEMORY_GOAL_MB = 12, 500


def words_of(utterance: Utterance) -> list[Interval]:
    return [word for word in utterance.tier.parent or () if word.label]


def sphinx_pace(sentences: list[tuple[np.ndarray, str]]) -> float:
    """Return pocketsphinx's seconds for each second of speech, without its start-up.

    It times the words in one pass, and their phones in a second. Only sentences that it can align
    count.
    """
    decoder = pocketsphinx.Decoder(lm=None, bestpath=False, loglevel="FATAL")

    def aligned(samples: np.ndarray, text: str) -> bool:
        words = " ".join(re.findall(r"[a-z']+", text.lower()))
        try:
            for prepare in (lambda: decoder.set_align_text(words), decoder.set_alignment):
                prepare()
                decoder.start_utt()
                decoder.process_raw((samples * 32767).astype(np.int16).tobytes(), full_utt=True)
                decoder.end_utt()
        except RuntimeError:
            return False
        return decoder.get_alignment() is not None

    known = [each for each in sentences[:40] if aligned(*each)]
    seconds = harness.best(lambda: [aligned(*each) for each in known], budget=10, warm_up=False)
    return seconds / sum(len(samples) / RATE for samples, _ in known)


def aligning(folder: Path) -> processes.Cost:
    """Return the least of three runs, as pocketsphinx's time is the least of several."""
    outs = (folder.with_suffix(suffix) for suffix in (".first", ".second", ".out"))
    return min(processes.phonekit("align", folder, "--out", out) for out in outs)


def folder_of_sentences(folder: Path, count: int, pace: float) -> None:
    seconds = speech.write_transcribed_files(folder, count)
    cost = aligning(folder)
    what = f"`align`, {count:,} files of {seconds / 60:.0f} min ({cost.megabytes:.0f} MB)"
    harness.report(what, cost.seconds, "pocketsphinx", pace * seconds, goal=SPEED_GOAL)
    files = [os.environ.get(name) for name in ("MFA_DICTIONARY", "MFA_MODEL")]
    if (mfa := shutil.which("mfa")) and all(files):
        line = [mfa, "align", folder, *files, folder.with_suffix(".mfa"), "--clean", "-j", 1]
        theirs = processes.command(*line, "--temporary_directory", folder.with_suffix(".work"))
        harness.report(what, cost.seconds, f"MFA ({theirs.megabytes:.0f} MB)", theirs.seconds)


def on_two_cores(folder: Path, count: int) -> None:
    from distributed import SubprocessCluster  # a LocalCluster would import `harness` again

    speech.write_transcribed_files(folder, count)
    outs = [folder.with_suffix(f".{name}") for name in ("one", "two", "dask")]
    one, two = (processes.phonekit("align", folder, "--out", outs[n], cpus=n + 1) for n in (0, 1))
    what = f"`align`, {count:,} files on two cores"
    harness.report(what, two.seconds, "one core", one.seconds, goal=1.7)
    os.sched_setaffinity(0, harness.ALL_CPUS[-2:])
    os.environ.update(MALLOC_TRIM_THRESHOLD_=str(2**28), MALLOC_MMAP_THRESHOLD_=str(2**25))
    local = {"dashboard_address": "127.0.0.1:0"}
    with SubprocessCluster("127.0.0.1", n_workers=2, threads_per_worker=1, **local) as cluster:
        address = cluster.scheduler_address
        dask = processes.phonekit("align", folder, "--out", outs[2], "--scheduler", address, cpus=2)
    first, *others = (
        {file.name: file.read_bytes() for file in out.rglob("*.TextGrid")} for out in outs
    )
    verdict = "the same files" if all(each == first for each in others) else "OTHER FILES"
    harness.report(f"the same on Dask, giving {verdict}", dask.seconds, "local", two.seconds)


def one_hour(folder: Path, sentences: list[Utterance]) -> None:
    folder.mkdir()
    texts = (" ".join(word.label for word in words_of(each)) for each in sentences)
    pace = sphinx_pace([(x.audio.samples, text) for x, text in zip(sentences, texts, strict=True)])
    random, words = np.random.default_rng(0), []
    with soundfile.SoundFile(folder / "hour.wav", "w", RATE, 1) as file:
        while (now := file.frames / RATE) < 3600:
            sentence = sentences[random.integers(len(sentences))]
            file.write(sentence.audio.samples)
            if random.random() > 0.1:
                words += [(now + start, now + end, text) for start, end, text in words_of(sentence)]
    (folder / "hour.txt").write_text(" ".join(text for *_, text in words), "utf-8")
    cost = aligning(folder)
    found = phonekit.read_labels(folder.with_suffix(".out") / "hour.TextGrid")[0]
    near = np.mean(np.abs(edge_errors(Tier.from_intervals("words", words), found)) <= 0.05)
    verdict = "" if cost.megabytes < MEMORY_GOAL_MB else ", MISSED"
    memory = f"{cost.megabytes:.0f} MB of {MEMORY_GOAL_MB} allowed{verdict}"
    what = f"`align`, an hour in one file ({memory}; {near:.3f} within 50 ms)"
    harness.report(what, cost.seconds, "pocketsphinx", pace * now, goal=SPEED_GOAL)


def main() -> None:
    corpus = CorpusSettings(exclude=("sa[12]",)).read(harness.data() / "timit-sample")
    sentences = [replace(each, audio=each.audio.loaded()) for each in corpus.utterances]
    pace = sphinx_pace(speech.transcribed_sentences())
    with tempfile.TemporaryDirectory() as scratch:
        one_hour(Path(scratch, "hour"), sentences)
        folder_of_sentences(Path(scratch, "few"), 75, pace)
        folder_of_sentences(Path(scratch, "many"), 900, pace)
        on_two_cores(Path(scratch, "more"), 5000)


if __name__ == "__main__":
    main()
