"""Who a browser is."""

import re

import pytest
from aiohttp import WSServerHandshakeError

from dots_tui import belongings
from dots_tui.accounts.browsers import fingerprint_of
from dots_tui.accounts.identity import MAX_KEYS
from dots_tui.accounts.queries import Players
from dots_tui.belongings import prune_guests
from dots_tui.games.clocks import parse_clock
from dots_tui.online.terms import Terms
from tests.support.admin import admin, contents
from tests.support.clients import TextClient, new_key
from tests.support.play import refused, win_match


async def test_a_browser_is_remembered_by_a_cookie_that_is_stored_hashed(serve, sqlite_url):
    _, visit = await serve()
    ada = await visit()
    await (await ada.profile()).rename("Ada")
    (cookie,) = ada.http.cookie_jar
    assert cookie["httponly"] and cookie["samesite"] == "Lax" and not cookie["secure"]
    await (await ada.socket()).sees("Ada")
    stored = contents(sqlite_url)
    assert len(stored["player"]) == 1 and ada.cookie not in str(stored)


async def test_a_cookie_that_the_server_did_not_give_is_replaced(serve):
    _, visit = await serve()
    victim = await visit(headers={"Cookie": "dots=planted"})
    await (await victim.socket()).sees("guest-")
    assert victim.cookie not in (None, "planted")


async def test_a_name_makes_a_browser_a_full_player(visit, database, clock, database_url):
    named, nameless, keyed = [await visit(key) for key in (fingerprint_of("a"), fingerprint_of("b"), "key")]
    await named.account.rename("Ada")
    await nameless.account.rename(nameless.account.profile.name)
    assert (named.account.profile.guest, nameless.account.profile.guest) == (False, True)
    for player in (named, keyed):
        await player.online.seek(Terms(clock=parse_clock("5+3")))
    assert (await keyed.online.seat(keyed.online.inbox.game_id)).state.record.live.rated
    for player in (named, nameless):
        await player.close()
    clock.advance(400 * 86_400)
    await prune_guests(database, days=30)
    left = await database.read(
        lambda tx: [Players(tx).get(one.account.profile.id) for one in (named, nameless)]
    )
    assert left == [named.account.profile, None]


async def test_fresh_cookies_use_up_the_addresss_new_profiles(visit, live_play):
    for _ in range(3000 - 1):
        live_play.backend.quota.add_profile("127.0.0.1")
    await visit(fingerprint_of("last"))
    with refused("rate-limited"):
        await visit(fingerprint_of("one too many"))
    await visit(fingerprint_of("last"))


async def test_a_link_code_brings_a_browser_and_its_scores_to_a_key(connect, engine):
    browser, keyed = await connect(fingerprint_of("a")), await connect("key")
    seat = await browser.streak()
    await win_match(seat, engine)
    with refused("unsaved-streak"):
        await belongings.link(browser.account, await keyed.account.link_code())
    await seat.save("Ada")
    await belongings.link(browser.account, await keyed.account.link_code())
    assert browser.account.profile == keyed.account.profile
    assert [row.player_id for row in await keyed.hall.rows(None)] == [keyed.account.profile.id]


async def test_a_link_code_brings_a_key_to_a_browser(connect):
    browser, keyed = await connect(fingerprint_of("a")), await connect("key")
    await belongings.link(keyed.account, await browser.account.link_code())
    assert keyed.account.profile.id == browser.account.profile.id and not keyed.account.profile.guest


async def test_a_code_is_spent_only_by_the_sites_own_post(serve, database_url):
    port, visit = await serve()
    phone = await visit()
    await (await phone.profile()).rename("Old")
    before = phone.cookie
    async with await TextClient.open(port, new_key()) as ada:
        await ada.ask("name Ada")
        path = f"/join/{(await ada.ask('link'))['code']}"
        status, page = await phone.get(path)
        assert status == 200 and "Ada" in page and "replace the profile <bdi>Old" in page
        for origin in ("http://elsewhere.example", "null", ""):
            assert (await phone.post(path, origin)).status == 403
        reply = await phone.post(path)
        assert (reply.status, reply.headers["Location"]) == (303, "/") and phone.cookie != before
        await (await phone.socket()).sees("Ada")
        assert (await (await visit()).post(path)).status == 404
        assert (await ada.ask("keys"))["keys"][1:] == [fingerprint_of(phone.cookie)]


@pytest.mark.slow
async def test_a_guests_code_opens_any_number_of_browsers_and_outlives_their_naming(serve):
    port, visit = await serve()
    async with await TextClient.open(port) as guest:
        code = guest.hello["resume"]
    for _ in range(MAX_KEYS + 1):
        phone = await visit()
        assert (await phone.post(f"/join/{code.upper()}")).status == 303
    await (await phone.profile()).rename("Ada")
    async with await TextClient.open(port) as again:
        hello = await again.ask(f"resume {code}")
        assert (hello["name"], hello["guest"]) == ("Ada", False)


