"""How reviews, progress, puzzle tries and corrected mistakes are stored."""

from collections import Counter
from collections.abc import Collection
from dataclasses import asdict, replace
from typing import Any

from sqlalchemy import Select, exists, func, or_, select

from dots_tui.engine import LEVELS, Analysis
from dots_tui.games.records import STAND_IN
from dots_tui.learn.records import DayStreak, FirstTry, Habit, RatedGame, Results
from dots_tui.notation.positions import RIMS
from dots_tui.storage import topics
from dots_tui.storage.repository import Repository
from dots_tui.storage.tables.accounts import player
from dots_tui.storage.tables.games import game, meetings, mine, theirs
from dots_tui.storage.tables.learn import completed, correction, first_try, habit, reviewed_position

_NEWEST_FIRST = mine.c.finished_at.desc(), mine.c.game_id.desc()


def _finished_games(player_id: int) -> Select[int]:
    return (
        select(game.c.id)
        .select_from(meetings.join(game, game.c.id == mine.c.game_id))
        .where(mine.c.player_id == player_id, mine.c.finished_at.is_not(None), game.c.reason != "void")
        .where(theirs.c.player_id.is_distinct_from(player_id), game.c.opponent != STAND_IN)
        .where(~game.c.superseded)
    )


class Training(Repository):
    def first_tries(self, player_id: int) -> list[FirstTry]:
        """Oldest first."""
        query = select(first_try).where(first_try.c.player_id == player_id).order_by(first_try.c.place)
        return [FirstTry(row.puzzle, row.at, row.rating, row.deviation) for row in self._execute(query)]

    def add_first_try(self, player_id: int, first: FirstTry) -> None:
        if self._holds(player_id):
            place = self._execute(select(func.count()).where(first_try.c.player_id == player_id)).scalar()
            self._put(first_try, player_id=player_id, place=place, **asdict(first))

    def habit(self, player_id: int) -> Habit:
        row = self._execute(select(habit).where(habit.c.player_id == player_id)).first()
        return Habit(DayStreak(row.last_day, row.days), row.best_rush) if row else Habit()

    def add_habit(self, player_id: int, more: Habit) -> None:
        """Joins it to the stored one."""
        if self._holds(player_id):
            self._join_habit(player_id, more)

    def reviewed_games(self, player_id: int, limit: int) -> list[int]:
        """The latest in which the player had one side, and of which a review has stored something."""
        query = _finished_games(player_id).where(exists().where(reviewed_position.c.game_id == game.c.id))
        return [*self._execute(query.order_by(*_NEWEST_FIRST).limit(limit)).scalars()]

    def corrected(self, player_id: int) -> set[tuple[int, int]]:
        """The mistakes that have been put right: each is a game's ID, and the number of lines before it."""
        rows = self._execute(select(correction).where(correction.c.player_id == player_id))
        return {(row.game_id, row.line_count) for row in rows}

    def correct(self, player_id: int, game_id: int, line_count: int, among: Collection[int]) -> None:
        """It also forgets the corrections of all games but those."""
        still_there = select(game.c.id).where(game.c.id == game_id).with_for_update(read=True)
        if self._holds(player_id) and self._execute(still_there).first():
            self._put(correction, player_id=player_id, game_id=game_id, line_count=line_count)
            own = correction.c.player_id == player_id
            self._execute(correction.delete().where(own, correction.c.game_id.not_in(among)))

    def against_computer(self, player_id: int) -> dict[str, Results]:
        """By level. Games from a position of the player's own making are left out."""
        fair = or_(~game.c.size.contains("/"), *(game.c.size.endswith(f"/{name}") for name in RIMS))
        ending = func.coalesce(game.c.counts_as, game.c.opponent), game.c.winner, mine.c.side
        classic = _finished_games(player_id).where(
            game.c.kind == "classic", game.c.opponent.in_(LEVELS), fair
        )
        query = classic.with_only_columns(*ending, func.count()).group_by(*ending)
        counts = Counter[tuple[str, int]]()
        for level, winner, side, games in self._execute(query):
            counts[level, 0 if winner == 0 else 1 if winner == side else -1] += games
        return {level: Results(counts[level, 1], counts[level, -1], counts[level, 0]) for level in LEVELS}

    def rated_games(self, player_id: int, limit: int) -> list[RatedGame]:
        query = select(mine.c.finished_at, mine.c.rating, mine.c.rating_change).where(
            mine.c.player_id == player_id, mine.c.finished_at.is_not(None), mine.c.rating_change.is_not(None)
        )
        return [RatedGame(*row) for row in self._execute(query.order_by(*_NEWEST_FIRST).limit(limit))]

    def merge(self, player_id: int, into_id: int) -> None:
        """The rating with more tries behind it is kept. No puzzle that either has tried is new to the other."""
        kept, other = sorted(map(self.first_tries, (into_id, player_id)), key=_rated_count, reverse=True)
        known = {first.puzzle for first in kept}
        unrated = [
            replace(first, rating=None, deviation=None) for first in other if first.puzzle not in known
        ]
        self._execute(first_try.delete().where(first_try.c.player_id == into_id))
        if tries := unrated + kept:
            rows = [{"player_id": into_id, "place": n, **asdict(first)} for n, first in enumerate(tries)]
            self._execute(first_try.insert(), rows)
        self._join_habit(into_id, self.habit(player_id))
        for game_id, line_count in self.corrected(player_id):
            self._put(correction, player_id=into_id, game_id=game_id, line_count=line_count)

    def _join_habit(self, player_id: int, more: Habit) -> None:
        both = self.habit(player_id).joined(more)
        self._put(habit, player_id=player_id, best_rush=both.best_rush, **asdict(both.streak))

    def _holds(self, player_id: int) -> bool:
        """Takes the player's lock. False if another window has deleted the profile."""
        self._tx.lock(topics.player(player_id))
        return self._execute(select(player.c.id).where(player.c.id == player_id)).first() is not None


