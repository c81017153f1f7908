"""lhotse's manifests of recordings, supervisions and cuts, read without lhotse."""

import gzip
import json
import math
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

from phonekit import LabelFile, PhonekitError, Problem, Turn, normalised
from phonekit_app.corpus.corpus_layout import CorpusLayout
from phonekit_app.corpus.found import Found
from phonekit_app.corpus.layouts.folders import labels_by_audio
from phonekit_app.corpus.layouts.lists import MAX_LIST_BYTES, check_size, listed_audio
from phonekit_app.corpus.layouts.segments import Segment, segmented
from phonekit_app.corpus.notes import note
from phonekit_app.formats.json_file import as_number
from phonekit_app.formats.scored import Scored, scored_tier

_KIND = "recordings?|supervisions?|cuts?"
_MANIFEST = re.compile(rf"[^/]*(\.jsonl|({_KIND})[^/]*\.json)(\.gz)?", re.IGNORECASE)
_PART = re.compile(rf"(?:(.*?)[_.-]?(?:{_KIND})(?:[_.-](.*?))??|(.*?))\.jsonl?(?:\.gz)?", re.I)
_SNIFFED_BYTES = 1_000_000
_MOST_EXPANSION = 200  # gzip can reach 1,000, and manifests seldom 50
_TIER_NAMES = {"word": "words", "phone": "phones"}
_SAME_END = 0.001
_MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)

Entry = dict[str, Any]


class Lhotse(CorpusLayout):
    """A folder of lhotse manifests: recordings with supervisions, or cuts."""

    def recognises(self, folder: Path, files: Sequence[str]) -> bool:
        return any(_is_manifest(folder / file) for file in files if _MANIFEST.fullmatch(file))

    def recordings(self, folder: Path, files: Sequence[str]) -> Iterator[Found | Problem]:
        recordings: dict[str, tuple[Path, Entry]] = {}
        supervisions: dict[str, dict[str, tuple[Path, Entry]]] = defaultdict(dict)
        paths = [folder / file for file in files if _MANIFEST.fullmatch(file)]
        # Cuts repeat what the other manifests say, so they come last and only add.
        for path in sorted(filter(_is_manifest, paths), key=lambda path: "cut" in path.name):
            for number, entry in _entries(path):
                try:
                    for each in _unpacked(entry):
                        if "sources" in each:
                            recordings.setdefault(str(each["id"]), (path, each))
                        else:
                            own = supervisions[str(each["recording_id"])]
                            own.setdefault(str(each["id"]), (path, each))
                except _MALFORMED:
                    why = "is no recording, supervision or plain cut with audio. Save it as one."
                    yield Problem(str(path), f"Entry {number} {why}")
        parts = {path: _part(path) for path, _ in recordings.values()}
        several, beside = len(set(parts.values())) > 1, labels_by_audio(folder, files)
        for name, (path, recording) in recordings.items():
            prefix = f"{parts[path]}/" if several else ""
            try:
                for title, audio, segments in _sources(recording, supervisions[name], prefix):
                    file = listed_audio(folder, audio)
                    yield segmented(title, file, segments, beside.get(file, ()))
            except PhonekitError as error:
                yield Problem(str(path), f"{name!r} {error}")
            except _MALFORMED as error:
                yield Problem(str(path), f"{name!r} or a supervision of it is malformed: {error!r}")
        for why in note(
            "No manifest has these recordings", sorted(supervisions - recordings.keys())
        ):
            yield Problem(str(folder), why)


def _content(path: Path, size: int) -> bytes:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            # In blocks, since a single read would claim memory for all that it may return.
            sizes = (min(_SNIFFED_BYTES, size - done) for done in range(0, size, _SNIFFED_BYTES))
            return b"".join(takewhile(bool, map(stream.read, sizes)))
    except (OSError, EOFError, zlib.error) as error:
        raise PhonekitError(f"{path} cannot be read ({error}). Copy it again.") from None


def _is_manifest(path: Path) -> bool:
    try:
        start = _content(path, _SNIFFED_BYTES).replace(b"\0", b"")
    except PhonekitError:  # damaged, which its reader will say if the name is lhotse's
        return re.search(_KIND, path.name) is not None
    return b'"recording_id"' in start or (b'"sources"' in start and b'"sampling_rate"' in start)


