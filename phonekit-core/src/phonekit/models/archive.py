"""The model file: a zip of one JSON document and the arrays that it points to.

Nothing in it is a pickle, so loading runs no code from the file.
"""

import io
import json
import zipfile
from collections.abc import Mapping
from typing import IO, Any

import numpy as np

from phonekit.errors import PhonekitError

FORMAT = 1
MAX_UNPACKED_BYTES = 4 * 10**9
MAX_DOCUMENT_BYTES = 50 * 10**6
_DOCUMENT = "model.json"


def write_archive(file: IO[bytes], document: Mapping[str, Any]) -> None:
    """Write a document. A value that is neither JSON, an array nor bytes raises `TypeError`."""
    with zipfile.ZipFile(file, "w") as archive:

        def store(name: str, content: bytes) -> None:
            # Without a date, equal models are equal files.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)

        def pointer(value: Any) -> Any:
            name = f"arrays/{len(archive.filelist)}"
            if isinstance(value, np.generic):
                return value.item()
            if isinstance(value, bytes):
                store(name, value)
                return {"$bytes": name}
            if not isinstance(value, np.ndarray):
                raise TypeError(type(value).__name__)
            buffer = io.BytesIO()
            np.save(buffer, _without_objects(value), allow_pickle=False)
            store(f"{name}.npy", buffer.getvalue())
            return {"$array": f"{name}.npy"}

        store(_DOCUMENT, json.dumps({"format": FORMAT, **document}, default=pointer).encode())


def read_archive(file: IO[bytes], name: object) -> dict[str, Any]:
    """Return the document with its arrays. `name` is the file's, for messages."""
    try:
        with zipfile.ZipFile(file) as archive:
            return _read(archive, name)
    except PhonekitError:
        raise
    except Exception as error:  # zipfile, json and NumPy each have many ways to fail
        raise damaged(name, error) from error


def damaged(name: object, error: Exception) -> PhonekitError:
    """Return the error for a model file that cannot be read."""
    return PhonekitError(
        f"{name} is damaged, or is no phonekit model ({error}). Copy or train it again."
    )


def _read(archive: zipfile.ZipFile, name: object) -> dict[str, Any]:
    unpacked = sum(member.file_size for member in archive.filelist)
    if unpacked > MAX_UNPACKED_BYTES or archive.getinfo(_DOCUMENT).file_size > MAX_DOCUMENT_BYTES:
        raise PhonekitError(
            f"{name} would unpack to {unpacked:,} bytes. A model may have "
            f"{MAX_UNPACKED_BYTES:,}, of which {MAX_DOCUMENT_BYTES:,} in its {_DOCUMENT}."
        )
    text = archive.read(_DOCUMENT)
    if (version := json.loads(text)["format"]) > FORMAT:
        raise PhonekitError(
            f"{name} has the model format {version}, and this phonekit reads up to {FORMAT}. "
            "Upgrade phonekit."
        )
    unread = set(archive.namelist())

    def followed(value: dict[str, Any]) -> Any:
        if value.keys() not in ({"$bytes"}, {"$array"}):
            return value
        ((kind, member),) = value.items()
        unread.remove(member)  # each once, or the limit on the size would mean nothing
        content = archive.read(member)
        return content if kind == "$bytes" else np.load(io.BytesIO(content), allow_pickle=False)

    return dict(json.loads(text, object_hook=followed))


def _without_objects(array: Any) -> Any:
    if array.dtype.hasobject and not all(isinstance(item, str) for item in array.flat):
        raise TypeError("an array of objects")
    return array.astype(str) if array.dtype.hasobject else array
