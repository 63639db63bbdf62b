"""A position and its values as text, for `dots board` without a terminal."""

import json

from dots_tui.engine import Analysis
from dots_tui.learn import wording
from dots_tui.learn.explorer import Explorer
from dots_tui.learn.review import final_margins, red_margin
from dots_tui.learn.setting_up import start_of
from dots_tui.notation import diagram, line_name, start_in_full, start_name
from dots_tui.rules import Game
from dots_tui.services import Services

_COLOURS = ("Red", "Blue")


async def board_report(services: Services, game: Game, as_json: bool) -> str:
    explorer = Explorer(services)
    await explorer.explore(Game.of(start_of(game)))
    found = explorer.known(game)
    analysis = found.analysis if found else None
    best = [line_name(game.board, slot) for slot in explorer.continuation(game)]
    return json.dumps(_as_object(game, analysis, best)) if as_json else _as_text(game, analysis, best)


def _as_object(game: Game, analysis: Analysis | None, best: list[str]) -> dict[str, object]:
    values, red = analysis.values if analysis else {}, red_margin(game, analysis)
    return {
        "position": start_in_full(start_of(game)),
        "turn": game.turn,
        "score": game.score,
        "exact": red.exact,
        "value": max(values.values(), default=0),
        "win": red.win if game.turn == 1 else 1 - (red.win or 0),
        "values": {line_name(game.board, slot): values[slot] for slot in sorted(values)},
        "continuation": best,
    }


def _as_text(game: Game, analysis: Analysis | None, best: list[str]) -> str:
    mover, score = _COLOURS[game.turn - 1], "Red {}, Blue {}.".format(*game.score)
    rows = [start_name(start_of(game)), "", diagram(game, ("R", "B")), ""]
    if analysis is None:
        return "\n".join([*rows, f"{score} The game is over."])
    rows += [
        f"{score} {mover} to draw. {wording.outlook(red_margin(game, analysis), _COLOURS)}.",
        f"Best continuation: {' '.join(best)}"
        if analysis.exact
        else f"Likeliest to win: {wording.chances(game.board, analysis)}",
        "",
        f"{mover}'s final margin after each line, {'with best play' if analysis.exact else 'as an estimate'}:",
    ]
    margins = final_margins(game, analysis.values)
    for margin in sorted(set(margins.values()), reverse=True):
        lines = " ".join(line_name(game.board, slot) for slot in margins if margins[slot] == margin)
        rows.append(f"{'~' * (not analysis.exact) + wording.signed(margin):>5}  {lines}")
    return "\n".join(rows)
