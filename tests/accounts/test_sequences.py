"""No sequence of signing in, linking, signing out, expiry and restoring strands a player, or destroys unasked.

Each player who takes a name also completes a lesson of their own, their mark. It follows them through links and
restores. After every step, each mark must be within reach of a lasting cookie, an SSH key or a code that was shown.
"""

import asyncio
import itertools
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from aiohttp import web
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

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
from dots_tui.learn.queries import Study
from dots_tui.storage import Database
from dots_tui.storage.location import Location
from tests.support.play import Clock

DAY = 86_400
BROWSERS, KEYS = ("desk", "phone", "shared"), ("SHA256:a", "SHA256:b")
browsers, devices = st.sampled_from(BROWSERS), st.sampled_from(BROWSERS + KEYS)
picks = st.integers(0, 7)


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


class Server(RuleBasedStateMachine):
    def __init__(self, folder, empty, engine):
        super().__init__()
        folder.mkdir()
        self.folder, self.path = folder, Path(shutil.copy(empty, folder / "server.db"))
        self.runner, self.clock, self.numbers = asyncio.Runner(), Clock(), itertools.count()
        self.run, self.database = self.runner.run, Database(self.path, self.clock)
        self.backend = Backend(self.database, engine)
        self.jars, self.codes = {name: Jar() for name in BROWSERS}, []
        self.marks, self.given_up, self.last_visit = set(), set(), {}
        self.backups = [(shutil.copy(empty, folder / "empty.db"), set())]

    def teardown(self):
        self.run(self.database.close())
        self.runner.close()
        shutil.rmtree(self.folder)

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
        self.run(account.sign_in())
        return closing(account)

    def note(self, way):
        if way.code:
            self.codes.append(way.code)

    def marks_of(self, profile):
        return self.read(lambda tx: Study(tx).completed(profile.id)) if profile else set()

    def within_reach(self, without=None):
        def look(tx):
            jars = [jar for name, jar in self.jars.items() if name != without]
            # One that lies beneath a newer cookie is back when that has signed out.
            values = [one.value for jar in jars for one in jar.held.values() if one.get("max-age")]
            profiles = [Players(tx).with_key(key) for key in (*KEYS, *map(fingerprint_of, values))]
            profiles += [Players(tx).with_resume_hash(code_hash(code)) for code in self.codes]
            return {mark for profile in profiles if profile for mark in Study(tx).completed(profile.id)}

        return self.read(look)

    def stored(self):
        everyone = self.read(lambda tx: Players(tx).recently_seen(1000))
        return {mark: profile for profile in everyone for mark in self.marks_of(profile)}

    @initialize(first=browsers, second=devices)
    def two_players(self, first, second):
        self.take_name(first)
        self.take_name(second)
        self.back_up()

    @rule(device=st.none() | devices)
    def take_name(self, device):
        with self.visit(device) as account:
            self.clock.advance(1)
            self.run(account.rename(mark := f"Name {'x' * (next(self.numbers) % 5)}{next(self.numbers)}"))
            self.write(lambda tx: Study(tx).complete(account.profile.id, mark))
            self.marks.add(mark)
            self.last_visit[mark] = self.clock()
            self.codes += [account.resume_code] * (device is None)

    @rule(device=devices)
    def only_look(self, device):
        with self.visit(device):
            pass

    @rule(giver=devices, device=devices, at_join=st.booleans(), stay=st.booleans())
    def enter_link_code(self, giver, device, at_join, stay):
        with self.visit(giver) as account:
            code = self.run(account.link_code())
        self.enter(device, code, at_join, stay)

    @precondition(lambda self: self.codes)
    @rule(pick=picks, device=browsers, at_join=st.booleans(), stay=st.booleans())
    def enter_resume_code(self, pick, device, at_join, stay):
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
            jar = self.jars.get(device)
            if jar and at_join:
                old, value = self.read(jar.sent().find), new_value()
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

    @rule(device=browsers, goes_on=st.booleans())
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

    @rule(device=browsers)
    def close_browser(self, device):
        self.jars[device].drop(lambda one: not one.get("max-age"))

    @rule(device=browsers)
    def clear_cookies(self, device):
        """Of a browser that is not all that opens a profile."""
        jar = self.jars[device]
        asleep = len(jar.held) > 1 or not self.read(jar.sent().find)
        if not asleep and self.marks <= self.within_reach(without=device):
            jar.held.clear()

    @rule(days=st.sampled_from([31, 200, 366]))
    def time_passes(self, days):
        before = self.stored()
        self.clock.advance(days * DAY)
        self.run(belongings.prune_guests(self.database, days=30))
        for mark in before.keys() - self.stored().keys():
            assert before[mark].guest and self.clock() - self.last_visit[mark] > 365 * DAY
            self.marks.discard(mark)

    @rule()
    def back_up(self):
        data.back_up(Location.parse(self.path), file := self.folder / f"{next(self.numbers)}.backup")
        self.backups.append((file, set(self.marks)))

    @rule(pick=picks)
    def restore(self, pick):
        file, marks = self.backups[-1 - pick % len(self.backups)]
        self.back_up()  # So that it can be undone.
        report = data.restore(Location.parse(self.path), Path(file))
        self.marks = set(marks)
        for line in report.splitlines():
            name, linked, _ = line.partition(" was linked to another profile")
            if linked:
                self.codes.append(self.write(lambda tx, name=name: replace_code(tx, name, False)).code)

    @invariant()
    def nobody_is_stranded(self):
        assert self.marks <= self.within_reach()


@pytest.mark.parametrize("sequences", [3, pytest.param(60, marks=pytest.mark.slow)])
def test_no_sequence_strands_a_named_player(sequences, tmp_path, migrated_sqlite, engine):
    folders = (tmp_path / str(number) for number in itertools.count())
    run_state_machine_as_test(
        lambda: Server(next(folders), migrated_sqlite, engine),
        settings=settings(max_examples=sequences, stateful_step_count=25, phases=[Phase.generate]),
    )
