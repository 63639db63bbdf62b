"""A connection that is kept while its player is away."""

import asyncio

from dots_tui.online.events import Challenged, OfferEnded
from dots_tui.online.queries.offers import HELD_SECONDS
from dots_tui.online.terms import Terms, parse_terms
from tests.online.games import meet
from tests.support.databases import on_both_databases
from tests.support.play import refused
from tests.support.waiting import until

BLITZ = parse_terms("3x3 5+3")


def events_of(services):
    heard = []
    services.online.events.add(heard.append)
    return heard


async def test_a_challenge_is_withdrawn_and_made_again_and_its_maker_hears_of_neither(ada, bo):
    await ada.online.challenge("Bo", BLITZ)
    await until(lambda: bo.online.inbox.challenges)
    adas, bos = events_of(ada), events_of(bo)
    async with ada.online.away():
        await until(lambda: not bo.online.inbox.challenges)
        with refused("player-away"):
            await bo.online.challenge("Ada", BLITZ)
    await until(lambda: bos)
    assert ([*map(type, bos)], adas) == ([Challenged], [])
    assert ada.online.inbox.offer == bo.online.inbox.challenges[0]


async def test_an_offer_that_cannot_be_made_again_has_ended(ada, bo):
    await ada.online.challenge("Bo", BLITZ)
    heard = events_of(ada)
    async with ada.online.away():
        await bo.close()
    await until(lambda: heard)
    assert [*map(type, heard)] == [OfferEnded]


async def test_a_request_for_a_guests_seat_is_made_again(process, ada, bo):
    guest = await process.visit()
    game_id = (await meet(ada, guest, "3x3 none"))[0].state.record.id
    await guest.close()
    await bo.online.ask_for_seat(game_id)
    async with bo.online.away():
        assert not (await process.visit("bo")).online.inbox.offer
    await ada.online.accept(bo.online.inbox.offer.id)
    await until(lambda: bo.online.inbox.playing)


async def test_a_newer_offer_from_another_window_stands(process, ada):
    await ada.online.seek(BLITZ)
    async with ada.online.away():
        await (await process.visit("ada")).online.room("tea", Terms())
    await until(lambda: ada.online.inbox.offer.room == "tea")


async def test_a_request_that_was_on_its_way_waits_for_the_return(ada, bo):
    async with ada.online.away():
        seeking = asyncio.create_task(ada.online.seek(BLITZ))
        await bo.online.seek(BLITZ)
        assert not seeking.done() and not bo.online.inbox.playing
    assert (await seeking).summons


@on_both_databases
async def test_a_room_keeps_its_terms_for_an_hour_and_is_no_offer_meanwhile(cluster, process, ada, bo):
    cy = await process.visit("cy", "Cy")
    await ada.online.room("tea", BLITZ)
    await cy.online.room("cake", BLITZ)
    async with ada.online.away(), cy.online.away():
        assert not (await process.visit("ada")).online.inbox.own_offers
        offer = (await bo.online.room("tea", Terms())).offer
        assert (offer.terms, offer.opens) == (BLITZ, False)
        cluster.clock.advance(HELD_SECONDS)
        assert (await bo.online.room("cake", Terms())).offer.terms == Terms()


async def test_a_spectator_is_counted_only_while_here(process, ada, bo):
    red, _ = await meet(ada, bo, "3x3 none")
    watcher = (await process.visit()).online
    await watcher.seat(red.state.record.id)
    await until(lambda: red.company.watching == 1)
    async with watcher.away():
        await until(lambda: red.company.watching == 0)
    await until(lambda: red.company.watching == 1)
