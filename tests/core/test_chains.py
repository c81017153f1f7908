import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import soxr

import phonekit
from phonekit import Audio, Chain, Recording, parallel
from phonekit.data.cache import Cache
from phonekit.plugins.registry import registry


def noise(seconds, rate):
    return Audio(np.random.default_rng(0).normal(0, 0.1, int(seconds * rate)), rate)


class Endless(Recording):
    """Long audio that takes no memory."""

    rate, digest = 8000, "endless"

    def __init__(self, minutes):
        self.minutes = minutes

    @property
    def length(self):
        return self.minutes * 60 * self.rate

    def read(self, start, stop):
        return np.sin(np.arange(start, stop, dtype=np.float32))


@pytest.mark.parametrize(("source", "target"), [(22_050, 16_000), (8000, 11_025), (44_101, 8000)])
def test_resampling_in_blocks_equals_resampling_the_whole(source, target):
    audio = noise(65.3, source)
    blocks = np.concatenate([block.samples for block in audio.at(target).blocks()])
    np.testing.assert_allclose(blocks, soxr.resample(audio.samples, source, target), atol=1e-5)


def test_a_chain_in_blocks_equals_its_steps_on_the_whole():
    audio = noise(70, 22_050)
    chain = phonekit.build(Chain, ["preemphasis", "mfcc", "deltas"])
    emphasis, mfcc, deltas = chain.steps
    whole = deltas.compute(mfcc.compute(Audio(emphasis.compute(audio), audio.rate)))
    frames = chain.stream(audio).loaded()
    np.testing.assert_allclose(frames.values, whole, atol=1e-4)
    assert frames.times[-1] == pytest.approx(70, abs=0.02)


def test_streaming_takes_no_more_memory_for_longer_audio(toys):
    chain = phonekit.build(Chain, ["unit-power", "crossings", "cms", "deltas"])

    def peak(minutes):
        tracemalloc.start()
        for _ in chain.stream(Endless(minutes)).blocks():
            pass
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(20) < 1.1 * peak(3)


def test_a_stack_joins_on_the_first_grid(toys):
    audio = noise(1, 16_000)
    fine, coarse = ({"crossings": {"window_ms": 20, "hop_ms": hop}} for hop in (10, 30))
    frames = phonekit.build(Chain, [{"stack": [[fine], [coarse]]}])(audio)
    first, second = (phonekit.build(Chain, [step])(audio) for step in (fine, coarse))
    assert frames.grid == first.grid
    np.testing.assert_array_equal(frames.values[:, :2], first.values)
    np.testing.assert_array_equal(frames.values[:5, 2:], second.values[[0, 0, 1, 1, 1]])


