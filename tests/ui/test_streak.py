import pytest

from dots_tui.destination import Destination
from dots_tui.notation import line_name
from tests.support.play import lose_match, win_match
from tests.ui.driving import playing

STREAK = Destination("streak")


async def hall(services):
    return [(row.name, row.streak) for row in await services.hall.rows(None)]


async def test_the_board_waits_for_start_and_the_ai_opens(services):
    async with playing(services) as user:
        await user.press("enter")
        assert user.shows("Streak 0 · Careless") and not user.page.state.record.started
        await user.press("enter")
        await user.sees("Your turn")
        assert user.page.state.game.movers == (1,)
        await user.press("i", "u", "c")
        assert (
            user.page.state.game.movers == (1,)
            and not user.page.stage.board.position.marks
            and not user.shows("Hint")
        )


async def test_a_match_save_score_and_quit_by_taps_alone_on_a_phone(services, engine):
    async with playing(services, size=(40, 20)) as user:
        await user.tap("Streak")
        await user.tap("Start")
        await user.page.seat.settled()
        while not user.page.state.record.over:
            game = user.page.state.game
            values = (await engine.line_values(game, ms=None)).values
            await user.draw(line_name(game.board, max(values, key=values.get)))
            await user.page.seat.settled()
        await user.sees("Personal best, not saved.")
        assert user.text.count("P") > 5 and await hall(services) == []
        await user.tap("Save score")
        await user.tap(" Save ")
        assert user.shows("You are #1")
        await user.tap("Quit")
        assert user.app.return_code == 0
    assert await hall(services) == [("Player", 1)]


@pytest.mark.slow_variants
@pytest.mark.parametrize(
    ("site", "way"), [("https://d.example", "https://d.example/streak"), ("", "ssh -t HOST streak")]
)
async def test_a_score_is_saved_under_the_ssh_user_name_and_gives_a_line_to_share(visit, engine, site, way):
    guest = await visit(user_name="ann")
    guest.web_url = site
    async with playing(guest, STREAK, (40, 20)) as user:
        await win_match(user.page.seat, engine)
        for button in ("Save score", " Save ", "Share"):
            await user.tap(button)
        await user.press("enter")
        assert user.app.clipboard == f"My streak at Dots and Boxes: 1 win in a row. Can you beat it? {way}"
    assert await hall(guest) == [("ann", 1)]


async def test_a_closed_card_opens_again_and_new_keeps_the_streak(services, engine):
    async with playing(services, STREAK) as user:
        await win_match(user.page.seat, engine)
        await user.sees("Save score")
        await user.press("escape")
        assert not user.shows("Save score")
        await user.tap("Result")
        assert user.shows("Save score")
    async with playing(services, STREAK) as user:
        await user.sees("Save score")
        await user.press("n")
        assert user.shows("Streak 1") and user.shows("Match 2") and user.card is None


@pytest.mark.slow
async def test_a_loss_offers_no_save(services, engine):
    async with playing(services, STREAK) as user:
        for _ in range(2):  # Past the careless AI, which can lose even to the worst play.
            await win_match(user.page.seat, engine)
        await lose_match(user.page.seat, engine)
        await user.sees("You lose")
        await user.press("s")
        assert user.shows("Streak 2 ended") and user.shows("Sharp AI") and not user.shows("Save")
        assert not user.shows("Streak 0")


@pytest.mark.slow
async def test_the_top_new_names_the_loss_and_defaults_to_no(services, engine):
    async with playing(services, STREAK) as user:
        for _ in range(4):
            await win_match(user.page.seat, engine)
        await user.sees("4 wins in a row")
        await user.press("n", "z")
        assert user.shows("lose your streak of 4")
        await user.press("enter")
        assert user.shows("Streak 4 · Sharp")
        await user.press("z", "y")
        assert user.shows("Streak 0") and user.shows("Start")


async def test_a_refused_name_keeps_the_form_open(services, engine):
    async with playing(services, STREAK) as user:
        await win_match(user.page.seat, engine)
        await user.sees("Save score")
        await user.press("s", *"q" * 30, "enter")
        assert user.shows("at most 20")
        await user.press("ctrl+u", *"José", "enter")
    assert await hall(services) == [("José", 1)]


@pytest.mark.slow
async def test_review_and_replay_are_one_key_from_the_card(services, engine):
    async with playing(services, STREAK) as user:
        await win_match(user.page.seat, engine)
        await user.sees("Review")
        for key, screen in (("r", "ReviewScreen"), ("p", "ReplayScreen")):
            await user.press(key)
            assert type(user.page).__name__ == screen
            await user.press("escape")
            assert user.shows("Save score")


async def test_two_windows_show_one_run(connect):
    async with playing(await connect("k"), STREAK) as one, playing(await connect("k"), STREAK) as two:
        await one.press("enter")
        await two.sees("Your turn")
        await one.sees("Your turn")
        assert one.rows[1:] == two.rows[1:]


async def test_the_board_behind_two_cards_follows_another_window(connect, engine):
    async with playing(await connect("k"), STREAK, (40, 20)) as user:
        elsewhere = await (await connect("k")).streak()
        await win_match(elsewhere, engine)
        await user.sees("Save score")
        await user.press("s")
        await elsewhere.start()
        await user.sees("You 0")
        elsewhere.close()


@pytest.mark.slow
async def test_a_match_that_ends_under_another_page_replaces_the_last_result(connect, engine):
    async with playing(await connect("k"), STREAK) as user:
        elsewhere, seat = await (await connect("k")).streak(), user.page.seat
        await win_match(elsewhere, engine)
        await user.sees("1 win in a row")
        await user.press("escape", "enter", "?")
        await win_match(elsewhere, engine)
        await user.until(lambda: seat.state.record.streak == 2)
        await user.press("escape")
        assert user.shows("2 wins in a row")
        elsewhere.close()
