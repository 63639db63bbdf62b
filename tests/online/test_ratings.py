import asyncio
from itertools import combinations, count

import pytest

from dots_tui import belongings
from dots_tui.online.terms import FULL_GAME_LINES, parse_terms
from dots_tui.online.wording import marked_names, stakes
from dots_tui.text.listings import leaders_reply
from tests.online.games import ending, meet, quick_play
from tests.support.databases import on_both_databases
from tests.support.play import play_out
from tests.support.waiting import until


async def beat(winner, loser, lines=FULL_GAME_LINES):
    """Returns what the game counted for, to each."""
    seats = await quick_play(winner, loser)
    await play_out(seats, lines)
    side = seats[0].state.record.player_ids.index(loser.account.profile.id) + 1
    await seats[side - 1].resign()
    for seat in seats:
        seat.close()
    return stakes(record := seats[side - 1].state.record, 3 - side), stakes(record, side)


async def rating(player):
    return (await player.online.card(player.account.profile.name)).person.rating


async def established(player):
    return [row.name for row in await player.online.leaders() if not row.rating.provisional]


async def all_play_all(players, rounds):
    """The earlier in the list always wins."""
    for winner, loser in [*combinations(players, 2)] * rounds:
        await beat(winner, loser)


@pytest.fixture
def fresh(process):
    numbers = count()
    return lambda: process.visit(f"key{next(numbers)}")


@on_both_databases
async def test_a_result_is_rated_once(ada, bo):
    seats = await quick_play(ada, bo)
    await play_out(seats, FULL_GAME_LINES)
    results = await asyncio.gather(*(seat.resign() for seat in seats * 2), return_exceptions=True)
    winner, _ = await ending(seats[0])
    changes, leaders = seats[0].state.record.live.rating_changes, await ada.online.leaders()
    assert results.count(None) == 1 and changes[winner - 1] == -changes[2 - winner] > 0
    assert leaders[0].name == seats[0].state.record.names[winner - 1]
    assert [(row.rating.points - 1500, row.rating.games, row.rating.provisional) for row in leaders] == [
        (change, 1, True) for change in sorted(changes, reverse=True)
    ]


@pytest.mark.slow
async def test_twenty_resignations_stop_moving_ratings(ada, bo):
    rated = []
    for _ in range(20):
        seats = await quick_play(ada, bo)
        await play_out(seats, FULL_GAME_LINES)
        loser = next(seat for seat in seats if seat.state.record.names[seat.state.you - 1] == "Bo")
        await loser.resign()
        rated.append(loser.state.record.live.rating_changes is not None)
    card = await bo.online.card("ada")
    assert rated == [True] * 5 + [False] * 15
    assert (card.person.rating.games, card.wins, card.losses, len(card.recent)) == (5, 20, 0, 10)


async def test_only_5x5_quick_play_with_a_clock_between_keys_is_rated(process, ada, bo):
    for begin in (
        lambda: quick_play(ada, bo, terms="4x4 5+3"),
        lambda: quick_play(ada, bo, terms="5x5 none"),
        lambda: meet(ada, bo, "5x5 5+3"),
    ):
        seats = await begin()
        await seats[0].resign()
        await until(lambda: not (ada.online.inbox.playing or bo.online.inbox.playing))
        assert not seats[0].state.record.live.rated
    assert not (await quick_play(ada, await process.visit()))[0].state.record.live.rated


async def test_a_bot_is_ranked_apart_and_moves_no_persons_rating(ada, bo):
    game_id = (await quick_play(ada, bo))[0].state.record.id
    seats = [await ada.online.seat(game_id), await bo.online.seat(game_id, bot=True)]
    await play_out(seats, FULL_GAME_LINES)
    await seats[0].resign()
    assert [(row.rank, row.name, row.rating.bot) for row in await ada.online.leaders()] == [(1, "Bo", True)]


async def test_turning_into_a_bot_denies_the_winner_nothing_but_beating_a_known_bot_gains_nothing(ada, bo):
    for _ in range(2):
        game_id = (await quick_play(ada, bo))[0].state.record.id
        seats = [await ada.online.seat(game_id), await bo.online.seat(game_id, bot=True)]
        await play_out(seats, FULL_GAME_LINES)
        await seats[1].resign()
    rating = (await ada.online.card("Ada")).person.rating
    assert rating.games == 1 and rating.points > 1500


async def test_a_game_given_up_at_once_costs_the_loser_and_gains_the_winner_nothing(ada, bo):
    assert await beat(ada, bo, FULL_GAME_LINES - 1) == ("casual (given up early)", "rated")
    assert await rating(ada) is None and (await rating(bo)).points < 1500


