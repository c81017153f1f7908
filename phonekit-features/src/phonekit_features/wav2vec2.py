"""The hidden layers of a self-supervised speech model (Baevski et al. 2020) as frames."""

import json
import math
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, ClassVar

import numpy as np
from annotated_types import Ge, MinLen

from phonekit import Audio, Frames, FrontEnd, Grid, PhonekitError, Recording, missing_extra
from phonekit_features.hub import from_hub, hub_file
from phonekit_features.torch_runtime import Device, one_torch_thread, torch_device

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
    device: Device = "auto"

    rate: ClassVar[int] = _RATE
    # Attention sees all that it is given, so long audio is cut into fixed overlapping windows.
    block_seconds: ClassVar[float] = 15.0

    def __post_init__(self) -> None:
        if not (find_spec("torch") and find_spec("transformers")):
            raise missing_extra("The wav2vec2 front end", "neural")

    @property
    def single_process(self) -> bool:  # type: ignore[override]
        """Whether it is on a GPU, where each worker process would put a copy of the model."""
        return torch_device(self.device) != "cpu"

    @property
    def context_ms(self) -> float:
        return 1500.0

    def fingerprint(self) -> object:
        if (folder := Path(self.model).expanduser()).is_dir():
            files = {file.name: file.stat() for file in sorted(folder.iterdir())}
            return [(name, stat.st_size, stat.st_mtime_ns) for name, stat in files.items()]
        file = hub_file(self.model, "config.json")
        return file and file.parent.name  # the hub's cache names a folder by its commit

    def grid(self, audio: Recording) -> Grid:
        hop, window = _framing(_configuration(self.model))
        count = 1 + max(audio.at(_RATE).length - window, 0) // hop
        return Grid(count, hop / _RATE, window / _RATE, window / _RATE / 2)

    def compute(self, chunk: Audio) -> Frames:
        import torch

        encoder = _encoder(self.model, max(self.layers), self.device)
        _, window = _framing(encoder.config)
        signal = chunk.samples.astype(float)
        if chunk.length and _normalises(self.model):
            signal = (signal - signal.mean()) / (signal.std() or 1)
        samples = np.pad(signal, (0, max(window - chunk.length, 0)))
        with one_torch_thread(), torch.inference_mode():
            batch = torch.from_numpy(samples).float()[None].to(encoder.device)
            states = encoder(batch, output_hidden_states=True).hidden_states
        values = np.hstack([states[layer][0].cpu().numpy() for layer in self.layers])
        return Frames(values, self.grid(chunk))


def _framing(configuration: Any) -> tuple[int, int]:
    """Return the hop and the window of the model's convolutions together, in samples."""
    strides, kernels = configuration.conv_stride, configuration.conv_kernel
    window = 1 + sum((size - 1) * math.prod(strides[:i]) for i, size in enumerate(kernels))
    return math.prod(strides), window


@cache
def _normalises(model: str) -> bool:
    """Return whether the model was trained on waveforms of mean 0 and variance 1, as most were."""
    file = hub_file(model, "preprocessor_config.json")
    return file is None or bool(json.loads(file.read_bytes()).get("do_normalize", True))


@cache
def _configuration(model: str) -> Any:
    configuration = from_hub("AutoConfig", model)
    if not hasattr(configuration, "conv_stride"):
        raise PhonekitError(
            f"'{model}' is a {configuration.model_type} model, which does not read a waveform "
            "as wav2vec 2.0 does. Choose a wav2vec2, HuBERT or WavLM model."
        )
    return configuration


@cache
def _encoder(model: str, deepest: int, device: str) -> Any:
    """Return the model without the layers above the `deepest` that is read."""
    configuration = _configuration(model)
    if deepest > configuration.num_hidden_layers:
        raise PhonekitError(
            f"'{model}' has the layers 0 to {configuration.num_hidden_layers}, not {deepest}. "
            "Change 'layers'."
        )
    encoder = from_hub("AutoModel", model)
    # Some models normalise their last layer's output, which must then not be one of ours.
    spare = int(getattr(configuration, "do_stable_layer_norm", True))
    del encoder.encoder.layers[max(deepest + spare, 1) :]
    return encoder.to(torch_device(device)).eval()