def _entries(path: Path) -> Iterator[tuple[int, Any]]:
    """Yield the entries of a JSON list or of JSON lines, each after its number."""
    check_size(path, size := path.stat().st_size)
    if path.suffix.lower() == ".gz":
        size = min(_MOST_EXPANSION * size + _SNIFFED_BYTES, MAX_LIST_BYTES)
    file = LabelFile(path, _content(path, size + 1))
    if len(file.data) > size:
        raise file.error(f"It unpacks to over {size / 1e6:,.0f} MB. Unpack it, or split it.")
    whole = file.text.lstrip().startswith("[")
    for number, text in [(0, file.text)] if whole else file.lines():
        try:
            parsed = json.loads(text)
            if "\\ud" in text.lower():  # half of a surrogate pair would fail when it is written
                json.dumps(parsed, ensure_ascii=False).encode()
        except (ValueError, RecursionError) as error:
            raise file.error(f"This is not JSON ({error}). Write it again.", number) from None
        yield from enumerate(parsed, 1) if whole else [(number, parsed)]


def _unpacked(entry: Entry) -> list[Entry]:
    """Return a cut's recording and supervisions, whose times count from the cut's start."""
    if "supervisions" not in entry:
        return [entry]
    moved = [each | {"start": each["start"] + entry["start"]} for each in entry["supervisions"]]
    return [entry["recording"], *moved]


def _part(path: Path) -> str:
    """Return `train` for `timit_recordings_train.jsonl.gz`, `train_cuts.jsonl` or `train.jsonl`."""
    match = _PART.fullmatch(path.name)
    return (match and (match[2] or match[1] or match[3])) or "all"


def _sources(
    recording: Entry, supervisions: dict[str, tuple[Path, Entry]], prefix: str
) -> Iterator[tuple[str, str, list[Segment]]]:
    """Yield an id, a path and the segments for each of a recording's audio files."""
    if changes := {each["name"] for each in recording.get("transforms", ())} - {"Resample"}:
        raise PhonekitError(f"is changed as it is read ({min(changes)}). Save its audio first.")
    wanted = {name: _channels(each) for name, (_, each) in supervisions.items()}
    there = {channel for source in recording["sources"] for channel in source["channels"]}
    if lost := [name for name in wanted if wanted[name][0] not in there]:
        raise PhonekitError(f"has no channel {wanted[lost[0]][0]}, in which {lost[0]!r} is.")
    for source in recording["sources"]:
        if source["type"] != "file":
            raise PhonekitError(
                f"has a source of the type {source['type']!r}, and phonekit runs no command and "
                "fetches nothing. Save it as a file, as CutSet.save_audios does."
            )
        channels, segments = source["channels"], []
        for name, (path, each) in supervisions.items():
            if (first := wanted[name][0]) in channels:
                alone = len(wanted[name]) == 1 and len(channels) > 1
                channel = channels.index(first) + 1 if alone else None
                segments.append(_segment(prefix + name, path, each, recording["duration"], channel))
        ending = f"-{channels[0]}" if len(recording["sources"]) > 1 else ""
        yield f"{prefix}{recording['id']}{ending}", source["source"], segments


def _channels(supervision: Entry) -> list[int]:
    channel = supervision.get("channel", 0)
    return list(map(int, channel if isinstance(channel, list) else [channel]))


def _segment(name: str, path: Path, entry: Entry, duration: float, channel: int | None) -> Segment:
    start, end = _span(entry["start"], entry["duration"])
    if not -_SAME_END < start < end:
        raise PhonekitError(
            f"has the supervision {entry['id']!r} from {start} to {end} s. Mend it."
        )
    end = math.inf if abs(end - duration) < _SAME_END else end
    speaker = None if entry.get("speaker") is None else normalised(str(entry["speaker"]))
    tiers = [
        (path, scored_tier(_TIER_NAMES.get(unit, unit), [_interval(item) for item in items]))
        for unit, items in (entry.get("alignment") or {}).items()
        if items
    ]
    turn = Turn((entry.get("text") or "").strip(), max(start, 0.0), end, speaker, channel)
    return Segment(name, turn, tiers)


def _interval(item: Entry | list[Any]) -> Scored:
    """Return an item of an alignment, whose times are the recording's even inside a cut."""
    symbol, start, duration, *rest = item.values() if isinstance(item, dict) else item
    score = float(rest[0]) if rest and rest[0] is not None else math.nan
    return *_span(start, duration), str(symbol), score


def _span(start: Any, duration: Any) -> tuple[float, float]:
    return as_number(start), round(as_number(start) + as_number(duration), 8)
