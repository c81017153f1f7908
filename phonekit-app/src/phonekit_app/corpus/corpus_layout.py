"""The base class of corpus layouts."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, ClassVar

from phonekit import Component, Problem
from phonekit_app.corpus.found import Labelled


class CorpusLayout(Component):
    """One way to keep a corpus on disk. A plugin registers its own with `phonekit_corpora`.

    Every folder that a command is given, and each below it, is shown to every layout. The first
    that recognises a folder gets all that is in it. What is left goes to the layout `folders`.

    >>> from phonekit_app import Found
    >>> class Takes(CorpusLayout):
    ...     def recognises(self, folder, files):
    ...         return "takes.list" in files
    ...
    ...     def recordings(self, folder, files):
    ...         for name in (folder / "takes.list").read_text("utf-8").split():
    ...             yield Found(name, folder / f"{name}.wav")
    """

    kind: ClassVar[str] = "corpus"
    rate: Annotated[int | None, "The user's sample rate in Hz, for times in samples."] = None

    def recognises(self, folder: Path, files: Sequence[str]) -> bool:
        """Return whether a folder is of this layout. `files` are the names directly in it."""
        return False

    def recordings(self, folder: Path, files: Sequence[str]) -> Iterable[Labelled | Problem]:
        """Yield a `Found` for each recording, and a `Problem` for each entry that is unusable.

        Args:
            folder: As an absolute path.
            files: The files at any depth below it, as relative paths with slashes.
        """
        raise NotImplementedError
