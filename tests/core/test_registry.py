import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import phonekit
from phonekit.kinds.identity import identity
from phonekit.plugins.registry import Registry


def install(folder, name, source):
    """A distribution with an entry point, as pip would leave it."""
    (folder / f"{name}.py").write_text(source)
    info = folder / f"{name}-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[phonekit]\n{name} = {name}\n")


def offering(**features):
    return SimpleNamespace(phonekit_features=phonekit.hookimpl(lambda: features))


def test_a_plugin_that_fails_to_import_is_reported_and_the_rest_work(tmp_path, monkeypatch, caplog):
    install(tmp_path, "shaky_plugin", "import a_module_that_is_missing")
    monkeypatch.syspath_prepend(tmp_path)
    registry = Registry()
    assert "shaky_plugin" in caplog.text
    assert "a_module_that_is_missing" in caplog.text
    assert registry.entry("feature", "mfcc").package == "phonekit-features"


def test_a_misspelt_hook_is_reported(tmp_path, monkeypatch, caplog):
    source = "import phonekit\n@phonekit.hookimpl\ndef phonekit_feature(): return {}"
    install(tmp_path, "misspelt_plugin", source)
    monkeypatch.syspath_prepend(tmp_path)
    assert "misspelt_plugin" not in Registry().packages
    assert "phonekit_feature" in caplog.text


def test_two_plugins_with_one_name_are_both_named(own_registry):
    own_registry.register(offering(mfcc="elsewhere:Mfcc"), "rival")
    with pytest.raises(phonekit.PhonekitError, match="phonekit-features and rival"):
        phonekit.feature("mfcc")
    assert phonekit.feature("plp").spec.name == "plp"


def test_a_class_that_fails_to_import_is_named_with_its_package(own_registry):
    own_registry.register(offering(gone="no_such_module:Gone"), "stale")
    with pytest.raises(phonekit.PhonekitError, match=r"'gone' \(from stale\) failed to import"):
        phonekit.feature("gone")


def test_a_component_may_have_an_ordinary_constructor(own_registry):
    class Scale(phonekit.SignalStep):
        def __init__(self, factor: "float" = 2.0):
            self._factor = factor

        def compute(self, chunk):
            return self._factor * chunk.samples

    own_registry.register(offering(scale=Scale), "plain")
    audio = phonekit.Audio(np.ones(3), 8000)
    assert phonekit.feature("scale", factor="3")(audio).samples.tolist() == [3, 3, 3]
    assert identity(phonekit.feature("scale", factor=3)) != identity(phonekit.feature("scale"))
    with pytest.raises(phonekit.PhonekitError, match="valid number"):
        phonekit.feature("scale", factor="much")


@pytest.mark.parametrize(
    ("how", "what"),
    [("nan", "NaN"), ("shape", "shape"), ("raise", r"ZeroDivisionError.*toys.py:\d+")],
)
def test_a_plugins_fault_is_reported_under_its_name(toys, how, what):
    with pytest.raises(phonekit.PluginError, match=rf"'broken' \(from toys.py\).*{what}"):
        phonekit.feature("broken", how=how)(phonekit.Audio(np.ones(1600), 16_000))


def test_list_shows_a_plugin_file_and_its_parameters(cli, toys):
    assert "(toys.py) The rate of zero crossings" in cli("list", "features", "--plugin", toys).out
    described = cli("list", "crossings").out
    assert "feature from toys.py" in described
    assert "hop_ms = 10.0  (number ≥ 0.5, ≤ 1,000)" in described
    assert "Did you mean 'mfcc'" in cli("list", "mfc").err


@pytest.mark.parametrize("argument", ["--help", "list"])
def test_help_and_list_import_nothing_heavy(argument):
    command = [sys.executable, "-X", "importtime", "-m", "phonekit", argument]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"scipy", "sklearn", "numba", "matplotlib", "torch"}


def test_of_two_plugins_with_one_default_one_is_taken_and_said(own_registry, caplog):
    for package, items in [("second", "boundary-frames"), ("first", "frames")]:
        hook = phonekit.hookimpl(lambda *, items=items: {"items": items})
        own_registry.register(SimpleNamespace(phonekit_defaults=hook), package)
    assert own_registry.default("items") == "frames"
    assert "is from first, not second" in caplog.text


def test_a_plugin_can_declare_a_hook_for_one_that_was_loaded_before_it(tmp_path, monkeypatch):
    user = "import phonekit\n@phonekit.hookimpl\ndef phonekit_tones(): return {'a': 440}"
    declarer = (
        "import phonekit\n@phonekit.hookspec\ndef _tones() -> dict: ...\n"
        "_tones.__name__ = 'phonekit_tones'\n"
        "@phonekit.hookimpl\ndef phonekit_hooks(): return {'tone': _tones}"
    )
    for name, source in [("tone_declarer", declarer), ("tone_user", user)]:
        (tmp_path / name).mkdir()
        install(tmp_path / name, name, source)
        monkeypatch.syspath_prepend(tmp_path / name)
    assert Registry().entry("tone", "a").target == 440


def test_a_plugin_file_that_was_edited_replaces_its_old_names(own_registry, tmp_path):
    for name in ("old", "new"):
        source = (
            f"import phonekit\n@phonekit.hookimpl\ndef phonekit_items(): return {{'{name}': 1}}"
        )
        (tmp_path / "edited.py").write_text(source)
        own_registry.register_file(tmp_path / "edited.py")
    assert (own_registry.has("items", "old"), own_registry.has("items", "new")) == (False, True)
