from random import Random

import pytest

from dots_tui.learn import analyst, explorer, variations
from dots_tui.learn.explorer import Explorer
from dots_tui.learn.setting_up import box_moved, playable, read_typed, start_of, toggled
from dots_tui.learn.variations import Variations
from dots_tui.notation import line_name, parse_start, start_name
from dots_tui.online.terms import Terms
from dots_tui.rules import Board, Game, Start
from tests.support.games import THROWN, game_of
from tests.support.play import draw, refused
from tests.support.positions import enumerated
from tests.support.waiting import until


def test_a_variation_branches_off_and_leaves_the_main_line_alone():
    game = game_of(THROWN)
    tree = Variations(game, 16)
    tree.play(game.lines[17])
    tree.play(game.lines[16])
    assert tree.alternative.game == game.after(17)
    tree.step(-2)
    tree.play(game.lines[17])
    assert len(tree.here.parent.children) == 2 and tree.here.children
    tree.delete()
    assert tree.alternative is None
    tree.step(-99)
    assert tree.here is tree.root
    tree.step(99)
    assert tree.here.game == game
    with refused("line-taken"):
        tree.play(0)


def test_a_board_holds_only_so_many_lines_until_some_are_deleted(monkeypatch):
    monkeypatch.setattr(variations, "MAX_LINES", 3)
    tree = Variations(Game.of(Board(3, 3), [0, 1, 2]), 1)
    with refused("bad-line"):
        tree.play(5)
    tree.play(1)
    tree.delete()
    tree.play(5)
    tree.play(6)
    assert tree.here.game.lines == (0, 5, 6)


def test_any_edits_leave_a_position_that_its_word_gives_back():
    random, start = Random(1), Start(Board(2, 3), turn=2)
    for slot in random.choices(range(16), k=400):
        before, start = start, toggled(start, slot)
        assert start.drawn ^ before.drawn == 1 << slot
        if start.score[1] and random.random() < 0.3:
            start = box_moved(start, 1)
        assert start_of(read_typed(start_name(start)).game) == start


def test_a_full_board_is_no_position():
    with refused("bad-position"):
        playable(Start(Board(1, 1), 0b1111, (1, 0)))


@pytest.mark.parametrize(
    "text", ["3x3/b1c2/blue", " 3X3/C2B1/0-0/Blue\n", "https://example.org/board/3x3%2Fb1c2/blue"]
)
def test_a_position_is_read_from_its_word_or_its_link(text):
    assert read_typed(text).game.start == parse_start("3x3/b1c2/blue")


def test_a_game_is_read_with_its_lines_and_a_wrong_position_gets_the_cause():
    assert read_typed(f"Red: Ada\r\n{THROWN}").game == game_of(THROWN)
    with refused("bad-position") as caught:
        read_typed("3x3/b1a2c2b3")
    assert "must add up to 1" in caught.value.message


async def test_the_continuation_is_best_play_by_both_to_the_end(services):
    game, seen = Game.of(start_of(game_of(THROWN).after(14))), []
    found = Explorer(services, lambda: seen.append(len(found.continuation(game))))
    await found.explore(game)
    assert seen == [*range(1, 11)]
    for slot in found.continuation(game):
        values = enumerated(game)
        assert values[slot] == max(values.values()) and found.known(game).analysis.values == values
        game = game.play(slot)
    assert game.over


async def test_an_estimate_has_one_suggestion_and_only_so_many_are_kept(services, monkeypatch):
    for module, name in (analyst, "QUICK_MS"), (analyst, "DEEP_MS"), (explorer, "SUGGESTION_MS"):
        monkeypatch.setattr(module, name, 1)
    monkeypatch.setattr(explorer, "MOST_KEPT", 2)
    found, games = Explorer(services), [Game.of(Start(Board(9, 9), 1 << slot)) for slot in range(3)]
    for game in games:
        await found.explore(game)
    assert not found.known(game).analysis.exact and len(found.continuation(game)) == 1
    assert [bool(found.known(game)) for game in games] == [False, True, True]


async def test_there_is_no_analysis_during_a_live_game_even_of_what_is_known(visit):
    ada, bo = await visit("ada"), await visit("bo")
    found, game = Explorer(ada), game_of(THROWN).after(20)
    await found.explore(game)
    await ada.online.room("attic", Terms())
    await bo.online.room("attic", Terms())
    await until(lambda: ada.online.inbox.playing)
    for ask in found.explore, found.best_line:
        with refused("game-in-progress"):
            await ask(game)
    assert found.refusal and not (found.known(game) or found.continuation(game))
    await (await bo.online.seat(ada.online.inbox.game_id)).resign()
    await found.explore(game)
    assert found.known(game) and not found.refusal


async def test_a_streak_position_cannot_be_set_up_and_analysed(visit):
    ada = await visit("ada")
    seat = await ada.streak()
    await seat.start()
    await seat.settled()
    await draw(seat, line_name(seat.state.game.board, seat.state.game.empty_slots[0]))
    with refused("game-in-progress"):
        await Explorer(ada).explore(Game.of(start_of(seat.state.game)))
    seat.close()


async def test_every_search_is_charged_to_the_player(services, engine, monkeypatch):
    payers, ask = set(), engine._ask

    async def noted(kind, game, ms, who, *rest, **more):
        payers.add((kind, who))
        return await ask(kind, game, 1, who, *rest, **more)

    monkeypatch.setattr(engine, "_ask", noted)
    await Explorer(services).explore(game := Game.of(Board(9, 9), [0]))
    await Explorer(services).best_line(game)
    assert payers == {(kind, services.account.profile.id) for kind in ("lines", "hint")}
