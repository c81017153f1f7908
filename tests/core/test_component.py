from typing import Annotated

import numpy as np
import pytest
from annotated_types import Ge

import phonekit
from phonekit.host import parameters


class Base(phonekit.Framewise):
    bands: Annotated[int, Ge(1), "How many."] = 4


def test_a_subclass_without_annotations_has_its_defaults_and_its_check():
    class Wide(Base):
        bands = 8
        hop_ms = 5.0

        def __post_init__(self):
            if self.bands % 2:
                raise phonekit.PhonekitError("Odd.")

    assert (Wide().bands, Wide().hop_ms, Wide().window_ms) == (8, 5.0, 25.0)
    assert parameters(Wide)["bands"].help == "How many."
    with pytest.raises(phonekit.PhonekitError, match="Odd"):
        Wide(bands=3)


def test_a_changed_default_counts_beside_a_new_setting():
    class Both(Base):
        bands = 8
        gain: float = 1.0

    assert (Both().bands, Both(bands=2).bands, Base().bands) == (8, 2, 4)


def test_a_handwritten_constructor_is_inherited():
    class Own(Base):
        def __init__(self, size=3):
            self.size = size

    class Child(Own):
        pass

    assert Child(5).size == 5


@pytest.mark.parametrize(
    ("samples", "dtype"),
    [([-32768, 0, 16384], "i2"), ([-(2**31), 0, 2**30], "i4"), ([0, 128, 192], "u1")],
)
def test_integer_samples_are_brought_to_full_scale(samples, dtype):
    assert phonekit.Audio(np.array(samples, dtype), 8000).samples.tolist() == [-1, 0, 0.5]


def test_integers_that_tell_no_scale_are_refused():
    with pytest.raises(phonekit.PhonekitError, match="full scale"):
        phonekit.Audio([-32768, 0, 16384], 8000)


def test_probabilities_are_the_softmax_of_the_scores():
    class Fixed(phonekit.Classifier):
        def log_scores(self, X):
            return np.array([[0, np.log(3)], [-np.inf, 0], [-np.inf, -np.inf]])

    np.testing.assert_allclose(Fixed().predict_proba(None), [[0.25, 0.75], [0, 1], [0.5, 0.5]])
