"""The hidden layers of a self-supervised speech model (Baevski et al. 2020) as frames."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, ClassVar

import numpy as np
from annotated_types import Ge, MinLen

from phonekit import Audio, Frames, FrontEnd, Grid, PhonekitError, Recording, missing_extra
from phonekit_features.torch_threads import one_torch_thread

_RATE = 16000


class Wav2Vec2(FrontEnd):
    """Hidden layers of wav2vec 2.0, or of a model built like it, such as HuBERT or WavLM.

    Needs the extra `neural`. Weights are read from safetensors only, and no code is fetched.
    """

    model: Annotated[str, MinLen(1), "A name on the Hugging Face hub, or a folder."] = (
        "facebook/wav2vec2-base-960h"
    )
    layers: Annotated[
        Sequence[Annotated[int, Ge(0)]],
        MinLen(1),
        "The transformer layers whose outputs stand side by side; 0 is the first one's input.",
    ] = (7,)

    rate: ClassVar[int] = _RATE
    # Attention sees all that it is given, so long audio is cut into fixed overlapping windows.
    block_seconds: ClassVar[float] = 15.0

    def __post_init__(self) -> None:
        if not (find_spec("torch") and find_spec("transformers")):
            raise missing_extra("The wav2vec2 front end", "neural")

    @property
    def context_ms(self) -> float:
        return 1500.0

    def fingerprint(self) -> object:
        if (folder := Path(self.model).expanduser()).is_dir():
            files = {file.name: file.stat() for file in sorted(folder.iterdir())}
            return [(name, stat.st_size, stat.st_mtime_ns) for name, stat in files.items()]
        return _revision(self.model)

    def grid(self, audio: Recording) -> Grid:
        hop, window = _framing(_configuration(self.model))
        count = 1 + max(audio.at(_RATE).length - window, 0) // hop
        return Grid(count, hop / _RATE, window / _RATE, window / _RATE / 2)

    def compute(self, chunk: Audio) -> Frames:
        import torch

        encoder = _encoder(self.model, max(self.layers))
        _, window = _framing(encoder.config)
        samples = np.zeros(max(chunk.length, window))
        if chunk.length and np.ptp(chunk.samples):
            signal = chunk.samples.astype(float)
            samples[: chunk.length] = (signal - signal.mean()) / signal.std()
        with one_torch_thread(), torch.inference_mode():
            batch = torch.from_numpy(samples).float()[None]
            states = encoder(batch, output_hidden_states=True).hidden_states
        values = np.hstack([states[layer][0].numpy() for layer in self.layers])
        return Frames(values, self.grid(chunk))


def _framing(configuration: Any) -> tuple[int, int]:
    """The hop and the window of the model's convolutions together, in samples."""
    strides, kernels = configuration.conv_stride, configuration.conv_kernel
    window = 1 + sum((size - 1) * math.prod(strides[:i]) for i, size in enumerate(kernels))
    return math.prod(strides), window


@cache
def _revision(name: str) -> str:
    """The commit of a model on the hub, by which the hub's cache names its folder."""
    from transformers.utils import cached_file

    with _loading(name):
        return Path(cached_file(name, "config.json")).parent.name


@cache
def _configuration(model: str) -> Any:
    from transformers import AutoConfig

    with _loading(model) as source:
        configuration = AutoConfig.from_pretrained(source, trust_remote_code=False)
    if not hasattr(configuration, "conv_stride"):
        raise PhonekitError(
            f"'{model}' is a {configuration.model_type} model, which does not read a waveform "
            "as wav2vec 2.0 does. Choose a wav2vec2, HuBERT or WavLM model."
        )
    return configuration


@cache
def _encoder(model: str, deepest: int) -> Any:
    """The model without the layers above the deepest that is read."""
    import torch
    from transformers import AutoModel

    configuration = _configuration(model)
    if deepest > configuration.num_hidden_layers:
        raise PhonekitError(
            f"'{model}' has the layers 0 to {configuration.num_hidden_layers}, not {deepest}. "
            "Change 'layers'."
        )
    with _loading(model) as source:
        encoder = AutoModel.from_pretrained(
            source,
            use_safetensors=True,
            trust_remote_code=False,
            attn_implementation="eager",  # left open, a configuration could name code to fetch
            dtype=torch.float32,
        )
    # Some models normalise their last layer's output, which must then not be one of ours.
    spare = int(getattr(configuration, "do_stable_layer_norm", True))
    del encoder.encoder.layers[max(deepest + spare, 1) :]
    return encoder.eval()


@contextmanager
def _loading(model: str) -> Iterator[str]:
    """Yield where to load from. A failure becomes advice, and reports of unused heads are muted."""
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    folder = Path(model).expanduser()
    try:
        yield str(folder) if folder.is_dir() else model
    except (OSError, ValueError) as error:
        raise PhonekitError(
            f"Cannot load the model '{model}': {str(error).splitlines()[0]} Give a hub name or a "
            "folder with config.json and model.safetensors; pickles and remote code are not loaded."
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
