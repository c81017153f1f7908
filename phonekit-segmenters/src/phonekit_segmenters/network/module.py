"""The network in torch. Tensors are images one row high, for which CPUs have the fast kernels."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from phonekit import Array
from phonekit_segmenters.boundaries.spectrogram import BANDS
from phonekit_segmenters.network.inputs import CONTEXT_STRIDE, STRIDE
from phonekit_segmenters.network.phone_set import STATES

_CHANNELS, _CONTEXT_CHANNELS = 96, 256
_BOUNDARY_DILATIONS = (1, 2, 4, 8, 1, 2)
_ACOUSTIC_DILATIONS = (1, 2, 1, 1)
_CONTEXT_DILATIONS = (1, 1, 2, 4, 1, 8, 1)
_EXTRA_DROPOUT = 0.6  # tuned on the TIMIT sample's dr1 to dr3


class Residual(nn.Sequential):  # type: ignore[misc]
    """Layers whose output is added to their input."""

    def forward(self, hidden: Tensor) -> Tensor:
        return hidden + super().forward(hidden)


class Network(nn.Module):  # type: ignore[misc]
    """A strided convolution, residual dilated ones, and the logits of boundaries and states.

    Args:
        extra_dimensions: Of further features, which are projected and added to the first layer.
        acoustic: Whether it also scores phone states, and boundaries with stops left whole.
            For that, wider layers with a step of 40 ms follow the first block.
        dropout: The share of each block's channels that training drops.
    """

    def __init__(self, extra_dimensions: int = 0, *, acoustic: bool, dropout: float = 0.0) -> None:
        super().__init__()
        self.stem = nn.Sequential(*_normalised(BANDS, _CHANNELS, 3 * STRIDE, stride=STRIDE))
        dilations = _ACOUSTIC_DILATIONS if acoustic else _BOUNDARY_DILATIONS
        blocks = [_block(_CHANNELS, dilation, dropout) for dilation in dilations]
        if acoustic:
            blocks.insert(1, _context(dropout))
        self.blocks = nn.Sequential(*blocks)
        self.head = nn.Conv2d(_CHANNELS, 2 * STRIDE if acoustic else STRIDE, (1, 3), padding=(0, 1))
        with torch.no_grad():  # start near the share of frames that are boundaries
            self.head.weight *= 0.1
            self.head.bias.fill_(-2.0)
        self.states = nn.Conv2d(_CHANNELS, STATES, 1) if acoustic else None
        self.extra = None
        if extra_dimensions:
            self.extra = nn.Sequential(
                nn.BatchNorm2d(extra_dimensions, affine=False, momentum=None),
                nn.Conv2d(extra_dimensions, _CHANNELS, 1, bias=False),
            )
            nn.init.zeros_(self.extra[1].weight)  # so that training starts from what was learned

    def forward(self, bands: Tensor, extra: Tensor | None = None) -> tuple[Tensor, Tensor | None]:
        """Return the logits of the curves and, if it has them, of the states.

        Args:
            bands: (batch, bands, 1, frames)
            extra: (batch, dimensions, 1, steps)

        Returns:
            (batch, curves * STRIDE, 1, steps) and (batch, STATES, 1, steps).
        """
        hidden = self.stem(bands)
        if self.extra is not None:
            scaler, projection = self.extra
            thinned = nn.functional.dropout2d(scaler(extra), _EXTRA_DROPOUT, self.training)
            hidden = hidden + projection(thinned)
        hidden = self.blocks(hidden.relu())
        return self.head(hidden), None if self.states is None else self.states(hidden)

    def start_from(self, weights: Mapping[str, Array]) -> None:
        """Take over another network's weights, except those of its further features."""
        kept = {k: torch.tensor(v) for k, v in weights.items() if not k.startswith("extra.")}
        self.load_state_dict(kept, strict=False)

    def weights(self) -> dict[str, Array]:
        """Return what `start_from` takes, with the convolutions' weights in 16 bits."""
        return {k: (v.half() if v.ndim > 1 else v).numpy() for k, v in self.state_dict().items()}


def _context(dropout: float) -> Residual:
    return Residual(
        *_normalised(_CHANNELS, _CONTEXT_CHANNELS, CONTEXT_STRIDE, stride=CONTEXT_STRIDE),
        nn.ReLU(inplace=True),
        *(_block(_CONTEXT_CHANNELS, dilation, dropout) for dilation in _CONTEXT_DILATIONS),
        *_normalised(_CONTEXT_CHANNELS, _CHANNELS, 1),
        nn.Upsample(scale_factor=(1, CONTEXT_STRIDE), mode="bilinear"),
    )


def _block(channels: int, dilation: int, dropout: float) -> Residual:
    layers = _normalised(channels, channels, 3, dilation=dilation)
    return Residual(*layers, nn.ReLU(inplace=True), nn.Dropout2d(dropout))


def _normalised(
    inputs: int, outputs: int, width: int, *, stride: int = 1, dilation: int = 1
) -> list[nn.Module]:
    """Return a centred convolution along time, and its batch normalisation."""
    padding = dilation * (width - stride) // 2
    convolution = nn.Conv2d(
        inputs, outputs, (1, width), (1, stride), (0, padding), (1, dilation), bias=False
    )
    return [convolution, nn.BatchNorm2d(outputs)]