@pytest.mark.slow
@pytest.mark.parametrize("deleting", [True, False])
async def test_fresh_keys_establish_nobody_even_on_an_empty_server(ada, fresh, deleting):
    for _ in range(4):
        puppet = await fresh()
        for _ in range(4):
            await beat(ada, puppet)
        if deleting:
            await belongings.delete(puppet.account)
    first_row = leaders_reply(await ada.online.leaders()).render(as_json=False).splitlines()[1]
    assert first_row.split()[:3] == ["-", "Ada", "1700?"]


@pytest.mark.slow
async def test_honest_players_are_established_in_ten_games_and_a_farm_beside_them_is_not(cluster, fresh):
    honest, farm = [await fresh() for _ in range(6)], [await fresh() for _ in range(4)]
    await all_play_all(honest, 2)
    assert await established(honest[0]) == [player.account.profile.name for player in honest]

    await all_play_all(farm, 4)
    before = await rating(honest[-1])
    assert await beat(honest[-1], farm[0]) == ("casual (against a provisional rating)", "rated")
    assert await rating(honest[-1]) == before
    for puppet in farm:
        assert (await rating(puppet)).provisional and (await rating(puppet)).points <= 1700

    newcomer = await fresh()
    for rival in honest[:5] * 2:
        assert newcomer.account.profile.name not in await established(newcomer)
        await beat(rival, newcomer)
    assert newcomer.account.profile.name in await established(newcomer)

    # A group that never meets the established has only to stay for a week.
    cluster.clock.advance(7 * 86_400)
    await beat(farm[1], farm[2])
    assert not (await rating(farm[1])).provisional


@pytest.mark.slow
async def test_keys_that_establish_each_other_lift_nobody_far_until_they_are_a_week_old(cluster, ada, fresh):
    ring = [await fresh() for _ in range(3)]
    await all_play_all([ada, *ring], 4)
    puppet = await fresh()
    for rival in ring * 4:
        await beat(puppet, rival)
    for _ in range(4):
        await beat(ada, puppet)
    assert str(await rating(ada)) == "1700"
    cluster.clock.advance(7 * 86_400)
    await beat(ada, puppet)
    assert (await rating(ada)).points > 1700


async def test_linking_to_a_fresh_profile_keeps_the_rating(process, ada, bo, fresh):
    for _ in range(2):
        await beat(bo, ada)
    before, once = await rating(ada), await fresh()
    await beat(once, bo)
    for target in (await process.visit(), await fresh(), once):
        ada = await process.visit("ada")
        for key in await ada.account.keys():
            if key.fingerprint != "ada":
                await ada.account.remove_key(key.fingerprint)
        await belongings.link(ada.account, await target.account.link_code())
        assert await rating(target) == before


async def test_games_between_two_keys_stop_counting_once_they_are_linked(ada, bo):
    for _ in range(2):
        await beat(ada, bo)
    await belongings.link(bo.account, await ada.account.link_code())
    card = await ada.online.card("Ada")
    assert (card.wins, card.losses, card.person.rating.games) == (0, 0, 0)
    assert abs(card.person.rating.points - 1500) <= 1


async def test_an_offer_and_a_game_say_what_they_will_count_for(ada, bo):
    for _ in range(5):
        await bo.online.seek(parse_terms("5x5 5+3"))
        assert await ada.online.stakes_of(bo.online.inbox.offer) == "rated"
        await bo.online.withdraw()
        assert await beat(ada, bo) == ("rated", "rated")
    await bo.online.rematch()
    for player in (ada, bo):
        assert "5 rated games this week" in await player.online.stakes_of(bo.online.inbox.offer)
    assert await beat(ada, bo) == ("casual", "casual")


async def test_a_known_bot_is_marked_before_it_draws_and_a_void_game_is_not_called_rated(ada, bo):
    game_id = (await quick_play(ada, bo))[0].state.record.id
    seats = [await ada.online.seat(game_id), await bo.online.seat(game_id, bot=True)]
    await play_out(seats, 2)
    await seats[0].resign()
    await bo.online.seek(parse_terms("5x5 5+3"))
    (offer,) = (await ada.online.lobby()).offers
    assert offer.bot and await ada.online.stakes_of(offer) == "casual (against a bot)"
    await ada.online.accept(offer.id)
    seat = await ada.online.seat(ada.online.inbox.game_id)
    record, side = seat.state.record, seat.state.you
    assert sorted(marked_names(record)) == ["Ada", "Bo (bot)"]
    said = [stakes(record, viewer) for viewer in (side, 3 - side, None)]
    assert said == ["casual (against a bot)", "rated", "rated for Bo only"]
    await seat.resign()
    assert stakes(seat.state.record, side) == "void"
