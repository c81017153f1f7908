import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage, signal

from phonekit import Frames, Grid
from phonekit_segmenters.boundaries import filters
from phonekit_segmenters.boundaries.peaks import find_peaks, local_maxima, pick_peaks, prominences


def curve(*values):
    return Frames(np.array(values, dtype=float)[:, None], Grid(len(values), 0.01, 0.01, 1.0))


@pytest.mark.filterwarnings("ignore:some peaks have a prominence of 0")
@settings(max_examples=60)
@given(st.lists(st.integers(0, 5), min_size=1, max_size=40), st.integers(1, 12))
def test_peaks_and_prominences_are_scipys(values, reach):
    values = np.array(values, dtype=float)
    peaks = signal.find_peaks(values)[0]
    assert local_maxima(values).tolist() == peaks.tolist()
    expected = signal.peak_prominences(values, peaks, wlen=2 * reach + 1)[0]
    assert prominences(values, peaks, reach=reach).tolist() == expected.tolist()


def test_a_peak_lies_at_its_parabolas_vertex():
    times, _ = find_peaks(curve(*(1 - 0.1 * (np.arange(5) - 2.3) ** 2)))
    assert times == pytest.approx([1.023])


def test_strength_is_the_mean_of_height_and_prominence():
    # The second peak is 0.6 high, and stands 0.2 above the valley before it.
    assert find_peaks(curve(0, 0.8, 0.4, 0.6, 0)).strengths == pytest.approx([0.8, 0.4])


@pytest.mark.parametrize(("sensitivity", "count"), [(0, 0), (0.3, 1), (0.55, 2), (1, 3)])
def test_sensitivity_cuts_the_confidences(sensitivity, count):
    # Against the threshold's odds of 1:4, the odds 1:1, 1:4 and 1:9 become 4:1, 1:1 and 4:9.
    peaks = pick_peaks(curve(0, 0.5, 0, 0.2, 0, 0.1, 0), threshold=0.2, sensitivity=sensitivity)
    assert peaks.strengths == pytest.approx([4 / 5, 1 / 2, 4 / 13][:count])
    assert peaks.tier(2.0).confidences == pytest.approx(peaks.strengths)


@pytest.mark.parametrize("rows", [1, 3, 50])
def test_moving_filters_are_scipys(rows):
    values = np.random.default_rng(rows).random((rows, 2))
    along = {"axis": 0, "mode": "nearest"}
    slope = ndimage.gaussian_filter1d(values, 2.0, order=1, truncate=3, **along)
    assert np.allclose(filters.correlate(values, filters.gaussian(2.0, derivative=True)), slope)
    mean = ndimage.uniform_filter1d(values, 7, **along)
    assert np.allclose(filters.moving_mean(values, reach=3), mean)
    most = ndimage.maximum_filter1d(values, 11, **along)
    assert np.array_equal(filters.moving_max(values, reach=5), most)


def test_the_lower_envelope_drops_short_rises_and_follows_lasting_ones():
    values = np.array([9, 1, 1, 7, 8, 1, 4, 5, 4, 4.0])
    assert filters.lower_envelope(values, length=3).tolist() == [1, 1, 1, 1, 1, 1, 4, 4, 4, 4]
    assert filters.lower_envelope(values, length=99).tolist() == [1] * 10
