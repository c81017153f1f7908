"""The recordings in the files and folders that a command is given, found by the corpus layouts."""

import logging
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

from phonekit import PhonekitError, PluginError, Problem, normalised
from phonekit.host import OWN_PACKAGES, registry
from phonekit_app.corpus.corpus_layout import CorpusLayout
from phonekit_app.corpus.file_tree import walk
from phonekit_app.corpus.found import Found, L, Labelled
from phonekit_app.corpus.names import relative
from phonekit_app.corpus.notes import note
from phonekit_app.corpus.speakers import with_speakers
from phonekit_app.formats.labels import read_listings
from phonekit_app.formats.registered import label_suffixes
from phonekit_app.formats.suffixes import MEDIA_SUFFIXES, without_media_suffix

log = logging.getLogger("phonekit")

_MOST_PIECES = 20  # of a name that the shell split at its spaces


@dataclass
class Survey:
    """All that a folder holds: `recordings`, labels with no audio (`strays`) and `problems`."""

    recordings: list[Found]
    strays: list[Labelled]
    problems: list[Problem]


def survey(root: Path, rate: int | None = None, *, needs_audio: bool = True) -> Survey:
    """Return what is below a folder, in order of id. Paths are absolute, for a cluster's sake."""
    if not root.is_dir():
        raise PhonekitError(f"{root} is not a folder. Check the path.")
    layouts, problems = _layouts(rate), list[Problem]()
    taken: dict[str, tuple[CorpusLayout, list[str]]] = {}
    owners: dict[str, str] = {}  # for each folder inside one that a layout took, that one
    rest: list[str] = []
    for folder, names in walk(root.absolute(), problems):
        top = owners.get(folder[: folder.rfind("/", 0, -1) + 1])
        if top is None and (layout := _layout_of(root.absolute() / folder, names, layouts)):
            top, taken[folder] = folder, (layout, [])
        if top is None:
            rest += [folder + name for name in names]
        else:
            owners[folder] = top
            taken[top][1].extend(folder[len(top) :] + name for name in names)
    listed = [
        _renamed(each, folder)
        for folder, (layout, own) in taken.items()
        for each in _recordings(layout, root / folder, own, problems)
    ]
    if rest:  # labels may lie outside a layout's folder, as alignments of LibriSpeech do
        files = ((e.id + e.audio.suffix, e.audio) for e in listed if e.audio and not e.segments)
        rest += [file for file, audio in files if root.absolute() / file == audio]
    plain = list(_recordings(_default(rate), root, rest, problems))
    everything = sorted(_once_each(listed, plain), key=lambda each: each.id)
    for name, count in Counter(each.id for each in everything).most_common(1):
        if count > 1:
            raise PhonekitError(f"{count} recordings in {root} have the id {name!r}. Rename one.")
    recordings = [each for each in everything if isinstance(each, Found)]
    if needs_audio and not recordings:
        raise PhonekitError(
            "\n".join(map(str, problems[:3]))
            or f"{root} holds no audio files. phonekit looks for {', '.join(MEDIA_SUFFIXES[:3])} "
            "and the like, in all folders below it."
        )
    return Survey(recordings, [each for each in everything if each.audio is None], problems)


def find_recordings(paths: Sequence[Path], problems: list[Problem] | None = None) -> list[Found]:
    """Return the recordings in some files and folders, each once and under an id of its own.

    The entries of a corpus that cannot be used join `problems`, or else are logged.

    >>> [(found.id, found.labels[0].name) for found in find_recordings([Path("a.wav")])]
    [('a', 'a.TextGrid')]
    """
    files: dict[Path, list[str]] = defaultdict(list)
    for path in filter(Path.is_file, paths):
        files[path.parent].append(path.name)
    beside = [each for folder, names in files.items() for each in _beside(folder, names)]
    named = {f: e for e in beside for f in (e.audio, *e.labels) if f == e.audio or _is_eaf(f)}
    found: dict[str, tuple[Path, Found]] = {}
    for path in paths:
        root, recordings = path.parent, []
        if path.is_dir():
            root, contents = path, survey(path)
            recordings = with_speakers(path, contents.recordings)[0]
            for problem in contents.problems:
                log.warning("%s", problem) if problems is None else problems.append(problem)
        elif not path.exists():
            raise _missing(paths, path)
        elif path.absolute() in named:
            recordings = [named[path.absolute()]]
        elif not path.name.lower().endswith(tuple(label_suffixes())):  # `folder/*` brings those
            recordings = [Found(without_media_suffix(path.name), path.absolute())]
        root = root.resolve()
        for each in recordings:
            found.setdefault(f"{root / each.id}{each.audio.suffix}", (root, each))
    if paths and not found:
        raise PhonekitError(f"{paths[0]} holds labels. Give its audio file, or the folder of both.")
    if len({each.id for _, each in found.values()}) == len(found):
        return [each for _, each in found.values()]
    # Two of the paths hold the same name, so ids start at the folder that has them all.
    common = os.path.commonpath([root for root, _ in found.values()])
    return [
        replace(each, id=(root / each.id).relative_to(common).as_posix())
        for root, each in found.values()
    ]


