"""A game as an ASCII picture."""

from rich.cells import set_cell_size

from dots_tui.rules import Game


def diagram(game: Game, marks: tuple[str, ...] = ("1", "2", "3", "4")) -> str:
    """`marks` are the letters in each player's boxes, of one or two cells."""
    board = game.board

    def square(x: int, y: int) -> str:
        slot, box = board.slot_at(x, y), board.box_at(x, y)
        if box is not None:
            return set_cell_size(f" {('', *marks)[game.owners[box]]}", 3)
        if slot is None:
            return "+"
        line = "---" if x % 2 else "|"
        return line if game.is_drawn(slot) else " " * len(line)

    columns = range(2 * board.cols + 1)
    rows = ["    " + " ".join(chr(ord("a") + x) for x in columns)]
    rows += [f"{y + 1:2}  " + "".join(square(x, y) for x in columns) for y in range(2 * board.rows + 1)]
    return "\n".join(row.rstrip() for row in rows)
