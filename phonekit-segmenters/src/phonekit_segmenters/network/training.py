"""The training loop: AdamW on augmented crops of labelled speech."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from phonekit import Array, FloatArray, PhonekitError
from phonekit.parallel import progress_bar
from phonekit_features import one_torch_thread
from phonekit_segmenters.boundaries.spectrogram import speech_level
from phonekit_segmenters.network.augmentation import augmented, masked
from phonekit_segmenters.network.examples import UNLABELLED, Batch, Crops, Example
from phonekit_segmenters.network.inputs import compressed
from phonekit_segmenters.network.module import Network
from phonekit_segmenters.network.phone_set import STATES

_BATCH_SIZE = 8
_WEIGHT_DECAY = 0.05
_WARM_UP_STEPS = 30
_DECAYING_SHARE = 0.7  # of the steps, over which the rate falls to zero
_STATE_WEIGHT = 0.2  # of the states' loss beside the curves'


class Trained(NamedTuple):
    network: Network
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
    learning_rate: float,
    dropout: float,
    tempo: float,
    augment: bool,
    bfloat16: bool,
    seed: int,
) -> Trained:
    """Return a network trained from the weights `start`, or from scratch if there are none.

    `acoustic` is as in `Network`, and the other settings are as in `BoundaryNet`.
    """
    rng = np.random.default_rng(seed)
    crops, extra = Crops(examples, tempo=tempo, augment=augment, rng=rng), examples[0].extra
    losses, counts = [], np.ones(STATES)
    with one_torch_thread(), torch.random.fork_rng([]), progress_bar("Training", steps) as advance:
        torch.manual_seed(seed)
        network = Network(
            0 if extra is None else extra.shape[1], acoustic=acoustic, dropout=dropout
        )
        network.start_from(start)
        network.to(memory_format=torch.channels_last)
        optimiser = torch.optim.AdamW(network.parameters(), weight_decay=_WEIGHT_DECAY, fused=True)
        for step in range(steps):
            share = min((step + 1) / _WARM_UP_STEPS, 1, (1 - step / steps) / _DECAYING_SHARE)
            optimiser.param_groups[0]["lr"] = learning_rate * share
            batch = crops.batch(_BATCH_SIZE)
            power = augmented(batch.power, rng) if augment else batch.power
            bands = compressed(np.stack([crop / speech_level(crop) for crop in power]))
            bands = masked(bands, rng) if augment else bands
            with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
                curves, states = network(_image(bands), _image(batch.extra))
            loss = _loss(curves, states, batch)
            if not loss.isfinite():
                raise PhonekitError(f"Training diverged at step {step}. Lower learning_rate.")
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            losses.append(loss.item())
            counts += np.bincount(batch.states[batch.states != UNLABELLED], minlength=STATES)
            advance(1)
    return Trained(network.eval(), losses, counts / counts.sum())


def _loss(curves: torch.Tensor, states: torch.Tensor | None, batch: Batch) -> torch.Tensor:
    targets = _image(batch.curves[..., : curves.shape[1]])
    loss = binary_cross_entropy_with_logits(curves.float(), targets)
    if states is None or (batch.states == UNLABELLED).all():
        return loss
    rows = states.permute(0, 2, 3, 1).reshape(-1, STATES).float()
    return loss + _STATE_WEIGHT * cross_entropy(rows, torch.from_numpy(batch.states.ravel()))


def _image(values: FloatArray | None) -> torch.Tensor | None:
    """(crops, time, channels) -> (crops, channels, 1, time), without a copy."""
    return None if values is None else torch.from_numpy(values)[:, None].permute(0, 3, 1, 2)
