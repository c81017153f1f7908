"""Fitting the network to crops of labelled speech."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from phonekit import Array, FloatArray, PhonekitError
from phonekit.parallel import progress_bar
from phonekit_features import one_torch_thread
from phonekit_segmenters.network.augmentation import augmented
from phonekit_segmenters.network.examples import Crops, Example
from phonekit_segmenters.network.inputs import compressed
from phonekit_segmenters.network.module import Network

_BATCH_SIZE = 16
_WEIGHT_DECAY = 0.05
_WARM_UP_STEPS = 30
_DECAYING_SHARE = 0.7  # of the steps, over which the rate falls to zero


def train(
    examples: Sequence[Example],
    *,
    start: Mapping[str, Array],
    steps: int,
    learning_rate: float,
    dropout: float,
    tempo: float,
    augment: bool,
    seed: int,
) -> tuple[Network, list[float]]:
    """The network after AdamW from the weights `start`, if there are any, and each step's loss."""
    rng = np.random.default_rng(seed)
    crops, extra = Crops(examples, tempo=tempo, rng=rng), examples[0].extra
    losses = []
    with one_torch_thread(), torch.random.fork_rng([]), progress_bar("Training", steps) as advance:
        torch.manual_seed(seed)
        network = Network(0 if extra is None else extra.values.shape[1], dropout=dropout)
        network.start_from(start)
        optimiser = torch.optim.AdamW(network.parameters(), weight_decay=_WEIGHT_DECAY, fused=True)
        for step in range(steps):
            share = min((step + 1) / _WARM_UP_STEPS, 1, (1 - step / steps) / _DECAYING_SHARE)
            optimiser.param_groups[0]["lr"] = learning_rate * share
            batch = crops.batch(_BATCH_SIZE)
            power = augmented(batch.power, rng) if augment else batch.power
            logits = network(_channels_first(compressed(power)), _channels_first(batch.extra))
            loss = binary_cross_entropy_with_logits(
                logits, torch.from_numpy(batch.targets), torch.from_numpy(batch.real).float()
            )
            if not loss.isfinite():
                raise PhonekitError(f"Training diverged at step {step}. Lower learning_rate.")
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            losses.append(loss.item())
            advance(1)
    return network.eval(), losses


def _channels_first(values: FloatArray | None) -> torch.Tensor | None:
    return None if values is None else torch.from_numpy(values).transpose(1, 2).contiguous()
