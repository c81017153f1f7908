"""Every registered component keeps the contract that plugin authors are held to."""

import pytest

from features.test_wav2vec2 import tiny_model
from phonekit import testing
from phonekit.plugins.registry import registry

CHECKS = {
    "feature": testing.check_feature,
    "classifier": testing.check_classifier,
    "segmenter": testing.check_segmenter,
    "metric": testing.check_metric,
}
# Settings for those that need some, or that would take long with their own.
SETTINGS = {
    "stack": {"chains": [["mfcc", "standardise"], ["log-mel"]]},
    "pool": {"classifier": "logistic"},
    "boundary-net": {"steps": 1, "pretrained": False},
    "acoustic-net": {"steps": 1},
    "grid": {"skip": ["silence"]},  # it is the baseline that does not listen
    "acceptance": {"classifier": "eye"},
    "network-fit": {"classifier": "mlp"},
    "frame-detection": {"items": "boundary-frames"},
}
OURS = {"phonekit-core", "phonekit-features", "phonekit-classifiers", "phonekit-segmenters"}
ENTRIES = [each for kind in CHECKS for each in registry().entries(kind) if each.package in OURS]


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: f"{entry.kind}-{entry.name}")
def test_built_in(entry, tmp_path):
    settings = SETTINGS.get(entry.name, {})
    if entry.name in ("acoustic-net", "boundary-net"):
        pytest.importorskip("torch")
    if entry.name == "wav2vec2":
        tiny_model().save_pretrained(tmp_path)
        settings = {"model": str(tmp_path), "layers": [1, 2]}
    CHECKS[entry.kind](entry.name, **settings)
