"""The plain layout: audio files, with label files of the same names beside them or nearby."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from phonekit import PhonekitError, Problem, UntimedError
from phonekit_app.corpus.corpus_layout import CorpusLayout
from phonekit_app.corpus.found import Found, Labelled
from phonekit_app.corpus.names import Key, NameIndex, is_stage, key_of, names_a_speaker
from phonekit_app.formats.decoder import head
from phonekit_app.formats.elan import linked_names, media_links
from phonekit_app.formats.labels import Listing, read_listings
from phonekit_app.formats.registered import formats, label_suffixes
from phonekit_app.formats.suffixes import MEDIA_SUFFIXES, VIDEO_SUFFIXES, without_media_suffix

_EMU_ENDING = "_annot.json"
_MEASURED = {b"previous", b"next", b"position"}


class Folders(CorpusLayout):
    """Audio files with label files of the same names, beside them or in a sibling folder."""

    def recordings(self, folder: Path, files: Sequence[str]) -> Iterator[Labelled | Problem]:
        audio, labels = _paired(folder, files)
        problems: list[Problem] = []
        listings = self._listings(labels, audio.keys(), problems)
        yield from problems
        for name in sorted({*audio, *labels, *listings}):
            own, listed = tuple(labels.get(name, ())), tuple(listings.get(name, ()))
            if name in audio:
                yield Found(name, audio[name], own, listed)
            elif own or listed:
                yield Labelled(name, None, own, listed)

    def _listings(
        self, labels: dict[str, list[Path]], ids: Iterable[str], problems: list[Problem]
    ) -> dict[str, list[Listing]]:
        """Take the files of many recordings out of `labels`, and share out what they list."""
        single = {s for each in formats() if not each.many_recordings for s in each.suffixes}
        ids, index = set(ids), None
        with_audio = {name.rpartition("/")[0] for name in ids}
        near: dict[str, list[Listing]] = defaultdict(list)
        far: dict[str, list[Listing]] = defaultdict(list)
        for stem in sorted(labels.keys() - ids):
            for path in [path for path in labels[stem] if path.suffix.lower() not in single]:
                labels[stem].remove(path)
                try:
                    listings = read_listings(path, rate=self.rate)
                except UntimedError:
                    continue  # a table of something else
                except PhonekitError as error:
                    problems.append(Problem(str(path), str(error)))
                    continue
                index, folder = index or NameIndex(ids), stem.rpartition("/")[0]
                for listing in listings:
                    name, shared = f"{folder}/{listing.name}".lstrip("/"), near
                    owners = index.find(name)
                    # A file of one recording, or in a speaker's folder, names no other speaker's.
                    if not owners and listing.name != path.stem and folder not in with_audio:
                        owners, shared = index.find(listing.name), far
                    if len(owners) < 2:
                        shared[owners[0] if owners else name].append(listing)
                    else:
                        why = f"{listing.name!r} may be {owners[0]} or {owners[1]}. Add its folder."
                        problems.append(Problem(str(path), why))
        return far | near


def labels_by_audio(folder: Path, files: Iterable[str]) -> dict[Path, list[Path]]:
    """Return the label files that the plain layout would give each audio file of a folder."""
    audio, labels = _paired(folder, files)
    return {path: labels[name] for name, path in audio.items()}


def _paired(root: Path, files: Iterable[str]) -> tuple[dict[str, Path], dict[str, list[Path]]]:
    """Return the audio file and the label files of each id."""
    suffixes = tuple(label_suffixes())
    sounds: dict[str, list[str]] = defaultdict(list)
    texts: dict[str, list[Path]] = defaultdict(list)
    for file in files:
        if file.lower().endswith(MEDIA_SUFFIXES):
            sounds[without_media_suffix(file)].append(file)
        elif file.lower().endswith(suffixes) and not _holds_measurements(root, file):
            texts[_stem(file)].append(root / file)
    audio = {name: root / file for stem, own in sounds.items() for name, file in _named(stem, own)}
    bare = {stem: stem if stem in audio else without_media_suffix(stem) for stem in texts}
    owners = _owners(audio, bare.values(), _linked(texts, audio))
    strays: dict[Key, str] = {}  # phn/a and wrd/a are one recording's, with or without its audio
    labels: dict[str, list[Path]] = defaultdict(list)
    for stem, own in sorted(texts.items()):
        labels[owners[bare[stem]] or strays.setdefault(key_of(bare[stem]), bare[stem])] += own
    return audio, labels


def _stem(file: str) -> str:
    """Return a label file's path less its suffix, which is doubled where Windows hides it."""
    if file.endswith(_EMU_ENDING):
        return file.removesuffix(_EMU_ENDING)
    stem, _, suffix = file.rpartition(".")
    return stem.rpartition(".")[0] if stem.lower().endswith(f".{suffix.lower()}") else stem


