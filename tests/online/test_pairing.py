import asyncio

import pytest

from dots_tui import belongings
from dots_tui.accounts.profile import Settings
from dots_tui.accounts.queries import Players
from dots_tui.belongings import prune_guests
from dots_tui.errors import Refused
from dots_tui.online.records import Waiting
from dots_tui.online.terms import Terms, parse_terms
from tests.online.games import ending, meet, quick_play, seats_of
from tests.support.play import play_out, refused, win_match
from tests.support.waiting import until


async def test_quick_play_pairs_only_the_same_size_and_clock(process, ada, bo):
    others = [await process.visit() for _ in range(2)]
    for player, terms in zip([ada, *others], ["5x5 5+3", "5x5 5+2", "4x4 5+3"], strict=True):
        await player.online.seek(parse_terms(terms))
    await bo.online.seek(parse_terms("5 5+3"))
    first, _ = await seats_of(ada, bo)
    lobby = await ada.online.lobby()
    assert sorted(first.state.record.names) == ["Ada", "Bo"]
    assert [str(offer.terms) for offer in lobby.offers] == ["5x5 5+2", "4x4 5+3"]
    assert {person.name for person in lobby.people if person.playing} == {"Ada", "Bo"}
    assert (lobby.people_count, [game.id for game in lobby.games]) == (4, [first.state.record.id])


async def test_many_who_accept_one_offer_at_once_make_one_game(process, ada):
    takers = [await process.visit() for _ in range(4)]
    await ada.online.seek(Terms())
    offer_id = ada.online.inbox.offer.id
    results = await asyncio.gather(*(one.online.accept(offer_id) for one in takers), return_exceptions=True)
    assert [result.code for result in results if isinstance(result, Refused)] == ["no-such-offer"] * 3
    assert len((await ada.online.lobby()).games) == 1


async def test_a_player_is_in_at_most_one_live_game_and_gets_no_hints_meanwhile(process, ada, bo):
    third = await process.visit(name="Cy")
    await third.online.challenge("Ada", Terms())
    await meet(ada, bo)
    await until(lambda: third.online.inbox.offer is None)
    for request in (
        ada.online.seek(Terms()),
        ada.online.room("x", Terms()),
        ada.online.rematch(),
        belongings.delete(ada.account),
    ):
        with refused("in-live-game"):
            await request
    with refused("player-busy"):
        await third.online.challenge("Ada", Terms())
    with refused("no-hint"):
        await (await ada.classic()).hint()


async def test_playing_yourself_is_refused_but_repeating_an_offer_is_not(process, ada):
    twin = await process.visit("ada")
    for ask in (lambda online: online.seek(Terms()), lambda online: online.room("r", Terms())):
        await ask(ada.online)
        await ask(ada.online)
        with refused("self-play"):
            await ask(twin.online)
    with refused("self-play"):
        await ada.online.challenge("ada", Terms())
    assert ada.online.inbox.offer.room == "r" and not ada.online.inbox.playing


async def test_the_first_in_a_room_sets_the_terms_and_opens_and_a_third_watches(process):
    host, friend, third = [await process.visit() for _ in range(3)]
    assert isinstance(await host.online.room("r", parse_terms("2x2 1+0")), Waiting)
    assert (await third.online.lobby()).offers == ()
    with refused("no-such-offer"):
        await third.online.accept(host.online.inbox.offer.id)
    game_id = (await friend.online.room("r", Terms())).game_id
    assert (
        (await third.online.room("r", Terms())).game_id
        == (await host.online.room("r", Terms())).game_id
        == game_id
    )
    seats = [await player.online.seat(game_id) for player in (third, host, friend)]
    assert [seat.state.you for seat in seats] == [None, 1, 2]
    await play_out(seats)
    assert (len(seats[0].state.game.lines), seats[0].state.record.reason) == (12, "boxes")


