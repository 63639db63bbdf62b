"""`--members-only`, at both doors."""

import asyncssh
import pytest

from dots_tui import belongings
from tests.support.clients import TextClient, new_key
from tests.support.clients import connect as dial
from tests.support.roster import with_code

NOBODYS = "aaaa-bbbb-cccc-dddd-eeee"


async def test_the_roster_gets_in_by_code_key_and_browser_and_nobody_else(serve, enrol, connect):
    code, guest, key = (await enrol("Ada"))["Ada"], (await connect()).account, new_key()
    laptop, pupil = await connect(key.get_fingerprint()), await connect()
    await pupil.account.resume(code)
    await belongings.link(laptop.account, await pupil.account.link_code())
    port, visit = await serve(members_only=True)

    for stranger in (None, new_key()):
        with pytest.raises(asyncssh.Error, match="members only"):
            await dial(port, stranger, password="")
    for wrong in (NOBODYS, guest.resume_code):
        with pytest.raises(asyncssh.Error, match="nobody on its roster"):
            await with_code(port, wrong, key)
    async with await with_code(port, code.upper()) as by_code:
        assert (await by_code.ask(f"resume {guest.resume_code}"))["code"] == "private"
        assert by_code.hello["name"] == "Ada"
    async with await among_keys(port, [new_key(), key]) as by_key:
        assert by_key.hello["name"] == "Ada"
        assert (await by_key.ask(f"link {await guest.link_code()}"))["code"] == "private"

    browser = await visit()
    assert [(await browser.get(path))[0] for path in ("/", "/hall.json", "/join")] == [403, 403, 200]
    for wrong in (guest.resume_code, await guest.link_code()):
        assert (await browser.post(f"/join/{wrong}")).status == 403
    assert (await browser.post(f"/join/{code}")).status == 303
    assert (await browser.get("/hall.json"))[0] == 200
    await (await browser.socket()).sees("Ada")


async def test_signing_in_leads_on_to_the_invitation_and_never_to_another_site(serve, enrol):
    code = (await enrol("Ada"))["Ada"]
    browser = await (await serve(members_only=True))[1]()
    form = "/join?next=%2Ftournament%2Fcup"
    assert f'action="{form}"' in (await browser.get("/tournament/cup"))[1]
    assert f'action="{form}"' in await (await browser.post(form, data={"code": NOBODYS})).text()
    assert 'action="/join"' in (await browser.get(f"/join/{NOBODYS}"))[1]
    for path, location in {
        form: "/tournament/cup",
        "/join?next=//example.org": "/",
        "/join?next=/%5Cexample.org": "/",
        "/join?next=https://example.org": "/",
    }.items():
        reply = await browser.post(path, data={"code": code, "confirmed": "yes"})
        assert reply.headers["Location"] == location


async def among_keys(port, keys):
    return await TextClient.open(port, connection=await dial(port, keys[0], client_keys=keys))


@pytest.mark.parametrize("members_only", [True, False])
async def test_allowed_keys_alone_keep_the_roster_out(serve, enrol, tmp_path, members_only):
    code, teacher = (await enrol("Ada"))["Ada"], new_key()
    teacher.write_public_key(tmp_path / "keys")
    port, visit = await serve(members_only=members_only, allowed_keys=tmp_path / "keys")
    (await TextClient.open(port, teacher)).drop()
    assert (await (await visit()).post(f"/join/{code}")).status == (303 if members_only else 403)
    if members_only:
        (await with_code(port, code)).drop()
    else:
        with pytest.raises(asyncssh.Error, match="private"):
            await with_code(port, code)


@pytest.mark.parametrize("members_only", [True, False])
async def test_whoever_has_signed_out_is_offered_a_guests_game_only_where_guests_get_in(serve, members_only):
    browser = await (await serve(members_only=members_only))[1]()
    assert ("Play as a guest" in (await browser.get("/signed-out"))[1]) != members_only
