"""The words around the analysis board: the newest line, how things stand, and a comment."""

from dots_tui.learn import wording
from dots_tui.learn.explorer import Explorer
from dots_tui.learn.review import Verdict
from dots_tui.learn.why import Why
from dots_tui.notation import line_name
from dots_tui.rules import Game
from dots_tui.ui.screens.learn.assessment import Assessment, line_text, short_names
from dots_tui.ui.text import Span, Text, content, player_style, shortened

_MOST_SHOWN = 4000
"""More characters than any panel has room for."""


def final_status(game: Game, names: wording.Names) -> Text:
    result = f"{short_names(names)[game.winner - 1]} wins" if game.winner else "Drawn"
    return [(f"{result} {max(game.score)}-{min(game.score)}", "$bright bold")]


def status(assessment: Assessment, verdict: Verdict | None) -> Text:
    game, names = assessment.game, short_names(assessment.names)
    if game.over:
        return final_status(game, assessment.names)
    turn = (f"{names[game.turn - 1]} to draw", f"{player_style(game.turn)} bold")
    if not game.lines:
        return [turn]
    line = line_text(game.board, len(game.lines), game.lines[-1], game.movers[-1], verdict)
    cost = f" cost {wording.boxes(verdict.boxes_lost)}" if verdict and verdict.loss else ""
    return [*line, (cost, "$error"), (" · ", "$dim"), turn]


def evaluation(assessment: Assessment, explorer: Explorer, thinking: bool, width: int) -> list[Span]:
    """Three rows: who is winning, that as a bar, and the best lines."""
    if explorer.refusal:
        return [(explorer.refusal, "$error")]
    if (margin := assessment.margin) is None:
        return [("Thinking...\n", "$muted"), ("─" * width, "$faint"), ("\n ", "")]
    red = round(width * (margin.win or 0))
    busy = (" ..." * (thinking and not margin.exact), "$accent")
    bar = [("━" * red, "$red"), ("━" * (width - red), "$blue")]
    if assessment.analysis and not margin.exact:
        line = [
            (wording.chances(assessment.game.board, assessment.analysis), player_style(assessment.game.turn))
        ]
    else:
        line = _continuation(assessment.game, explorer.continuation(assessment.game), width)
    return [*assessment.outlook, ("\n", ""), *bar, ("\n", ""), *line, busy]


def _continuation(game: Game, lines: list[int], width: int) -> list[Span]:
    row = [("Best" if lines else " ", "$muted")]
    for slot, mover in zip(lines, game.play(*lines).movers[len(game.lines) :], strict=True):
        name = f" {line_name(game.board, slot)}"
        if sum(len(words) for words, _ in row) + len(name) > width:
            break
        row.append((name, player_style(mover)))
    return row


def wrapped(text: Text, width: int) -> list[str]:
    return [row.plain.strip() for row in content(text).wrap(max(1, width))] if text else []


def remarks(why: Why | None, comment: str, width: int, rows: int) -> list[Span]:
    """The coach's fullest words that fit, which give way to the player's own."""
    own = [_clipped(comment[:_MOST_SHOWN], width, rows)] if comment else []
    spare = rows - len(wrapped(own, width))
    fitting = [words for words in (why.wordings if why else ()) if len(wrapped(words, width)) <= spare]
    if why and not (fitting or own):
        fitting = [why.wordings[-1]]
    return [(fitting[0] + "\n" * bool(own), "$bright"), *own] if fitting else own


def _clipped(comment: str, width: int, rows: int) -> Span:
    """As much as fits, with an ellipsis if there is more."""
    shown = wrapped(" ".join(comment.split()), width)
    if len(shown) > (rows := max(1, rows)):
        shown[rows - 1 :] = [shortened(" ".join(shown[rows - 1 : rows + 1]) + "…", width)]
    return "\n".join(shown), "$accent"
