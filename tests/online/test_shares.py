"""One address gets a share of each list, and never all of it. A class behind one address gets all that is free."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

from dots_server import quota as limits
from dots_server.quota import DailyQuota
from dots_tui.askers import Asker, asking_as
from dots_tui.games import queries
from dots_tui.games.queries import Games
from dots_tui.online import correspondence, views
from dots_tui.online.limits import ChallengeLimit, in_turn
from dots_tui.online.queries import table
from dots_tui.online.terms import parse_terms
from tests.online.games import meet
from tests.support.clients import TextClient, connect
from tests.support.play import play_out, refused
from tests.support.server import server_here

CROWD, OTHER = "192.0.2.1", "192.0.2.2"
BY_DAYS = [f"{rows}x{cols} {days}d" for rows, cols, days in product((2, 3, 4), (2, 3, 4), range(1, 15))]


@pytest.mark.parametrize("seed", range(5))
def test_at_any_length_no_owner_is_two_ahead_of_one_who_wants_more(seed):
    random = Random(seed)
    items = [(random.choice("aaaabbc"), random.choice("xxxyz"), number) for number in range(60)]
    ordered = in_turn(items, lambda item: item[0], lambda item: item[1])
    assert sorted(ordered) == sorted(items)
    for length, depth in product(range(len(items)), (1, 2)):
        owners = [item[:depth] for item in ordered]
        shown = owners[:length]
        for left_out, other in product(set(owners[length:]), set(shown)):
            assert left_out[:-1] != other[:-1] or shown.count(other) <= shown.count(left_out) + 1


@pytest.mark.slow
@pytest.mark.parametrize("address", ["127.0.0.1", "127.0.0.2"])
async def test_five_guests_with_twenty_offers_each_hide_nobodys(tmp_path, sqlite_url, address):
    async with server_here(tmp_path, database=sqlite_url) as port:
        for first in range(0, 100, 20):
            async with await TextClient.open(port) as guest:
                for terms in BY_DAYS[first : first + 20]:
                    await guest.ask(f"seek {terms}", type="waiting")
        async with await TextClient.open(port, connection=await connect(port, local_addr=(address, 0))) as me:
            await me.ask("seek 5x5 3d", type="waiting")
            mine = {"name": me.hello["name"], "size": "5x5", "clock": "3d"}
            lobby = await me.ask("lobby", type="lobby")
            assert (len(lobby["offers"]), lobby["offers"][5], lobby["more_offers"]) == (100, mine, True)
            every = (await me.ask("offers", type="offers"))["offers"]
            assert len(every) == 101 and all(offer in every for offer in lobby["offers"])


@pytest.mark.slow_variants
@pytest.mark.parametrize("crowd_at", ["192.0.2.1", "2001:db8::{}"])
async def test_each_list_of_the_lobby_has_room_for_another_address(process, monkeypatch, cluster, crowd_at):
    async def arrive(address):
        cluster.clock.advance(0.1)
        first, second = [await process.visit(address=address) for _ in range(2)]
        await first.online.seek(parse_terms(next(terms)))
        await (await first.streak()).start()
        return first, second

    terms = iter(BY_DAYS)
    crowd = [await arrive(crowd_at.format(number)) for number in (1, 2)]
    ada, bo = await arrive(OTHER)
    crowd += [await arrive(crowd_at.format(number)) for number in (3, 4)]
    for pair in (ada, bo), *crowd:
        for player in pair:
            await player.online.room(f"r{pair[0].profile.id}", parse_terms(""))
    lobby = await ada.online.lobby()
    assert (len(lobby.people), len(lobby.offers), len(lobby.games), lobby.more_offers) == (10, 5, 10, False)

    monkeypatch.setattr(views, "LISTED", 2)
    lobby, name = await ada.online.lobby(), ada.profile.name
    assert (len(lobby.people), len(lobby.offers), len(lobby.games), lobby.more_offers) == (2, 2, 4, True)
    assert {name, bo.profile.name} & {person.name for person in lobby.people}
    assert name in [offer.name for offer in lobby.offers]
    assert [game.kind for game in lobby.games if name in game.names] == ["online", "streak"]


async def test_one_address_cannot_keep_others_from_challenging_a_player(process, ada, monkeypatch):
    async def challenge(address):
        guest = await process.visit(address=address)
        await guest.online.challenge("Ada", parse_terms("3x3 3d"))
        return guest.profile.id

    monkeypatch.setattr(correspondence, "MAX_CORRESPONDENCE_GAMES", 4)
    crowd = [await challenge(CROWD) for _ in range(4)]
    with refused("player-busy"):
        await challenge(CROWD)
    others = [await challenge(OTHER) for _ in range(2)]
    for address in CROWD, OTHER:
        with refused("player-busy"):
            await challenge(address)
    inbox = await process.database.read(lambda tx: views.inbox(ada.profile.id, tx))
    assert [offer.player_id for offer in inbox.challenges] == crowd[:2] + others


async def test_one_address_cannot_fill_the_recent_games(process, cluster, monkeypatch):
    async def play(address):
        cluster.clock.advance(0.1)
        seats = await meet(*[await process.visit(address=address) for _ in range(2)], "2x2 none")
        await play_out(seats)
        return seats[0].state.record.id

    monkeypatch.setattr(views, "RECENT_GAMES", 3)
    ids = [await play(address) for address in (OTHER, CROWD, CROWD, CROWD)]
    assert [game.id for game in (await process.database.read(views.lobby)).recent] == [ids[3], ids[2], ids[0]]


async def test_games_that_are_given_up_do_not_empty_the_recent_ones(process, ada, bo):
    await play_out(seats := await meet(ada, bo, "2x2 none"))
    played = seats[0].state.record
    resigned = replace(played, reason="resign", finished_at=played.finished_at + 1)
    for _ in range(queries._LOOKED_BACK // 20):  # One transaction for all could pass its deadline.
        await process.database.write(lambda tx: [Games(tx).add(resigned) for _ in range(20)])
    assert [game.id for game in (await process.database.read(views.lobby)).recent] == [played.id]


async def test_one_address_cannot_talk_the_other_spectators_away(process, ada, bo, monkeypatch):
    monkeypatch.setattr(table, "KEPT_PER_GAME", 3)
    red, _ = await meet(ada, bo)
    for address, phrase in zip((OTHER, *[CROWD] * 4), ("hello", "oops", "oops", "thanks", "gg"), strict=True):
        guest = await process.visit(address=address)
        await guest.online.join()
        await (seat := await guest.online.seat(red.state.record.id)).say(phrase)
    assert [remark.text for remark in seat.company.remarks] == ["Hello", "Thanks", "Good game"]


def test_one_address_cannot_use_up_the_requests_for_a_seat():
    limit = ChallengeLimit(5)
    for address in "192.0.2.1", "192.0.2.2", "2001:db8::{}":
        for number in range(3):
            limit.ask_for_seat(1, 1, False, address.format(number))
        with refused("rate-limited"):
            limit.ask_for_seat(1, 1, False, address.format(3))
    with refused("rate-limited"):
        limit.ask_for_seat(1, 1, False, "192.0.2.4")


def test_an_address_stores_no_more_reviews_than_it_leaves_for_others(clock, monkeypatch):
    def stored(address, players):
        with asking_as(Asker(address)):
            return sum(quota.keeps_review(player) for player in players for _ in range(100))

    monkeypatch.setattr(limits, "REVIEWED_IN_ALL", 400)
    monkeypatch.setattr(limits, "REVIEWED_PER_PLAYER", 20)
    quota = DailyQuota(300, clock)
    assert (stored(CROWD, range(30)), stored(OTHER, range(30, 60))) == (200, 100)
    assert stored("192.0.2.3", [0]) == 20  # Guests without a profile are one player only at one address.
