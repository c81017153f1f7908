"""Label files in any registered format."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from phonekit import LabelFile, LabelFormat, PhonekitError, Recording, Tier
from phonekit.host import replacing
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.registered import reader_of, writer_of
from phonekit_app.formats.repairs import Repairs, in_order, within_audio
from phonekit_app.formats.tier_names import select_tier as select_tier
from phonekit_app.formats.tier_names import speaker_of

MAX_BYTES = 200_000_000
MAX_TIERS = 2_000


@dataclass(frozen=True)
class Listing:
    """One recording's tiers, as they stand in a file."""

    path: Path
    name: str
    format: LabelFormat
    raw: Sequence[Tier]

    def tiers(self, audio: Recording | None, repairs: Repairs) -> list[Tier]:
        """Return the tiers in order, and held against the audio if there is any."""
        place = self.path if self.path.stem.startswith(self.name) else f"{self.path}, {self.name}"
        tiers = [in_order(tier, repairs, file=place) for tier in self.raw]
        if audio is not None:
            sparse = self.format.sparse
            tiers = within_audio(tiers, audio.duration, repairs, file=place, sparse=sparse)
        if self.format.states_extent or not tiers:
            return tiers
        end = max(0.0 if audio is None else audio.duration, *(tier.end for tier in tiers))
        return [tier if tier.end == end else replace(tier, end=end) for tier in tiers]


def read_labels(
    path: str | Path,
    *,
    audio: Recording | None = None,
    rate: int | None = None,
    repairs: Repairs | None = None,
) -> list[Tier]:
    """Return the tiers of one recording, in seconds. See `phonekit.read_labels`."""
    path = Path(path)
    listings = read_listings(path, audio=audio, rate=rate)
    if len(listings) > 1:
        names = ", ".join(listing.name for listing in listings[:3])
        names += ", ..." if len(listings) > 3 else ""
        raise PhonekitError(
            f"{path} holds {len(listings):,} recordings ({names}). "
            "Split it with `phonekit convert FILE FOLDER`, or give the folder that it is in."
        )
    return listings[0].tiers(audio, Repairs() if repairs is None else repairs)


def read_listings(
    path: Path, *, audio: Recording | None = None, rate: int | None = None
) -> list[Listing]:
    """Return each recording of a file. There is at least one."""
    file = label_file(path, audio=audio, rate=rate)
    reader = reader_of(file)
    with reader.blamed():
        recordings = reader.read_many(file) or {path.stem: []}
    if (most := max(map(len, recordings.values()))) > MAX_TIERS:
        raise file.error(f"A recording has {most:,} tiers, and the limit is {MAX_TIERS:,}.")
    return [Listing(path, name, reader, tiers) for name, tiers in recordings.items()]


def label_file(path: Path, *, audio: Recording | None, rate: int | None = None) -> LabelFile:
    """Return a user's file with what is known of its recording."""
    return LabelFile(
        path,
        _content(path),
        rate=rate or (None if audio is None else audio.rate),
        rate_is_given=rate is not None,
        recording=audio.path if isinstance(audio, AudioFile) else None,
        duration=None if audio is None else audio.duration,
    )


def open_text(path: Path) -> LabelFile:
    """Return a user's text file, whose `text` is decoded on demand."""
    return LabelFile(path, _content(path))


def _content(path: Path) -> bytes:
    try:
        if (size := path.stat().st_size) > MAX_BYTES:
            raise PhonekitError(
                f"{path} has {size / 1e6:,.0f} MB, and the limit for a label file is "
                f"{MAX_BYTES / 1e6:.0f} MB. Split it."
            )
        return path.read_bytes()
    except OSError as error:
        raise PhonekitError(f"{path} cannot be read: {error.strerror}.") from None


def write_labels(path: str | Path, tiers: Sequence[Tier], *, rate: int | None = None) -> None:
    """Write in the format of the path's suffix, atomically. Times in samples need `rate`."""
    path = Path(path)
    content = label_bytes({path.stem: tiers}, path, rate=rate)
    with replacing(path) as draft:
        draft.write_bytes(content)


def label_bytes(
    recordings: Mapping[str, Sequence[Tier]],
    path: Path,
    *,
    rate: int | None = None,
    audio: Path | None = None,
    source: Path | None = None,
) -> bytes:
    """Return the content of a label file, in UTF-8.

    Args:
        recordings: The tiers of each recording, by its name.
        path: Where the file will be. Its suffix is the format.
        rate: The sample rate in Hz, for times in samples.
        audio: The recording, which an ELAN file links to.
        source: The user's ELAN file, all of which an ELAN file keeps.
    """
    writer = writer_of(path)
    if len(recordings) > 1 and not writer.many_recordings:
        raise PhonekitError(f"{path} can hold one recording. Write a .csv, .ctm or .mlf file.")
    ordered = {}
    for name, tiers in recordings.items():
        if not tiers:
            raise PhonekitError(f"{path}: there is no tier to write.")
        speakers = len(set(map(speaker_of, tiers))) if writer.many_speakers else 1
        if len(tiers) > speakers and not writer.many_tiers:
            raise PhonekitError(f"{path} can hold one tier, not {len(tiers)}. Choose one.")
        ordered[name] = [in_order(tier, Repairs(), file=path) for tier in tiers]
    content = io.BytesIO()
    try:
        with writer.blamed():
            text = writer.write_to(LabelFile(path, b"", rate, recording=audio), ordered, source)
            for piece in [text] if isinstance(text, str) else text:
                content.write(piece.encode(errors="backslashreplace"))
    except PhonekitError as error:
        raise PhonekitError(f"{path}: {error}") from error
    return content.getvalue()
