"""From a folder of recordings and label files to utterances."""

from pathlib import Path

from phonekit import Classes, hookimpl

_FOLDER = Path(__file__).parent


@hookimpl
def phonekit_corpus_steps() -> Classes:
    return {"word-transcripts": f"{__name__}.word_transcripts:WordTranscripts"}


@hookimpl
def phonekit_label_maps() -> dict[str, Path]:
    return {file.stem: file for file in _FOLDER.glob("label_maps/*.yaml")}


@hookimpl
def phonekit_subsets() -> dict[str, Path]:
    return {file.stem: file for file in _FOLDER.glob("subsets/*.yaml")}


@hookimpl
def phonekit_defaults() -> dict[str, str]:
    return {"corpus section": f"{__name__}.section:FolderCorpus"}
