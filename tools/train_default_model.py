"""Rebuild the shipped acoustic model from the public corpora in docs/model-card.md.

    python tools/train_default_model.py common-voice/ an4/ speechocean762/ cmu_us_slt_arctic/ \\
        cmu_us_bdl_arctic/ msu_ru_nsh_clunits/ --labels labelled/

Each folder is a corpus as it is published, or a part of one. They are aligned into --labels, with
synthetic speech and non-speech, and the recipe `default-model` is trained on that. A run that was
stopped goes on with the languages that are missing. It needs the extra `neural`, and the programs
espeak-ng, flite and fluidsynth with the FluidR3 sound fonts.
"""

import argparse
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
from training_speech import corpora, non_speech, phone_tiers, vowels

import phonekit
from phonekit import Tier, Utterance

SHIPPED = Path(__file__).parents[1] / "phonekit-segmenters/src/phonekit_segmenters/network"
RATE = 16000
# How often a recording is drawn, by the name of its folder. Native English is scarce here.
WEIGHTS = {"bdl": 3, "slt": 2, "common.voice.*-en$": 3, "speechocean": 0.5}


def label(group: corpora.Group, into: Path, aligner: str, *, english: bool) -> None:
    """Align the recordings of one language, and write them into a folder with their phones."""
    weight = next((w for name, w in WEIGHTS.items() if re.search(name, into.name)), 1)
    utterances = [
        Utterance(str(path), None, phonekit.read_audio(path, rate=RATE), transcript=transcript)
        for path, transcript in group[:: max(round(1 / weight), 1)]
    ]
    done = list(phone_tiers.labelled(utterances, aligner, english=english))
    write([(each.audio.samples, each.tier) for each in done] * max(round(weight), 1), into)
    print(f"{into.name}: kept {len(done)} of {len(utterances)} recordings", file=sys.stderr)


def write(recordings: Iterable[tuple[np.ndarray, Tier]], into: Path) -> None:
    """Write audio and labels into a folder, which appears only when it is complete."""
    partial = into.with_name(f".{into.name}")
    partial.mkdir(parents=True, exist_ok=True)
    for index, (samples, tier) in enumerate(recordings):
        soundfile.write(partial / f"{index}.wav", 0.9 * samples / (abs(samples).max() or 1), RATE)
        phonekit.write_labels(partial / f"{index}.TextGrid", [tier])
    partial.rename(into)


def prepare(folders: list[Path], labels: Path, aligner: str) -> None:
    """Fill the folder `labels` with all that the recipe trains on."""
    usual = ["the"]
    for folder in folders:
        for language, group in corpora.groups(folder):
            if language == "en":
                usual += [word.text.lower() for _, each in group for word in each.words]
            if not (into := labels / f"{folder.resolve().name}-{language}").exists():
                label(group, into, aligner, english=language == "en")
    if not (labels / "flite").exists():
        with TemporaryDirectory() as scratch:
            group = corpora.synthetic(usual, Path(scratch), np.random.default_rng(0))
            label(group, labels / "flite", aligner, english=True)
    if not (labels / "vowels").exists():
        write(vowels.clips(np.random.default_rng(0)), labels / "vowels")
    if not (labels / "non-speech").exists():
        pause = Tier.from_boundaries([], non_speech.SECONDS, name="phones")
        clips = non_speech.clips(np.random.default_rng(0))
        write(((clip, pause) for clip in clips), labels / "non-speech")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--labels", type=Path, default=Path("runs/default-model-labels"))
    parser.add_argument("--aligner", default="aligner", help="flat-start needs no phone network")
    parser.add_argument("--start", type=Path, help="a model to go on from; by default none")
    parser.add_argument("--steps", type=int, help="by default the recipe's")
    parser.add_argument("--learning-rate", type=float, help="by default the recipe's")
    parser.add_argument("--out", type=Path, default=SHIPPED / "default.model")
    parser.add_argument("--jobs", type=int, help="by default all CPUs")
    arguments = parser.parse_args()
    prepare(arguments.corpora, arguments.labels, arguments.aligner)
    settings = {"steps": arguments.steps, "learning_rate": arguments.learning_rate}
    settings = {key: value for key, value in settings.items() if value}
    if arguments.start:
        settings |= {"pretrained": True, "start": str(arguments.start)}
    model = phonekit.train(
        "default-model",
        corpus=arguments.labels,
        overrides={f"segmenter.acoustic-net.{key}": value for key, value in settings.items()},
        jobs=arguments.jobs,
        progress=True,
    )
    for remark in (*model.notes, *model.skipped):
        print(remark, file=sys.stderr)
    model.recipe["segmenter"]["acoustic-net"]["start"] = None  # a path of this machine
    model.save(arguments.out)
    print(f"Wrote {arguments.out}: {model.training['corpus']}")


if __name__ == "__main__":
    main()
