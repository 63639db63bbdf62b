import random

import pytest

from dots_tui.errors import Refused
from dots_tui.games.state import CLAIM_AFTER_SECONDS
from dots_tui.online.limits import ChallengeLimit
from dots_tui.online.terms import Terms
from dots_tui.storage import topics
from tests.online.games import meet, quick_play
from tests.support.play import refused
from tests.support.waiting import until


@pytest.mark.slow_variants
@pytest.mark.parametrize("seed", range(2))
async def test_a_state_lists_exactly_what_the_server_allows(process, ada, bo, seed):
    chance, allowed, denied = random.Random(seed), set(), set()
    process.live_play.process.challenges = ChallengeLimit(1000)
    players = {player.profile.id: player for player in (ada, bo)}
    seats = await meet(ada, bo, "3x3 none")
    for _ in range(300):
        await process.backend.feeds.caught_up(topics.live_game(seats[0].state.record.id))
        for player_id in players:
            await process.backend.feeds.caught_up(topics.inbox(player_id))
        state = (seat := chance.choice(seats)).state
        online = players[seat.listener_id].online
        requests = {
            "resign": seat.resign,
            "abort": seat.abort,
            "takeback": seat.ask_takeback,
            "answer_takeback": lambda seat=seat: seat.answer_takeback(chance.random() < 0.5),
            "rematch": lambda online=online, state=state: online.rematch(state.record.id),
        }
        (action,) = chance.choices([*requests, "line"], [2, 2, 5, 6, 6, 12])
        if action == "line" and state.your_turn:
            await seat.play(chance.choice(state.game.empty_slots), state.revision)
        elif action in requests and not (action == "takeback" and state.takeback_by == state.you):
            try:
                await requests[action]()
            except Refused:
                assert action not in state.actions
                denied.add(action)
            else:
                assert action in state.actions
                allowed.add(action)
        if online.inbox.game_id != state.record.id:
            seats = [await player.online.seat(online.inbox.game_id) for player in players.values()]
    assert allowed == denied == {*requests}


async def test_a_takeback_that_may_come_is_told_from_one_that_never_will(ada, bo):
    red, _ = await meet(ada, bo)
    assert (red.state.actions, red.state.later) == ({"resign", "abort", "talk"}, {"takeback"})
    await red.resign()
    red, _ = await quick_play(ada, bo)
    assert red.state.record.live.rated and "takeback" not in red.state.actions | red.state.later


async def test_only_the_latest_live_game_has_a_rematch(ada, bo):
    first, _ = await meet(ada, bo)
    await first.resign()
    assert "rematch" in first.state.actions
    await until(lambda: not bo.online.inbox.playing)
    second, _ = await meet(ada, bo, "2x2 none")
    await second.resign()
    assert "rematch" not in first.state.actions
    with refused("no-rematch"):
        await ada.online.rematch(first.state.record.id)


async def test_an_absence_allows_a_claim_and_a_request_for_the_seat(cluster, process, ada, bo):
    guest = await process.visit()
    seat, _ = await meet(ada, guest, "3x3 none")
    watching = await bo.online.seat(seat.state.record.id)
    assert watching.state.actions == {"talk"} and "claim" not in seat.state.actions
    await guest.close()
    await until(lambda: "claim" in seat.state.actions and "ask_for_seat" in watching.state.actions)
    for player in (bo, await process.visit()):
        await player.online.seek(Terms())
    await until(lambda: bo.online.inbox.playing)
    assert watching.state.actions == {"talk"}
    await cluster.wait(CLAIM_AFTER_SECONDS)
    await seat.claim()
    assert seat.state.actions == {"talk", "rematch"}
