"""No sequence of signing in, linking, signing out, expiry and restoring strands a player, or destroys unasked.

Each player who takes a name also completes a lesson of their own, their mark. It follows them through links and
restores. After every step, each mark must be within reach of a lasting cookie, an SSH key or a code that was shown.
"""

import asyncio
import itertools
import random
import re
import shutil
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from aiohttp import web

from dots_server.admin import data
from dots_server.web.cookies import Cookies, new_value
from dots_tui import belongings
from dots_tui.accounts import ways_back
from dots_tui.accounts.account import Account
from dots_tui.accounts.browsers import fingerprint_of
from dots_tui.accounts.codes import code_hash
from dots_tui.accounts.queries import Players
from dots_tui.accounts.roster import replace_code
from dots_tui.backend import Backend
from dots_tui.errors import Refused
from dots_tui.learn.queries import Completions
from dots_tui.storage import Database
from dots_tui.storage.location import Location
from tests.support.play import Clock

DAY = 86_400
BROWSERS, KEYS = ("desk", "phone", "shared"), ("SHA256:a", "SHA256:b")
DEVICES, EITHER = BROWSERS + KEYS, (False, True)


class Jar:
    """A browser's cookies."""

    def __init__(self):
        self.held = {}

    def sent(self, after_closing=False):
        kept = {name: one.value for name, one in self.held.items() if one.get("max-age") or not after_closing}
        return Cookies("http://dots.example:8080", kept)

    def reply(self, write):
        write(self.sent(), response := web.Response())
        self.held.update(response.cookies)
        self.drop(lambda one: one.get("max-age") == "0")

    def drop(self, unwanted):
        for name in [name for name, one in self.held.items() if unwanted(one)]:
            del self.held[name]


