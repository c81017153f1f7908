"""Muon (Jordan et al., 2024): momentum whose update to each weight matrix is made orthogonal.

torch's own takes no convolutions.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM = 0.95
_COEFFICIENTS, _ITERATIONS = (3.4445, -4.775, 2.0315), 5
_ADAM_SIZE = 0.2  # the root mean square of AdamW's update, so that both take one rate


class Muon(torch.optim.Optimizer):  # type: ignore[misc]
    """For the weights of hidden layers. Set the rate in `param_groups`."""

    def __init__(self, weights: Iterable[Tensor], *, weight_decay: float) -> None:
        super().__init__(weights, {"lr": 0.0, "weight_decay": weight_decay})

    def step(self) -> None:
        (group,) = self.param_groups
        for weights in group["params"]:
            momentum = self.state[weights].setdefault("momentum", torch.zeros_like(weights))
            ahead = weights.grad.lerp(momentum.lerp_(weights.grad, 1 - _MOMENTUM), _MOMENTUM)
            update = orthogonalised(ahead.flatten(1))
            size = _ADAM_SIZE * max(update.shape) ** 0.5
            weights.data.mul_(1 - group["lr"] * group["weight_decay"])
            weights.data.sub_(update.reshape(weights.shape), alpha=group["lr"] * size)


def orthogonalised(matrix: Tensor) -> Tensor:
    """Return the matrix with its singular values near 1, by Newton-Schulz iteration."""
    a, b, c = _COEFFICIENTS
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix
