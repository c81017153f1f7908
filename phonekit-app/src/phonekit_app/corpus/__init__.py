"""From a folder of recordings and label files to utterances."""

from collections.abc import Callable
from pathlib import Path

from phonekit import Classes, hookimpl
from phonekit_app.corpus import corpus_hook

_FOLDER = Path(__file__).parent


@hookimpl
def phonekit_hooks() -> dict[str, Callable[[], Classes]]:
    return {"corpus": corpus_hook.phonekit_corpora}


@hookimpl
def phonekit_corpora() -> Classes:
    classes = {
        "folders": "folders:Folders",
        "kaldi": "kaldi:Kaldi",
        "lhotse": "lhotse:Lhotse",
        "common-voice": "common_voice:CommonVoice",
        "librispeech": "librispeech:LibriSpeech",
        "buckeye": "buckeye:Buckeye",
        "emu": "emu_database:Emu",
        "bas": "bas:Bas",
    }
    return {name: f"{__name__}.layouts.{target}" for name, target in classes.items()}


@hookimpl
def phonekit_corpus_steps() -> Classes:
    return {
        "spelling": f"{__name__}.spelling:Spelling",
        "word-transcripts": f"{__name__}.word_transcripts:WordTranscripts",
    }


@hookimpl
def phonekit_label_maps() -> dict[str, Path]:
    return {file.stem: file for file in _FOLDER.glob("label_maps/*.yaml")}


@hookimpl
def phonekit_subsets() -> dict[str, Path]:
    return {file.stem: file for file in _FOLDER.glob("subsets/*.yaml")}


@hookimpl
def phonekit_defaults() -> dict[str, str]:
    return {"corpus section": f"{__name__}.settings:CorpusSettings", "corpus layout": "folders"}