class Server:
    def __init__(self, folder, empty, engine):
        self.folder, self.path = folder, Path(shutil.copy(empty, folder / "server.db"))
        self.runner, self.clock, self.numbers = asyncio.Runner(), Clock(), itertools.count()
        self.run, self.database = self.runner.run, Database(self.path, self.clock)
        self.backend = Backend(self.database, engine)
        self.jars, self.codes = {name: Jar() for name in BROWSERS}, []
        self.marks, self.named_at, self.older_codes = set(), {}, 0
        self.backups = [(empty, set(), set())]

    def close(self):
        self.run(self.database.close())
        self.runner.close()

    def read(self, work):
        return self.run(self.database.read(work))

    def write(self, work):
        return self.run(self.database.write(work))

    def visit(self, device):
        """Opens the app, in a browser, with an SSH key, or as a guest without one."""
        key = device
        if jar := self.jars.get(device):
            known = self.read(jar.sent().find)
            value = known.value if known else new_value()
            jar.reply(lambda sent, to: sent.renew(to, known) if known else sent.give(to, value, True, None))
            key = fingerprint_of(value)
        account = Account(self.backend, local=False, key=key)
        account.cookie = value if jar else account.cookie
        self.run(account.sign_in())
        return closing(account)

    def note(self, way):
        if way.code:
            self.codes.append(way.code)

    def marks_of(self, profile):
        return self.read(lambda tx: Completions(tx).completed(profile.id)) if profile else set()

    def within_reach(self, without=None):
        def look(tx):
            jars = [jar for name, jar in self.jars.items() if name != without]
            # One that lies beneath a newer cookie is back when that has signed out.
            values = [one.value for jar in jars for one in jar.held.values() if one.get("max-age")]
            profiles = [Players(tx).with_key(key) for key in (*KEYS, *map(fingerprint_of, values))]
            profiles += [Players(tx).with_resume_hash(code_hash(code)) for code in self.codes]
            return {mark for profile in profiles if profile for mark in Completions(tx).completed(profile.id)}

        return self.read(look)

    def lost_codes(self):
        """Among those shown since the last restore or absence, either of which may end a profile."""
        shown = self.codes[self.older_codes :]
        return self.read(
            lambda tx: [one for one in shown if not Players(tx).with_resume_hash(code_hash(one))]
        )

    def stored(self):
        everyone = self.read(lambda tx: Players(tx).recently_seen(1000))
        return {mark: profile for profile in everyone for mark in self.marks_of(profile)}

    def gave_up_key_to(self, profile):
        """Only newer data knows what took its place. If that is lost, they need a code from the host."""
        for _, _, needing_newer in self.backups:
            needing_newer |= self.marks_of(profile)

    def take_name(self, device):
        with self.visit(device) as account:
            self.clock.advance(1)
            self.run(account.rename(mark := f"Name {next(self.numbers)}"))
            self.write(lambda tx: Completions(tx).complete(account.profile.id, mark))
            self.marks.add(mark)
            self.named_at[mark] = self.clock()
            self.codes += [account.resume_code] * (device is None)

    def enter_link_code(self, giver, device, at_join, stay):
        with self.visit(giver) as account:
            code = self.run(account.link_code())
            self.codes += [account.resume_code] * (giver is None)
        self.enter(device, code, at_join, stay)

    def enter_resume_code(self, pick, device, at_join, stay):
        if self.codes:
            self.enter(device, self.codes[pick % len(self.codes)], at_join, stay)

    def enter(self, device, code, at_join, stay):
        with self.visit(device) as account:
            try:
                switch = self.run(belongings.foresee(account, code))
            except Refused as refusal:
                assert refusal.code in ("already-linked", "bad-code")
                return
            if switch.left and self.marks_of(switch.left):
                assert switch.left.name in switch.warning, "They were not asked."
            if switch.leaves_behind:
                self.note(self.run(account.way_back()))
            if switch.merges:
                self.gave_up_key_to(switch.left)
            jar = self.jars.get(device)
            if jar and at_join:
                old, value = self.read(jar.sent().find), new_value() if switch.left else account.cookie
                new = fingerprint_of(value)
                self.write(
                    lambda tx: belongings.join_browser(tx, code, account.key, new, stay, switch.warning)
                )
                lasting = self.read(lambda tx: Players(tx).key(new)).lasting
                jar.reply(lambda sent, to: sent.give(to, value, lasting, old))
            else:
                self.run(belongings.link(account, code, stay, switch.warning))
        with self.visit(device) as account:
            assert account.profile.id == switch.target.id

    def sign_out(self, device, goes_on):
        with self.visit(device) as account:
            self.note(self.run(account.way_back()))
            if goes_on:
                self.run(account.sign_out())
                jar = self.jars[device]
                beneath = self.read(jar.sent().find)
                jar.reply(lambda sent, to: sent.sign_out(to, account.key, beneath))
                assert account.key not in [fingerprint_of(one.value) for one in jar.held.values()]
                assert self.read(lambda tx: ways_back.exists(tx, account.profile.id))

    def close_browser(self, device):
        self.jars[device].drop(lambda one: not one.get("max-age"))

    def clear_cookies(self, device):
        """Of a browser that is not all that opens a profile."""
        jar = self.jars[device]
        known = self.read(jar.sent().find)
        if known and len(jar.held) == 1 and self.marks <= self.within_reach(without=device):
            self.gave_up_key_to(self.read(lambda tx: Players(tx).with_key(known.key.fingerprint)))
            jar.held.clear()

    def time_passes(self, days):
        before = self.stored()
        self.clock.advance(days * DAY)
        self.run(belongings.prune_guests(self.database, days=30))
        for mark in before.keys() - self.stored().keys():
            assert before[mark].guest and self.clock() - self.named_at[mark] > 365 * DAY
            self.marks.discard(mark)

    def back_up(self):
        """A plain copy restores as well, and is quicker to make."""
        file = self.folder / f"{next(self.numbers)}.backup"
        with closing(sqlite3.connect(self.path)) as live, closing(sqlite3.connect(file)) as copy:
            live.backup(copy)
        self.backups.append((file, set(self.marks), set()))

    def restore(self, pick):
        file, marks, needing_newer = self.backups[-1 - pick % len(self.backups)]
        self.back_up()  # So that it can be undone.
        lost = needing_newer - self.marks
        report = data.restore(Location.parse(self.path), file)
        self.marks = marks - lost
        for name in re.findall("(.*) was linked to another profile", report):
            self.codes.append(self.write(partial(replace_code, name=name, sign_out=False)).code)


STEPS = [
    # How likely, the step, and what each of its arguments may be.
    (3, Server.take_name, (*DEVICES, None)),
    (5, Server.enter_link_code, (*DEVICES, None), DEVICES, EITHER, EITHER),
    (3, Server.enter_resume_code, range(8), BROWSERS, EITHER, EITHER),
    (3, Server.sign_out, BROWSERS, (False, True, True)),
    (2, Server.close_browser, BROWSERS),
    (2, Server.clear_cookies, BROWSERS),
    (1, Server.time_passes, (31, 200, 366)),
    (1, Server.back_up),
    (2, Server.restore, range(8)),
]


@pytest.mark.slow_variants
@pytest.mark.parametrize("seed", range(40))
def test_no_sequence_strands_a_named_player(seed, tmp_path, migrated_sqlite, engine):
    dice, taken = random.Random(seed), []
    with closing(Server(tmp_path, migrated_sqlite, engine)) as server:
        for device in dice.sample(DEVICES, 3):
            server.take_name(device)
        server.back_up()
        for _, step, *choices in dice.choices(STEPS, [weight for weight, *_ in STEPS], k=25):
            taken.append((step.__name__, *(arguments := [*map(dice.choice, choices)])))
            step(server, *arguments)
            if step in (Server.time_passes, Server.restore):
                server.older_codes = len(server.codes)
            assert server.marks <= server.within_reach(), "\n".join(map(str, taken))
            assert not server.lost_codes(), "\n".join(map(str, taken))
