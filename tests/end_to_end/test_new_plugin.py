"""What `phonekit new-plugin` writes installs, is listed, passes its tests and runs."""

import json
import sysconfig
import tomllib
import venv

import pytest

from phonekit_app import new_plugin
from shell import call

KINDS = ["feature", "classifier", "segmenter", "metric"]


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """A new environment, which borrows phonekit from this one, with all four plugins in it."""
    folder = tmp_path_factory.mktemp("plugins")
    venv.create(folder / "environment", symlinks=True)
    borrowed = f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
    next(folder.glob("environment/lib/*/site-packages")).joinpath("ours.pth").write_text(borrowed)

    def run(*arguments):
        return call(folder / "environment" / "bin" / "python", *arguments, cwd=folder)

    for kind in KINDS:
        new_plugin(f"my-{kind}", kind=kind, out=folder / kind)
    offline = ["--no-index", "--no-build-isolation", "--no-compile"]
    run("-m", "pip", "install", *offline, *(f"./{kind}" for kind in KINDS))
    return run


def test_all_four_are_listed(python):
    listed = python("-m", "phonekit", "list")
    assert [kind for kind in KINDS if f"my-{kind}" not in listed] == []


def test_all_four_pass_their_own_tests(python):
    assert "8 passed" in python("-m", "pytest", "-q", *(f"{kind}/tests" for kind in KINDS))


def test_all_four_run_in_their_recipes_and_beat_the_baseline(python):
    script = f"""
import json, phonekit
few = {{"corpus.include": ["s0*", "s1*"], "split.folds": 2}}
runs = [phonekit.run(f"my-{{kind}}-demo", overrides=few, jobs=1) for kind in {KINDS}]
print(json.dumps([[each[0].metrics[r.headline] for each in (r.rows, r.baselines)] for r in runs]))
"""
    *higher, distance = json.loads(python("-c", script))
    assert all(own > baseline + 0.1 for own, baseline in higher)
    assert distance[0] < distance[1]


def test_pip_is_never_sent_to_the_index_for_phonekit(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("new-plugin", "phonekit-zero_crossings", "--kind", "feature").code == 0
    text = (tmp_path / "phonekit-zero_crossings" / "pyproject.toml").read_text("utf-8")
    document = tomllib.loads(text)
    project = document["project"]
    wanted = [document["build-system"]["requires"], project["dependencies"]]
    assert "phonekit" not in str([*wanted, project["optional-dependencies"]])
    assert project["name"] == "phonekit-zero-crossings"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("../up", "cannot name a plugin"),
        ("mfcc", "feature 'mfcc' (from phonekit-features) exists"),
        ("core", "phonekit-core is installed"),
        ("recipes", "phonekit-recipes is installed"),
        ("taken", "is not empty"),
    ],
)
def test_a_name_that_would_do_harm_is_refused(cli, tmp_path, monkeypatch, name, message):
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken" / "README.md").write_text("mine")
    monkeypatch.chdir(tmp_path)
    done = cli("new-plugin", name, "--kind", "feature")
    assert done.code == 1
    assert message in done.err
    assert [file.read_text() for file in tmp_path.rglob("*.*")] == ["mine"]


def test_a_name_that_is_a_python_word_still_makes_a_class(tmp_path):
    new_plugin("none", kind="metric", out=tmp_path)
    for file in tmp_path.rglob("*.py"):
        compile(file.read_text("utf-8"), file, "exec")