def _rated_count(tries: list[FirstTry]) -> int:
    return sum(first.rating is not None for first in tries)


def _by_slot(stored: dict[str, Any] | None) -> dict[int, Any]:
    return {int(slot): each for slot, each in (stored or {}).items()}


class Reviews(Repository):
    def reviewed(self, game_id: int) -> dict[int, tuple[dict[int, int], bool]]:
        """By number of lines drawn: the value of each empty slot, and whether those are exact."""
        rows = self._execute(select(reviewed_position).where(reviewed_position.c.game_id == game_id))
        return {row.line_count: (_by_slot(row.line_values), row.exact) for row in rows}

    def analyses(self, game_id: int) -> dict[int, Analysis]:
        """An estimate without each line's chance is left out, to be made again."""
        rows = self._execute(select(reviewed_position).where(reviewed_position.c.game_id == game_id))
        return {
            row.line_count: Analysis(_by_slot(row.line_values), row.exact, row.win, _by_slot(row.line_wins))
            for row in rows
            if row.exact or row.line_wins
        }

    def store_review(self, game_id: int, line_count: int, analysis: Analysis) -> None:
        """It replaces an estimate, and never an exact answer. Nothing is kept of a game that can still change."""
        # A game goes when its player deletes their profile, perhaps in the middle of someone's review.
        finished = select(game.c.id).where(game.c.id == game_id, game.c.winner.is_not(None))
        if not self._execute(finished.with_for_update(read=True)).first():
            return
        key = {"game_id": game_id, "line_count": line_count}
        if not self._execute(select(reviewed_position.c.exact).filter_by(**key)).scalar():
            win, wins = (None, None) if analysis.exact else (analysis.win, analysis.wins)
            found = {"line_values": analysis.values, "exact": analysis.exact, "win": win, "line_wins": wins}
            self._put(reviewed_position, **key, **found)


class Completions(Repository):
    """The lessons and puzzles that each player has done."""

    def completed(self, player_id: int) -> set[str]:
        return set(
            self._execute(select(completed.c.item).where(completed.c.player_id == player_id)).scalars()
        )

    def count_completed(self, item: str) -> int:
        """By how many players."""
        return self._execute(select(func.count()).where(completed.c.item == item)).scalar_one()

    def complete(self, player_id: int, item: str) -> None:
        if self._execute(select(player.c.id).where(player.c.id == player_id)).first():
            self._put(completed, player_id=player_id, item=item)

    def merge(self, player_id: int, into_id: int) -> None:
        for item in self.completed(player_id):
            self._put(completed, player_id=into_id, item=item)
