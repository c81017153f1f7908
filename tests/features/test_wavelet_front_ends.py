import numpy as np
import pytest
import pywt
from scipy.fft import dct, idct
from synthetic_speech import speech, tone, whole_frames

from phonekit import Audio, feature
from phonekit.errors import PhonekitError

PAPER_NODES = [(7, k) for k in range(8)] + [(d, k) for d in (6, 5, 4, 3) for k in range(4, 8)]


def plain_wp_erb(frames, wavelet, nodes, weights=1):
    packet = pywt.WaveletPacket(frames, wavelet, "periodization", maxlevel=7)
    bands = [packet.get_level(depth, "freq")[index].data for depth, index in nodes]
    logs = np.log(np.transpose([np.mean(band**2, axis=1) for band in bands]) * weights)
    return np.column_stack([dct(logs, norm="ortho"), logs.var(axis=1)])


@pytest.mark.parametrize("wavelet", ["coif5", "haar", "db12", "sym8", "bior2.2"])
def test_wp_erb_equals_pywavelets(wavelet):
    audio = speech(0.2)
    expected = plain_wp_erb(whole_frames(audio, 256, 64), wavelet, PAPER_NODES)
    values = feature("wp-erb", wavelet=wavelet, loudness=False)(audio).values
    assert values.shape[1] == 25
    np.testing.assert_allclose(values[: len(expected)], expected, atol=1e-3)


@pytest.mark.parametrize(("rate", "window_ms", "length"), [(22050, 16, 353), (16000, 150, 2400)])
def test_wp_erb_on_another_tree_with_odd_and_long_frames(rate, window_ms, length):
    audio = speech(0.3, rate)
    nodes = [(2, 0), (3, 2), (3, 3), (1, 1)]
    f2 = (np.array([1 / 8, 5 / 16, 7 / 16, 3 / 4]) * rate / 2) ** 2
    weights = (f2 / (f2 + 1.6e5)) ** 2 * (f2 + 1.44e6) / (f2 + 9.61e6)
    expected = plain_wp_erb(whole_frames(audio, length, rate // 50), "db4", nodes, weights)
    step = feature("wp-erb", wavelet="db4", tree=[2, 3, 3, 1], window_ms=window_ms, hop_ms=20)
    np.testing.assert_allclose(step(audio).values[: len(expected)], expected, atol=1e-3)


@pytest.mark.parametrize(("hz", "band"), [(220, 3), (810, 10), (1630, 14), (2250, 16), (7500, 23)])
def test_wp_erb_bands_are_in_frequency_order(hz, band):
    cepstra = feature("wp-erb", loudness=False, variance=False)(tone(hz, 0.2)).values
    assert np.exp(idct(cepstra, norm="ortho")).mean(axis=0).argmax() == band


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"wavelet": "coiff5"}, "Did you mean 'coif5'"),
        ({"tree": [2, 1, 2]}, "Band 2 of the tree"),
        ({"tree": [2, 2, 2]}, "cover 75.0%"),
    ],
)
def test_a_wrong_wavelet_or_tree_is_refused(settings, message):
    with pytest.raises(PhonekitError, match=message):
        feature("wp-erb", **settings)


@pytest.mark.filterwarnings("ignore:Level value")
@pytest.mark.parametrize(
    ("normalise", "edges"), [("peak", "symmetric"), ("rms", "periodization"), ("none", "zero")]
)
def test_wavelet_rms_equals_pywavelets_on_the_papers_frames(normalise, edges):
    audio = speech(0.3, 11025)
    expected = []
    for frame in whole_frames(audio, 220, 220):
        size = {"peak": np.abs(frame).max(), "rms": np.sqrt(np.mean(frame**2)), "none": 1}
        details = pywt.wavedec(frame / size[normalise], "db4", edges, level=6)[:0:-1]
        expected.append([np.sqrt(np.mean(detail**2)) for detail in details])
    values = feature("wavelet-rms", normalise=normalise, edges=edges)(audio).values
    np.testing.assert_allclose(values[: len(expected)], expected, rtol=1e-3)


def test_wavelet_rms_peaks_in_the_octave_of_a_tone_at_any_gain():
    audio, step = tone(500, rate=11025), feature("wavelet-rms")
    values = step(audio).values
    assert values.mean(axis=0).argmax() == 3  # band 4: 344 to 690 Hz
    np.testing.assert_allclose(step(Audio(audio.samples * 1e-6, 11025)).values, values, atol=1e-5)