def _holds_measurements(root: Path, file: str) -> bool:
    """Return whether a file is a table from `measure`, whose labels are only copies."""
    if file.lower().endswith((".csv", ".tsv")):
        with suppress(OSError):  # it is reported when its labels are read
            header = head(root / file).replace(b"\0", b"").partition(b"\n")[0]
            return _MEASURED.issubset(re.findall(rb"\w+", header))
    return False


def _named(stem: str, files: list[str]) -> list[tuple[str, str]]:
    """Return ids for the media files that share a stem, each with its file.

    `a.WAV.wav` is a copy that replaces `a.WAV`, and a video's sound is in the audio of its name.
    """
    if len(files) == 1:
        return [(stem, files[0])]
    copied = {file.rpartition(".")[0] for file in files}
    first, *others = sorted(
        (file for file in files if file not in copied),
        key=lambda file: MEDIA_SUFFIXES.index(PurePosixPath(file).suffix.lower()),
    )
    return [(stem, first), *((f, f) for f in others if not f.lower().endswith(VIDEO_SUFFIXES))]


def _linked(texts: dict[str, list[Path]], audio: dict[str, Path]) -> dict[str, str]:
    """Return the recording that each ELAN file links to, unless audio of its name is beside it.

    Media from outside the corpus joins `audio` under the ELAN file's name.
    """
    named = {name for name, file in audio.items() if file.suffix.lower() not in VIDEO_SUFFIXES}
    eafs = {
        s: f for s in sorted(texts.keys() - named) for f in texts[s] if f.match("*.[eE][aA][fF]")
    }
    if not eafs:
        return {}
    ids, index = {file.resolve(): name for name, file in audio.items()}, NameIndex(audio)
    owners = {}
    for stem, eaf in eafs.items():
        folder = stem[: stem.rfind("/") + 1]
        moved = (index.find(folder + without_media_suffix(name)) for name in linked_names(eaf))
        if (links := media_links(eaf)) and links[0].resolve() in ids:
            owners[stem] = ids[links[0].resolve()]
        elif found := next((each for each in moved if len(each) == 1), None):
            owners[stem] = found[0]
        elif links:
            audio[stem] = links[0].absolute()
            ids[links[0].resolve()] = stem
    return owners


def _owners(audio: Iterable[str], labels: Iterable[str], linked: dict[str, str]) -> dict[str, str]:
    """Return the recording of each label file, or "". Both are known by their paths less suffix.

    Labels are looked for beside the audio, then in folders named for their type, such as
    `textgrid/`, and last in a sibling folder that is not another speaker's.
    """
    recordings = set(audio)
    owners = {name: linked.get(name, name if name in recordings else "") for name in labels}

    def claim(
        keys: Callable[[str], Iterable[Hashable]], loose: list[str], free: Iterable[str]
    ) -> None:
        index: dict[Hashable, list[str]] = defaultdict(list)
        for name in free if loose else ():
            for key in keys(name):
                index[key].append(name)
        for name in loose:
            candidates = [each for key in keys(name) for each in index.get(key, ())[:2]]
            if len(candidates) == 1 and _may_belong(name, candidates[0]):
                owners[name] = candidates[0]

    def unclaimed() -> list[str]:
        return [name for name, owner in owners.items() if not owner]

    claim(lambda name: [key_of(name)], unclaimed(), recordings)
    claim(lambda name: [key_of(name.casefold())], unclaimed(), recordings)
    # A folder with audio of its own is another speaker's, not a folder of labels.
    with_audio = {key_of(name)[:-1] for name in recordings} - {()} if unclaimed() else set()
    loose = [name for name in unclaimed() if key_of(name)[:-1] not in with_audio]
    claim(_siblings, loose, recordings - set(owners.values()))
    return owners


def _siblings(name: str) -> Iterator[Hashable]:
    """Yield the path with each of its folders in turn left open."""
    parts = name.casefold().split("/")
    for index in range(len(parts) - 1):
        yield (*parts[:index], None, *parts[index + 1 :])


def _may_belong(labels: str, audio: str) -> bool:
    """Return whether two paths differ by a stage of the work, and not by their speaker."""
    ours, theirs = key_of(labels.casefold()), key_of(audio.casefold())
    for depth, (one, other) in enumerate(zip(ours, theirs, strict=False)):
        if one != other and len(ours) == len(theirs):
            return is_stage(one) or is_stage(other) or names_a_speaker(ours[depth + 1 : -1])
    return True
