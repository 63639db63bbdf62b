"""The app, through real SSH connections into a terminal emulator."""

import asyncio
import gc
import re

import pytest
from structlog.testing import capture_logs

from dots_server.session.session import ServedApp
from dots_tui.accounts import identity
from dots_tui.accounts.profile import Settings
from dots_tui.accounts.queries import Bans, Players
from dots_tui.ui.screens.home import HomeScreen
from tests.support.clients import RIGHT, Terminal, TextClient, connect, new_key
from tests.support.playing import best_line, first_empty, type_line
from tests.support.server import server_here
from tests.support.waiting import until

FRIENDLY = "classic --size 2x2 --vs friend"


async def test_win_a_streak_match_save_the_score_and_see_it_from_another_connection(port, engine):
    key = new_key()
    alongside = await TextClient.open(port, key)
    await alongside.ask("streak", type="state")
    terminal = await Terminal.open(port, key=key)
    await terminal.sees("Hall of Fame")
    terminal.type("s\r")
    while (state := await alongside.next(type="state"))["winner"] is None:
        if state["turn"] == 2:
            await terminal.sees("Your turn")
            type_line(terminal, await best_line(engine, state))
    await terminal.sees("You win!")
    terminal.type("s\x15[@click=app.quit]x\r")
    await terminal.sees("You are #1")
    other = await Terminal.open(port)
    await other.tap_on("Hall of Fame")
    await other.sees("[@click=app.quit]x")


async def test_a_whole_game_and_quitting_by_taps_on_a_phone(port):
    terminal = await Terminal.open(port, FRIENDLY, size=(40, 20))
    await terminal.sees("Red's turn")
    rows = terminal.screen.display
    top = next(y for y, row in enumerate(rows) if re.fullmatch(r" *a +b +c +d +e *", row))
    columns = [rows[top].index(letter) for letter in "abcde"]
    lines = [next(y for y, row in enumerate(rows) if row.lstrip().startswith(number)) for number in "12345"]
    for row, y in enumerate(lines):
        for x in columns[1 - row % 2 :: 2]:
            terminal.tap(x, y)
    await terminal.sees("wins", "A draw")
    await terminal.tap_on("Quit")
    assert await terminal.ended() == 0


async def test_two_people_play_a_whole_game_while_a_third_watches(port):
    opener = await TextClient.open(port, key := new_key())
    await opener.ask("room den 2x2 none", type="waiting")
    first = await Terminal.open(port, key=key)
    await first.sees("Hall of Fame")
    second = await (await Terminal.open(port, "room den")).skip_name()
    state = await opener.next(type="state")
    spectator = await Terminal.open(port, "room den")
    await spectator.sees("Watching")
    players = {1: first, 2: second}
    while state["winner"] is None:
        await players[state["turn"]].sees("Your turn")
        await spectator.sees(
            *(("Red's turn", "Red again") if state["turn"] == 1 else ("Blue's turn", "Blue again"))
        )
        type_line(players[state["turn"]], first_empty(state))
        state = await opener.next(type="state")
    assert (len(state["lines"]), state["winner"]) == (12, 0)
    for terminal in (first, second, spectator):
        await terminal.sees("A draw")


@pytest.mark.slow_variants
@pytest.mark.parametrize(
    ("public", "shown"),
    [
        (None, "ssh -t -p {port} 127.0.0.1 room den"),
        ("dots.example.org", "ssh -t -p {port} dots.example.org room den"),
        ("dots.example.org:22", "ssh -t dots.example.org room den"),
        ("[2001:db8::1]:2200", "ssh -t -p 2200 2001:db8::1 room den"),
    ],
)
async def test_the_waiting_screen_shows_the_command_for_a_friend(tmp_path, sqlite_url, public, shown):
    async with server_here(tmp_path, database=sqlite_url, public_address=public) as port:
        terminal = await (await Terminal.open(port, "room DEN")).skip_name()
        await terminal.sees(shown.format(port=port))


@pytest.mark.slow
async def test_a_phone_that_dropped_off_has_its_seat_again_at_once(port):
    key = new_key()
    phone = await (await Terminal.open(port, "room den", key)).skip_name()
    await phone.sees("Waiting in room")
    opponent = await TextClient.open(port)
    await opponent.ask("room den", type="state")
    await phone.sees("Your turn")
    phone.connection._transport.pause_reading()
    again = await Terminal.open(port, key=key)
    await again.sees("Your turn")
    type_line(again, "b1")
    assert (await opponent.next(type="state"))["lines"] == ["b1"]


