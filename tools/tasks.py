"""The project's tasks, on any system: `python tools/tasks.py TASK [ARGUMENT...]`.

Each task first installs what it needs into `.venv`, or into the folder that VENV names.
"""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROJECTS = sorted(ROOT.glob("phonekit-*/pyproject.toml"))
# The quick tests that touch every library which we declare.
SMOKE_TESTS = ["tests/end_to_end/test_smoke.py"]

# For each task: the extras that it needs, and the arguments of each Python that it runs.
TASKS = {
    "install": ([], []),
    "demo": ([], [["-m", "phonekit", "run", "wavelet-src"]]),
    "test": (["test"], [["-m", "pytest", "--numprocesses", "auto", "--dist", "worksteal"]]),
    "lint": (
        ["lint"],
        [
            ["-m", "ruff", "check"],
            ["-m", "ruff", "format", "--check"],
            ["-c", "import importlinter.cli as cli; cli.lint_imports_command()"],
            ["-m", "mypy"],
        ],
    ),
    "reference": ([], [["tools/write_reference.py"], ["tools/write_api.py"]]),
    "figures": (["neural"], [["tools/measure_figures.py"]]),
    "bench": (["neural", "cluster", "bench"], [["benchmarks"]]),
}


def python_in(folder: Path) -> Path:
    """Return the interpreter of a virtual environment, which is made if it is missing."""
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    return python


def editable(extras: list[str]) -> list[str]:
    """Return pip's arguments for all packages. The root pins the others, so they go together."""
    root = f"{ROOT}[{','.join(extras)}]" if extras else ROOT
    return [f"--editable={each}" for each in (*(file.parent for file in PROJECTS), root)]


def install(folder: Path, extras: list[str]) -> Path:
    """Install the packages with some extras, unless that is done. Return the interpreter."""
    python, stamp = python_in(folder), folder / "-".join([".installed", *extras])
    changed = max(file.stat().st_mtime for file in (*PROJECTS, ROOT / "pyproject.toml"))
    if not stamp.exists() or stamp.stat().st_mtime < changed:
        call(python, "-m", "pip", "install", "--quiet", *editable(extras))
        stamp.touch()
    return python


def test_oldest(folder: Path) -> None:
    """Install the lowest version that we declare of each library, and run the smoke tests."""
    uv, python = install(folder, ["test"]), python_in(folder.with_name(f"{folder.name}-oldest"))
    lowest = ["--quiet", "--python", python, "--resolution", "lowest-direct"]
    call(uv, "-m", "uv", "pip", "install", *lowest, *editable([]), "pytest>=8", "hypothesis>=6.100")
    call(python, "-m", "pytest", *SMOKE_TESTS)


def call(*command: object) -> None:
    if code := subprocess.call([str(part) for part in command], cwd=ROOT):
        sys.exit(code)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=[*TASKS, "test-oldest"])
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="for the task's last program")
    given, folder = parser.parse_args(), ROOT / os.environ.get("VENV", ".venv")
    if given.task == "test-oldest":
        test_oldest(folder)
        return
    extras, programs = TASKS[given.task]
    python = install(folder, extras)
    for arguments in programs:
        call(python, *arguments, *(given.arguments if arguments is programs[-1] else ()))


if __name__ == "__main__":
    main()
