"""Positions for the engine's tests, and their values by plain enumeration."""

from functools import cache

from dots_tui.notation import parse_size, play_named
from dots_tui.rules import Board, Game


def named(size, lines=""):
    return play_named(Game.of(parse_size(size)), lines.split())


def pictured(picture):
    """The position in a picture of dots (+) and lines (--- and |)."""
    rows = [row.strip("\n") for row in picture.splitlines() if row.strip()]
    indent = rows[0].index("+")
    rows = [row[indent:].ljust(80) for row in rows]
    board = Board(len(rows) // 2, rows[0].count("+") - 1)
    squares = enumerate(map(board.slot_square, range(board.slot_count)))
    return Game.of(board, [slot for slot, (x, y) in squares if rows[y][2 * x] in "-|"])


def random_position(board, empty, random, care=1.0):
    """With chance `care`, a line takes a box or else is safe, if any is. Less care leaves boxes on offer."""
    game = Game.of(board)
    while len(slots := game.empty_slots) > empty:
        if random.random() < care:
            slots = list(filter(game.closes, slots)) or list(filter(game.is_safe, slots)) or slots
        game = game.play(random.choice(slots))
    return game


def enumerated(game):
    """Every line's value, from the rules alone: no theory of chains, and nothing from the engine."""
    slots = game.empty_slots
    bits = {slot: 1 << index for index, slot in enumerate(slots)}
    gaps = [sum(bits.get(side, 0) for side in sides) for sides in game.board.box_sides]
    beside = {bits[slot]: [gaps[box] for box in game.board.slot_boxes[slot]] for slot in slots}

    def line_value(empty, bit):
        closed = [empty & box for box in beside[bit]].count(bit)
        return closed + value(empty ^ bit) if closed else -value(empty ^ bit)

    @cache
    def value(empty):
        return max([line_value(empty, bit) for bit in beside if empty & bit], default=0)

    return {slot: line_value((1 << len(slots)) - 1, bit) for slot, bit in bits.items()}


def lead(game):
    """The mover's boxes minus the opponent's."""
    return game.score[game.turn - 1] - game.score[2 - game.turn]
