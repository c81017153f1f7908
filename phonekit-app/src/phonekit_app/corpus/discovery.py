"""Finding the recordings in files and folders, each with its label files."""

import logging
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from phonekit import PhonekitError, Problem, UntimedError, normalised
from phonekit_app.corpus.layout import AUDIO_SUFFIXES, Key, NameIndex, key_of, without_audio_suffix
from phonekit_app.corpus.pairing import pair
from phonekit_app.corpus.walking import walk
from phonekit_app.formats.labels import Listing, read_listings
from phonekit_app.formats.registered import formats, label_suffixes

log = logging.getLogger("phonekit")


@dataclass(frozen=True)
class Labelled:
    """The labels of one recording, whose audio need not be there."""

    id: str
    """Its path below the folder that was given, without a suffix."""
    audio: Path | None
    labels: tuple[Path, ...] = ()
    """Its own label files and transcripts."""
    listings: tuple[Listing, ...] = ()
    """Its parts of the files that hold many recordings."""

    @property
    def label_file(self) -> str:
        """How messages name its labels: by their file if there is one, else by the audio's."""
        files = [*self.labels, *(listing.path for listing in self.listings)]
        return str(files[0] if len(files) == 1 or self.audio is None else self.audio)


@dataclass(frozen=True)
class Found(Labelled):
    """A recording with its labels, if it has any."""

    audio: Path


@dataclass
class Survey:
    """All that a folder holds."""

    recordings: list[Found] = field(default_factory=list)
    strays: list[Labelled] = field(default_factory=list)
    """Labels, and perhaps other text files, that belong to no audio."""
    problems: list[Problem] = field(default_factory=list)


def find_recordings(paths: Sequence[Path]) -> list[Found]:
    """The recordings in some files and folders, each once and under an id of its own."""
    paths = _without_label_files(paths)
    names: dict[Path, list[str]] = defaultdict(list)
    for path in filter(Path.is_file, paths):
        names[path.parent].append(path.name)
    paired = {each.audio: each for root in names for each in recordings_named(root, names[root])}
    found: dict[Path, tuple[Path, Found]] = {}
    for path in paths:
        if path.is_dir():
            root, contents = path, survey(path)
            recordings = contents.recordings
            for problem in contents.problems:
                log.warning("%s", problem)
            if not recordings:
                raise no_audio(path)
        elif path.exists():
            root = path.parent
            recordings = [paired.get(path) or Found(without_audio_suffix(path.name), path)]
        else:
            raise PhonekitError(f"{path} does not exist. Check the path.")
        root, below = root.resolve(), len(root.parts)
        for each in recordings:
            found.setdefault(root.joinpath(*each.audio.parts[below:]), (root, each))
    if len({each.id for _, each in found.values()}) == len(found):
        return [each for _, each in found.values()]
    # Two of the paths hold the same name, so ids start at the folder that has them all.
    common = os.path.commonpath([root for root, _ in found.values()])
    return [
        replace(each, id=(root / each.id).relative_to(common).as_posix())
        for root, each in found.values()
    ]


def _without_label_files(paths: Sequence[Path]) -> list[Path]:
    """A shell's `folder/*` brings them along. They are found beside their audio anyway."""
    suffixes = tuple(label_suffixes())
    others = [p for p in paths if not (p.name.lower().endswith(suffixes) and p.is_file())]
    if paths and not others:
        raise PhonekitError(f"{paths[0]} holds labels. Give its audio file, or the folder of both.")
    return others


def recordings_named(folder: Path, names: Iterable[str]) -> list[Found]:
    """Those in one folder whose names start like the given ones, with the labels beside them."""

    def start(name: str) -> str:
        return normalised(name.partition(".")[0]).casefold()

    wanted = set(map(start, names))
    files = (("", name) for _, name in walk(folder, [], deep=False) if start(name) in wanted)
    audio, labels = _paired(folder, files)
    return [Found(name, folder / file, tuple(labels[name])) for name, file in audio.items()]