def find_labels(path: Path, rate: int | None = None) -> tuple[list[Labelled], list[Problem]]:
    """Return each recording that a label file or a folder describes, and what cannot be read.

    A recording has its audio if that is at hand.
    """
    if path.is_dir():
        contents = survey(path, rate, needs_audio=False)
        everything = [*contents.recordings, *contents.strays]
        return sorted(everything, key=lambda each: each.id), contents.problems
    if path.name.lower().endswith(MEDIA_SUFFIXES):
        raise PhonekitError(f"{path} is audio. Give its label file, or the folder of both.")
    path = path.absolute()
    for found in _beside(path.parent, [path.name]):
        if path in found.labels:
            return [Found(without_media_suffix(path.stem), found.audio, (path,))], []
    listings = read_listings(path, rate=rate)
    audio = {each.id: each.audio for each in _beside(path.parent, (x.name for x in listings))}
    return [Labelled(each.name, audio.get(each.name), (), (each,)) for each in listings], []


def without_versions(labelled: Sequence[Labelled]) -> tuple[list[Labelled], list[str]]:
    """Return the labels less those like `out/anna/a`, where `anna/a` has audio and labels.

    They are a tool's output or an export, and would count the recording twice. A note says so.
    """
    own = {each.id for each in labelled if each.audio and each.files}

    def is_version(each: Labelled) -> bool:
        parts = each.id.split("/")
        endings = ("/".join(parts[start:]) for start in range(1, len(parts)))
        return each.audio is None and not own.isdisjoint(endings)

    versions = [each.id for each in labelled if is_version(each)]
    notes = note("Left out as second versions of recordings' labels", versions)
    return [each for each in labelled if not is_version(each)], notes


def _missing(paths: Sequence[Path], path: Path) -> PhonekitError:
    """Return the error for a path that does not exist, and may be part of a name with spaces."""
    for start, stop in combinations(range(len(paths[:_MOST_PIECES]) + 1), 2):
        joined = " ".join(map(str, paths[start:stop]))
        if stop - start > 1 and path in paths[start:stop] and os.path.lexists(joined):
            cure = f'Put a name with spaces in quotes: "{joined}"'
            return PhonekitError(f"{path} does not exist. {cure}")
    return PhonekitError(f"{path} does not exist. Check the path.")


def _beside(folder: Path, names: Iterable[str]) -> list[Found]:
    """Return the recordings of one folder whose names start like the given ones."""

    def start(name: str) -> str:
        return normalised(name.partition(".")[0]).casefold()

    wanted, files = set(map(start, names)), next(walk(folder, []), ("", []))[1]
    near = [name for name in files if start(name) in wanted or _is_eaf(Path(name))]
    layout = _layout_of(folder.absolute(), files, _layouts(None))
    listed = [_renamed(e, "") for e in _recordings(layout, folder, files, [])] if layout else []
    everything = _once_each(listed, list(_recordings(_default(None), folder, near, [])))
    return [each for each in everything if isinstance(each, Found)]


def _renamed(recording: L, folder: str) -> L:
    """Return a layout's recording with its ids below the layout's folder."""
    segments = tuple(_renamed(each, folder) for each in recording.segments)
    return replace(recording, id=folder + relative(recording.id), segments=segments)


def _is_eaf(path: Path) -> bool:
    """An ELAN file names its recording, so it may belong to audio of any name."""
    return path.suffix.lower() == ".eaf"


def _once_each(listed: list[Labelled], plain: list[Labelled]) -> list[Labelled]:
    """Return what other layouts and the plain one found, with each audio file once.

    Under one id, a file has the labels of both. Otherwise it is plain if labels lie beside it.
    """
    twins = {(each.id, each.audio): each for each in plain}
    listed = [_with_labels_of(twins.pop((e.id, e.audio), None), e) for e in listed]
    plain = list(twins.values())
    if not listed or not any(each.audio for each in plain):
        return [*listed, *plain]
    real = {each.audio: each.audio.resolve() for each in (*listed, *plain) if each.audio}
    labelled = {real[each.audio] for each in plain if each.audio and each.labels}
    listed = [each for each in listed if not (each.audio and real[each.audio] in labelled)]
    taken = {real[each.audio] for each in listed if each.audio}
    return [*listed, *(each for each in plain if not (each.audio and real[each.audio] in taken))]


def _with_labels_of(twin: Labelled | None, recording: Labelled) -> Labelled:
    if twin is None or not twin.files:
        return recording
    labels = tuple(dict.fromkeys((*recording.labels, *twin.labels)))
    return replace(recording, labels=labels, listings=recording.listings or twin.listings)


def _layouts(rate: int | None) -> list[CorpusLayout]:
    """Return all that are registered, other people's first. A broken one is reported."""
    layouts = []
    for entry in sorted(registry().entries("corpus"), key=lambda e: e.package in OWN_PACKAGES):
        try:
            layouts.append(entry.load()(rate=rate))
        except PluginError as error:
            log.warning("%s", error)
    return layouts


def _default(rate: int | None) -> CorpusLayout:
    layout: type[CorpusLayout] = (
        registry().entry("corpus", registry().default("corpus layout")).load()
    )
    return layout(rate=rate)


def _layout_of(folder: Path, files: list[str], layouts: list[CorpusLayout]) -> CorpusLayout | None:
    for layout in layouts:
        with layout.blamed():
            if layout.recognises(folder, files):
                return layout
    return None


def _recordings(
    layout: CorpusLayout, folder: Path, files: list[str], problems: list[Problem]
) -> Iterator[Labelled]:
    try:
        with layout.blamed():
            entries = list(layout.recordings(folder.absolute(), files))
    except PluginError:
        raise
    except PhonekitError as error:  # one bad list, which need not stop the other folders
        entries = [Problem(str(folder.absolute()), str(error))]
    for each in entries:
        if isinstance(each, Problem):
            problems.append(each)
        else:
            yield each
