"""Named seats at one keyboard: as plates beside the board, as a legend under it, and as a ranking."""

from collections.abc import Hashable, Sequence

from rich.cells import cell_len, set_cell_size
from textual.content import Content
from textual.reactive import reactive
from typing_extensions import override

from dots_tui.games.records import GameRecord
from dots_tui.notation.words import counted
from dots_tui.ui.board.view import letters_of
from dots_tui.ui.host import host_of
from dots_tui.ui.text import Span, badge, content, player_style, shortened, spread, width_of
from dots_tui.ui.widgets.kept_lines import KeepsLines
from dots_tui.ui.widgets.players import Players

LEGEND_ROWS, _LEGEND_NAME_WIDTH = 2, 13
_WINS_WIDTH = 8


class SeatPlates(KeepsLines):
    """For three or four: each is half as high as a plate for two."""

    players: reactive[Players] = reactive(())

    def shown(self) -> Hashable:
        return self.players

    @override
    def render(self) -> Content:
        width, rows = self.size.width, []
        letters = _in_a_column([player.letter for player in self.players])
        for player, letter in zip(self.players, letters, strict=True):
            style = player_style(player.side)
            ground = f"{style}-tint" if player.to_move else "$surface"
            name = (player.name, "$bright bold" if player.to_move else "$foreground")
            left = [
                ("›" if player.to_move else " ", f"{style} bold"),
                badge(letter, player.side),
                (" ", ""),
                name,
            ]
            rows += [
                content([("▄" * width * host_of(self).abilities.shades, ground)]),
                spread(left, [(f" {player.boxes:2}  ", f"{style} bold")], width).stylize_before(
                    f"on {ground}"
                ),
            ]
        return Content("\n").join(rows)


def legend(record: GameRecord) -> list[Span]:
    """Whose each initial is, two to a row."""
    letters, names = _in_a_column(letters_of(record)), _in_a_column(record.names, _LEGEND_NAME_WIDTH)
    rows: list[Span] = []
    for side, (letter, name) in enumerate(zip(letters, names, strict=True), 1):
        style = "$bright bold" if side == record.turn else "$muted"
        rows += [(("", "  ", "\n", "  ")[side - 1], ""), badge(letter, side), (f" {name}", style)]
    return [*rows, (" " * width_of(rows[-3:]) * (len(names) == 3), "")]  # Centred, the rows then line up.


def ranking(record: GameRecord, width: int, tally: Sequence[int] = ()) -> list[Span]:
    """Best first: each one's place, name and boxes, and their wins if there is a tally."""
    game, letters = record.game, _in_a_column(letters_of(record))
    room = width - cell_len(f"1  {letters[0]}   81") - _WINS_WIDTH * bool(tally)
    names, rows = _in_a_column(record.names, room), list[Span]()
    for place, seat in sorted(zip(game.places, range(game.seats), strict=True)):
        rows += [
            ("\n" * bool(rows) + f"{place} ", "$accent bold" if place == 1 else "$muted"),
            badge(letters[seat], seat + 1),
            (f" {names[seat]} ", "$bright bold" if place == 1 else "$foreground"),
            (f"{game.score[seat]:2}", f"{player_style(seat + 1)} bold"),
            (f"  {counted(tally[seat], 'win')}".ljust(_WINS_WIDTH) if tally else "", "$muted"),
        ]
    return rows


def tally_of_two(record: GameRecord, tally: Sequence[int]) -> list[Span]:
    first, second = (
        (f"{shortened(name, 7)} {wins}", player_style(side))
        for side, (name, wins) in enumerate(zip(record.names, tally, strict=True), 1)
    )
    return [("Wins: ", "$muted"), first, (" · ", "$dim"), second]


def _in_a_column(texts: Sequence[str], widest: int = 2) -> list[str]:
    width = min(widest, max(map(cell_len, texts), default=0))
    return [set_cell_size(shortened(text, width), width) for text in texts]
