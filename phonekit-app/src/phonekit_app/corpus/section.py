"""The `corpus` section that recipes get: core's, able to read folders."""

from pathlib import Path

from phonekit import Corpus
from phonekit_app.corpus.loading import load_corpus
from phonekit_app.corpus.settings import CorpusSettings


class FolderCorpus(CorpusSettings):
    """Where a corpus is, and which of its files, tiers and labels are used."""

    def read(self, folder: Path) -> Corpus:
        return load_corpus(folder, self)
