"""Small audio and label files, written without phonekit's help."""

import csv

import numpy as np
import soundfile

PHONES = [(0.0, 0.1, ""), (0.1, 0.25, "s"), (0.25, 0.4, "ã"), (0.4, 0.5, "t")]


def tone(rate=16_000, seconds=0.5, hz=440):
    return 0.5 * np.sin(2 * np.pi * hz * np.arange(round(rate * seconds)) / rate)


def put(path, content, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def sound(path, rate=16_000, samples=None, **options):
    """By default half a second of a tone that differs from name to name."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if samples is None:
        samples = tone(rate, hz=200 + sum(n * b for n, b in enumerate(bytes(path))) % 997)
    soundfile.write(path, samples, rate, **options)
    return path


def grid(*tiers, end=0.5, **named):
    """A short TextGrid of (name, intervals) pairs. Entries of two values make a point tier."""
    tiers = [*tiers, *named.items()]
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", 0, end, "<exists>"]
    lines.append(len(tiers))
    for name, entries in tiers:
        kind = "TextTier" if len(entries[0]) == 2 else "IntervalTier"
        lines += [f'"{kind}"', f'"{name}"', 0, end, len(entries)]
        for *times, label in entries:
            lines += [*times, '"' + label.replace('"', '""') + '"']
    return "".join(f"{line}\n" for line in lines)


def labelled(path, *tiers, **named):
    """A recording with a TextGrid beside it, by default of `PHONES`."""
    put(
        path.with_suffix(".TextGrid"),
        grid(*tiers, **(named or ({} if tiers else {"phones": PHONES}))),
    )
    return sound(path)


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def intervals(rows):
    return [(float(row["start"]), float(row["end"]), row["label"]) for row in rows]
