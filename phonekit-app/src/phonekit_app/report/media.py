"""An utterance's sound and pictures as text that a page can hold."""

import base64
import io

import numpy as np
import soundfile
from matplotlib.image import imsave

from phonekit_app.report.view import View

_WAVE_POINTS = 1200


def data_url(media_type: str, content: bytes) -> str:
    """Return a URL that holds its own content."""
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def sound(view: View) -> str:
    """Return a 16-bit WAV file in base64, at a level that can be heard; of silence, nothing."""
    if not view.audible:
        return ""
    samples = view.audio.loaded().samples
    content = io.BytesIO()
    level = 0.8 / (float(np.abs(samples).max(initial=0)) or 1)
    soundfile.write(content, samples * level, view.audio.rate, "PCM_16", format="WAV")
    return base64.b64encode(content.getvalue()).decode()


def spectrogram(view: View) -> str:
    """Return the spectrogram as the data URL of a JPEG."""
    content = io.BytesIO()
    imsave(content, view.spectrogram, 0, 1, "Greys", "jpeg", "lower", pil_kwargs={"quality": 70})
    return data_url("image/jpeg", content.getvalue())


def waveform(view: View) -> str:
    """Return the points of the envelope's outline, in a box of 10,000 by 100."""
    count = view.envelope.shape[1]
    firsts = np.arange(0, count, -(-count // _WAVE_POINTS))
    low = np.minimum.reduceat(view.envelope[0], firsts)
    high = np.maximum.reduceat(view.envelope[1], firsts)
    x = np.linspace(0, 10_000, len(firsts))
    outline = np.column_stack([[*x, *x[::-1]], 50 - 48 * np.concatenate([high, low[::-1]])])
    return " ".join(map(str, outline.round().astype(int).ravel().tolist()))
