"""What a tournament's page is made of: the standings, the games and the podium."""

from collections.abc import Sequence
from itertools import zip_longest

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget
from typing_extensions import override

from dots_tui.tournaments import wording
from dots_tui.tournaments.records import Pairing, Standing, Tournament
from dots_tui.ui.host import host_of
from dots_tui.ui.text import Span, centred, content
from dots_tui.ui.widgets.digits import big
from dots_tui.ui.widgets.podium import MEDALS
from dots_tui.ui.widgets.rows import Row

_RESULTS = {"W": (" 1", "$success"), "D": (" =", "$foreground"), "L": (" 0", "$dim"), "B": (" +", "$success")}
_FORM_LENGTH, _BAR = 7, 20
_FINISHED_LISTED = 30
_WIDEST_STEP = 26
_ROOM_FOR_NAMES = 23


def standing_rows(tournament: Tournament, player_id: int, width: int) -> list[Row]:
    """With as many columns as fit. It is no `Table`, which costs too much to fill at each result for each viewer."""
    rows, started = tournament.rows, tournament.summary.round > 0
    if not rows:
        return [Row(heading="Players"), Row([("Nobody has joined yet.", "$dim")])]
    digits, best = len(str(len(rows))), max(1, *(row.points for row in rows))
    form = max(6, 1 + 2 * min(_FORM_LENGTH, max(len(row.form) for row in rows)))
    titles = [" " * _BAR, "Points", "  Form".ljust(form), "     SB", " Boxes"]
    shown: list[int] = []
    room = width - _ROOM_FOR_NAMES
    for index in (1, 2, 3, 4, 0) if started else ():
        if (room := room - len(titles[index])) >= 0 or index == 1:
            shown = sorted([*shown, index])

    def line(row: Standing) -> Row:
        who = row.entrant
        medal = MEDALS.get(row.rank) if row.points and who.state != "removed" else None
        tone = "$blue bold" if who.player_id == player_id else "$bright" if who.entered else "$dim"
        away = "away" if not started and who.connected_at is None else ""
        notes = ["bot" * who.bot, away if who.state == "active" else who.state]
        results = [_RESULTS[letter] for letter in row.form[-_FORM_LENGTH:]]
        cells: list[list[Span]] = [
            [(("━" * round(_BAR * row.points / best)).ljust(_BAR), medal or "$dim")],
            [(f"{row.points:6.1f}".replace(".0", "  "), f"{medal or '$bright'} bold")],
            [(" ", ""), *results, (" " * (form - 1 - 2 * len(results)), "")],
            [(f"{row.sonneborn_berger:7.{2 * (best < 30)}f}", "$muted")],
            [(f"{row.boxes:6}", "$muted")],
        ]
        rank = (f"{row.rank:{digits}} ", f"{medal} bold" if medal else "$muted")
        left = [rank, (who.name, tone), *((f" {note}", "$muted") for note in notes if note)]
        return Row(left, [span for index in shown for span in cells[index]], ("player", who.id))

    header = Row([(f"{'#':>{digits}} Name", "$dim")], [(titles[index], "$dim") for index in shown])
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


class Winners(Widget, inherit_css=False):
    """A podium that fits its width. With the height for them, its steps carry large numbers."""

    best: reactive[Sequence[Standing]] = reactive(())

    @override
    def render(self) -> Content:
        width = min(_WIDEST_STEP, (self.size.width - 2) // 3)
        steps = [self._step(place, width)[::-1] for place in (2, 1, 3)]
        rows = zip_longest(*steps, fillvalue=Content(" " * width))
        margin = Content(" " * ((self.size.width - 3 * width - 2) // 2))
        return Content("\n").join(reversed([margin + Content(" ").join(row) for row in rows]))

    def _step(self, place: int, width: int) -> list[Content]:
        if place > len(self.best):
            return []
        row, medal = self.best[place - 1], MEDALS[place]
        tall = self.size.height >= 10
        label = ["", *big(place, host_of(self).ascii_only)] if tall else [wording.ordinal(place)]
        face = [*label, *[""] * (3 - place), wording.points(row.points)]
        return [
            content([(centred(wording.name(row.entrant), width), f"{medal} bold")]),
            content([("━" * width, medal)]),
            *(content([(centred(line, width), f"{medal} on $surface")]) for line in face),
        ]
