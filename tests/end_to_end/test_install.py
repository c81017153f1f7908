"""phonekit installs from git, from wheels and package by package, and runs outside the checkout.

Each environment is new, and borrows only the third-party libraries of the one that runs the tests.
"""

import json
import shutil
import sys
import sysconfig
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest

from shell import call

ROOT = Path(__file__).parents[2]
MEMBERS = [f"phonekit-{part}" for part in ("core", "features", "classifiers", "segmenters", "app")]


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A git repository of the files as they are now, committed or not."""
    folder = tmp_path_factory.mktemp("checkout")
    for name in ("tools", "recipes", *MEMBERS):
        unwanted = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / name, folder / name, symlinks=True, ignore=unwanted)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    someone = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    for step in (["init"], ["add", "."], [*someone, "commit", "--no-gpg-sign", "-m", "All"]):
        call("git", *step, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheels(checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    build = (sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation")
    call(*build, "-w", folder, checkout, *(checkout / member for member in MEMBERS), cwd=folder)
    return {wheel.name.partition("-")[0].replace("_", "-"): wheel for wheel in folder.iterdir()}


@pytest.fixture
def install(tmp_path):
    """Install into a new environment, and return the function that runs its Python."""
    libraries, folder = tmp_path / "libraries", tmp_path / "environment"
    libraries.mkdir()
    for library in Path(sysconfig.get_path("purelib")).iterdir():
        if "phonekit" not in library.name:
            (libraries / library.name).symlink_to(library)
    venv.create(folder, symlinks=True)
    next(folder.glob("lib/*/site-packages")).joinpath("libraries.pth").write_text(str(libraries))

    def python(*arguments):
        return call(folder / "bin" / "python", *arguments, cwd=tmp_path)

    def run_pip(*what):
        python("-m", "pip", "install", "--no-index", "--no-build-isolation", "--no-compile", *what)
        return python

    return run_pip


def test_the_versions_and_pins_agree():
    files = [ROOT / folder / "pyproject.toml" for folder in (".", *MEMBERS)]
    projects = [tomllib.loads(file.read_text("utf-8"))["project"] for file in files]
    (version,) = {project["version"] for project in projects}
    pins = {pin for p in projects for pin in p["dependencies"] if pin.startswith("phonekit")}
    assert "+" in version  # a local version, which no package index can serve
    assert pins == {f"{member}=={version}" for member in MEMBERS}


@pytest.mark.parametrize("source", ["git", "wheels"])
def test_all_of_it_installs_and_runs_a_recipe(source, request, install, tmp_path):
    if source == "git":
        python = install(f"git+{request.getfixturevalue('checkout').as_uri()}")
    else:
        wheels = request.getfixturevalue("wheels")
        owned = [name for wheel in wheels.values() for name in zipfile.ZipFile(wheel).namelist()]
        assert len(owned) == len(set(owned))
        python = install("--find-links", wheels["phonekit"].parent, wheels["phonekit"])
    assert str(tmp_path) in python("-c", "import phonekit_recipes as it; print(it.__file__)")
    said = python("environment/bin/phonekit", "run", "spectral-change", "--out", "out", "--jobs", 1)
    saved = json.loads((tmp_path / "out" / "results.json").read_text("utf-8"))
    assert "synthetic" in said
    assert saved["rows"][0]["metrics"]["f1"] > saved["baselines"][0]["metrics"]["f1"]


USES = {
    "phonekit-core": "phonekit.build(phonekit.Classifier, Dummy())",
    "phonekit-features": "phonekit.feature('plp')(phonekit.Audio([0.1] * 800, 8000))",
    "phonekit-classifiers": "phonekit.classifier('hmm').fit([[0.0], [1.0]], ['a', 'b'])",
}
SCRIPT = """
import phonekit
from sklearn.dummy import DummyClassifier as Dummy
{}
try:
    phonekit.run({{"segmenter": "divergence"}})
except phonekit.PhonekitError as error:
    print(error)
"""


IN_MEMORY = """
import sys
sys.modules.update(dict.fromkeys(["matplotlib", "jinja2", "typer", "rich", "soundfile"]))
import numpy as np
import phonekit

class Level(phonekit.Framewise):
    def measure(self, windows, rate):
        return np.abs(windows).mean(axis=1, keepdims=True)

audio = phonekit.Audio(np.repeat([0.1, 0.9, 0.1], 1600), 16000)
tier = phonekit.Tier.from_boundaries([0.1, 0.2], 0.3, labels=["soft", "loud", "soft"])
corpus = [phonekit.Utterance(name, name, audio, tier) for name in "abcd"]
results = phonekit.run({"features": [Level()], "classifier": "logistic"}, corpus=corpus, jobs=1)
print(results.rows[0].metrics["accuracy"], round(results.baselines[0].metrics["accuracy"], 2))
"""
OWN_PLUGIN = """
import sys
import phonekit
from phonekit.host import registry

class Halves(phonekit.Segmenter):
    def segment(self, audio):
        return phonekit.Tier.from_boundaries([audio.duration / 2], audio.duration)

class Ratio(phonekit.TierMetric):
    def count(self, reference, predicted):
        return {"true": len(reference), "found": len(predicted)}

    def values(self, counts):
        return {"ratio": phonekit.ratio(counts["found"], counts["true"])}

@phonekit.hookimpl
def phonekit_segmenters():
    return {"halves": Halves}

@phonekit.hookimpl
def phonekit_metrics():
    return {"ratio": Ratio}

registry().register(sys.modules[__name__], "own")
tier = phonekit.Tier.from_boundaries([0.1, 0.2, 0.3], 1.0)
corpus = [phonekit.Utterance("a", None, phonekit.Audio([0.0] * 8000, 8000), tier)]
print(phonekit.run({"segmenter": "halves", "metrics": ["ratio"]}, corpus=corpus).rows[0].metrics)
"""


def test_core_and_one_plugin_run_a_recipe_on_utterances_in_memory(wheels, install):
    python = install(wheels["phonekit-core"])
    assert python("-c", OWN_PLUGIN).strip() == "{'ratio': 0.5}"
    install(wheels["phonekit-classifiers"])
    assert python("-c", IN_MEMORY).split() == ["1.0", "0.67"]


@pytest.mark.parametrize("package", USES)
def test_a_part_works_alone_and_says_what_a_recipe_lacks(package, wheels, install):
    python = install("--find-links", wheels[package].parent, wheels[package])
    said = python("-c", SCRIPT.format(USES[package]))
    assert "Unknown segmenter 'divergence'" in said
    assert "phonekit-segmenters" in said
