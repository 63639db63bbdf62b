"""A class, enrolled as a teacher would."""

import csv
import io

import pytest

from dots_tui.notation.spreadsheet import BOM
from tests.support.admin import admin
from tests.support.clients import TextClient, connect


@pytest.fixture
def host(default_url, capsys):
    """Runs one of the host's commands, and returns what it printed."""

    async def run(*words):
        capsys.readouterr()
        await admin(default_url, *words)
        return capsys.readouterr()

    return run


@pytest.fixture
def enrol(host, tmp_path):
    """Returns each player's code by their name, in the order printed."""

    async def run(*names, options=()):
        (path := tmp_path / "class.txt").write_text("\n".join(names), "utf-8")
        printed = await host("roster", path, "--open", *options)
        return {
            row["name"]: row["code"] for row in csv.DictReader(io.StringIO(printed.out.removeprefix(BOM)))
        }

    return run


async def with_code(port, code, key=None):
    return await TextClient.open(port, connection=await connect(port, key, username=code, password=""))
