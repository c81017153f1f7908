import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import phonekit
from phonekit import Audio, Frames, Grid, PhonekitError, Tier, Utterance
from phonekit.recipe.variants import read_recipe
from phonekit_segmenters.boundaries.filters import correlate, gaussian
from phonekit_segmenters.boundaries.peaks import find_peaks
from phonekit_segmenters.boundaries.wide_peaks import split_wide_peaks
from phonekit_segmenters.metrics.matching import nearest_errors
from phonekit_segmenters.network.augmentation import augmented
from phonekit_segmenters.network.examples import Crops, Example
from phonekit_segmenters.network.inputs import sampled
from phonekit_segmenters.network.pseudo_labels import agreement
from phonekit_segmenters.network.runtime import NETWORK_REACH, Runtime

RATE = 16000
STORED = Path(__file__).parent / "stored/format-1-boundary-net.model"


@pytest.fixture
def torch():
    pytest.importorskip("onnx")
    return pytest.importorskip("torch")


def melody(seed, notes=12):
    """Tones of random pitch and length. Only the rises in pitch are labelled as boundaries."""
    rng = np.random.default_rng(seed)
    hertz = np.array([400, 1200, 3000])[rng.integers(1, 3, notes).cumsum() % 3]
    lengths = rng.integers(1200, 3000, notes)
    samples = np.sin(np.cumsum(hertz.repeat(lengths)) * 2 * np.pi / RATE)
    audio = Audio(samples + rng.normal(0, 0.01, len(samples)), RATE)
    rises = lengths.cumsum()[:-1][np.diff(hertz) > 0] / RATE
    return Utterance(f"m{seed}", None, audio, Tier.from_boundaries(rises, audio.duration))


def test_frames_are_interpolated_and_held_at_the_ends():
    frames = Frames(np.array([[0.0], [10], [30]]), Grid(3, 0.1, 0.1, 1.0))
    assert sampled(frames, np.array([0, 1.05, 1.175, 9]))[:, 0] == pytest.approx([0, 5, 25, 30])


