"""Where a player stands: what Home shows, whom they could challenge, and a glimpse of a listed game."""

from dataclasses import dataclass

from dots_tui.play.accounts.profile import Profile
from dots_tui.play.learn import puzzles
from dots_tui.play.learn.puzzles import Puzzle
from dots_tui.play.learn.records import day_of
from dots_tui.play.online.records import Opponent
from dots_tui.play.ports import Transaction
from dots_tui.play.records import GameRecord
from dots_tui.play.services import Services

_GAMES_LOOKED_AT = 30


@dataclass(frozen=True)
class Overview:
    best_streak: int
    """The longest that was saved."""
    streak: GameRecord | None
    unfinished: GameRecord | None
    """A Classic game that has lines."""
    puzzle: Puzzle
    """Today's."""
    puzzle_solved: bool
    puzzle_days: int
    """In a row."""
    newcomer: bool
    """Whether they have finished no game, lesson or puzzle."""


async def overview(services: Services) -> Overview:
    player_id = await services.account.sign_in()

    def read(tx: Transaction) -> Overview:
        streak, classic = tx.games.current(player_id, "streak"), tx.games.current(player_id, "classic")
        puzzle, done = puzzles.daily(puzzles.today()), tx.study.completed(player_id)
        return Overview(
            best_streak=streak.run.personal_best if streak and streak.run else 0,
            streak=streak,
            unfinished=classic if classic and classic.game.lines and not classic.over else None,
            puzzle=puzzle,
            puzzle_solved=puzzle.item in done,
            puzzle_days=tx.training.habit(player_id).streak.on(day_of(tx.now)),
            newcomer=not done and not tx.games.finished(player_id, 1),
        )

    return await services.backend.store.read(read)


async def glimpse(services: Services, game_id: int) -> GameRecord | None:
    """A game that the lobby lists, without sitting down to watch it."""
    return await services.backend.store.read(lambda tx: tx.games.get(game_id))


async def opponents(services: Services) -> list[Opponent]:
    """Who is here, with the free ones first, and then those whom the player has met lately."""
    me, lobby = services.account.profile.id, await services.need_online().lobby()
    found = {
        person.id: Opponent(person.name, "playing" if person.playing else "here")
        for person in sorted(lobby.people, key=lambda person: (person.playing, person.name.casefold()))
    }

    def met_lately(tx: Transaction) -> list[Profile]:
        games = tx.games.finished(me, _GAMES_LOOKED_AT)
        player_ids = dict.fromkeys(one for record in games for one in record.player_ids if one)
        return [profile for profile in map(tx.players.get, player_ids) if profile and not profile.banned]

    for profile in await services.backend.store.read(met_lately):
        found.setdefault(profile.id, Opponent(profile.name, "away"))
    return [opponent for player_id, opponent in found.items() if player_id != me]
