import pytest

from dots_tui import belongings
from dots_tui.online import blocks
from dots_tui.online.records import Started, Waiting
from dots_tui.online.terms import parse_terms
from tests.online.games import meet, seats_of
from tests.support.databases import on_both_databases
from tests.support.play import refused
from tests.support.waiting import until

LIVE, BY_DAYS = parse_terms("3x3 1+2"), parse_terms("3x3 3d")
either_pace = pytest.mark.parametrize("terms", [LIVE, BY_DAYS], ids=["live", "by days"])


async def refusal(request, code):
    with refused(code) as caught:
        await request
    return caught.value.message


@either_pace
async def test_a_blocked_challenger_hears_what_anyone_would_with_challenges_off(ada, bo, terms):
    assert await ada.online.block(" bo ") == "Bo"
    assert (
        await refusal(bo.online.challenge("Ada", terms), "challenges-off") == "Ada has turned challenges off."
    )
    assert await refusal(ada.online.challenge("Bo", terms), "blocked") == "You have blocked Bo."
    assert await bo.online.blocked_names() == []
    await ada.online.unblock("Bo")
    assert isinstance(await bo.online.challenge("Ada", terms), Waiting)


@on_both_databases
@either_pace
@pytest.mark.parametrize("blocker_first", [True, False])
async def test_quick_play_passes_over_a_block(process, ada, bo, terms, blocker_first):
    await ada.online.block("Bo")
    first, second = (ada, bo) if blocker_first else (bo, ada)
    offer = (await first.online.seek(terms)).offer
    for _ in range(2):
        assert (await second.online.seek(terms)).offer.name == second.profile.name
    with refused("challenges-off" if blocker_first else "blocked"):
        await second.online.accept(offer.id)
    cy = await process.visit("cy", "Cy")
    started = await cy.online.seek(terms)
    assert first.profile.id in (await cy.online.glimpse(started.game_id)).player_ids


async def test_an_open_lobby_loses_and_regains_each_others_offers(process, ada, bo):
    cy, seen = await process.visit("cy", "Cy"), {}
    await ada.online.seek(LIVE)
    await bo.online.seek(BY_DAYS)
    stops = [
        await one.online.follow_lobby(
            lambda lobby, one=one: seen.update({one.profile.name: [offer.name for offer in lobby.offers]})
        )
        for one in (ada, bo, cy)
    ]
    await ada.online.block("Bo")
    await until(lambda: seen == {"Ada": ["Ada"], "Bo": ["Bo"], "Cy": ["Ada", "Bo"]})
    assert [offer.name for offer in await ada.online.offers()] == ["Ada"]
    assert [offer.name for offer in (await ada.online.lobby()).offers] == ["Ada"]
    assert [one.name for one in await ada.online.opponents()] == ["Cy"]
    await ada.online.unblock("Bo")
    await until(lambda: seen["Ada"] == seen["Bo"] == ["Ada", "Bo"])
    for stop in stops:
        stop()


@either_pace
async def test_a_room_is_no_way_round_and_stays_open_for_its_friend(process, ada, bo, terms):
    await ada.online.block("Bo")
    await ada.online.room("hers", terms)
    await refusal(bo.online.room("hers", terms), "challenges-off")
    await bo.online.room("his", terms)
    await refusal(ada.online.room("his", terms), "blocked")
    assert isinstance(await (await process.visit("cy", "Cy")).online.room("hers", terms), Started)


@on_both_databases
async def test_offers_already_made_end_and_other_peoples_stay(process, ada, bo):
    cy = await process.visit("cy", "Cy")
    for sender, name, terms in (bo, "Ada", LIVE), (bo, "Ada", BY_DAYS), (ada, "Bo", parse_terms("4x4 1d")):
        await sender.online.challenge(name, terms)
    await cy.online.challenge("Ada", BY_DAYS)
    await ada.online.block("Bo")
    assert [offer.name for offer in ada.online.inbox.challenges] == ["Cy"] and not ada.online.inbox.own_offers
    await until(lambda: not (bo.online.inbox.own_offers or bo.online.inbox.challenges))


async def test_a_game_goes_on_without_their_talk_or_requests_and_has_no_rematch(ada, bo):
    hers, his = await meet(ada, bo)
    heard = []
    hers.companies.add(lambda company: heard.append([remark.text for remark in company.remarks]))
    await his.say("Oops")
    await ada.online.block("Bo")
    assert heard == [["Oops"], []]
    await his.say("Nice move")
    await hers.say("Hello")
    assert heard[-1] == ["Hello"] and len(his.company.remarks) == 3
    assert [one.text for one in (await ada.online.seat(hers.state.record.id)).company.remarks] == ["Hello"]
    await hers.play(0, hers.state.revision)
    await until(lambda: his.state.your_turn)
    await his.play(1, his.state.revision)
    await refusal(his.ask_takeback(), "no-takeback")
    await hers.ask_takeback()
    await his.resign()
    await refusal(bo.online.rematch(), "challenges-off")
    await refusal(ada.online.rematch(), "blocked")


@pytest.mark.parametrize("whom", ["the asker", "the guest who dropped"])
async def test_a_guests_seat_is_no_way_round(process, ada, bo, whom):
    guest = await process.visit()
    game_id = (await meet(ada, guest))[0].state.record.id
    await guest.close()
    await ada.online.block("Bo" if whom == "the asker" else guest.profile.name)
    await bo.online.room("r", LIVE)  # Whoever knows the room may ask even with challenges off.
    await refusal(bo.online.ask_for_seat(game_id), "challenges-off")


@on_both_databases
@pytest.mark.parametrize("who_links", ["Ada", "Bo"])
async def test_a_block_follows_a_rename_and_a_link(process, ada, bo, who_links):
    await ada.online.block("Bo")
    await bo.account.rename("Bob")
    assert await ada.online.blocked_names() == ["Bob"]
    moving, staying = (ada, bo) if who_links == "Ada" else (bo, ada)
    other = await process.visit("other", "Other")
    await other.online.challenge(staying.profile.name, BY_DAYS)
    await belongings.link(moving.account, await other.account.link_code())
    await moving.start()
    await until(lambda: not staying.online.inbox.challenges)
    assert await ada.online.blocked_names() == [bo.profile.name]
    await refusal(bo.online.challenge(ada.profile.name, LIVE), "challenges-off")


async def test_linking_two_who_block_each_other_leaves_no_block(ada, bo):
    await ada.online.block("Bo")
    await bo.online.block("Ada")
    await belongings.link(ada.account, await bo.account.link_code())
    assert await bo.online.blocked_names() == []


@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
async def test_a_block_reaches_another_process(cluster, ada):
    bo = await (await cluster.start()).visit("bo", "Bo")
    await ada.online.seek(LIVE)
    await ada.online.block("Bo")
    await until(lambda: bo.online.inbox.apart)
    assert await bo.online.offers() == []
    await ada.online.unblock("Bo")
    await bo.online.seek(LIVE)
    await seats_of(ada, bo)


async def test_the_list_has_a_limit_which_linking_does_not_lift(process, ada, bo, monkeypatch):
    monkeypatch.setattr(blocks, "MAX_BLOCKED", 1)
    cy = await process.visit("cy", "Cy")
    await process.visit("di", "Di")
    for _ in range(2):
        await ada.online.block("Bo")
    await refusal(ada.online.block("Di"), "too-many-blocks")
    await refusal(ada.online.block("Ada"), "self-play")
    await refusal(ada.online.block("Nobody"), "no-such-player")
    await cy.online.block("Di")
    await refusal(belongings.link(ada.account, await cy.account.link_code()), "too-many-blocks")
