"""HTK's master label file, which holds the label files of a whole corpus."""

import re
from collections.abc import Mapping, Sequence

from phonekit import LabelFile, LabelFormat, Tier
from phonekit_app.formats.htk import Htk, as_tiers, has_times, parse_lines, unit_of

_MARK = "#!MLF!#"
_HEADING = re.compile(r'"(?:\*/)?([^"]+?)(?:\.\w+)?"\s*([-=]>.*)?')


class Mlf(LabelFormat):
    """HTK's master label file."""

    suffixes = written = (".mlf",)
    many_recordings = True

    def recognises(self, file: LabelFile) -> bool:
        return file.text.lstrip().startswith(_MARK)

    def read_many(self, file: LabelFile) -> dict[str, list[Tier]]:
        entries = _entries(file)
        if not any(has_times(text.split()) for lines in entries.values() for _, text in lines):
            raise file.untimed("it only lists labels, or points to other files.")
        parsed = {name: parse_lines(file, lines) for name, lines in entries.items()}
        unit = unit_of(file, [line for lines in parsed.values() for line in lines])
        return {name: as_tiers(lines, unit) for name, lines in parsed.items()}

    def write_many(self, recordings: Mapping[str, Sequence[Tier]], rate: int | None) -> str:
        return f"{_MARK}\n" + "".join(
            f'"*/{name}.lab"\n{Htk().write(tiers, rate)}.\n' for name, tiers in recordings.items()
        )


def _entries(file: LabelFile) -> dict[str, list[tuple[int, str]]]:
    """Return the numbered lines of each recording."""
    entries: dict[str, list[tuple[int, str]]] = {}
    name = None
    for number, text in file.lines():
        if name is not None:
            if text == ".":
                name = None
            else:
                entries[name].append((number, text))
        elif text != _MARK:
            if not (heading := _HEADING.fullmatch(text)):
                raise file.error('Expected a file name in quotes, such as "*/a.lab".', number)
            if heading[1] in entries:
                raise file.error(f"{heading[1]!r} is listed twice. Remove one.", number)
            if not heading[2]:
                name = heading[1]
                entries[name] = []
    if name is not None:
        raise file.error(f"It is truncated: no line with a full stop ends {name!r}.")
    return entries
