"""A tournament's standings and its games, as rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from dots_tui.tournaments import wording
from dots_tui.tournaments.records import Pairing, Standing, Tournament
from dots_tui.ui.text import Span, Text, spans, width_of
from dots_tui.ui.widgets.podium import MEDALS
from dots_tui.ui.widgets.rows import Row

_RESULTS = {"W": (" 1", "$success"), "D": (" =", "$foreground"), "L": (" 0", "$dim"), "B": (" +", "$success")}
_FORM_LENGTH, _BAR = 7, 20
_FINISHED_LISTED = 30
_ROOM_FOR_NAMES = 23


@dataclass(frozen=True)
class _Figures(Row):
    """It has as many of its columns as fit, and the points always."""

    bar: Text = ""
    columns: Sequence[Text] = ()
    """The points first. The bar is the last to get room, but stands before them."""

    def right_at(self, width: int) -> Text:
        shown = spans(self.columns[0])
        for column in self.columns[1:]:
            if width_of(shown) + width_of(column) > width - _ROOM_FOR_NAMES:
                return shown
            shown += spans(column)
        return (*spans(self.bar), *shown) if width_of(shown) + _BAR <= width - _ROOM_FOR_NAMES else shown


def standing_rows(tournament: Tournament, player_id: int) -> list[Row]:
    """They are no `Table`, which costs too much to fill at each result for each viewer."""
    rows, started = tournament.rows, tournament.summary.round > 0
    if not rows:
        return [Row(heading="Players"), Row([("Nobody has joined yet.", "$dim")])]
    digits, best = len(str(len(rows))), max(1, *(row.points for row in rows))
    form = max(6, 1 + 2 * min(_FORM_LENGTH, max(len(row.form) for row in rows)))

    def line(row: Standing) -> Row:
        who = row.entrant
        medal = MEDALS.get(row.rank) if row.points and who.state != "removed" else None
        tone = "$blue bold" if who.player_id == player_id else "$bright" if who.entered else "$dim"
        away = "away" if not started and who.connected_at is None else ""
        notes = ["bot" * who.bot, away if who.state == "active" else who.state]
        rank = (f"{row.rank:{digits}} ", f"{medal} bold" if medal else "$muted")
        left = [rank, (who.name, tone), *((f" {note}", "$muted") for note in notes if note)]
        if not started:
            return Row(left, key=("player", who.id))
        results = [_RESULTS[letter] for letter in row.form[-_FORM_LENGTH:]]
        columns: list[Text] = [
            [(f"{row.points:6.1f}".replace(".0", "  "), f"{medal or '$bright'} bold")],
            [" ", *results, " " * (form - 1 - 2 * len(results))],
            [(f"{row.sonneborn_berger:7.{2 * (best < 30)}f}", "$muted")],
            [(f"{row.boxes:6}", "$muted")],
        ]
        bar = [(("━" * round(_BAR * row.points / best)).ljust(_BAR), medal or "$dim")]
        return _Figures(left, key=("player", who.id), bar=bar, columns=columns)

    titles = [[(title, "$dim")] for title in ("Points", "  Form".ljust(form), "     SB", " Boxes")]
    header = _Figures([(f"{'#':>{digits}} Name", "$dim")], columns=titles)
    return [header if started else Row(heading="Players"), *map(line, rows)]


def game_rows(tournament: Tournament) -> list[Row]:
    """The present round's games; or where there is none, the latest."""
    summary = tournament.summary
    if summary.status == "running" and summary.plan.format != "arena":
        games = [_game_row(game) for game in tournament.games if game.round == summary.round]
        byes = [Row([(wording.name(who), "$muted")], [("bye", "$muted")]) for who in tournament.byes]
        return [Row(heading=f"Round {summary.round}"), *games, *byes]
    finished = [game for game in reversed(tournament.games) if game.winner is not None][:_FINISHED_LISTED]
    rows = [*map(_game_row, [*tournament.in_play, *finished])]
    return [Row(heading="Games"), *(rows or [Row([("None yet.", "$dim")])])]


def _game_row(game: Pairing) -> Row:
    red, blue = map(wording.name, game.players)
    outcome: Span = ("watch", "$success") if game.winner is None else (wording.outcome(game), "$bright bold")
    return Row([(red, "$red"), (" v ", "$dim"), (blue, "$blue")], [outcome], ("game", game.id))
