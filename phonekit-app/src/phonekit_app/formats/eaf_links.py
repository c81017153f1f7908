"""The recordings that an ELAN document links to."""

import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from phonekit import normalised, to_number
from phonekit_app.formats.suffixes import AUDIO_SUFFIXES, without_media_suffix

_FILE_SCHEME = re.compile(r"^file:(?://(?=/))?(?:/(?=[A-Za-z]:|\.))?")


def links_of(root: Element) -> list[Element]:
    """Return a document's media descriptors, audio before video."""
    links = root.iterfind("HEADER/MEDIA_DESCRIPTOR")
    return sorted(links, key=lambda link: not link_name(link).lower().endswith(AUDIO_SUFFIXES))


def _places(link: Element) -> list[str]:
    """Return a link's URLs as paths. ELAN writes spaces as they are, and other tools as `%20`."""
    urls = filter(None, (link.get("RELATIVE_MEDIA_URL"), link.get("MEDIA_URL")))
    paths = (_FILE_SCHEME.sub("", url.replace("\\", "/")) for url in urls)
    return [form for path in paths for form in (path, unquote(path).replace("\\", "/"))]


def link_name(link: Element) -> str:
    """Return the name of a link's file."""
    return ["", *_places(link)][-1].rpartition("/")[2]


def linked_file(link: Element, folder: Path) -> Path | None:
    """Return a link's file: by its relative URL, its absolute one, or its name in `folder`."""
    for place in (*_places(link), link_name(link)):
        if "://" not in place and not place.startswith("//"):  # those are on the network
            with suppress(OSError, ValueError):
                if (folder / place).is_file():
                    return folder / place
    return None


def time_origin(root: Element, recording: Path | None) -> float:
    """Return the time in a recording, in ms, at which a document's own time line starts.

    Each linked file has its own. A recording that is not linked is taken for a copy of the
    linked file of its stem or, failing that, of the first audio file.
    """
    name = "" if recording is None else normalised(recording.name).casefold()

    def distance(link: Element) -> tuple[bool, bool]:
        linked = normalised(link_name(link)).casefold()
        return linked != name, without_media_suffix(linked) != without_media_suffix(name)

    link = min(links_of(root), key=distance, default=Element(""))
    return to_number(link.get("TIME_ORIGIN", "")) or 0.0
