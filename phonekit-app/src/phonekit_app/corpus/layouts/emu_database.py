"""An EMU database: `SESSION_ses/BUNDLE_bndl/`, each with its audio and `BUNDLE_annot.json`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from phonekit import Problem
from phonekit_app.corpus.found import Labelled
from phonekit_app.corpus.layouts.folders import Folders


class Emu(Folders):
    """An emuDB. It has no field for the speaker, so each session counts as one."""

    def recognises(self, folder: Path, files: Sequence[str]) -> bool:
        return any(file.endswith("_DBconfig.json") for file in files)

    def recordings(self, folder: Path, files: Sequence[str]) -> Iterator[Labelled | Problem]:
        bundled = [file for file in files if file.rpartition("/")[0].endswith("_bndl")]
        for each in super().recordings(folder, bundled):
            if isinstance(each, Problem):
                yield each
            else:
                yield replace(each, speaker=each.id.partition("/")[0].removesuffix("_ses"))