@pytest.mark.parametrize("keys", ["q", "\x03"])
async def test_a_guest_who_quits_is_given_a_code_that_works(port, keys):
    terminal = await Terminal.open(port)
    await terminal.sees("guest-")
    terminal.type(keys)
    assert (await terminal.ended(), terminal.restored) == (0, True)
    name, code = re.search(r"come back as (\S+),.*:\s+(\S+)", terminal.after_app).groups()
    client = await TextClient.open(port)
    assert (await client.ask(f"resume {code}"))["name"] == name


async def test_a_ban_ends_the_app_and_keeps_the_player_out(port, database):
    key = new_key()
    terminal = await Terminal.open(port, key=key)
    await terminal.sees("player-")
    await database.write(
        lambda tx: Players(tx).set_banned(Players(tx).with_key(key.get_fingerprint()).id, True)
    )
    assert (await terminal.ended(), terminal.restored) == (1, True)
    assert "banned" in terminal.after_app
    again = await Terminal.open(port, key=key)
    assert await again.ended() == 1
    assert again.raw == b"dots: This profile is banned from this server.\r\n"


async def test_an_address_ban_ends_the_app(port, database):
    terminal = await Terminal.open(port)
    await terminal.sees("guest-")
    await database.write(lambda tx: Bans(tx).add("127.0.0.1/32"))
    assert (await terminal.ended(), terminal.restored) == (1, True)
    assert "Your address is banned" in terminal.after_app


async def test_an_exception_in_one_app_is_explained_and_touches_nobody_else(port, monkeypatch):
    opens = HomeScreen.action_open
    monkeypatch.setattr(
        HomeScreen, "action_open", lambda _, name: 1 / 0 if name == "hall" else opens(_, name)
    )
    bystander, terminal = await Terminal.open(port), await Terminal.open(port)
    with capture_logs() as logs:
        await terminal.tap_on("Hall of Fame")
        assert (await terminal.ended(), terminal.restored) == (1, True)
    assert "something went wrong" in terminal.after_app
    assert [entry["event"] for entry in logs if "exc_info" in entry] == ["session crashed"]
    await bystander.tap_on("Streak")
    await bystander.sees("AI draws first")


@pytest.mark.slow
async def test_idle_players_are_warned_and_then_leave_unless_they_wait_for_someone(tmp_path, sqlite_url):
    async with server_here(tmp_path, database=sqlite_url, idle_seconds=4) as port:
        thinker = await TextClient.open(port)
        await thinker.ask("room den", type="waiting")

        async def fidget():
            while True:
                thinker.send("")
                await asyncio.sleep(0.2)

        fidgeting = asyncio.create_task(fidget())
        patient = []
        for command, shown in [
            ("room den", "Red's turn"),
            ("room den", "Watching"),
            ("room other", "Waiting"),
        ]:
            patient.append(await Terminal.open(port, command))
            if shown != "Watching":
                await patient[-1].skip_name()
            await patient[-1].sees(shown)
            patient[-1].raw.clear()
        in_menu, in_text = await Terminal.open(port), await TextClient.open(port)
        await in_menu.sees("Still there?")
        assert (await in_menu.ended(), await in_text.ended(), in_menu.restored) == (1, 1, True)
        assert "Disconnected after 4 seconds without input" in in_menu.after_app
        assert re.fullmatch(r"Still there\?.*\nDisconnected after.*\n", in_text.stderr)
        assert not any(client.closed or b"Still there" in client.raw for client in patient)
        assert not thinker.closed
        fidgeting.cancel()


