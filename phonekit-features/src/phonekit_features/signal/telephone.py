"""A simulated telephone line: a tilted pass band, noise, and µ-law coding at 8 kHz."""

import math
from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from annotated_types import Interval
from scipy.signal import firwin2, oaconvolve, resample_poly

from phonekit import Audio, FloatArray, PhonekitError, Recording, SignalStep
from phonekit_features.signal.draws import drawn, random_of
from phonekit_features.signal.level import rms
from phonekit_features.signal.noise import SnrDb, noise_loop

LINE_RATE = 8000
_TAPS = 257
_HEADROOM = 16.0
"""The coder's full scale over the line's RMS: 24 dB, as networks are run."""

Edge = Annotated[float, Interval(ge=50, le=3900)]


def line_filter(*, low: float, high: float, tilt_db: float) -> FloatArray:
    """Return the taps at 8 kHz of a linear-phase band pass from `low` to `high` Hz.

    Its gain is 1 at 1 kHz, and rises by `tilt_db` each octave.
    """
    hz = np.linspace(0, LINE_RATE / 2, 2 * _TAPS - 1)
    gains = 10 ** (tilt_db / 20 * np.log2(np.maximum(hz, 1) / 1000))
    gains[(hz < low) | (hz > high)] = 0
    return np.asarray(firwin2(_TAPS, hz, gains, fs=LINE_RATE))


def mu_law(samples: FloatArray) -> FloatArray:
    """Return samples of full scale 1 after coding in 8 bits with µ = 255, and decoding."""
    codes = np.round(127 * np.log1p(255 * np.minimum(np.abs(samples), 1)) / np.log(256))
    return np.asarray(np.copysign(np.expm1(codes / 127 * np.log(256)) / 255, samples))


class Telephone(SignalStep):
    """Send each recording down a simulated telephone line of its own, with no delay."""

    low_hz: Annotated[Edge, "The lower edge of the pass band."] = 300.0
    high_hz: Annotated[Edge, "The upper edge of the pass band."] = 3400.0
    tilt_db: Annotated[
        float, Interval(ge=0, le=12), "The steepest tilt, up or down, in dB an octave."
    ] = 3.0
    snr_db: SnrDb = 25.0
    seed: Annotated[int, "With the recording's samples, it decides the tilt and the noise."] = 0

    def __post_init__(self) -> None:
        if self.high_hz <= self.low_hz:
            raise PhonekitError(f"high_hz must be above low_hz, which is {self.low_hz:g}.")

    @property
    def context_ms(self) -> float:
        return 25.0  # half the filter and the two resamplers

    def summary(self) -> dict[str, Any]:
        return {"notes": ["The telephone channel is simulated, and easier than a real network."]}

    def prepare(self, whole: Recording) -> Callable[[Audio], FloatArray]:
        random = random_of(whole, "telephone", self.seed)
        tilt_db, snr_db = drawn((-self.tilt_db, self.tilt_db), random), drawn(self.snr_db, random)
        taps = line_filter(low=self.low_hz, high=self.high_hz, tilt_db=tilt_db)
        period = whole.rate // math.gcd(whole.rate, LINE_RATE)

        def on_line(chunk: Audio) -> FloatArray:
            # Start where the two sample grids meet, and work in double precision: then every
            # chunk rounds to the codes that the whole recording would.
            samples = np.pad(chunk.samples.astype(float), (chunk.offset % period, 0))
            return np.asarray(
                oaconvolve(resample_poly(samples, LINE_RATE, whole.rate), taps, "same")
            )

        if not (level := rms(map(on_line, whole.blocks()))):
            return lambda chunk: chunk.samples
        length = math.ceil(whole.duration * LINE_RATE)
        hiss = noise_loop("white", length=length, rate=LINE_RATE, random=random).samples
        full_scale, hiss_level = level * _HEADROOM, level / 10 ** (snr_db / 20)

        def compute(chunk: Audio) -> FloatArray:
            line, lead = on_line(chunk), chunk.offset % period
            first = (chunk.offset - lead) * LINE_RATE // whole.rate
            line += hiss_level * hiss[(first + np.arange(len(line))) % len(hiss)]
            coded = mu_law(line / full_scale) * full_scale
            return np.asarray(resample_poly(coded, whole.rate, LINE_RATE)[lead:][: chunk.length])

        return compute
