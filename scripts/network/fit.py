"""Gradient descent: Muon for the square matrices, and Adam for the other weights."""

import numpy as np
import torch
from tqdm import trange

from scripts.network.model import batch_of, losses

_BATCH = 256
_WHOLE_WEIGHT = 4
"""The label of a position counts as this many of its moves'."""
_SOFT_WEIGHT = 3
"""A chance says less than an exact value, so its loss is smaller, and its position matters more."""
_MATRICES = ("keep", "send", "update")
_MOMENTUM, _DECAY = 0.9, 0.06


def _orthogonal(matrices: torch.Tensor) -> torch.Tensor:
    """Newton-Schulz steps, which bring every singular value near to 1."""
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(4):
        square = matrices @ matrices.mT
        matrices = matrices.baddbmm(
            square.baddbmm(square, square, beta=-4.775, alpha=2.0315), matrices, beta=3.4445
        )
    return matrices


def fit(weights, rows: np.ndarray, steps: int, rate: float, random: np.random.Generator) -> None:
    positions = np.flatnonzero(rows["chains"])
    order = np.concatenate(
        [random.permutation(positions) for _ in range(steps * _BATCH // len(positions) + 1)]
    )
    for tensor in weights.values():
        tensor.requires_grad_()
    adam = torch.optim.Adam(
        [weights[name] for name in weights if name not in _MATRICES], betas=(0.9, 0.99), fused=True
    )
    momenta, recent = {name: torch.zeros_like(weights[name]) for name in _MATRICES}, 0.0
    for step in (bar := trange(steps, desc="Training", mininterval=5)):
        batch = batch_of(rows, order[step * _BATCH : (step + 1) * _BATCH])
        shares = np.where(batch.labels["chains"], _WHOLE_WEIGHT, 1) * np.where(
            batch.labels["exact"], 1, _SOFT_WEIGHT
        )
        loss = losses(weights, batch) @ torch.from_numpy(shares / shares.sum()).float()
        loss.backward()
        now = adam.param_groups[0]["lr"] = rate * min((step + 1) / 50, 1, 1.4 * (1 - step / steps))
        adam.step()
        adam.zero_grad()
        with torch.no_grad():
            for name, momentum in momenta.items():
                slope, weights[name].grad = weights[name].grad, None
                momentum.mul_(_MOMENTUM).add_(slope)
                weights[name].mul_(1 - now * _DECAY).sub_(
                    _orthogonal(slope + _MOMENTUM * momentum), alpha=now
                )
        recent += (loss.item() - recent) / min(step + 1, 100)
        bar.set_postfix(loss=f"{recent:.4f}", refresh=False)
