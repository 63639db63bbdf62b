"""Made the files beside it. It is written against the first release, 97a862d, and runs only in a checkout of that:

PYTHONPATH=.:server python PATH/TO/record.py
"""
# isort: skip_file

import asyncio
import json
import lzma
import re
import runpy
import subprocess
import tempfile
from pathlib import Path

from dots_tui.play.account import Account
from dots_tui.play.classic import Setup

from dots_server.online import Hub
from dots_tui.engine import Engine
from dots_tui.play.backend import Backend
from dots_tui.play.learn import progress
from dots_tui.play.learn.analyst import analyse
from dots_tui.play.learn.review import Review
from dots_tui.play.online import parse_terms
from dots_tui.play.records import Settings
from dots_tui.play.services import Services
from dots_tui.rules import Board
from dots_tui.storage import Database
from tests.server.online.games import meet, quick_play
from tests.support.admin import admin, contents
from tests.support.databases import Postgres
from tests.support.play import draw, lose_match, play_out, until, win_match

HERE = Path(__file__).parent
survey = runpy.run_path(str(HERE.parent / "survey.py"))


async def play_alone(services, name):
    engine = services.backend.engine
    await services.account.set_settings(Settings("light", ascii=True, pace="fast"))
    run = await services.streak()
    await win_match(run, engine)
    await run.save(name)
    await run.reset()
    for _ in range(2):
        await win_match(run, engine)
    await run.save(name)
    await run.start()
    await lose_match(run, engine)
    await win_match(run, engine)
    await run.start()
    await run.settled()
    seat = await services.classic(Setup(Board(2, 2), "friend"))
    await play_out([seat])
    await analyse(services.backend, Review(seat.state.game), seat.state.record.id)
    await seat.new_game(Setup(Board(4, 6), "hard"))
    await draw(seat, "b1")
    for item in ("lesson:chains", "puzzle:7"):
        await progress.complete(services, item)


async def fill_machine(backend):
    services = Services(backend, Account(backend, local=True))
    services.instant = True
    for name in ("Expert", "Ada"):
        await services.account.switch(name)
        await play_alone(services, name)


async def fill_server(backend, url):
    """Leaves it as a crash would, with connections and an offer listed. Returns a guest's code."""
    hub = Hub(backend.store, backend)
    await hub.start()

    async def visit(name=None):
        account = Account(backend, local=False, key=name and survey["key_of"](name).get_fingerprint())
        services = Services(backend, account, hub.connect(account, "192.0.2.1", str))
        services.instant, services.bot = True, name == "Robot"
        await services.start()
        if name:
            await account.rename(name)
        return services

    ada, jose, robot, lookalike, *_ = [await visit(name) for name in survey["NAMES"]]
    guest, laptop, gone, banned = [await visit(name) for name in (None, "laptop", "Gone", "Mallory")]
    await ada.account.rename("Adelaide")
    await laptop.account.link(await ada.account.link_code())
    await jose.account.link_code()
    for services, name in ((ada, "Ada"), (robot, "Robot"), (guest, "李雷")):
        await play_alone(services, name)
    for rival in [jose] * 5 + [lookalike] * 4 + [gone]:
        seats = await quick_play(ada, rival)
        await play_out(seats, 2)
        await next(seat for seat in seats if seat.state.record.names[seat.state.you - 1] != "Ada").resign()
    game_id = (await quick_play(jose, robot))[0].state.record.id
    await play_out([await jose.online.seat(game_id), await robot.online.seat(game_id, bot=True)])
    await (await meet(ada, jose))[0].resign()
    await play_out(await meet(ada, jose, "2x2 0.05+0"), 2)
    await until(lambda: not (ada.online.inbox.playing or jose.online.inbox.playing))
    await gone.account.delete()
    await play_out(await meet(guest, jose, "3x3 180+0"), 5)
    await ada.online.seek(parse_terms("4x4 none"))
    await admin(url, "ban", "player", banned.account.profile.name)
    await admin(url, "ban", "address", "203.0.113.0/24")
    for task in hub._tasks:
        task.cancel()
    return guest.account.resume_code


def keep(name, data):
    (HERE / f"{name}.xz").write_bytes(lzma.compress(data))


def keep_sqlite(path):
    for part in (path, Path(f"{path}-wal")):
        keep(part.name, part.read_bytes())


def finished(url):
    return [row["id"] for row in contents(url)["game"] if row["winner"] is not None]


async def main(home, postgres):
    engine, facts = Engine(table_mb=16), {}
    database = Database(home / "local.db")
    await fill_machine(Backend(database, engine))
    await database.close()
    keep("local.db", (home / "local.db").read_bytes())
    asked = {"game_ids": finished(home / "local.db")}
    facts["local"] = {"asked": asked, "said": await survey["of_machine"](home, **asked)}

    for kind, url in (("sqlite", home / "server.db"), ("postgres", postgres.new_database())):
        await admin(url, "restore", home / "empty.db")  # Only a restore fills the table of that name.
        database = Database(url)
        code = await fill_server(Backend(database, engine), url)
        assert all(contents(url, but=()).values())
        if kind == "sqlite":
            keep_sqlite(url)
        else:
            dump = subprocess.check_output([postgres.bin / "pg_dump", "--inserts", "--no-owner", url])
            keep("postgres.sql", re.sub(rb"(?m)^(\\|--).*\n", b"", dump))
            await admin(url, "backup", home / "backup.db")
            keep("backup.db", (home / "backup.db").read_bytes())
        await database.close()
        asked = {"guest_code": code, "game_ids": finished(url)}
        facts[kind] = {"asked": asked, "said": await survey["of_server"](home, url, **asked)}
    await engine.close()
    keep("said.json", json.dumps(facts).encode())


async def make_empty(path):
    await (database := Database(path)).open()
    await database.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Postgres() as server:
        asyncio.run(make_empty(Path(folder, "empty.db")))
        asyncio.run(main(Path(folder), server))