def test_crops_keep_targets_and_both_inputs_in_step():
    clock = np.arange(2000, dtype=np.float32)[:, None]
    states = np.where(clock[:, 0] < 900, 7, 8)
    source = Example(clock, clock[::2] + 0.5, states, np.array([899.5]), np.array([899.5]))
    batch = Crops([source], tempo=1.2, augment=False, rng=np.random.default_rng(0)).batch(8)
    at = batch.curves[..., :2].reshape(8, -1).argmax(axis=1)
    assert batch.power[range(8), at, 0] == pytest.approx(899.5, abs=0.6)
    assert batch.extra[range(8), at // 2, 0] == pytest.approx(899.5, abs=1.2)
    assert np.array_equal(batch.states == 8, batch.extra[..., 0] > 899.5)


def test_augmentation_keeps_an_onset_in_place():
    power = np.full((64, 100, 48), 1e-6, dtype=np.float32)
    power[:, 40:] = 1
    total = augmented(power, np.random.default_rng(0)).mean(axis=2)
    assert np.diff(np.median(total / total.mean(axis=1, keepdims=True), axis=0)).argmax() == 39


@pytest.mark.parametrize(("dimensions", "acoustic"), [(0, False), (5, False), (5, True)])
def test_the_exported_graph_equals_the_torch_network(torch, dimensions, acoustic):
    from phonekit_segmenters.network.export import to_onnx, weights_of
    from phonekit_segmenters.network.module import Network

    network = Network(dimensions, acoustic=acoustic)
    inputs = [torch.randn(1, 48, 1, 320), torch.randn(1, dimensions, 1, 160) + 2]
    inputs = inputs if dimensions else inputs[:1]
    with torch.no_grad():
        for weights in network.parameters():
            weights += 0.02 * torch.randn_like(weights)
        network(*inputs)  # moves the normalisations' statistics
        curves, states = network.eval()(*inputs)
    graph = to_onnx(network)
    found, found_states = Runtime(graph).forward(*(each[0, :, 0].T.numpy() for each in inputs))
    np.testing.assert_allclose(found[1::2, -1], curves[0, -1, 0].sigmoid(), atol=1e-5)
    np.testing.assert_allclose(found[::2, 0], curves[0, 0, 0].sigmoid(), atol=1e-5)
    if acoustic:
        np.testing.assert_allclose(found_states, states[0, :, 0].T.softmax(1), atol=1e-5)
    state = {k: v for k, v in network.state_dict().items() if "num_batches" not in k}
    assert all(np.array_equal(weights_of(graph)[name], state[name]) for name in state)


def test_the_network_sees_no_further_than_its_declared_reach(torch):
    from phonekit_segmenters.network.module import Network

    bands = torch.randn(1, 48, 1, 608, requires_grad=True)
    Network(acoustic=True).eval()(bands)[0][..., 148:152].sum().backward()
    seen = bands.grad[0, :, 0].any(dim=0).nonzero()
    assert max(296 - seen.min(), seen.max() - 303) < NETWORK_REACH - 3


@pytest.mark.parametrize(
    "settings", [{"batch_size": 3}, {"pretrained": False, "features": ["mfcc", "standardise"]}]
)
def test_it_learns_a_new_rule_for_boundaries(torch, settings):
    net = phonekit.segmenter("boundary-net", steps=40, learning_rate=0.01, **settings)
    net.fit([melody(seed) for seed in range(20)])
    unseen = melody(99, notes=300)  # longer than a block
    assert agreement(unseen.tier.boundaries, net(unseen.audio).boundaries) > 0.9


def test_a_trained_model_is_repeatable_and_can_be_trained_on(torch, demo, tmp_path):
    def trained(**settings):
        overrides = {"corpus.include": "s01", "segmenter.boundary-net": {"steps": 2} | settings}
        return phonekit.train(
            "boundary-net", corpus=demo / "sentences", overrides=overrides, jobs=1
        )

    first, path = trained(learning_rate=0.1), tmp_path / "first.model"
    first.save(path)
    assert trained(learning_rate=0.1).system.graph_ == first.system.graph_
    audio = melody(0).audio
    curve = first.system.curve(audio).values
    assert np.array_equal(phonekit.load_model(path).system.curve(audio).values, curve)

    resumed = trained(start=path, learning_rate=1e-9)
    heads = [model.system.weights_["head.weight"] for model in (first, resumed)]
    np.testing.assert_allclose(*heads, atol=1e-7)


def test_one_short_utterance_trains_with_a_note(torch):
    net = phonekit.segmenter("boundary-net", steps=1, start=STORED).fit([melody(0, notes=4)])
    assert "too little speech" in net.summary()["notes"][0]


def test_labels_without_boundaries_are_refused(torch):
    bare = replace(melody(0), reference=Tier.from_boundaries([], 1.0))
    with pytest.raises(PhonekitError, match="no boundary"):
        phonekit.segmenter("boundary-net").fit([bare])


def test_an_untrained_network_points_to_the_shipped_one():
    with pytest.raises(PhonekitError, match=r"not trained.*shipped"):
        phonekit.segmenter("boundary-net")(melody(0).audio)


def test_training_without_torch_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(PhonekitError, match=r"pip install.*neural"):
        phonekit.segmenter("boundary-net").fit([melody(0)])


@pytest.mark.parametrize(("recipe", "lost"), [("segmenters", 3), ("aligners", 1)])
def test_a_comparison_without_torch_leaves_out_the_rows_that_need_it(monkeypatch, recipe, lost):
    monkeypatch.setitem(sys.modules, "torch", None)
    read = read_recipe(f"compare-{recipe}")
    assert ["neural" in note for note in read.notes] == [True] * lost
    assert len(read.variants) > 6


def test_a_wide_peak_is_two_boundaries_and_a_narrow_one_stays_one():
    grid, truth = Grid(200, 0.005, 0.01, 0.0), np.array([0.2, 0.5, 0.515, 0.8, 0.84])
    values = np.exp(-0.5 * (nearest_errors(grid.times, truth) / 0.0075) ** 2)
    curve = Frames(correlate(values, gaussian(1.0))[:, None], grid)
    assert len(find_peaks(curve).times) == 4
    split = split_wide_peaks(find_peaks(curve), curve, area=0.025)
    assert split.times == pytest.approx(truth, abs=0.002)


def test_with_nothing_held_out_and_pairs_split_it_finds_more_boundaries(torch, demo):
    net = phonekit.segmenter("boundary-net", steps=1, start=STORED, held_out=0)
    assert "notes" not in net.fit([melody(0), melody(1)]).summary()
    audio = phonekit.read_audio(demo / "sentences/slt/s61.flac")
    single, net.pair_ms = net(audio).boundaries, 1
    assert len(net(audio).boundaries) == 2 * len(single)
    assert not len(net(Audio(np.zeros(RATE), RATE)).boundaries)


def test_a_model_of_the_first_release_gives_what_it_gave(demo):
    tier = phonekit.load_model(STORED).system(phonekit.read_audio(demo / "sentences/slt/s61.flac"))
    assert len(tier) == 29
    first = [0.23421, 0.27943, 0.34142, 0.50443, 0.54734, 0.58961, 0.65832, 0.77486]
    assert tier.boundaries[:8] == pytest.approx(first, abs=2e-5)


def test_a_model_of_the_first_release_can_be_fine_tuned_but_scores_no_phones(torch):
    from phonekit_segmenters.network.export import weights_of

    net = phonekit.segmenter("boundary-net", start=STORED, steps=1, learning_rate=1e-9)
    graphs = net.fit([melody(0)]).graph_, phonekit.load_model(STORED).system.graph_
    np.testing.assert_allclose(*(weights_of(g)["blocks.5.0.weight"] for g in graphs), atol=1e-7)
    with pytest.raises(PhonekitError, match="holds no acoustic-net"):
        phonekit.segmenter("acoustic-net", start=STORED).fit([melody(0)])


def test_boundaries_without_phones_cannot_train_an_acoustic_model(torch):
    with pytest.raises(PhonekitError, match=r"no phones.*boundary-net"):
        phonekit.segmenter("acoustic-net").fit([melody(0)])


def test_muon_evens_out_the_singular_values(torch):
    from phonekit_segmenters.network.muon import orthogonalised

    values = orthogonalised(torch.diag(torch.tensor([5.0, 1.0, 0.1]))).diagonal()
    assert values.tolist() == pytest.approx([1, 1, 1], abs=0.33)