def survey(root: Path) -> Survey:
    """Pair the audio below a folder with its labels."""
    if not root.is_dir():
        raise PhonekitError(f"{root} is not a folder. Check the path.")
    result = Survey()
    audio, labels = _paired(root, walk(root, result.problems))
    listings = _listings(labels, audio, result.problems)
    for name in sorted({*audio, *labels, *listings}):
        own, listed = tuple(labels.get(name, ())), tuple(listings.get(name, ()))
        if name in audio:
            result.recordings.append(Found(name, root / audio[name], own, listed))
        elif own or listed:
            result.strays.append(Labelled(name, None, own, listed))
    return result


def no_audio(folder: Path) -> PhonekitError:
    return PhonekitError(
        f"{folder} holds no audio files. phonekit looks for {', '.join(AUDIO_SUFFIXES[:3])} and "
        "the like, in all folders below it."
    )


def _paired(
    root: Path, listing: Iterable[tuple[str, str]]
) -> tuple[dict[str, str], dict[str, list[Path]]]:
    """The audio file and the label files of each id."""
    suffixes = tuple(label_suffixes())
    sounds: dict[str, list[str]] = defaultdict(list)
    texts: dict[str, list[str]] = defaultdict(list)
    for folder, name in listing:
        if name.lower().endswith(AUDIO_SUFFIXES):
            sounds[folder + without_audio_suffix(name)].append(folder + name)
        elif name.lower().endswith(suffixes):
            texts[folder + name.rpartition(".")[0]].append(folder + name)
    audio = {name: file for stem, files in sounds.items() for name, file in _named(stem, files)}
    bare = {stem: stem if stem in audio else without_audio_suffix(stem) for stem in texts}
    owners = pair(audio, bare.values())
    strays: dict[Key, str] = {}  # phn/a and wrd/a are one recording's, with or without its audio
    labels: dict[str, list[Path]] = defaultdict(list)
    for stem, files in sorted(texts.items()):
        owner = owners.get(bare[stem]) or strays.setdefault(key_of(bare[stem]), bare[stem])
        labels[owner] += [root / file for file in files]
    return audio, labels


def _named(stem: str, files: list[str]) -> list[tuple[str, str]]:
    """Ids for the audio files that share a stem. `a.WAV.wav` is a copy that replaces `a.WAV`."""
    if len(files) == 1:
        return [(stem, files[0])]
    copied = {file.rpartition(".")[0] for file in files}
    first, *others = sorted(
        (file for file in files if file not in copied),
        key=lambda file: AUDIO_SUFFIXES.index(Path(file).suffix.lower()),
    )
    return [(stem, first), *((file, file) for file in others)]


def _listings(
    labels: dict[str, list[Path]], ids: Iterable[str], problems: list[Problem]
) -> dict[str, list[Listing]]:
    """Take the files of many recordings out of `labels`, and share out what they list."""
    single = {suffix for each in formats() if not each.many_recordings for suffix in each.suffixes}
    ids, index = set(ids), None
    shared: dict[str, list[Listing]] = defaultdict(list)
    for stem in sorted(labels.keys() - ids):
        for path in [path for path in labels[stem] if path.suffix.lower() not in single]:
            labels[stem].remove(path)
            try:
                listings = read_listings(path)
            except UntimedError:
                continue  # a table of something else
            except PhonekitError as error:
                problems.append(Problem(str(path), str(error)))
                continue
            index = index or NameIndex(ids)
            for listing in listings:
                name = stem[: stem.rfind("/") + 1] + listing.name
                owners = index.find(name) or index.find(listing.name) or [name]
                if len(owners) == 1:
                    shared[owners[0]].append(listing)
                else:
                    reason = f"{listing.name!r} may be {owners[0]} or {owners[1]}. Add its folder."
                    problems.append(Problem(str(path), reason))
    return shared
