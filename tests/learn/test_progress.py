from sqlalchemy import update

from dots_tui.engine import LEVELS
from dots_tui.games.clocks import parse_clock
from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord
from dots_tui.learn.progress import against_computer, career_of, history_of
from dots_tui.learn.puzzles import all_puzzles
from dots_tui.learn.records import RatedGame, Results
from dots_tui.notation import parse_start
from dots_tui.online.terms import Terms
from dots_tui.rules import Game
from dots_tui.storage.tables.games import game_player
from tests.support.play import play_out
from tests.support.training import tried
from tests.support.waiting import until


async def ended(services, opponent, winner, side=1, size="3x3"):
    me = services.account.profile.id
    players = (me, me) if opponent == "friend" else (me, None) if side == 1 else (None, me)
    record = GameRecord(0, "classic", Game.of(parse_start(size)), players, opponent).ended(winner, "boxes", 5)
    return await services.backend.database.write(lambda tx: Games(tx).add(record))


async def test_the_record_against_each_level(connect, database_url):
    ada, bo = await connect(key="ada"), await connect(key="bo")
    await ended(ada, "easy", 1)
    await ended(ada, "easy", 2, side=2)
    await ended(ada, "easy", 1, side=2)
    await ended(ada, "club", 0, size="4x4/swedish")
    await ended(ada, "hard", 1)
    await ended(ada, "expert", 1, size="3x3/b1d1")
    await ended(ada, "friend", 1)
    await ended(bo, "medium", 1)
    played = {"easy": Results(2, 1, 0), "hard": Results(1, 0, 0), "club": Results(0, 0, 1)}
    assert await against_computer(ada) == {level: played.get(level, Results()) for level in LEVELS}


def test_ratings_that_were_not_stored_are_worked_out_backwards():
    games = [RatedGame(4, 1540, -10), RatedGame(3, None, 25), RatedGame(2, None, 15)]
    assert history_of(games, 1600) == [(2, 1500), (2, 1515), (3, 1540), (4, 1530)]
    assert history_of(games[1:], 1540) == [(2, 1500), (2, 1515), (3, 1540)]


async def test_rated_games_make_the_same_history_as_the_release_stored_them(visit, database, database_url):
    ada, bo = await visit("ada"), await visit("bo")
    ratings = [1500]
    for loser in bo, ada:
        for player in ada, bo:
            await player.online.seek(Terms(clock=parse_clock("5+3")))
        await until(lambda: ada.online.inbox.playing and bo.online.inbox.playing)
        seats = {player: await player.online.seat(player.online.inbox.game_id) for player in (ada, bo)}
        await play_out([*seats.values()], 12)
        await seats[loser].resign()
        await until(lambda: not (ada.online.inbox.playing or bo.online.inbox.playing))
        for seat in seats.values():
            seat.close()
        ratings.append((await career_of(ada)).rating.points)
    history = (await career_of(ada)).history
    assert [points for _, points in history] == ratings and ratings[0] < ratings[1] > ratings[2]
    await database.write(lambda tx: tx.connection.execute(update(game_player).values(rating=None)).close())
    assert (await career_of(ada)).history == history


async def test_a_local_profile_has_its_puzzle_rating(services):
    (gain,) = await tried(services, all_puzzles()[0], "solve")
    career = await career_of(services)
    assert [points for _, points in career.puzzle_history] == [1200, 1200 + gain]
    assert (career.rating, career.history) == (None, [])