async def test_each_client_gets_its_own_colours_whatever_the_server_runs_under(port, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("TERM", "dumb")
    kinds = {"true": rb"38;2;\d+;", "256": rb"38;5;\d+", "16": rb"\x1b\[(1;)?[39][0-7](;\d+)?m"}
    for term, env, wanted in [
        ("xterm-256color", {}, {"256"}),
        ("linux", {}, {"16"}),
        ("xterm-256color", {"COLORTERM": "truecolor"}, {"true"}),
        ("vt100", {}, set()),
        ("xterm-kitty", {"NO_COLOR": "1"}, set()),
    ]:
        terminal = await Terminal.open(port, FRIENDLY, term=term, env=env)
        await terminal.sees("Red's turn")
        assert {kind for kind, code in kinds.items() if re.search(code, terminal.raw)} == wanted


async def test_without_colour_the_cursor_can_be_followed(port):
    terminal = await Terminal.open(port, FRIENDLY, term="vt100")
    await terminal.sees("Red's turn")

    def reversed_cells():
        return {
            (x, y) for y, row in terminal.screen.buffer.items() for x, cell in row.items() if cell.reverse
        }

    before = reversed_cells()
    terminal.type(RIGHT)
    await until(lambda: reversed_cells() - before and before - reversed_cells())


async def test_resizing_mid_game_loses_nothing(port):
    terminal = await Terminal.open(port, FRIENDLY)
    await terminal.sees("Red's turn")
    type_line(terminal, "b1")
    for size, shown in [((40, 15), "Blue's turn"), ((10, 4), "small"), ((200, 60), "Blue's turn")]:
        await until(lambda: terminal.text.strip())
        terminal.screen.reset()
        terminal.resize(*size)
        await terminal.sees(shown)


@pytest.mark.slow
async def test_thirty_pupils_from_one_address_all_get_in(port):
    pupils = await asyncio.gather(*(Terminal.open(port, "streak") for _ in range(30)))
    for pupil in pupils:
        await pupil.sees("AI draws first")


@pytest.mark.slow
async def test_a_spectator_who_stops_reading_holds_nobody_up(port):
    players = {1: await TextClient.open(port), 2: await TextClient.open(port)}
    await players[1].ask("room den 5x5 none", type="waiting")
    state = await players[2].ask("room den", type="state")
    spectator = await Terminal.open(port, f"watch {state['id']}", window=1024, size=(300, 100))
    await spectator.sees("Watching")
    spectator.channel.pause_reading()

    async def play_hard():
        client = await TextClient.open(port)
        state = await client.ask("classic 3x3 hard")
        while state["winner"] is None:
            if state["turn"] == state["you"]:
                client.send(first_empty(state))
            state = await client.next(type="state")

    others = asyncio.gather(*(play_hard() for _ in range(3)))
    while state["winner"] is None:
        players[state["turn"]].send(first_empty(state))
        state = await players[2].next(type="state")
    await others
    spectator.channel.resume_reading()
    await spectator.sees("wins")


async def test_names_that_look_like_markup_or_sql_show_as_typed_in_the_lobby(port, database):
    names = ["[/]", "[b", "'; --", "José"]
    for name in names:
        fingerprint = (key := new_key()).get_fingerprint()
        await TextClient.open(port, key)
        await database.write(
            lambda tx, f=fingerprint, n=name: identity.rename(tx, Players(tx).with_key(f).id, n)
        )
    terminal = await Terminal.open(port)
    await terminal.tap_on("Online")
    await terminal.skip_name()
    for name in names:
        await terminal.sees(name)


async def test_ascii_mode_sends_no_byte_above_127_from_the_first_frame(port, database):
    key = new_key()
    await database.write(
        lambda tx: Players(tx).set_settings(
            identity.sign_in_with_key(tx, key.get_fingerprint()).id, Settings(ascii=True)
        )
    )
    terminal = await Terminal.open(port, FRIENDLY, key)
    await terminal.sees("Red's turn")
    terminal.type("\r")
    await terminal.sees("Blue's turn")
    terminal.type("q")
    await terminal.ended()
    assert terminal.raw.isascii()


async def test_whoever_offers_several_keys_sees_who_they_are_and_can_link_the_first(port):
    keys = [new_key() for _ in range(3)]
    owner = await TextClient.open(port, keys[2])
    code = (await owner.ask("link"))["code"]
    terminal = await Terminal.open(port, connection=await connect(port, username="me", client_keys=keys))
    await terminal.sees("player-")
    assert owner.hello["name"] not in terminal.text
    await terminal.tap_on("Profile")
    await terminal.sees("Enter a link code")
    terminal.type(f"e{code}\r")
    await terminal.sees(owner.hello["name"])


@pytest.mark.slow
async def test_finished_apps_are_freed(port):
    for keys in ("q", None):
        terminal = await Terminal.open(port, FRIENDLY, new_key())
        await terminal.sees("Red's turn")
        terminal.type(f"{RIGHT}\r")
        await terminal.sees("Blue's turn")
        terminal.type(keys) if keys else terminal.drop()
    await until(
        lambda: gc.collect() >= 0 and not any(type(each) is ServedApp for each in gc.get_objects()),
        seconds=20,
    )


async def test_a_client_whose_locale_is_not_unicode_gets_ascii(port):
    terminal = await Terminal.open(port, FRIENDLY, env={"LC_ALL": "en_US.ISO-8859-1"})
    await terminal.sees("Red's turn")
    assert terminal.raw.isascii()


@pytest.mark.slow
async def test_hover_shows_and_a_storm_of_movement_costs_no_key(port):
    terminal = await Terminal.open(port, FRIENDLY)
    await terminal.sees("Red's turn")
    y, row = next((y, row) for y, row in enumerate(terminal.screen.display) if "●" in row)
    x = row.index("●") + 3
    storm = "".join(f"\x1b[<35;{1 + step % 70};{3 + step % 20}M" for step in range(1000))
    terminal.type(f"{storm}\r{storm}\x1b[<35;{x + 1};{y + 1}M")
    await terminal.sees("Blue's turn")
    await until(lambda: terminal.screen.buffer[y][x].data == "━", lambda: terminal.text)
