"""What every kind of seat promises to the game screen and to text mode."""

import asyncio

import pytest

from dots_tui.errors import Refused
from dots_tui.online.terms import Terms
from dots_tui.rules import Board, Game, Start
from dots_tui.solo.setup import Setup
from tests.support.play import refused
from tests.support.waiting import until

BOARD = Board(3, 3)
PLAYING = ["streak", "computer", "friend", "practice", "person"]


@pytest.fixture
async def table(request, visit):
    """The seat under test, and the seats that draw in its game."""
    me = await visit("me")
    if request.param == "streak":
        seats = [await me.streak()]
        await seats[0].start()
    elif request.param == "practice":
        seats = [me.practice(Game.of(BOARD), lambda state: me.backend.engine.move(state.game, "easy"))]
    elif request.param in ("computer", "friend"):
        seats = [await me.classic(Setup(Start(BOARD), "easy" if request.param == "computer" else "friend"))]
    else:
        you = await visit("you")
        await me.online.room("r", Terms(Start(BOARD)))
        game_id = (await you.online.room("r", Terms())).game_id
        people = [await visit()] if request.param == "spectator" else []
        seats = [await person.online.seat(game_id) for person in (*people, me, you)]
    await seats[0].settled()
    yield seats
    for seat in seats:
        seat.close()


async def next_line(seats):
    await until(lambda: len({seat.state.revision for seat in seats}) == 1)
    mover = next(seat for seat in seats if seat.state.your_turn)
    await mover.play(mover.state.game.empty_slots[0], mover.state.revision)
    await mover.settled()
    await until(lambda: seats[0].state.revision == mover.state.revision)


@pytest.mark.slow_variants
@pytest.mark.parametrize("table", [*PLAYING, "spectator"], indirect=True)
async def test_one_state_follows_each_line_to_the_end(table):
    seat, heard = table[0], []
    first = len(seat.state.game.lines)
    seat.listen(heard.append)
    while not seat.state.record.over:
        await next_line(table)
    assert [len(state.game.lines) for state in heard] == [*range(first, 25)]
    assert [state.record.over for state in heard].count(True) == 1
    assert seat.state.record.winner == seat.state.game.winner and seat.state.record.turn is None
    with pytest.raises(Refused):
        await seat.play(0, seat.state.revision)


@pytest.mark.parametrize("table", PLAYING, indirect=True)
async def test_a_bad_line_changes_nothing(table):
    seat = table[0]
    while len(seat.state.game.lines) < 2 or not seat.state.your_turn:
        await next_line(table)
    before = seat.state
    for slot, revision, code in [
        (before.game.lines[0], before.revision, "line-taken"),
        (24, before.revision, "bad-line"),
        (-1, before.revision, "bad-line"),
        (before.game.empty_slots[0], before.revision - 1, "stale"),
    ]:
        with refused(code):
            await seat.play(slot, revision)
    assert seat.state == before


@pytest.mark.parametrize("table", PLAYING, indirect=True)
async def test_a_double_tap_draws_one_line(table):
    seat = table[0]
    state = seat.state
    taps = [seat.play(slot, state.revision) for slot in state.game.empty_slots[:2] * 2]
    results = await asyncio.gather(*taps, return_exceptions=True)
    assert results.count(None) == 1 and sum(isinstance(result, Refused) for result in results) == 3


@pytest.mark.parametrize("table", ["streak", "person", "spectator"], indirect=True)
async def test_no_hint_or_undo_where_a_score_is_at_stake(table):
    with refused("no-hint"):
        await table[0].hint()
    with refused("no-undo"):
        await table[0].undo()


@pytest.mark.parametrize("table", ["spectator"], indirect=True)
async def test_a_spectator_cannot_affect_the_game(table):
    with refused("spectator"):
        await table[0].play(0, 0)
    with refused("spectator"):
        await table[0].resign()
    assert table[0].state.you is None


@pytest.mark.parametrize("table", ["spectator"], indirect=True)
async def test_a_closed_or_broken_listener_holds_nobody_up(table):
    spectator, *players = table
    heard = []
    players[1].listen(lambda state: 1 / (not state.game.lines))
    spectator.listen(heard.append)
    spectator.close()
    await next_line(players)
    await next_line(players)
    assert len(heard) == 1 and len(players[1].state.game.lines) == 2
