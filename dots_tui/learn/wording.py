"""A review in words, the same on screen and in a report."""

from collections.abc import Sequence

from dots_tui.engine import Analysis, Value
from dots_tui.engine.chains import Layout
from dots_tui.games.records import GameRecord
from dots_tui.learn.estimates import Doubt, doubts, likeliest
from dots_tui.learn.ideas import best_lines
from dots_tui.learn.review import Review, Verdict, red_margin
from dots_tui.notation import line_name
from dots_tui.notation.words import counted, listed
from dots_tui.online.wording import ENDINGS
from dots_tui.rules import Board, Game
from dots_tui.solo.wording import leaders

Names = tuple[str, ...]
YOU = "you"
"""In place of the reader's name."""


def boxes(count: int) -> str:
    return counted(count, "box", "boxes")


def either(board: Board, slots: Sequence[int], most: int = 3) -> str:
    return listed([line_name(board, slot) for slot in slots[:most]], "or")


def verb_for(name: str, verb: str) -> str:
    """Of a regular one: you "win", and Ada "wins"."""
    return verb if name == YOU else f"{verb}s"


def sentence(words: str) -> str:
    """A name or a line keeps its case."""
    first, space, rest = words.partition(" ")
    return f"{first.capitalize() if first in (YOU, 'after', 'the') else first}{space}{rest}."


def result(record: GameRecord) -> str:
    if record.reason == "void":
        return "Void"
    score = "-".join(map(str, sorted(record.game.score, reverse=True)))
    if not record.over:
        return f"Unfinished at {score}"
    if not record.winner and record.game.seats > 2:
        return f"{leaders(record)} tied {score}"
    if not record.winner:
        return f"Drawn {score}"
    return f"{record.names[record.winner - 1]} won {ENDINGS.get(record.reason or '', score)}"


def outcome(record: GameRecord, player_id: int | None) -> str:
    """For a player's list of games: "Won 5-4", "Lost on time". For anyone else's, `result`."""
    if record.game.seats > 2:
        return f"{record.names[record.winner - 1]} won" if record.winner else "Tied"
    if not record.winner or player_id is None or record.player_ids.count(player_id) != 1:
        return result(record)
    side = record.player_ids.index(player_id)
    score = f"{record.game.score[side]}-{record.game.score[1 - side]}"
    return f"{'Won' if record.winner == side + 1 else 'Lost'} {ENDINGS.get(record.reason or '', score)}"


def occasion(record: GameRecord) -> str:
    if record.kind == "streak":
        return f"Streak {record.match}"
    return f"{record.kind.capitalize()} {record.game.board}"


def percent(chance: float | None) -> str:
    """An estimate is never certain."""
    return f"{min(99, max(1, round(100 * (0.5 if chance is None else chance))))}%"


def favourite(margin: Value, names: Names) -> tuple[str, str]:
    """Who is likelier to win by an estimate, and how likely."""
    win = 0.5 if margin.win is None else margin.win
    return names[win < 0.5], percent(max(win, 1 - win))


def outlook(margin: Value, names: Names) -> str:
    """`margin` is player 1's."""
    if not margin.exact:
        return "Estimate: {} wins {}".format(*favourite(margin, names))
    leader = names[margin.value < 0]
    return f"Best play: {leader} by {abs(margin.value)}" if margin.value else "Best play: a draw"


def chances(board: Board, analysis: Analysis) -> str:
    """The best few lines of an estimate: "d5 75%, f3 70%, h5 61%"."""
    return ", ".join(
        f"{line_name(board, slot)} {percent(analysis.wins[slot])}" for slot in likeliest(analysis)
    )


def finding(game: Game, analysis: Analysis, names: Names) -> str:
    """What a deeper search came to."""
    margin = red_margin(game, analysis)
    if analysis.exact:
        return f"Solved. {outlook(margin, names)}."
    if analysis.win == 1:
        line = line_name(game.board, likeliest(analysis)[0])
        return f"Proved: {names[game.turn - 1]} wins with {line}, though not by how much."
    if analysis.win == 0:
        return f"Proved: {favourite(margin, names)[0]} wins, though not by how much."
    return "Still an estimate: {} wins {}.".format(*favourite(margin, names))


def signed(margin: int) -> str:
    return f"{margin:+}" if margin else "0"


def harm(verdict: Verdict) -> str:
    cost = f"cost {boxes(verdict.boxes_lost)}"
    if not verdict.changes_result:
        return cost
    return f"{cost} and the {'win' if verdict.possible else 'draw'}"


def mark(verdict: Verdict | Doubt) -> str:
    if isinstance(verdict, Doubt):
        return "?!"
    return "??" if verdict.changes_result else "?" if verdict.loss else ""


def deed(review: Review, decisive: Verdict) -> str:
    if decisive.achieved and review.game.over:
        return "lost the game"
    return "gave up the win" if decisive.possible else "gave up the draw"


def conclusion(review: Review, names: Names) -> str:
    """Where the game was decided, once that is known."""
    board, start = review.game.board, review.exact_from
    if verdict := review.decisive:
        line = f"Line {verdict.position + 1}, {names[verdict.player - 1]}'s {line_name(board, verdict.slot)},"
        game, values = review.positions[verdict.position], review.analyses[verdict.position].values
        instead = line_name(board, best_lines(Layout.of(game), values)[0])
        return f"{line} {deed(review, verdict)}: {instead} {'wins' if verdict.possible else 'draws'}."
    margin = review.margins.get(start)
    if margin is None or not margin.exact:
        return "Too many slots are empty to say for certain who wins."
    earliest = f"{names[margin.value < 0]} had a win" if margin.value else "Best play was a draw"
    if start == 0:
        return f"{earliest} from the start, and no line changed that."
    for doubt in doubts(review)[-1:]:
        if (player := review.game.movers[doubt.position]) != (
            1 if margin.value > 0 else 2
        ) or not margin.value:
            line = f"{names[player - 1]}'s {line_name(board, review.game.lines[doubt.position])}"
            return f"Line {doubt.position + 1}, {line}, probably threw the game away."
    return f"{earliest} by line {start + 1}. Earlier lines are only estimated."
