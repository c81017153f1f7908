"""The front ends beside their peers: on one sentence, on many, and on a long recording."""

import harness  # isort: skip

from collections.abc import Callable
from functools import partial

import librosa
import numpy as np
import python_speech_features
import pywt
import soundfile
import torch
from numpy.lib.stride_tricks import sliding_window_view
from spafe.features.lpc import lpcc
from spafe.features.rplp import plp
from spafe.utils.preprocessing import SlidingWindow

import phonekit
from phonekit_features.wp_erb import ERB_TREE, leaves

RATE, WINDOW, HOP, FFT = 16000, 400, 160, 512
BUDGET = 0.25

Extractor = Callable[[np.ndarray], object]


def ours(name: str) -> Extractor:
    step = phonekit.feature(name)
    return lambda samples: step(phonekit.Audio(samples, RATE))


def torch_pipeline(*, bands: int, order: int | None = None) -> Extractor:
    """With its tables made beforehand, and re² + im², which is twice as fast as `abs`."""
    window = torch.hann_window(WINDOW)
    bank = torch.from_numpy(librosa.filters.mel(sr=RATE, n_fft=FFT, n_mels=bands))
    dct = torch.cos(
        torch.pi * torch.outer(torch.arange(order or 0), torch.arange(bands) + 0.5) / bands
    )

    @torch.inference_mode()
    def extract(samples: np.ndarray) -> object:
        spectra = torch.stft(
            torch.from_numpy(samples), FFT, HOP, WINDOW, window, center=False, return_complex=True
        )
        logs = (bank @ (spectra.real**2 + spectra.imag**2)).clamp_min_(1e-20).log_()
        return (dct @ logs if order else logs).numpy()

    return extract


def librosa_mfcc(samples: np.ndarray) -> object:
    return librosa.feature.mfcc(
        y=samples, sr=RATE, n_mfcc=13, n_mels=26, n_fft=FFT, win_length=WINDOW, hop_length=HOP
    )


def packet_transform(samples: np.ndarray) -> object:
    """Only the transform of the frame matrix, in single precision: no energies, no cepstra."""
    packet = pywt.WaveletPacket(
        sliding_window_view(samples, 256)[::64].copy(), "coif5", "periodization", maxlevel=7
    )
    paths = (f"{index ^ (index >> 1):0{depth}b}" for depth, index in leaves(ERB_TREE))
    return [packet[path.replace("0", "a").replace("1", "d")].data for path in paths]


def seconds(extract: Extractor, files: list[np.ndarray]) -> float:
    extract(files[0][:RATE])  # imports and tables
    return harness.best(lambda: [extract(file) for file in files], budget=BUDGET, warm_up=False)


def main() -> None:
    torch.set_num_threads(1)
    paths = sorted((harness.data() / "arctic-bdl").glob("*.flac"))[:100]
    sentences = [soundfile.read(path, dtype="float32")[0] for path in paths]
    loads = {
        "a sentence": sentences[:1],
        "100 sentences": sentences,
        "5 minutes": [np.resize(np.concatenate(sentences), 300 * RATE)],
    }
    spafe = {"fs": RATE, "order": 13, "window": SlidingWindow(0.025, 0.01, "hamming")}
    psf = partial(python_speech_features.mfcc, preemph=0, winfunc=np.hamming)
    peers = {
        "log-mel": [("torch.stft", torch_pipeline(bands=40), 1)],
        "mfcc": [
            ("torch.stft", torch_pipeline(bands=26, order=13), 1),
            ("librosa", librosa_mfcc, 3),
            ("python_speech_features", psf, 8),
        ],
        "plp": [("spafe", partial(plp, **spafe), 30), ("our MFCC", ours("mfcc"), 0.5)],
        "lpcc": [("spafe", partial(lpcc, **spafe), 30), ("our MFCC", ours("mfcc"), 0.5)],
        "wp-erb": [("PyWavelets", packet_transform, 8)],
    }
    for name, rivals in peers.items():
        for load, files in loads.items():
            own = seconds(ours(name), files)
            for peer, extract, goal in rivals:
                # spafe loops over frames in Python: one sentence shows its pace.
                if peer != "spafe" or load == "a sentence":
                    harness.report(f"{name}, {load}", own, peer, seconds(extract, files), goal=goal)


if __name__ == "__main__":
    main()
