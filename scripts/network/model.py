"""The network of dots_tui/engine/kernel/network.py in PyTorch, on batches of labelled positions."""

from typing import NamedTuple

import numba
import numpy as np
import torch
from torch.nn import functional

from dots_tui.engine.kernel.features import FEATURES, INPUTS, KINDS, MAX_NODES, WHOLE, describe
from dots_tui.engine.kernel.network import BOXES_A_UNIT, CURVES, ROUNDS
from dots_tui.engine.kernel.vectors import WIDTH


class Batch(NamedTuple):
    """Many positions as one graph. A link is a source, a target and a kind."""

    inputs: np.ndarray
    links: np.ndarray
    readings: np.ndarray
    """The links from nodes to labels."""
    boards: np.ndarray
    """For each label, its position's node 0."""
    labels: np.ndarray


def batch_of(rows: np.ndarray, positions: np.ndarray) -> Batch:
    *arrays, labelled = _join(rows, positions, np.zeros(1, FEATURES))
    return Batch(*arrays, rows[labelled])


@numba.njit
def _join(rows, positions, scratch):
    features, most = scratch[0], len(positions) * MAX_NODES
    inputs, links = np.empty((most, INPUTS), np.float32), np.empty((8 * most, 3), np.uint32)
    readings = np.empty((6 * most, 3), np.uint32)
    boards, labelled = np.empty(3 * most, np.int64), np.empty(3 * most, np.int64)
    nodes = linked = labels = 0
    for first in positions:
        count = rows[first].chains
        describe(rows[first + 1 : first + 1 + count], features)
        for node in range(features.nodes):
            for place in range(INPUTS):
                inputs[nodes + node, place] = features.inputs[node, place]
        for link in range(features.links):
            links[linked] = (
                nodes + features.source[link],
                nodes + features.source[link ^ 1],
                features.kind[link] + 0,
            )
            linked += 1
        for number in range(count + 1):
            row = first + 1 + number if number < count else first
            if not np.isnan(rows[row].chance):
                for side in range(2):
                    kind = features.kind[2 * number + side] if number < count else WHOLE
                    readings[2 * labels + side] = nodes + features.source[2 * number + side], labels, kind
                boards[labels], labelled[labels] = nodes, row
                labels += 1
        nodes += features.nodes
    return inputs[:nodes], links[:linked], readings[: 2 * labels], boards[:labels], labelled[:labels]


@numba.njit(fastmath=True)
def _deliver(links, heard, sent, shift, gate):
    for link in range(len(links)):
        source, target, kind = links[link, 0], links[link, 1], links[link, 2]
        for i in range(heard.shape[1]):
            heard[target, i] += max(sent[source, i] + shift[kind, i], np.float32(0)) * gate[kind, i]


@numba.njit(fastmath=True)
def _blame(links, by_heard, sent, shift, gate):
    by_sent, by_shift, by_gate = np.zeros_like(sent), np.zeros_like(shift), np.zeros_like(gate)
    for link in range(len(links)):
        source, target, kind = links[link, 0], links[link, 1], links[link, 2]
        for i in range(sent.shape[1]):
            message = max(sent[source, i] + shift[kind, i], np.float32(0))
            slope = by_heard[target, i] * gate[kind, i] * np.float32(message > 0)
            by_sent[source, i] += slope
            by_shift[kind, i] += slope
            by_gate[kind, i] += by_heard[target, i] * message
    return by_sent, by_shift, by_gate


class _Messages(torch.autograd.Function):
    """Adds each link's message to its target, without the row for each link that PyTorch would store."""

    @staticmethod
    def forward(context, links, heard, *others):
        context.links, context.others = links, [tensor.detach().numpy() for tensor in others]
        _deliver(links, heard.detach().numpy(), *context.others)
        context.mark_dirty(heard)
        return heard

    @staticmethod
    def backward(context, by_heard):
        return (
            None,
            by_heard,
            *map(torch.from_numpy, _blame(context.links, by_heard.numpy(), *context.others)),
        )


def new_weights() -> dict[str, torch.Tensor]:
    matrices, by_kind = (ROUNDS + 1, WIDTH, WIDTH), (ROUNDS + 1, KINDS, WIDTH)
    weights = {
        "embed": torch.randn(INPUTS, WIDTH) / 4,
        "keep": torch.randn(matrices) / 8,
        "send": torch.randn(matrices) / 8,
        "update": torch.randn(matrices) / 24,
        "shift": torch.randn(by_kind) / 2,
        "gate": torch.randn(by_kind) / 3,
    }
    weights["update"][-1] /= 10
    return weights


def losses(weights: dict[str, torch.Tensor], batch: Batch) -> torch.Tensor:
    """For each label, how unlikely the network thinks it."""
    state = torch.from_numpy(batch.inputs) @ weights["embed"]
    *rounds, last = zip(*(weights[name] for name in ("keep", "send", "update", "shift", "gate")), strict=True)
    for keep, send, update, shift, gate in rounds:
        row = functional.layer_norm(state, [WIDTH])
        state = state.addmm(_Messages.apply(batch.links, row @ keep, row @ send, shift, gate).relu_(), update)
    keep, send, update, shift, gate = last
    row = functional.layer_norm(state, [WIDTH])
    heard = (row @ keep).index_select(0, torch.from_numpy(batch.boards))
    heard = _Messages.apply(batch.readings, heard, row @ send, shift, gate).relu_()
    value, length, exact, chance, chains = (
        torch.from_numpy(batch.labels[name].astype(np.float32))
        for name in ("value", "length", "exact", "chance", "chains")
    )
    of_move, of_whole = (update[:, : 6 * CURVES].T @ heard.T).view(2, 3, CURVES, -1)
    weight, centre, steepness = torch.where(chains > 0, of_whole, of_move)
    centre = BOXES_A_UNIT * (centre + torch.arange(CURVES)[:, None] - 1) - length
    weight, steepness = weight.softmax(0), steepness.exp()
    above = ((centre - value + exact) * steepness).sigmoid() - exact * (
        (centre - value - 1) * steepness
    ).sigmoid()
    likelihood = (weight * above).sum(0).clamp(0, 1)
    return -chance * (likelihood + 1e-5).log() - (1 - chance) * (1 + 1e-5 - likelihood).log()
