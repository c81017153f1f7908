"""The training loop: from augmented crops of labelled speech to an exported network."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from phonekit import Array, FloatArray, PhonekitError
from phonekit.parallel import progress_bar
from phonekit_features import one_torch_thread
from phonekit_segmenters.boundaries.spectrogram import speech_level
from phonekit_segmenters.network.augmentation import augmented
from phonekit_segmenters.network.examples import UNLABELLED, Batch, Crops, Example
from phonekit_segmenters.network.export import to_onnx
from phonekit_segmenters.network.inputs import compressed, graph_inputs
from phonekit_segmenters.network.module import Network
from phonekit_segmenters.network.muon import Muon
from phonekit_segmenters.network.phone_set import STATES
from phonekit_segmenters.network.quantisation import quantised

_WEIGHT_DECAY = 0.05
_WARM_UP_STEPS = 30
_DECAYING_SHARE = 0.7  # of the steps, over which the rate falls to zero
_STATE_WEIGHT = 0.3  # of the states' loss beside the curves'
_CUTS = (1, 1, 1, 2, 1, 1, 1, 4, 1, 1, 2, 1, 1, 8)  # some steps see files as short as one word
_SAMPLE_CROPS = 32  # that set the range of the integers


class Trained(NamedTuple):
    graph: bytes
    """For `Runtime`."""
    weights: dict[str, Array]
    """For further training, if the graph has lost them by rounding to integers."""
    losses: list[float]
    """One for each step."""
    priors: FloatArray
    """(STATES,) The share of the crops' frames in each state."""


def train(
    examples: Sequence[Example],
    *,
    start: Mapping[str, Array],
    acoustic: bool,
    steps: int,
    batch_size: int,
    learning_rate: float,
    muon: bool,
    dropout: float,
    tempo: float,
    augment: bool,
    bfloat16: bool,
    device: str,
    seed: int,
) -> Trained:
    """Return a network trained from the weights `start`, or from scratch if there are none.

    `acoustic` is as in `Network`, and the other settings are as in `BoundaryNet`.
    """
    rng = np.random.default_rng(seed)
    crops, extra = Crops(examples, tempo=tempo, augment=augment, rng=rng), examples[0].extra
    dimensions, losses, counts = 0 if extra is None else extra.shape[1], [], np.ones(STATES)
    precision = torch.autocast(torch.device(device).type, torch.bfloat16, enabled=bfloat16)

    def drawn(size: int, parts: int = 1) -> tuple[FloatArray, Batch]:
        batch = crops.batch(size)
        power = augmented(batch.power, rng) if augment else batch.power
        batch = batch._replace(power=power).cut(parts)
        return compressed(np.stack([crop / speech_level(crop) for crop in batch.power])), batch

    with one_torch_thread(), torch.random.fork_rng([]), progress_bar("Training", steps) as advance:
        torch.manual_seed(seed)
        network = Network(dimensions, acoustic=acoustic, dropout=dropout)
        network.start_from(start)
        network.to(device, memory_format=torch.channels_last)
        optimisers = _optimisers(network, muon=muon)
        for step in range(steps):
            bands, batch = drawn(batch_size, _CUTS[step % len(_CUTS)] if augment else 1)
            with precision:
                curves, states = network(_image(bands, device), _image(batch.extra, device))
            loss = _loss(curves, states, batch)
            if not loss.isfinite():
                raise PhonekitError(f"Training diverged at step {step}. Lower learning_rate.")
            network.zero_grad()
            loss.backward()
            share = min((step + 1) / _WARM_UP_STEPS, 1, (1 - step / steps) / _DECAYING_SHARE)
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = learning_rate * share
                with precision:
                    optimiser.step()
            losses.append(loss.item())
            counts += np.bincount(batch.states[batch.states != UNLABELLED], minlength=STATES)
            advance(1)
    graph, weights = to_onnx(network.cpu()), {}
    if acoustic:
        bands, batch = drawn(_SAMPLE_CROPS)
        extras = [None] * len(bands) if batch.extra is None else batch.extra
        graph, weights = quantised(graph, map(graph_inputs, bands, extras)), network.weights()
    return Trained(graph, weights, losses, counts / counts.sum())


def _optimisers(network: Network, *, muon: bool) -> list[torch.optim.Optimizer]:
    """Return AdamW for all weights, or Muon for the hidden convolutions and AdamW for the rest."""
    hidden = [each for each in network.blocks.parameters() if muon and each.ndim > 1]
    rest = [each for each in network.parameters() if all(each is not other for other in hidden)]
    adam = torch.optim.AdamW(rest, weight_decay=_WEIGHT_DECAY, fused=True)
    return [adam, Muon(hidden, weight_decay=_WEIGHT_DECAY)] if muon else [adam]


def _loss(curves: torch.Tensor, states: torch.Tensor | None, batch: Batch) -> torch.Tensor:
    targets = _image(batch.curves[..., : curves.shape[1]], curves.device)
    loss = binary_cross_entropy_with_logits(curves.float(), targets)
    if states is None or (batch.states == UNLABELLED).all():
        return loss
    rows = states.permute(0, 2, 3, 1).reshape(-1, STATES).float()
    labels = torch.from_numpy(batch.states.ravel()).to(rows.device)
    return loss + _STATE_WEIGHT * cross_entropy(rows, labels)


def _image(values: FloatArray | None, device: str | torch.device) -> torch.Tensor | None:
    """Return (crops, time, channels) as (crops, channels, 1, time), channels last in memory."""
    if values is None:
        return None
    return torch.from_numpy(values).to(device)[:, None].permute(0, 3, 1, 2)
