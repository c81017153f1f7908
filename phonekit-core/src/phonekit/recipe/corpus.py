"""A recipe's `corpus` section, as far as core knows it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, ClassVar

from phonekit.data import Corpus, Utterance
from phonekit.errors import PhonekitError
from phonekit.kinds import Component


class CorpusSection(Component):
    """Where a recipe's speech comes from.

    By itself it takes only utterances in memory. A plugin that reads folders offers a subclass,
    with further settings, as the default "corpus section".
    """

    kind: ClassVar[str] = "corpus section"
    path: Annotated[Path | None, "The corpus's folder. A bundled recipe can do without."] = None
    test_path: Annotated[Path | None, "Another folder to test on, in place of a split."] = None
    demo: Annotated[str, "The part of the demo corpus that stands in."] = ""
    use_demo: Annotated[
        bool, "Use the demo corpus if there is no `path`, as bundled recipes do."
    ] = False

    def read(self, folder: Path) -> Corpus:
        """Return the utterances of a folder."""
        raise PhonekitError(
            f"Reading {folder} needs phonekit-app. Install it, or give utterances in memory."
        )

    def adopt(self, utterances: Sequence[Utterance]) -> Corpus:
        """Return utterances that are in memory as a corpus, with the settings applied."""
        if not utterances or not all(isinstance(each, Utterance) for each in utterances):
            raise PhonekitError("A corpus is a folder, or a list of one or more Utterance.")
        name, count = Counter(each.id for each in utterances).most_common(1)[0]
        if count > 1:
            raise PhonekitError(f"{count} utterances have the id '{name}'. Give each its own.")
        return Corpus(list(utterances))
