"""A game of three or four as text, for `dots board` without a terminal. The engine has no values for it."""

import json

from dots_tui.games.records import GameRecord
from dots_tui.learn import wording
from dots_tui.notation import diagram, line_name, start_in_full, start_name
from dots_tui.solo.keyboard import initials


def replay_report(record: GameRecord, as_json: bool) -> str:
    return json.dumps(_as_object(record)) if as_json else _as_text(record)


def _as_object(record: GameRecord) -> dict[str, object]:
    game = record.game
    return {
        "size": str(game.board),
        "start": game.preset and start_in_full(game.preset),
        "players": record.names,
        "lines": [line_name(game.board, slot) for slot in game.lines],
        "score": game.score,
        "turn": record.turn,
        "winner": record.winner,
    }


def _as_text(record: GameRecord) -> str:
    game, names, letters = record.game, record.names, initials(record.names)
    lines = (
        f"{number:3}  {line_name(game.board, slot):4}  {names[mover - 1]}"
        for number, (slot, mover) in enumerate(zip(game.lines, game.movers, strict=True), 1)
    )
    score = ", ".join(map("{} ({}) {}".format, names, letters, game.score))
    state = wording.result(record) if record.over else f"{names[game.turn - 1]} to draw"
    rows = [start_name(game.start), *lines, "", diagram(game, letters), "", f"{score}. {state}."]
    return "\n".join([*rows, "Analysis is for two players."])
