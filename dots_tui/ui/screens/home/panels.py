"""What a large window has room for, under Home's menu: the player's games, today's puzzle, and everyone else."""

from typing import TYPE_CHECKING

from textual.containers import Horizontal
from textual.geometry import Size

from dots_tui.games.records import GameRecord
from dots_tui.learn import wording
from dots_tui.solo.queries import HallRow
from dots_tui.ui.board.view import Position
from dots_tui.ui.screens.online.listed import game_row, news_rows, own_game_row, section, tournament_row
from dots_tui.ui.widgets.preview import Preview
from dots_tui.ui.widgets.rows import Row, Rows

if TYPE_CHECKING:
    from dots_tui.ui.screens.home.home import HomeScreen

_MOST_LISTED = 4
"""Tournaments, and games to watch. The lobby has them all."""


class TodaysBoard(Preview):
    @property
    def room(self) -> Size:
        return self.size - (0, 3)


class Panels(Horizontal):
    def __init__(self, home: "HomeScreen") -> None:
        self._home, self._own, self._puzzle, self._others = home, Rows(), TodaysBoard(), Rows()
        super().__init__(self._own, self._puzzle, self._others)

    def on_mount(self) -> None:
        self._home.observe(self._show_own, "overview", "inbox", "news", "keyless")
        self._home.observe(self._show_puzzle, "overview")
        self._home.observe(self._show_others, "overview", "lobby", "tournaments")

    def on_board_view_chosen(self) -> None:
        self._home.action_open("puzzle")

    def _show_own(self) -> None:
        home = self._home
        assert home.overview
        rows = [*news_rows(home.news, home.keyless), Row()] * bool(home.news)
        rows += section("Your games by days", [*map(own_game_row, home.inbox.correspondence)])
        latest = [_finished_row(record, home.profile.id) for record in home.overview.latest]
        self._own.show([*rows, *section("Your latest games", latest, "None yet.")][:-1])

    def _show_puzzle(self) -> None:
        assert self._home.overview
        puzzle = self._home.overview.puzzle
        self._puzzle.show(f"Puzzle {puzzle.number}", Position(puzzle.game))

    def _show_others(self) -> None:
        home = self._home
        assert home.overview
        unfinished = [one for one in home.tournaments if one.status != "over"][:_MOST_LISTED]
        games = home.lobby.games[:_MOST_LISTED] if home.lobby else ()
        rows = section("Best streaks this week", [*map(_streak_row, home.overview.week)], "None yet.")
        rows += section("Tournaments", [tournament_row(one, brief=True) for one in unfinished])
        rows += section("To watch", [*map(game_row, games)])
        self._others.show(rows[:-1])


def _finished_row(record: GameRecord, player_id: int) -> Row:
    outcome = wording.outcome(record, player_id)
    rival = record.names[record.player_ids[0] == player_id]
    about = wording.occasion(record) + f" v {rival}" * (record.player_ids.count(player_id) == 1)
    style = {"Won": "$success", "Lost": "$error"}.get(outcome.split()[0], "$muted")
    return Row(about, [(outcome, style)], ("replay", record.id))


def _streak_row(row: HallRow) -> Row:
    return Row(
        [(f"{row.rank} ", "$dim"), row.name], [(str(row.streak), "$accent bold")], ("hall", row.run_id)
    )