@pytest.fixture
def computed(tmp_path, monkeypatch):
    """Run a chain with the cache on, and tell whether the toy front end had to work."""
    monkeypatch.setenv("PHONEKIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("TOY_LOG", str(log := tmp_path / "log"))

    def run(steps, audio):
        log.unlink(missing_ok=True)
        with parallel.running(cache=True):
            run.values = phonekit.build(Chain, steps)(audio).values
        return log.exists()

    return run


def test_the_cache_goes_by_content_and_settings(toys, computed):
    audio = noise(1, 16_000)
    assert computed(["crossings"], audio)
    assert not computed(["crossings"], noise(1, 16_000))
    assert not computed(["crossings", "deltas"], audio)
    assert computed([{"crossings": {"gain": 2}}], audio)
    assert computed(["preemphasis", "crossings"], audio)
    assert computed(["crossings"], Audio(audio.samples[::-1], 16_000))


def test_a_damaged_entry_is_computed_again(toys, computed):
    computed(["crossings"], audio := noise(1, 16_000))
    right = computed.values
    (entry,) = Cache().folder.iterdir()
    entry.write_bytes(entry.read_bytes()[:-20])
    assert computed(["crossings"], audio)
    np.testing.assert_array_equal(computed.values, right)


def test_an_edited_plugin_never_gets_old_features(own_registry, computed, tmp_path):
    for value in (1, 2):
        plugin = tmp_path / "edited.py"
        plugin.write_text(
            "import numpy, phonekit\n"
            "class Flat(phonekit.Framewise):\n"
            f"    def measure(self, windows, rate): return numpy.full((len(windows), 1), {value})\n"
            "@phonekit.hookimpl\n"
            "def phonekit_features(): return {'flat': Flat}\n"
        )
        registry.cache_clear()
        registry().register_file(plugin)
        computed(["flat"], noise(1, 16_000))
        assert (computed.values == value).all()


def test_the_cache_keeps_to_its_size(toys, computed, monkeypatch):
    monkeypatch.setenv("PHONEKIT_CACHE_GB", "5e-6")
    for gain in range(1, 12):
        computed([{"crossings": {"gain": gain}}], noise(1, 16_000))
    assert 0 < sum(file.stat().st_size for file in Cache().folder.iterdir()) <= 5000


def test_a_cache_that_cannot_be_written_costs_only_time(toys, computed, tmp_path):
    (tmp_path / "cache").write_text("a file where the folder should be")
    assert computed(["crossings"], noise(1, 16_000))
    assert computed.values.shape == (99, 2)


DEPENDENT = """
import numpy, phonekit
{top}
class Flat(phonekit.Framewise):
    def measure(self, windows, rate):
        {inside}
        return numpy.full((len(windows), 1), {value})
@phonekit.hookimpl
def phonekit_features(): return {{'flat': Flat}}
"""


@pytest.mark.parametrize(
    ("top", "inside", "value"),
    [
        ("import helper", "", "helper.level()"),
        ("from helper import level", "", "level()"),
        ("from helper import LEVEL", "", "LEVEL"),
        ("", "import helper", "helper.level()"),
        ("from helper import Level; one = Level()", "", "one.get()"),
        ("TABLE = numpy.loadtxt('level.txt')", "", "TABLE"),
        ("import pathlib; FILE = pathlib.Path('level.txt')", "", "float(FILE.read_text())"),
    ],
)
def test_an_edit_to_what_a_plugin_uses_never_gets_old_features(
    own_registry, computed, tmp_path, monkeypatch, top, inside, value
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path("plugin.py").write_text(DEPENDENT.format(top=top, inside=inside, value=value))
    for level in (1, 2, 2):
        Path("level.txt").write_text(str(level))
        Path("helper.py").write_text(
            f"LEVEL = {level}\ndef level(): return LEVEL\nclass Level: get = lambda self: level()"
        )
        monkeypatch.delitem(sys.modules, "helper", raising=False)
        registry.cache_clear()
        registry().register_file(Path("plugin.py"))
        computed(["flat"], noise(1, 16_000))
        assert (computed.values == level).all()
    assert len(list(Cache().folder.iterdir())) == 2  # the third time, nothing had changed


LEVEL = 1


class Flat(phonekit.Framewise):
    def measure(self, windows, rate):
        return np.full((len(windows), 1), LEVEL)


def test_a_global_that_a_script_changes_never_gets_old_features(computed, monkeypatch):
    for level in (1, 2):
        monkeypatch.setitem(globals(), "LEVEL", level)
        computed([Flat()], noise(1, 16_000))
        assert (computed.values == level).all()


class Wrapper(phonekit.FrontEnd):
    features: Chain = phonekit.nested(["crossings", "centre"])

    def compute(self, chunk):
        return self.features(chunk)


class Loud(phonekit.Segmenter):
    """One interval, labelled with the mean of its features."""

    features: Chain

    def segment(self, audio):
        mean = abs(self.features(audio).values.mean())
        return phonekit.Tier.from_boundaries([], audio.duration, labels=[f"{mean:.3f}"])


def test_a_learned_step_is_fitted_however_deep_its_chain_lies(toys):
    audio = noise(1, 16_000)
    inner = phonekit.build(Chain, ["crossings", "centre"])
    segmenter = Loud(features=Chain(steps=[Wrapper(features=inner)]))
    assert segmenter.learns
    segmenter.fit([phonekit.Utterance("a", None, audio)])
    assert segmenter(audio).labels == ("0.000",)
