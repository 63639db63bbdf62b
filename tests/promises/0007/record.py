"""Made the files beside it. It is written against 0.2.0, e65960a, and runs only in a checkout of that,
with asyncssh 2.24.1:

PYTHONPATH=.:server python PATH/TO/record.py
"""
# isort: skip_file

import asyncio
import csv
import json
import lzma
import re
import runpy
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path
from random import Random

from dots_tui.engine import Engine
from dots_tui.notation import parse_start
from dots_tui.play.accounts.account import Account
from dots_tui.play.accounts.profile import Settings
from dots_tui.play.backend import Backend
from dots_tui.play.games.classic import Setup
from dots_tui.play.learn import mistakes, progress
from dots_tui.play.learn.analyst import analyse
from dots_tui.play.learn.puzzles import all_puzzles
from dots_tui.play.learn.review import Review
from dots_tui.play.learn.rush import Rush
from dots_tui.play.learn.trainer import standing_of
from dots_tui.play.services import Services
from dots_tui.storage import Database
from tests.support.admin import admin, admin_process, contents
from tests.support.clients import TextClient
from tests.support.databases import Postgres
from tests.support.games import THROWN, game_of
from tests.support.live import draw_lines
from tests.support.play import play_out, win_match
from tests.support.roster import with_code
from tests.support.training import reviewed, tried
from tests.support.web import visitor

HERE = Path(__file__).parent
survey = runpy.run_path(str(HERE.parent / "survey.py"))
POSITION = "3x3/f5e6g6f7/0-1/blue"
open_plainly = TextClient.open


async def open_for_positions(*arguments, **options):
    """This release keeps a bot from games that begin at a position, until it asks for them."""
    client = await open_plainly(*arguments, **options)
    await client.ask("positions on", type="ok")
    return client


TextClient.open = open_for_positions


async def play_alone(services):
    """Returns the puzzle rating."""
    await services.start()
    services.instant = True
    await services.account.set_settings(Settings(pace="fast", bell=False))
    await win_match(run := await services.streak(), services.backend.engine)
    await run.save("Ada")
    await reviewed(services, game_of(THROWN))
    await play_out([seat := await services.classic(Setup(parse_start(POSITION), "friend"))])
    await seat.new_game(Setup(parse_start("5x5/icelandic"), "veteran", side=2))
    await seat.settled()
    mistake, *_ = mistakes.to_correct(await mistakes.mistakes_of(services))
    await (drill := mistakes.SecondChance(services, mistake)).attempt(mistake.why.better)
    await drill.save()
    for puzzle, steps in zip(all_puzzles(), ("solve", "miss solve", "hint", "solve"), strict=False):
        await tried(services, puzzle, *steps.split())
    await progress.complete(services, "lesson:chains")
    rush = Rush(services, Random(1))
    for _ in range(7):
        rush.answer(rush.puzzle.winning_slots[0])
    await rush.save()
    return str((await standing_of(services)).rating.points)


async def begun(*players):
    """The state of their new game, and the players by side."""
    states = [await player.next(type="state", winner=None, lines=[]) for player in players]
    return states[0], players if states[0]["you"] == 1 else players[::-1]


async def pair(first, second, offer):
    await first.ask(offer, type="waiting")
    second.send(offer)
    return await begun(first, second)


async def resigned(state, players, lines):
    state = await draw_lines(state, players, lines)
    await players[1].ask("resign", reason="resign")
    await players[0].next(reason="resign")
    return state["id"]


