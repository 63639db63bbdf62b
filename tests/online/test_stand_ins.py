"""Asking for the seat of a guest who has dropped."""

from dataclasses import replace

import pytest

from dots_tui.accounts.queries import Players
from dots_tui.belongings import prune_guests
from dots_tui.games.clocks import parse_clock
from dots_tui.online.terms import Terms
from dots_tui.online.wording import stakes
from tests.support.play import refused
from tests.support.waiting import until


async def room_with(host, friend):
    await host.online.room("attic", Terms())
    return (await friend.online.room("attic", Terms())).game_id


async def request_to(player):
    return (await until(lambda: player.online.inbox.challenges))[0].id


@pytest.fixture
async def guest(process):
    return await process.visit(name="Gus")


@pytest.fixture
async def game_id(ada, guest):
    """Ada against a guest who has drawn one line and dropped."""
    game_id = await room_with(ada, guest)
    for slot, player in enumerate((ada, guest)):
        seat = await player.online.seat(game_id)
        await seat.play(slot, seat.state.revision)
    await guest.close()
    return game_id


@pytest.fixture
async def asker(process, game_id):
    services = await process.visit(name="Asker")
    await services.online.room("attic", Terms())
    await services.online.ask_for_seat(game_id)
    return services


async def come_back(process, guest):
    services = await process.visit()
    await services.account.resume(guest.account.resume_code)
    await services.start()
    return services


async def test_consent_gives_the_seat_but_not_the_profile_or_a_record(process, ada, guest, asker, game_id):
    assert (await asker.online.seat(game_id)).state.you is None
    await ada.online.accept(await request_to(ada))
    await until(lambda: asker.online.inbox.playing)
    red, blue = await ada.online.seat(game_id), await asker.online.seat(game_id)
    assert blue.state.you == 2 and red.state.record.names == ("Ada", "Asker") and red.state.claim_at is None
    assert stakes(red.state.record, 1) == "casual (off the record)"

    back = await come_back(process, guest)
    assert back.account.profile.name == "Gus" and back.online.inbox.game_id is None
    with refused("spectator"):
        await (await back.online.seat(game_id)).resign()

    await blue.resign()
    assert blue.state.record.winner == 1
    for name in ("Ada", "Asker", "Gus"):
        card = await ada.online.card(name)
        assert (card.wins, card.losses, card.recent) == (0, 0, ())


async def test_only_the_opponent_can_consent(ada, bo, asker, game_id):
    request = await request_to(ada)
    for other in (asker, bo):
        with refused("no-such-offer"):
            await other.online.accept(request)
    assert (await ada.online.seat(game_id)).state.record.names == ("Ada", "Gus")


@pytest.mark.slow_variants
@pytest.mark.parametrize("event", ["guest returns", "game ends", "opponent leaves", "another is let in"])
async def test_a_request_lapses(process, ada, bo, guest, asker, game_id, event):
    request = await request_to(ada)
    if event == "guest returns":
        await come_back(process, guest)
    elif event == "game ends":
        await (await ada.online.seat(game_id)).resign()
    elif event == "opponent leaves":
        await ada.close()
        ada = await process.visit("ada")
    else:
        await bo.online.ask_for_seat(game_id)
        await until(lambda: len(ada.online.inbox.challenges) == 2)
        await ada.online.accept(ada.online.inbox.challenges[1].id)
    await until(lambda: asker.online.inbox.offer is None and not ada.online.inbox.challenges)
    with refused("no-such-offer"):
        await ada.online.accept(request)


async def test_seats_that_cannot_be_asked_for(process, ada, bo, guest):
    third = await process.visit("third")
    game_id = await room_with(ada, guest)
    with refused("no-seat"):
        await third.online.ask_for_seat(game_id)
    await ada.close()
    with refused("no-seat"):
        await third.online.ask_for_seat(game_id)
    await guest.close()
    with refused("player-away"):
        await third.online.ask_for_seat(game_id)

    for player in (bo, third):
        await player.online.seek(Terms(clock=parse_clock("5+3")))
    rated_id = third.online.inbox.game_id
    await bo.close()
    with refused("in-live-game"):
        await third.online.ask_for_seat(game_id)
    with refused("no-seat"):
        await (await process.visit()).online.ask_for_seat(rated_id)


async def test_new_guests_cannot_pester_without_end_or_shut_the_friend_out(process, ada, game_id):
    async def ask(by_room):
        asker = await process.visit()
        if by_room:
            await asker.online.room("attic", Terms())
        await asker.online.ask_for_seat(game_id)
        await asker.online.ask_for_seat(game_id)  # Repeating an open request is not another.
        await asker.close()

    for by_room in (False, True):
        for _ in range(3):
            await ask(by_room)
        with refused("rate-limited"):
            await ask(by_room)


async def test_with_challenges_off_only_those_who_know_the_room_can_ask(ada, bo, game_id):
    await ada.account.set_settings(replace(ada.account.profile.settings, challenges=False))
    with refused("challenges-off"):
        await bo.online.ask_for_seat(game_id)
    await bo.online.room("attic", Terms())
    await bo.online.ask_for_seat(game_id)
    assert bo.online.inbox.offer.target_name == "Ada"


async def test_a_guest_who_has_played_a_person_is_kept_for_a_year(cluster, process, ada, guest, game_id):
    await (await ada.online.seat(game_id)).resign()

    async def kept_after(days):
        cluster.clock.advance(days * 86_400)
        await prune_guests(process.database, days=30)
        return await process.database.read(lambda tx: Players(tx).get(guest.account.profile.id) is not None)

    assert await kept_after(364)
    assert not await kept_after(2)
