"""Two to four seats at one keyboard."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from rich.cells import cell_len

from dots_tui.engine.levels import simple_line
from dots_tui.errors import Refused
from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord
from dots_tui.learn.queries import Training
from dots_tui.notation import gamefile, parse_start
from dots_tui.rules import Board, Game, Start
from dots_tui.solo.evening import EVENING_ENDS_AFTER_SECONDS, regulars
from dots_tui.solo.keyboard import checked, initials, parse_seats, record_of, seats_text
from dots_tui.solo.setup import Setup
from dots_tui.storage import Database
from dots_tui.text.report import export_text
from tests.support.admin import admin
from tests.support.databases import on_both_databases
from tests.support.play import draw, refused

PIECES = [*"AaАBé李雷 ,\"'{}()[]<>#/:=1😀", "b1 ", "3x3", "3x3/", "easy", "//", "/*", "[b]", "Red"]
SEATS = st.lists(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join), min_size=2, max_size=4
)


def among(seats, size="2x2"):
    return Setup(parse_start(size), "friend", seats=parse_seats(seats))


async def finish(seat):
    await seat.settled()
    while not seat.state.record.over:
        await seat.play(seat.state.game.empty_slots[0], seat.state.revision)
        await seat.settled()


@pytest.mark.parametrize(
    ("typed", "code", "words"),
    [
        ("", "bad-opponent", "two to four"),
        ("Ada", "bad-opponent", "two to four"),
        ("Ada,Bo,Cy,Di,Ed", "bad-opponent", "two to four"),
        ("easy,HARD", "bad-opponent", "a person"),
        ("Ada,expert", "bad-opponent", "Easy, Medium or Hard"),
        ("Ada,Bo,ADA", "bad-name", "different"),
        ("Ada,Аda", "bad-name", "different"),
        ("Easy 2,easy,easy", "bad-name", "different"),
        ("Ada,,Bo", "bad-name", "needs a name"),
        ("Ada,B\x1b[31m", "bad-name", "control"),
        ("Ada,Bo\nCy", "bad-opponent", "commas"),
    ],
)
def test_wrong_seats_get_their_cause(typed, code, words):
    with refused(code) as caught:
        parse_seats(typed)
    assert words in caught.value.message


def test_seats_are_read_as_people_type_them():
    assert parse_seats("Al,Ai,Ian,Lan") == ("Al", "Ai", "Ian", "Lan")
    assert parse_seats(' Mary  Ann , "Smith, Jo",Easy ,easy') == ("Mary Ann", "Smith, Jo", "easy", "easy")


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("Ada,bo,Émile,Hard", "A B E H"),
        ("Ian,Lan,Al", "I L A"),
        ("Ann,Adam,Bo", "An Ad B"),
        ("Anna,Annie,Ann", "Aa Ai An"),
        ("Mary Ann,Mary Beth", "MA MB"),
        ("Easy,Easy 2,Eve", "Ea E2 Ev"),
        ("李雷,李明,王", "雷 明 王"),
        ("😀,:-),2", "1 2 3"),
    ],
)
def test_initials_are_the_natural_ones(names, expected):
    assert " ".join(initials(tuple(names.split(",")))) == expected


@given(SEATS, st.integers(1, 4), st.sampled_from(["2x3", "2x3/swedish", "2x2/b1a2c2b3/0-1"]))
def test_any_names_have_initials_that_differ_and_come_back_from_a_file(typed, opener, size):
    try:
        seats = checked(typed)
    except Refused:
        assume(False)
    assert parse_seats(seats_text(seats)) == seats
    start = replace(parse_start(size).among(len(seats)), turn=min(opener, len(seats)))
    game = Game.of(start).play(*Game.of(start).empty_slots)
    record = GameRecord(7, "classic", game, (1, 1), "friend", winner=game.winner, seats=seats)
    assert len({initial.casefold().replace("а", "a") for initial in initials(record.names)}) == len(seats)
    assert {cell_len(initial) for initial in initials(record.names)} <= {1, 2}
    text = export_text(record)
    assert ("\nPlayer 3: " in text, "\nRed: " in text) == (len(seats) > 2, len(seats) == 2)
    read = record_of(gamefile.parse(text))
    assert (read.game, read.names) == (game, record.names)


def test_a_file_has_as_many_seats_as_it_numbers_players():
    assert gamefile.parse("Player 1: Ada\nPlayer 2: Bo\n2x2 b1 d1 a2").game.movers == (1, 2, 1)
    assert gamefile.parse("2x2\nPlayer 1: b1\nPlayer 2: d1\nPlayer 1: a2").game.movers == (1, 2, 1)
    record = record_of(gamefile.parse("Player 1:\nplayer2:\nPLAYER 3 = Cy\x1b\n2x2 b1 d1 a2"))
    assert (record.game.movers, record.names) == ((1, 2, 3), ("Red", "Blue", "Cy"))
    five = "".join(f"Player {seat}: Ed\n" for seat in range(1, 6))
    for wrong, code in ((f"{five}2x2 b1", "bad-file"), ("2x2//green b1", "bad-position")):
        with refused(code):
            gamefile.parse(wrong)


@pytest.mark.parametrize(
    "headers",
    [
        "Player 3: Cy",
        "Player 12: our club's number for Ada",
        "Player 1: Ada\nPlayer 2: Bo\nPlayer 4: Di",
        "Red: Ada\nBlue: Bo\nPlayer 3: Cy, who watched",
        "Red: Ada\nBlue: Bo\nPlayer 1: Ada\nPlayer 2: Bo\nPlayer 3: none",
    ],
)
def test_a_stray_player_key_leaves_a_game_for_two(headers):
    assert gamefile.parse(f"{headers}\n2x2 b1 d1 a2").game.movers == (1, 2, 1)


async def test_computers_take_their_turns_and_undo_takes_back_a_persons_line_with_the_replies(services):
    seat = await services.classic(among("Ada,easy,hard,Bo", "3x3"))
    await draw(seat, "b1")
    assert (seat.state.game.movers, seat.state.record.turn, seat.state.sides) == ((1, 2, 3), 4, (1, 4))
    await seat.play(seat.state.game.empty_slots[-1], seat.state.revision)
    assert (await services.classic()).state.record == seat.state.record
    await seat.undo()
    assert seat.state.game.movers == (1, 2, 3)
    await seat.undo()
    assert seat.state.game.movers == ()
    with refused("no-hint"):
        await seat.hint()


@on_both_databases
async def test_again_passes_the_opening_line_round_and_the_tally_lasts_an_evening(
    services, clock, database_url
):
    seat, tallies, openers = await services.classic(among("Ada,Bo,Cy", "2x3/icelandic")), [], []
    with refused("no-rematch"):
        await seat.again()
    for _ in range(4):
        await finish(seat)
        openers.append(seat.state.game.movers[0])
        tallies.append(await seat.tally())
        await seat.again()
    assert openers == [1, 2, 3, 1] and Setup.of(seat.state) == among("Ada,Bo,Cy", "2x3/icelandic")
    a_round = sum(tallies[0])
    assert tallies[2] == (a_round,) * 3 and tallies[3] == tuple(a_round + won for won in tallies[0])
    await seat.new_game(among("Ada,Bo,Di"))
    await finish(seat)
    assert max(await seat.tally()) == 1
    await seat.new_game(among("Cy,Ada,Bo", "2x3/icelandic"))
    await finish(seat)
    assert sum(await seat.tally()) == 5 * a_round
    await seat.undo()
    await finish(seat)
    assert sum(await seat.tally()) == 5 * a_round
    clock.advance(EVENING_ENDS_AFTER_SECONDS + 1)
    await seat.again()
    await finish(seat)
    assert sum(await seat.tally()) == a_round


@pytest.mark.parametrize("seats", ["Ada,easy", "easy,Ada,hard"])
async def test_such_games_count_against_no_level(services, seats):
    seat = await services.classic(among(seats))
    for _ in range(3):
        await finish(seat)
        assert await seat.suggestion() is None
        await seat.again()
    results = await services.account.read(lambda tx, player_id: Training(tx).against_computer(player_id))
    assert set(results.values()) == {results["expert"]}
    assert len(await services.archive.games_of(services.profile.id)) == 3


async def test_names_are_offered_from_last_time_and_from_this_machine(services):
    await services.account.switch("Gran")
    await services.account.switch("Ada")
    await finish(await services.classic(among("Bo,Blue,hard")))
    await services.classic(Setup())
    offered = await regulars(services.account)
    assert (offered.last_time, offered.names) == (("Bo", "Blue", "hard"), ("Bo", "Ada", "Gran"))


async def test_a_server_offers_nothing_of_other_visitors(visit):
    ada, stranger = await visit("ada"), await visit("stranger")
    await stranger.account.rename("Stranger")
    await finish(await stranger.classic(among("Secret,Hidden")))
    await ada.account.rename("Ada")
    assert (await regulars(ada.account)).names == ("Ada",)


async def test_a_backup_keeps_a_game_that_the_third_seat_opened(services, default_url, tmp_path):
    seat = await services.classic(among("Ada,Bo,Cy"))
    for _ in range(2):
        await finish(seat)
        await seat.again()
    await draw(seat, "b1")
    await admin(default_url, "backup", tmp_path / "backup.db")
    await admin(tmp_path / "restored.db", "restore", tmp_path / "backup.db")
    restored = Database(tmp_path / "restored.db")
    record = await restored.read(lambda tx: Games(tx).get(seat.state.record.id))
    await restored.close()
    assert (record.game, record.game.movers, record.seats) == (seat.state.game, (3,), ("Ada", "Bo", "Cy"))


def gift(game, slot):
    game, before = game.play(slot), sum(game.score)
    while (taking := next(filter(game.closes, game.empty_slots), None)) is not None:
        game = game.play(taking)
    return sum(game.score) - before


def test_among_three_every_level_takes_and_plays_safe_and_the_harder_gives_less():
    random, excess = Random(1), dict.fromkeys(("easy", "medium", "hard"), 0)
    for _ in range(25):
        game = Game.of(Start(Board(5, 5)).among(3))
        while not game.over:
            lines = {level: simple_line(game, level, random) for level in excess}
            if any(map(game.closes, game.empty_slots)):
                assert all(map(game.closes, lines.values()))
            elif any(map(game.is_safe, game.empty_slots)):
                assert all(map(game.is_safe, lines.values()))
            else:
                least = min(gift(game, slot) for slot in game.empty_slots)
                for level, slot in lines.items():
                    excess[level] += gift(game, slot) - least
            game = game.play(lines["hard"])
    assert excess["easy"] > 2 * excess["medium"] > excess["hard"] == 0
