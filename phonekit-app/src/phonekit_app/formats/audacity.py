"""Audacity's label track: a start, an end and a label on each line, with tabs between."""

import heapq
from dataclasses import replace

from phonekit import UNNAMED, LabelFile, LabelFormat, Tier, to_number
from phonekit_app.formats.repairs import MAX_OVERLAP

Label = tuple[float, float, str]


class Audacity(LabelFormat):
    """Audacity's labels. Points make a tier of their own, and so do regions that overlap."""

    suffixes = (".txt",)
    sparse = True

    def recognises(self, file: LabelFile) -> bool:
        first = next(file.lines(), (0, ""))[1].split("\t")
        return len(first) > 1 and None not in map(to_number, first[:2])

    def read(self, file: LabelFile) -> list[Tier]:
        regions: list[Label] = []
        points: list[Label] = []
        for number, line in file.lines():
            if not line.startswith("\\"):  # such a line has the frequencies of the one above
                first, last, label = (*line.split("\t", 2), "", "")[:3]
                start, end = file.time(first, number), file.time(last, number)
                (points if start == end else regions).append((start, end, label))
        tiers = [
            Tier.from_intervals(UNNAMED if number == 1 else f"{UNNAMED} {number}", layer)
            for number, layer in enumerate(_layers(regions), 1)
        ]
        if points:
            tiers.append(replace(Tier.from_intervals("points", points), points=True))
        return tiers


def _layers(regions: list[Label]) -> list[list[Label]]:
    """Return the regions in layers without overlaps. Each goes to the first that has room."""
    layers: list[list[Label]] = []
    busy: list[tuple[float, int]] = []
    free: list[int] = []
    for region in sorted(regions):
        while busy and busy[0][0] - region[0] <= MAX_OVERLAP:
            heapq.heappush(free, heapq.heappop(busy)[1])
        if not free:
            free.append(len(layers))
            layers.append([])
        layers[index := heapq.heappop(free)].append(region)
        heapq.heappush(busy, (region[1], index))
    return layers
