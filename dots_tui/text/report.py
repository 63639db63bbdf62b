"""Games and their reviews as text, for `dots export` and `dots review`."""

import json
import textwrap
from collections.abc import Callable

from dots_tui.backend import Backend
from dots_tui.errors import Refused
from dots_tui.games.archive import game_to_see
from dots_tui.games.records import GameRecord
from dots_tui.games.visibility import Viewer
from dots_tui.learn import puzzles, wording
from dots_tui.learn.analyst import analyse
from dots_tui.learn.endings import Ending
from dots_tui.learn.estimates import doubt_at
from dots_tui.learn.review import Review
from dots_tui.learn.why import Why, explain
from dots_tui.notation import diagram, gamefile, line_name, start_in_full, start_name, words
from dots_tui.notation.players import names_in, player_keys
from dots_tui.storage.transaction import Transaction

_COLOURS = ("Red", "Blue")
_INDENT = " " * 11
_Whys = dict[int, Why | None]
"""By position."""


def export_text(record: GameRecord) -> str:
    headers = {"ID": str(record.id), **dict(zip(player_keys(record.game.seats), record.names, strict=True))}
    if record.live and record.live.tournament:
        headers["Event"] = record.live.tournament
    if record.finished_at is not None:
        headers["Date"] = words.day(record.finished_at)
    headers["Result"] = wording.result(record)
    return gamefile.write(gamefile.GameFile(record.game, headers)).rstrip("\n")


