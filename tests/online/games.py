"""Getting two players to a board."""

from dots_tui.online.terms import parse_terms
from tests.support.waiting import until


async def seats_of(*players, bot=False):
    """Their seats at the game that has just begun, player 1's first."""
    await until(lambda: all(player.online.inbox.playing for player in players))
    seats = [await player.online.seat(player.online.inbox.game_id, bot) for player in players]
    return sorted(seats, key=lambda seat: seat.state.you)


async def meet(first, second, terms="3x3 1+2"):
    for player in (first, second):
        await player.online.room("r", parse_terms(terms))
    return await seats_of(first, second)


async def quick_play(*players, terms="5x5 5+3"):
    await until(lambda: not any(player.online.inbox.playing for player in players))
    for player in players:
        await player.online.seek(parse_terms(terms))
    return await seats_of(*players)


async def ending(seat):
    await until(lambda: seat.state.record.over)
    return seat.state.record.winner, seat.state.record.reason
