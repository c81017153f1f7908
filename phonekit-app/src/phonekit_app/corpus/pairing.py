"""Which label files belong to which recording. Files are known by their paths without suffix."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator

from phonekit_app.corpus.layout import key_of


def pair(recordings: Iterable[str], labels: Iterable[str]) -> dict[str, str]:
    """The recording of each label file that has exactly one.

    Labels are looked for beside the audio, then in folders named for their type, such as
    `textgrid/`, and last in a sibling folder of any name.
    """
    recordings = list(recordings)
    known = set(recordings)
    owners = {name: name if name in known else "" for name in labels}

    def claim(keys: Callable[[str], Iterable[Hashable]], loose: list[str], free: list[str]) -> None:
        index: dict[Hashable, list[str]] = defaultdict(list)
        for name in free if loose else ():
            for key in keys(name):
                index[key].append(name)
        for name in loose:
            candidates = [each for key in keys(name) for each in index.get(key, ())[:2]]
            if len(candidates) == 1:
                owners[name] = candidates[0]

    def unclaimed() -> list[str]:
        return [name for name, owner in owners.items() if not owner]

    claim(lambda name: [key_of(name)], unclaimed(), recordings)
    claim(lambda name: [key_of(name.casefold())], unclaimed(), recordings)
    # A folder with audio of its own is another speaker's, not a folder of labels.
    with_audio = {key_of(name)[:-1] for name in recordings} - {()} if unclaimed() else set()
    loose = [name for name in unclaimed() if key_of(name)[:-1] not in with_audio]
    labelled = set(owners.values())
    claim(_siblings, loose, [name for name in recordings if name not in labelled])
    return {name: owner for name, owner in owners.items() if owner}


def _siblings(name: str) -> Iterator[Hashable]:
    """The path with each of its folders in turn left open."""
    parts = name.casefold().split("/")
    for index in range(len(parts) - 1):
        yield (*parts[:index], None, *parts[index + 1 :])