async def review_report(
    backend: Backend,
    data: bytes,
    as_json: bool,
    who: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> str:
    """`progress` hears how many positions are done, and of how many."""
    file = await backend.database.aside(lambda: gamefile.read(data))
    if file.game.seats > 2:
        raise Refused(
            "bad-file",
            f"A review is for two players, and this game has {file.game.seats}. The board command replays it.",
        )
    game_id = await backend.database.read(lambda tx: _stored_as(tx, file, Viewer(who))) if who else 0
    review = Review(file.game)
    await analyse(backend, review, game_id, who, progress)
    names = _COLOURS if as_json else names_in(file.headers)
    whys = await _whys(backend, review, names, who)
    return json.dumps(_as_object(review, whys)) if as_json else _as_text(review, names, whys)


def _stored_as(tx: Transaction, file: gamefile.GameFile, viewer: Viewer) -> int:
    """The ID of the finished game that the file was exported from, or 0."""
    named = file.headers.get("id", "")
    is_id = named.isascii() and named.isdigit() and len(named) < 10
    record = game_to_see(viewer, int(named), tx) if is_id else None
    return record.id if record and record.over and record.game == file.game else 0


async def _whys(backend: Backend, review: Review, names: wording.Names, who: int | None) -> _Whys:
    whys: _Whys = {}
    for verdict in review.mistakes:
        game, values = review.positions[verdict.position], review.analyses[verdict.position].values
        whys[verdict.position] = await explain(
            backend.engine, game, verdict.slot, values, names, who=who, background=True
        )
    return whys


def _why_object(said: Why) -> dict[str, object]:
    found: dict[str, object] = {"idea": said.idea, "text": said.text}
    if said.endings:
        found["endings"] = {
            "drawn": _ending_object(said.endings.drawn),
            "better": _ending_object(said.endings.better),
        }
    return found


def _ending_object(ending: Ending) -> dict[str, object]:
    return {
        "lines": [line_name(ending.game.board, slot) for slot in ending.lines],
        "control": ending.control,
        "chains": [len(chain.boxes) for chain in ending.chains],
        "loops": [len(loop.boxes) for loop in ending.loops],
        "tangled": len(ending.tangled),
        "score": ending.score,
    }


def _doubt_object(review: Review, position: int) -> dict[str, object] | None:
    doubt = doubt_at(review, position)
    return {"better": line_name(review.game.board, doubt.better), "drop": doubt.drop} if doubt else None


def _as_object(review: Review, whys: _Whys) -> dict[str, object]:
    game, moves = review.game, list[dict[str, object]]()
    for position, (slot, player) in enumerate(zip(game.lines, game.movers, strict=True)):
        verdict = review.verdicts.get(position)
        moves.append(
            {
                "line": line_name(game.board, slot),
                "player": player,
                "exact": verdict is not None,
                "loss": verdict.loss if verdict else None,
                "win": review.win_after(position),
                "doubt": _doubt_object(review, position),
                "best": [line_name(game.board, best) for best in verdict.best] if verdict else [],
            }
        )
        if said := whys.get(position):
            moves[-1]["why"] = _why_object(said)
    return {
        "size": str(game.board),
        "start": start_in_full(game.preset) if game.preset else None,
        "moves": moves,
        "score": game.score,
        "winner": game.winner,
        "decisive": review.decisive.position if review.decisive else None,
    }


def _as_text(review: Review, names: wording.Names, whys: _Whys) -> str:
    game = review.game
    red, blue = (n if n == colour else f"{n} ({colour})" for n, colour in zip(names, _COLOURS, strict=True))
    rows = [f"{start_name(game.start)}: {red} {game.score[0]}, {blue} {game.score[1]}", ""]
    rows += [diagram(game, ("R", "B")), ""]
    if game.lines:
        rows.append("  #  Line  By    Result with best play from there")
        for position in range(len(game.lines)):
            rows.append(_row(review, position))
            if said := whys.get(position):
                rows += textwrap.wrap(said.text, 79, initial_indent=_INDENT, subsequent_indent=_INDENT)
        rows.append("")
    if review.exact_from:
        rows.append("~ marks an estimated chance of winning, with best play from there.")
        rows.append("?! marks a line that probably threw the game away, by that estimate.")
    for player, name in enumerate(names, 1):
        lost = [verdict.boxes_lost for verdict in review.mistakes if verdict.player == player]
        if any(verdict.player == player for verdict in review.verdicts.values()):
            cost = f", which cost {wording.boxes(sum(lost))}" if lost else ""
            rows.append(f"{name}: {words.counted(len(lost), 'mistake')}{cost}.")
    if not game.over:
        margin = review.margins[len(game.lines)]
        rows.append(f"Unfinished, {names[game.turn - 1]} to draw. {wording.outlook(margin, names)}.")
    return "\n".join([*rows, wording.conclusion(review, names)])


def _row(review: Review, position: int) -> str:
    game, margin = review.game, review.margins[position + 1]
    ends = f"{_COLOURS[margin.value < 0]} +{abs(margin.value)}" if margin.value else "level"
    if not margin.exact:
        ends = " ".join(wording.favourite(margin, _COLOURS))
    row = f"{position + 1:3}  {line_name(game.board, game.lines[position]):4}  "
    row += f"{_COLOURS[game.movers[position] - 1]:4} {' ' if margin.exact else '~'}{ends:9}"
    if (verdict := review.verdicts.get(position)) and verdict.loss:
        row += f"{wording.mark(verdict):2} {wording.harm(verdict)}; best {wording.either(game.board, verdict.best)}"
    elif doubt := doubt_at(review, position):
        chance = wording.percent(review.analyses[position].wins[doubt.better])
        row += f"?! doubtful; {line_name(game.board, doubt.better)} wins about {chance}"
    return row.rstrip()


def puzzle_text() -> str:
    """Today's puzzle, with its answer last so that a reader can stop short of it."""
    day = puzzles.today()
    puzzle = puzzles.daily(day)
    game = puzzle.game
    return "\n".join(
        [
            f"Puzzle {puzzle.number} ({puzzle.grade}), for {day.isoformat()}",
            f"Red {game.score[0]}, Blue {game.score[1]}. {_COLOURS[game.turn - 1]} draws next, and wins. How?",
            "",
            diagram(game, ("R", "B")),
            "",
            f"The game so far: {puzzle.size} {puzzle.lines}",
            "",
            "The answer is on the next line.",
            f"{' or '.join(puzzle.wins.split())} wins. {puzzle.explanation}",
        ]
    )
