"""ESPS xlabel files, as Festival and Buckeye have them: an end time, a colour and a label."""

from itertools import islice

from phonekit import UNNAMED, LabelFile, LabelFormat, Tier, to_number

SNIFFED_LINES = 200
"""How many lines are enough to tell this format from HTK's."""
_NAMES = {".phones": "phones", ".words": "words"}


class Xlabel(LabelFormat):
    """Festival's and ESPS's labels, where each interval starts as the one before ends."""

    suffixes = (".lab", ".segs", ".il", ".phones", ".words")

    def recognises(self, file: LabelFile) -> bool:
        rows = [line.split(maxsplit=2) for _, line in islice(file.lines(), SNIFFED_LINES)]
        if ["#"] in rows[:-1]:
            return to_number(rows[rows.index(["#"]) + 1][0]) is not None
        # Without a header, what tells it from HTK's is that the second column never changes.
        colours = {"".join(row[1:2]) for row in rows}
        return len(rows) > 1 and len(colours) == 1 and "." in rows[0][0] and colours.pop().isdigit()

    def read(self, file: LabelFile) -> list[Tier]:
        if not self.recognises(file):
            raise file.untimed("no line of a single # has times after it.")
        lines = list(file.lines())
        body = next((index + 1 for index, (_, line) in enumerate(lines) if line == "#"), 0)
        header = dict(fields for _, line in lines[:body] if len(fields := line.split()) == 2)
        start, intervals, buckeye = 0.0, [], file.path.suffix.lower() in _NAMES
        for number, line in lines[body:]:
            time, colour, label = (*line.split(maxsplit=2), "", "")[:3]
            if to_number(colour) is None:
                raise file.error("Expected an end time, a colour number and a label.", number)
            if "separator" in header:
                label = label.partition(header["separator"])[0].strip()
            end = file.time(time, number)
            if buckeye:  # a few of its times run backwards, and a few phones are marked +1
                end, label = max(start, end), label.partition(";")[0].replace("+1", "").strip()
            intervals.append((start, start := end, label))
        return [Tier.from_intervals(_NAMES.get(file.path.suffix.lower(), UNNAMED), intervals)]
