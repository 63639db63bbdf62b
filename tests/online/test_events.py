from unittest import mock

import pytest

from dots_tui import belongings
from dots_tui.errors import Unavailable
from dots_tui.online import views
from dots_tui.online.events import Arrived, Begun, Challenged, Ended, OfferEnded, YourTurn
from dots_tui.online.matchmaker import Matchmaker
from dots_tui.online.queries.presence import Presence
from dots_tui.online.records import Started, Waiting
from dots_tui.online.terms import parse_terms
from dots_tui.storage import feeds
from tests.support.waiting import until

LIVE, SLOW = parse_terms("3x3 5+3"), parse_terms("3x3 3d")


def events_of(player):
    heard = []
    player.online.events.add(heard.append)
    return heard


async def test_a_live_challenge_from_its_offer_to_its_end(ada, bo):
    hers, his = events_of(ada), events_of(bo)
    offer = (await ada.online.challenge("Bo", LIVE)).offer
    await until(lambda: his)
    assert (offer.name, offer.target_name, his, hers) == ("Ada", "Bo", [Challenged(offer)], [])
    assert await bo.online.accept(offer.id) == Started(1, summons=True)
    await until(lambda: hers)
    seat = await bo.online.seat(1)
    assert seat.state.record.live.offer_id == offer.id
    await seat.resign()
    await until(lambda: len(hers) == 2)
    assert hers == his[1:] == [Begun(1, offer.id), Ended(1)]


async def test_of_offers_on_the_same_terms_each_is_told_its_own_fate(process, ada, bo):
    cy, heard = await process.visit(name="Cy"), events_of(ada)
    declined, taken = [(await ada.online.challenge(name, SLOW)).offer for name in ("Bo", "Cy")]
    await bo.online.decline(declined.id)
    assert await cy.online.accept(taken.id) == Started(1)
    await until(lambda: ada.online.inbox.correspondence)
    told = {event for event in heard if not isinstance(event, YourTurn)}
    assert told == {OfferEnded(declined), Begun(1, taken.id, correspondence=True)}
    assert [ada.online.inbox.game_from(offer.id) for offer in (declined, taken)] == [None, 1]


async def test_each_correspondence_turn_is_told_once(ada, bo):
    hers, his = events_of(ada), events_of(bo)
    offer = (await ada.online.room("r", SLOW)).offer
    await bo.online.room("r", SLOW)
    for player, slot in ((ada, 0), (bo, 1)):
        seat = await player.online.seat(1)
        await until(lambda player=player: player.online.inbox.turns)
        await seat.play(slot, seat.state.revision)
    await until(lambda: len(hers) == 3)
    begun = Begun(1, offer.id, correspondence=True)
    assert (hers, his) == ([begun, YourTurn(1, first=True), YourTurn(1)], [begun, YourTurn(1)])


async def test_an_offer_that_another_replaces_has_not_ended(ada):
    heard = events_of(ada)
    await ada.online.seek(LIVE)
    second = await ada.online.room("r", LIVE)
    assert heard == [] and await ada.online.room("r", LIVE) == second
    await ada.online.withdraw()
    assert heard == [OfferEnded(second.offer)]


@pytest.mark.parametrize("terms", [LIVE, SLOW])
@pytest.mark.parametrize("answer", ["accept", "decline"])
async def test_an_answer_that_comes_before_the_inbox_shows_the_offer(process, ada, bo, terms, answer):
    heard, write = events_of(ada), process.live_play.process.write

    async def answered_at_once(work):
        def both(tx):
            outcome = work(tx)
            getattr(Matchmaker(tx, bo.profile.id, his_connection(tx)), answer)(outcome.offer.id)
            return outcome

        return await write(both)

    def his_connection(tx):
        return next(one.id for one in Presence(tx).connections() if one.name == "Bo")

    with mock.patch.object(process.live_play.process, "write", answered_at_once):
        outcome = await ada.online.challenge("Bo", terms)
    if answer == "accept":
        assert outcome == Started(1, summons=terms == LIVE)
    else:
        assert isinstance(outcome, Waiting) and heard == [OfferEnded(outcome.offer)]


async def test_another_profiles_inbox_is_no_news(process, ada, bo):
    await bo.online.challenge("Ada", SLOW)
    laptop = await process.visit("laptop")
    heard = events_of(laptop)
    await belongings.link(laptop.account, await ada.account.link_code())
    await laptop.start()
    assert heard == [Arrived(laptop.online.inbox)] and len(laptop.online.inbox.challenges) == 1


@pytest.mark.parametrize("declined", [False, True])
async def test_an_offer_is_not_judged_while_the_inbox_cannot_be_read(process, bo, monkeypatch, declined):
    read, down = views.inbox, []

    def flaky(player_id, tx):
        if down:
            raise Unavailable("storage-unavailable", "Down.")
        return read(player_id, tx)

    monkeypatch.setattr(views, "inbox", flaky)
    monkeypatch.setattr(feeds, "RETRY_SECONDS", 0.01)
    heard = events_of(cy := await process.visit("cy"))
    down.append(True)
    offer = (await cy.online.challenge("Bo", LIVE)).offer
    if declined:
        await bo.online.decline(offer.id)
    assert heard == []
    down.clear()
    await until(lambda: heard if declined else cy.online.inbox.offer)
    assert heard == [OfferEnded(offer)] * declined
