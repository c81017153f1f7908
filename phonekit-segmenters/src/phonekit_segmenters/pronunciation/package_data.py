"""The data files of packages whose code is never imported."""

from importlib.util import find_spec
from pathlib import Path

from phonekit import PhonekitError


def package_file(package: str, name: str) -> Path:
    """Return the path of a file or folder inside an installed package."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise PhonekitError(f"The package {package} is missing. Install phonekit again.")
    return Path(spec.origin).parent / name
