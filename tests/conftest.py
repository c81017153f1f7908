import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

import phonekit_recipes
from manual_files import write_manual_files
from phonekit.plugins.registry import registry
from toys import write_corpus

# The same examples on every run, and no test that depends on the clock.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """No test reads or fills the user's feature cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PHONEKIT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of real speech, which is not part of the project."""
    folder = os.environ.get("PHONEKIT_TEST_DATA")
    if not folder:
        pytest.skip("needs real speech: set PHONEKIT_TEST_DATA to its folder")
    return Path(folder).absolute()


@pytest.fixture(scope="session")
def demo():
    """The demo corpora: `sentences`, `digits` and `strings`."""
    return Path(phonekit_recipes.__file__).resolve().parent / "demo"


@pytest.fixture
def cli(capsys):
    """Run a command in this process, and return its `code`, `out` and `err`."""
    from phonekit_app.cli.app import main

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=stop.value.code or 0, out=out, err=err)

    return run


@pytest.fixture
def own_registry():
    """Let a test register plugins without any other test seeing them."""
    registry.cache_clear()
    yield registry()
    registry.cache_clear()


@pytest.fixture
def toys(own_registry):
    """The file of the plugin in toys.py, which is loaded."""
    file = Path(__file__).with_name("toys.py")
    own_registry.register_file(file)
    return file


@pytest.fixture
def tones(tmp_path):
    """Four speakers with two recordings each: lo, mid, hi and lo, 200 ms apiece."""
    return write_corpus(tmp_path / "tones")


@pytest.fixture(scope="session")
def _manual_files(tmp_path_factory, demo):
    write_manual_files(folder := tmp_path_factory.mktemp("manual"), demo)
    return folder


@pytest.fixture
def scratch(_manual_files, tmp_path, monkeypatch, own_registry):
    """A working directory with the files that the examples speak of."""
    monkeypatch.chdir(shutil.copytree(_manual_files, tmp_path, dirs_exist_ok=True))
