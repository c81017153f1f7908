"""Sound and pictures as text that a page can hold."""

import base64
import io

import numpy as np
from PIL import Image

from phonekit_app.report.view import View

_PEAK = 0.8  # of full scale, so that a faint recording can be heard; viewer.js counts on it
_FAINTEST = 1e-6  # below this, only rounding errors would be made loud
_CONTRAST = 1.4  # keeps the background light, as the colour map of our figures does
_RUMBLE_HZ = (20, 50)  # the slope of a high-pass filter


def data_url(media_type: str, content: bytes) -> str:
    """Return a URL that holds its own content."""
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def samples_base64(view: View) -> str:
    """Return the sound as little-endian 16-bit samples in base64, or nothing if it is silent."""
    if not view.audible:
        return ""
    samples = view.audio.loaded().samples
    # Rumble cannot be heard, but it would set the level and leave the speech faint.
    spectrum, hertz = np.fft.rfft(samples), np.fft.rfftfreq(len(samples), 1 / view.audio.rate)
    samples = np.fft.irfft(spectrum * np.interp(hertz, _RUMBLE_HZ, (0, 1)), len(samples))
    scaled = samples * (_PEAK * 2**15 / max(np.abs(samples).max(), _FAINTEST))
    return base64.b64encode(scaled.round().astype("<i2").tobytes()).decode()


def spectrogram_url(view: View) -> str:
    """Return the spectrogram as the data URL of a JPEG."""
    greys = 255 * (1 - view.spectrogram[::-1] ** _CONTRAST)
    content = io.BytesIO()
    Image.fromarray(greys.round().astype(np.uint8)).save(content, "jpeg", quality=70)
    return data_url("image/jpeg", content.getvalue())
