"""The network in torch: a strided convolution, residual dilated ones, and a logit per frame."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from phonekit import Array
from phonekit_segmenters.boundaries.spectrogram import BANDS
from phonekit_segmenters.network.inputs import STRIDE

CHANNELS = 96
DILATIONS = (1, 2, 4, 8, 1, 2)
_EXTRA_DROPOUT = 0.3


class Network(nn.Module):  # type: ignore[misc]
    """With `extra_dimensions`, further features are projected and added after the first layer."""

    def __init__(self, extra_dimensions: int = 0, *, dropout: float = 0.0) -> None:
        super().__init__()
        self.dropout = dropout
        self.stem = _normalised(nn.Conv1d(BANDS, CHANNELS, 3 * STRIDE, STRIDE, STRIDE, bias=False))
        self.blocks = nn.ModuleList(
            _normalised(nn.Conv1d(CHANNELS, CHANNELS, 3, padding=d, dilation=d, bias=False))
            for d in DILATIONS
        )
        self.head = nn.Conv1d(CHANNELS, STRIDE, 3, padding=1)
        with torch.no_grad():  # start near the share of frames that are boundaries
            self.head.weight *= 0.1
            self.head.bias.fill_(-2.0)
        self.extra = None
        if extra_dimensions:
            scaler = nn.BatchNorm1d(extra_dimensions, affine=False, momentum=None)
            self.extra = nn.Sequential(scaler, nn.Conv1d(extra_dimensions, CHANNELS, 1, bias=False))
            nn.init.zeros_(self.extra[1].weight)  # so that training starts from what was learned

    def forward(self, bands: Tensor, extra: Tensor | None = None) -> Tensor:
        """(batch, bands, frames) and (batch, dimensions, steps) -> (batch, frames)."""
        hidden = self.stem(bands)
        if self.extra is not None:
            scaler, projection = self.extra
            hidden = hidden + projection(self._thinned(scaler(extra), _EXTRA_DROPOUT))
        hidden = hidden.relu()
        for block in self.blocks:
            hidden = hidden + self._thinned(block(hidden).relu(), self.dropout)
        return self.head(hidden).transpose(1, 2).flatten(1)

    def start_from(self, weights: Mapping[str, Array]) -> None:
        """Take over another network's weights, except those of its further features."""
        kept = {k: torch.tensor(v) for k, v in weights.items() if not k.startswith("extra.")}
        self.load_state_dict(kept, strict=False)

    def _thinned(self, values: Tensor, share: float) -> Tensor:
        return nn.functional.dropout1d(values, share, self.training)


def _normalised(convolution: nn.Conv1d) -> nn.Sequential:
    return nn.Sequential(convolution, nn.BatchNorm1d(convolution.out_channels))
