import sys

import numpy as np
import pytest

import phonekit
from phonekit import Audio, PhonekitError
from phonekit_features import torch_device

SAMPLES = np.random.default_rng(0).standard_normal(16000).astype(np.float32)
SAMPLES = (SAMPLES - SAMPLES.mean()) / SAMPLES.std()


def tiny_model(**settings):
    pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    configuration = transformers.Wav2Vec2Config(
        hidden_size=16,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=16,
        conv_dim=[4] * 7,
        **settings,
    )
    return transformers.Wav2Vec2Model(configuration).eval()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wav2vec2")
    tiny_model().save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("stable", [False, True])
def test_frames_are_the_whole_models_hidden_states(tmp_path, stable):
    model = tiny_model(do_stable_layer_norm=stable)
    import torch

    model.save_pretrained(tmp_path)
    with torch.no_grad():
        states = model(torch.from_numpy(SAMPLES)[None], output_hidden_states=True).hidden_states
    front_end = phonekit.feature("wav2vec2", model=str(tmp_path), layers=[2, 0])
    frames = front_end(Audio(SAMPLES / 1000 + 0.01, 16000))
    np.testing.assert_allclose(frames.values, np.hstack([states[2][0], states[0][0]]), atol=1e-3)
    assert frames.times[:2] == pytest.approx([0.0125, 0.0325])


@pytest.mark.parametrize(("seconds", "count"), [(0.001, 1), (1, 49), (31, 1549)])
def test_silence_of_any_length_gives_finite_frames(folder, seconds, count):
    front_end = phonekit.feature("wav2vec2", model=folder, layers=[1])
    frames = front_end(Audio(np.zeros(round(seconds * 8000)), 8000))
    assert frames.values.shape == (count, 16)
    assert np.isfinite(frames.values).all()


def test_it_stacks_beside_another_front_end(folder):
    chains = [[{"log-mel": {"bands": 10}}], [{"wav2vec2": {"model": folder, "layers": [1]}}]]
    assert phonekit.feature("stack", chains=chains)(Audio(SAMPLES, 16000)).values.shape == (99, 26)


def test_new_weights_in_a_folder_change_the_cache_key(tmp_path):
    tiny_model().save_pretrained(tmp_path)
    front_end = phonekit.feature("wav2vec2", model=str(tmp_path))
    before = front_end.fingerprint()
    tiny_model(conv_bias=True).save_pretrained(tmp_path)
    assert front_end.fingerprint() != before


def test_a_hub_model_is_keyed_on_its_commit(tmp_path, monkeypatch):
    model, commit = tiny_model(), "a1" * 20
    from huggingface_hub import constants

    model.save_pretrained(tmp_path / "models--us--tiny/snapshots" / commit)
    (tmp_path / "models--us--tiny/refs").mkdir()
    (tmp_path / "models--us--tiny/refs/main").write_text(commit)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert phonekit.feature("wav2vec2", model="us/tiny").fingerprint() == commit


def test_pickled_weights_are_refused(tmp_path):
    model = tiny_model()
    import torch

    model.config.save_pretrained(tmp_path)
    torch.save(model.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(PhonekitError, match="pickles and remote code are not loaded"):
        phonekit.feature("wav2vec2", model=str(tmp_path), layers=[1])(Audio(SAMPLES, 16000))


def test_a_missing_layer_is_named(folder):
    with pytest.raises(PhonekitError, match="layers 0 to 3, not 7"):
        phonekit.feature("wav2vec2", model=folder)(Audio(SAMPLES, 16000))


def test_without_the_extra_the_message_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(PhonekitError, match=r"pip install.*neural"):
        phonekit.feature("wav2vec2")(Audio(SAMPLES, 16000))


@pytest.mark.parametrize("normalises", [False, True])
def test_the_waveform_is_prepared_as_the_models_own_extractor_does(tmp_path, normalises):
    model, samples = tiny_model(conv_bias=True, feat_extract_norm="layer"), SAMPLES / 20 + 0.01
    import torch
    from transformers import Wav2Vec2FeatureExtractor

    extractor = Wav2Vec2FeatureExtractor(do_normalize=normalises)
    model.save_pretrained(tmp_path)
    extractor.save_pretrained(tmp_path)
    inputs = extractor(samples, sampling_rate=16000, return_tensors="pt").input_values
    with torch.no_grad():
        expected = model(inputs, output_hidden_states=True).hidden_states[1][0]
    frames = phonekit.feature("wav2vec2", model=str(tmp_path), layers=[1])(Audio(samples, 16000))
    np.testing.assert_allclose(frames.values, expected, atol=1e-3)


def test_a_gpu_is_taken_by_default_and_then_shared_by_no_worker(folder, monkeypatch):
    import torch

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert torch_device() == "cuda"
    assert phonekit.feature("wav2vec2", model=folder).needs_single_process
    assert not phonekit.feature("wav2vec2", model=folder, device="cpu").needs_single_process


def test_an_unknown_device_is_named(folder):
    with pytest.raises(PhonekitError, match="cannot use the device 'gpu'"):
        phonekit.feature("wav2vec2", model=folder, layers=[1], device="gpu")(Audio(SAMPLES, 16000))