async def fill_server(server, url):
    """Returns what to ask about it."""

    async def visit(name):
        client = await TextClient.open(server.port, survey["key_of"](name))
        await client.ask(f"name {name}", type="hello")
        return client

    ada, bo, cy, di, eve, gone = [await visit(name) for name in ("Ada", "Bo", "Cy", "Di", "Eve", "Gone")]
    (server.home / "class.txt").write_text("Wałęsa, Zoë\nKim, Lee\n", "utf-8")
    _, table, _ = await admin_process(server.home, "roster", server.home / "class.txt", f"--database={url}")
    codes = [row["code"] for row in csv.DictReader(table.splitlines())]
    await with_code(server.port, codes[1])
    guest = await TextClient.open(server.port)
    await guest.ask("name Gus", type="hello")
    codes.append(guest.hello["resume"])
    async with visitor(server.web_port) as browser:
        await (await browser.profile()).rename("Wendy")
        cookie = browser.cookie

    games = [await resigned(*await pair(ada, bo, "seek 5x5 5+3"), 10)]
    games.append(await resigned(*await pair(ada, bo, "rematch"), 2))
    games.append(await resigned(*await pair(ada, gone, f"room den {POSITION} none"), 4))
    await gone.ask("delete Gone", type="ok")

    await di.ask("tournament new cup swiss 1 2x2 5+3", type="tournament")
    for player in (ada, bo, eve):
        await player.ask("tournament join cup", type="tournament")
    rows = (await di.ask("tournament start cup", type="tournament"))["games"][0]["players"]
    await draw_lines(*await begun(*({"Ada": ada, "Bo": bo, "Eve": eve}[name] for name in rows)))
    await eve.ask("tournament new later arena 30 3x3 1+2", type="tournament")
    for player in (ada, bo, guest):
        await player.ask("tournament join later", type="tournament")
    await bo.ask("tournament leave later", type="tournament")
    await eve.ask("tournament remove later Gus", type="tournament")

    await bo.ask("notices on", type="ok")
    await ada.ask("challenge Bo 4x4/h9i8 3d", type="waiting")
    await bo.next(code="challenge")
    state = await bo.ask("accept Ada", clock="3d")
    await ada.ask(f"online {state['id']}", clock="3d")
    lines = ["b1", "d1", "f1"]
    for count, line in enumerate(lines):
        (bo if count % 2 + 1 == state["you"] else ada).send(line)
        for player in (ada, bo):
            await player.next(lines=lines[: count + 1])
    await bo.ask("say À demain, Ada", type="ok")
    await eve.ask(f"watch {state['id']}", type="state")
    await eve.ask("say Bo has this", type="ok")
    await bo.ask("takeback", type="waiting")
    await eve.ask("mute", type="ok")
    await eve.ask("seek 6x6 7d", type="waiting")
    await eve.ask("challenge Ada 2x2 1d", type="waiting")

    await cy.ask("tournament new league robin 2 3x3 180+0", type="tournament")
    for player in (cy, di):
        await player.ask("tournament join league", type="tournament")
    cy.send("tournament start league")
    await draw_lines(*await begun(cy, di), 4)
    await guest.ask("room attic 2x2 none", type="waiting")

    await admin(url, "announce", "Closing at six")
    await admin(url, "ban", "address", "203.0.113.0/24")
    questions = {
        "Ada": [
            *("keys", "profile", "leaders", "hall", "streak", "classic", "mine", "tournaments"),
            *(f"online {state['id']}", "tournament show later", "accept Eve"),
        ],
        "Bo": [f"watch {games[1]}", "seek 6x6 7d"],
        "Cy": ["online"],
    }
    commands = [f"export {one}" for one in games]
    commands += [f"tournament {one}" for one in ("cup --json", "cup --csv", "cup --games", "league --json")]
    return {"codes": codes, "cookie": cookie, "questions": questions, "commands": commands}


def keep(name, data):
    (HERE / f"{name}.xz").write_bytes(lzma.compress(data))


def keep_sqlite(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    keep(path.name, path.read_bytes())


async def main(home, postgres):
    engine, facts = Engine(table_mb=16), {}
    backend = Backend(database := Database(home / "local.db"), engine)
    await (services := Services(backend, Account(backend, local=True))).account.switch("Ada")
    await play_alone(services)
    await database.close()
    keep_sqlite(home / "local.db")
    finished = [row["id"] for row in contents(home / "local.db")["game"] if row["winner"] is not None]
    asked = {"moment": time.time(), "game_ids": finished}
    facts["local"] = {"asked": asked, "said": await survey["of_desk"](home, **asked, first="positions on\n")}

    await (empty := Database(home / "empty.db")).open()
    await empty.close()
    for kind, url in (("sqlite", home / "server.db"), ("postgres", postgres.new_database())):
        await admin(url, "restore", home / "empty.db")  # Only a restore fills the table of that name.
        async with survey["server_at"](time.time(), home, url) as server:
            backend = Backend(database := Database(url), engine)
            key = survey["key_of"]("Ada").get_fingerprint()
            rating = await play_alone(services := Services(backend, Account(backend, local=False, key=key)))
            asked = await fill_server(server, url) | {"rating": rating}
            game_id = int(asked["commands"][1].split()[1])  # So early in a game, a review only estimates.
            await analyse(backend, Review((await services.archive.game(game_id)).game), game_id)
            await database.close()
            await server.kill()
        moment = time.time()
        assert not [table for table, rows in contents(url, but=()).items() if not rows]
        if kind == "sqlite":
            keep_sqlite(url)
        else:
            dump = subprocess.check_output([postgres.bin / "pg_dump", "--inserts", "--no-owner", url])
            keep("postgres.sql", re.sub(rb"(?m)^(\\|--).*\n", b"", dump))
            await admin(url, "backup", home / "backup.db")
            keep("backup.db", (home / "backup.db").read_bytes())
        async with survey["server_at"](moment, home, url) as server:
            said = await survey["of_club"](server, moment, url, **asked)
        facts[kind] = {"moment": moment, "asked": asked, "said": said}
    await engine.close()
    keep("host_key", (home / "host_key").read_bytes())
    keep("said.json", json.dumps(facts).encode())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Postgres() as server:
        asyncio.run(main(Path(folder), server))
