"""What is open stays up to date, and lists say what happened."""

from datetime import UTC, datetime

import pytest

from dots_tui.games.records import GameRecord
from dots_tui.learn.wording import outcome
from dots_tui.rules import Board, Game, Start
from dots_tui.solo.setup import Setup
from dots_tui.text.listings import card_reply
from dots_tui.text.states import state_reply
from tests.online.games import meet, quick_play
from tests.support.play import lose_match, play_out, win_match
from tests.support.waiting import until


async def test_an_open_lobby_follows_a_run_to_its_loss(visit, engine):
    player, lobbies = await visit(), []
    await win_match(seat := await player.streak(), engine)
    await seat.start()
    stop = await player.online.follow_lobby(lobbies.append)
    assert [game.streak for game in lobbies[-1].games] == [1]
    await lose_match(seat, engine)
    await until(lambda: not lobbies[-1].games)
    stop()


@pytest.mark.slow
async def test_an_open_weekly_hall_empties_on_monday(services, engine, clock):
    clock.now, tables = datetime(2027, 1, 3, 23, 59, 59, tzinfo=UTC).timestamp(), []
    await win_match(seat := await services.streak(), engine)
    await seat.save("Ada")
    stop = await services.hall.follow(services.account.profile.id, True, tables.append)
    clock.advance(1)
    await until(lambda: len(tables) == 2)
    stop()
    assert [len(rows) for rows in tables] == [1, 0]


@pytest.mark.parametrize(
    ("winner", "reason", "lines", "said"),
    [
        (1, "resign", 2, ["Won by resignation", "Lost by resignation", "Ada won by resignation"]),
        (2, "time", 2, ["Lost on time", "Won on time", "Bo won on time"]),
        (2, "boxes", 4, ["Lost 0-1", "Won 1-0", "Bo won 1-0"]),
        (0, "void", 0, ["Void"] * 3),
    ],
)
def test_an_outcome_says_how_the_game_ended(winner, reason, lines, said):
    record = GameRecord(1, "online", Game.of(Board(1, 1), range(lines)), (7, 8), "person", 0, ("Ada", "Bo"))
    assert [outcome(record.ended(winner, reason, 0), viewer) for viewer in (7, 8, None)] == said


async def test_text_mode_says_how_games_ended_and_what_they_count_for(visit):
    ada, bo = await visit("ada"), await visit("bo")
    await play_out(seats := await meet(ada, bo), 2)
    await seats[1].resign()
    assert "1 (Won by resignation)" in card_reply(await ada.online.card(ada.account.profile.name)).words
    first, _ = await quick_play(ada, bo)
    assert "It is rated." in state_reply(first.state, None, 0).words
    await first.resign()
    fields = state_reply(first.state, None, 0).fields
    assert (fields["rated"], fields["stakes"]) == (False, "void")


async def test_a_finished_classic_game_is_watched_as_one(visit):
    player, watcher = await visit(), await visit()
    await play_out([seat := await player.classic(Setup(Start(Board(2, 2)), "friend"))])
    shared = await player.archive.share(seat.state.record.id)
    reply = state_reply((await watcher.online.seat(shared.id)).state, None, 0)
    assert reply.fields["game"] == "classic" and reply.words.startswith("Classic 2x2: Red against Blue.")
    assert "streak" not in reply.words.lower()
