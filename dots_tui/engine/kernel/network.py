"""The learnt evaluation: messages along chains, and then a forecast of the value of each move and of the whole.

A forecast is a mixture of logistic curves, so one pass gives the chance of a win at any score.
scripts/network/model.py is the same network, for training.
"""

import math

import numpy as np

from dots_tui.engine.kernel.compiler import Array, Record, compiled
from dots_tui.engine.kernel.features import FEATURES, KINDS, MAX_CHAINS, MAX_NODES, WHOLE, describe
from dots_tui.engine.kernel.vectors import WIDTH, add_gated, add_product, multiply, normalise, rectify

ROUNDS = 6
CURVES = 3
BOXES_A_UNIT = 4

NETWORK = np.dtype(
    [
        # The weights. The last of each stack makes the forecasts.
        ("embed", np.float32, (WIDTH, WIDTH)),
        ("keep", np.float32, (ROUNDS + 1, WIDTH, WIDTH)),
        ("send", np.float32, (ROUNDS + 1, WIDTH, WIDTH)),
        ("update", np.float32, (ROUNDS + 1, WIDTH, WIDTH)),
        ("shift", np.float32, (ROUNDS + 1, KINDS, WIDTH)),
        ("gate", np.float32, (ROUNDS + 1, KINDS, WIDTH)),
        # Scratch space.
        ("state", np.float32, (MAX_NODES, WIDTH)),
        ("sent", np.float32, (MAX_NODES, WIDTH)),
        ("heard", np.float32, (MAX_NODES, WIDTH)),
        ("row", np.float32, WIDTH),
        # For each chain and then the whole: each curve's weight, then centre, then steepness.
        ("forecasts", np.float32, (MAX_CHAINS + 1, WIDTH)),
        ("features", FEATURES),
    ],
    align=True,
)


@compiled
def forecast(network: Record, chains: Array) -> None:
    features = network.features
    describe(chains, features)
    for node in range(features.nodes):
        multiply(network.state[node], features.inputs[node], network.embed)
    for step in range(ROUNDS + 1):
        for node in range(features.nodes):
            normalise(network.row, network.state[node])
            multiply(network.sent[node], network.row, network.send[step])
            multiply(network.heard[node], network.row, network.keep[step])
        if step < ROUNDS:
            _exchange(network, step)
    for number in range(len(chains) + 1):
        _read_out(network, chains, number)


@compiled
def _exchange(network: Record, step: int) -> None:
    features, shift, gate = network.features, network.shift[step], network.gate[step]
    for link in range(features.links):
        source, target, kind = features.source[link], features.source[link ^ 1], features.kind[link]
        add_gated(network.heard[target], network.sent[source], shift[kind], gate[kind])
    for node in range(features.nodes):
        rectify(network.heard[node])
        add_product(network.state[node], network.heard[node], network.update[step])


@compiled
def _read_out(network: Record, chains: Array, number: int) -> None:
    """A chain hears from its ends. After the chains' links come those from node 0 to itself, for the whole."""
    features, row, curves, is_move = (
        network.features,
        network.row,
        network.forecasts[number],
        number < len(chains),
    )
    for place in range(WIDTH):
        row[place] = network.heard[0, place]
    for link in range(2 * number, 2 * number + 2):
        kind = features.kind[link] if is_move else WHOLE
        add_gated(
            row, network.sent[features.source[link]], network.shift[ROUNDS, kind], network.gate[ROUNDS, kind]
        )
    rectify(row)
    multiply(curves, row, network.update[ROUNDS])
    first, given = (0, int(chains[number].length)) if is_move else (3 * CURVES, 0)
    for curve in range(CURVES):
        curves[curve] = math.exp(curves[first + curve])
        curves[CURVES + curve] = BOXES_A_UNIT * (curves[first + CURVES + curve] + curve - 1) - given
        curves[2 * CURVES + curve] = math.exp(curves[first + 2 * CURVES + curve])


@compiled
def chance_above(curves: Array, value: int) -> float:
    """The values that are possible lie two apart, and this must be midway between two of them."""
    chance = total = 0.0
    for curve in range(CURVES):
        distance = (value - curves[CURVES + curve]) * curves[2 * CURVES + curve]
        chance += curves[curve] / (1 + math.exp(np.float32(distance)))
        total += curves[curve]
    return chance / total