@pytest.mark.slow
async def test_signing_out_ends_the_cookie_and_gives_a_way_back(serve):
    _, visit = await serve()
    shared = await visit()
    app, other_tab = await shared.profile(), await shared.socket()
    await app.rename("Ada")
    app.type("o")
    await app.sees("Write it down")
    code, cookie = re.search(r"(\w{4}-){4}\w{4}", app.text)[0], shared.cookie
    app.type("y")
    for tab in (app, other_tab):
        assert await tab.ended() == {"reason": "removed", "line": "You are signed out."}
    await (await shared.socket()).sees("guest-")
    assert shared.cookie != cookie
    await shared.post(f"/join/{code}")
    await (await shared.socket()).sees("Ada")


async def test_a_typed_code_is_confirmed_and_never_part_of_an_address(serve):
    port, visit = await serve()
    async with await TextClient.open(port) as guest:
        code, name = guest.hello["resume"], guest.hello["name"]
    shared = await visit()
    asked = await shared.post("/join", data={"code": f" {code.upper()} "})
    page = await asked.text()
    assert asked.status == 200 and name in page and "action=" not in page and shared.cookie is None
    form = dict(re.findall(r'type="hidden" name="(.*?)" value="(.*?)"', page))
    assert (await shared.post("/join", "http://elsewhere.example", data=form)).status == 403
    assert (await shared.post("/join", data=form)).headers["Location"] == "/"
    await (await shared.socket()).sees(name)
    for wrong in ("", "<b>"):
        assert (await shared.post("/join", data=form | {"code": wrong})).status == 404


async def test_a_guest_with_a_code_can_end_their_only_browser(connect):
    guest, browser = await connect(), await connect(fingerprint_of("a"))
    await belongings.link(browser.account, await guest.account.link_code())
    await guest.account.remove_key(fingerprint_of("a"))
    assert await guest.account.keys() == []


async def test_removing_a_code_ends_whoever_came_by_it(connect):
    first, browser = await connect(), await connect(fingerprint_of("a"))
    code, by_name, by_resume, other = first.account.resume_code, *[await connect() for _ in range(3)]
    await belongings.link(browser.account, await first.account.link_code(), stay=True)
    await browser.account.rename("Ada")
    await by_name.account.arrive_as(code)
    for one in (by_resume, other):
        await one.account.resume(code)
    ended = []
    for one in (first, by_name, by_resume, other, browser):
        one.account.endings.add(lambda _, one=one: ended.append(one))
    await other.account.resume((await connect()).account.resume_code)
    (as_key,) = {key.fingerprint for key in await browser.account.keys()} - {fingerprint_of("a")}
    with refused("key-in-use"):
        await by_resume.account.remove_key(as_key)
    await browser.account.remove_key(as_key)
    assert set(map(id, ended)) == set(map(id, (first, by_name, by_resume)))


@pytest.mark.slow
async def test_a_banned_browser_is_thrown_out_and_kept_out(serve, sqlite_url):
    _, visit = await serve()
    ada = await visit()
    app = await ada.profile()
    await app.rename("Ada")
    await admin(sqlite_url, "ban", "player", "Ada")
    for socket in (app, await ada.socket()):
        assert "banned" in (await socket.ended())["line"]


@pytest.mark.slow
@pytest.mark.parametrize("loss", ["from the file", "from the profile"])
async def test_a_private_server_is_private_to_browsers(serve, tmp_path, loss):
    key, spare, allowed = new_key(), new_key(), tmp_path / "allowed"
    allowed.write_bytes(key.export_public_key() + spare.export_public_key())
    port, visit = await serve(allowed_keys=allowed)
    phone = await visit()
    for path in ("/", "/room/a", "/hall", "/hall.json", "/game/1", "/game/1.svg", "/game/1.txt", "/nothing"):
        assert (await phone.get(path))[0] == 403
    with pytest.raises(WSServerHandshakeError, match="403"):
        await phone.socket()
    assert [(await phone.get(path))[0] for path in ("/join", "/static/dots.css")] == [200, 200]

    async with await TextClient.open(port, key) as member:
        await phone.post(f"/join/{(await member.ask('link'))['code']}")
    assert (await phone.get("/hall"))[0] == 200
    app = await phone.profile()
    if loss == "from the file":
        allowed.write_bytes(spare.export_public_key())
    else:
        await app.tap_on("SHA256:")
        await app.tap_on("Yes, remove")
    assert (await app.ended())["reason"] == "private"
    assert (await phone.get("/hall"))[0] == 403


async def test_no_guests_code_gets_past_allowed_keys(serve, tmp_path, connect):
    guest, allowed = await connect(), tmp_path / "allowed"
    allowed.write_bytes(new_key().export_public_key())
    _, visit = await serve(allowed_keys=allowed)
    phone = await visit()
    for code in (guest.account.resume_code, await guest.account.link_code()):
        assert (await phone.post(f"/join/{code}")).status == 403
    assert phone.cookie is None