async def test_an_offer_goes_with_its_connection(process, ada, bo):
    await ada.online.challenge("Bo", Terms())
    await until(lambda: bo.online.inbox.challenges)
    await ada.close()
    await until(lambda: not bo.online.inbox.challenges)
    with refused("player-away"):
        await bo.online.challenge("Ada", Terms())


async def test_challenges_are_answered_limited_and_can_be_turned_off(ada, bo):
    with refused("no-such-player"):
        await ada.online.challenge("Nobody", Terms())
    for _ in range(5):
        await ada.online.challenge("BO", Terms())
        await bo.online.decline(ada.online.inbox.offer.id)
        await until(lambda: ada.online.inbox.offer is None)
    with refused("rate-limited"):
        await ada.online.challenge("Bo", Terms())
    await ada.account.set_settings(Settings(challenges=False))
    with refused("challenges-off"):
        await bo.online.challenge("Ada", Terms())
    await ada.account.set_settings(Settings())
    await bo.online.challenge("Ada", parse_terms("2x3"))
    await ada.online.accept(bo.online.inbox.offer.id)
    assert str((await seats_of(ada, bo))[0].state.game.board) == "2x3"


async def test_a_rematch_swaps_sides_and_keeps_the_terms(ada, bo):
    first, _ = await meet(ada, bo)
    await first.resign()
    await bo.online.rematch()
    assert not bo.online.inbox.playing
    await ada.online.rematch()
    state = (await seats_of(ada, bo))[0].state
    assert (state.record.names, state.record.live.clocks.banks_ms) == (("Bo", "Ada"), (60_000, 60_000))


@pytest.mark.slow
async def test_the_lobby_updates_live_and_a_streak_run_can_be_watched(process, ada, bo, engine):
    lobbies = []
    stop = await bo.online.follow_lobby(lobbies.append)
    ada.instant = True
    run = await ada.streak()
    await run.start()
    await until(lambda: lobbies[-1].games)
    stop()
    watching = await bo.online.seat(lobbies[-1].games[0].id)
    for _ in range(2):
        await win_match(run, engine)
    await until(lambda: watching.state.record == run.state.record)
    assert (watching.state.you, watching.state.record.streak, watching.state.actions) == (None, 2, set())
    with refused("no-such-game"):
        await bo.online.seat((await ada.classic()).state.record.id)


async def test_a_deleted_profile_leaves_its_opponent_the_game(ada, bo):
    seats = await quick_play(ada, bo)
    await play_out(seats, 2)
    await seats[0].resign()
    await ending(seats[1])
    await belongings.delete(ada.account)
    assert sorted((await bo.online.card("Bo")).recent[0].names) == ["(deleted)", "Bo"]
    with refused("player-away"):
        await bo.online.rematch()


async def test_only_guests_with_nothing_to_come_back_to_are_pruned(cluster, process, ada, engine):
    blank, saver, runner, connected = guests = [await process.visit() for _ in range(4)]
    for guest in (saver, runner):
        guest.instant = True
        seat = await guest.streak()
        await win_match(seat, engine)
        if guest is saver:
            await seat.save("Saver")
            await seat.reset()
    for leaver in (blank, saver, runner, ada):
        await leaver.close()

    async def kept_after(days):
        cluster.clock.advance(days * 86_400)
        await prune_guests(process.database, days=30)
        ids = [one.account.profile.id for one in (*guests, ada)]
        return await process.database.read(lambda tx: [Players(tx).get(one) is not None for one in ids])

    assert await kept_after(29) == [True] * 5
    assert await kept_after(2) == [False, True, True, True, True]
    assert connected.account.profile.guest


async def test_a_late_rematch_is_a_challenge(cluster, ada, bo):
    await bo.account.set_settings(Settings(challenges=False))
    await (await meet(ada, bo))[0].resign()
    await ada.online.rematch()
    await cluster.wait(121)
    with refused("challenges-off"):
        await ada.online.rematch()
