"""The root package's build backend: hatchling, with the sibling packages taken from this checkout.

None of our names is on the package index, and pip does not read `[tool.uv.sources]`. It does
resolve dependencies from the metadata that a backend prepares before the build, so there each
sibling's version pin becomes its folder. The wheel itself keeps the pins and needs no checkout.
"""

import tempfile
import zipfile
from pathlib import Path

from hatchling.build import *  # noqa: F403
from hatchling.build import build_wheel


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: object = None
) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        wheel = zipfile.ZipFile(Path(scratch) / build_wheel(scratch))
        with wheel:
            members = [name for name in wheel.namelist() if ".dist-info/" in name]
            wheel.extractall(metadata_directory, members)
    dist_info = members[0].partition("/")[0]
    metadata = Path(metadata_directory, dist_info, "METADATA")
    lines = metadata.read_text("utf-8").splitlines()
    metadata.write_text("".join(f"{_local(line)}\n" for line in lines), "utf-8")
    return dist_info


def _local(line: str) -> str:
    name = line.removeprefix("Requires-Dist: ").partition("==")[0]
    if line.startswith("Requires-Dist: phonekit-") and Path(name).is_dir():
        return f"Requires-Dist: {name} @ {Path(name).resolve().as_uri()}"
    return line
