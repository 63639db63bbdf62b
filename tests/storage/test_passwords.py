"""No part of a password is ever shown, however the URL is mistyped."""

import traceback
from itertools import product

import pytest

from dots_tui.errors import Refused
from dots_tui.storage import Database
from dots_tui.storage.location import Location
from tests.support.admin import admin_process

PASSWORDS = [
    f"hunter{mark}two"
    for mark in ("%", "/", "@", "?", "#", ":", " ", "%ff", "%00", "/?", "@/", "[", "\udcff")
]
URLS = [
    *(f"postgresql://dots:{password}@127.0.0.1:1/dots" for password in PASSWORDS),
    *map(
        "".join,
        product(["postgresql://127.0.0.1:1/dots?password="], ["hunter&two", "hunter%two", "hunter@two"]),
    ),
    "postgresql://127.0.0.1:1?password=hunter@two",
    "postgresql://dots:hunter/dots",
    "postgresql://dots:hunter@a..b/dots",
    "postgresql://dots:hunter@127.0.0.1:1/dots?schema=public",
]


@pytest.mark.parametrize("url", URLS, ids=ascii)
async def test_a_bad_url_is_refused_in_one_line(url):
    with pytest.raises(Refused) as caught:
        await Database(url).open()
    shown = "".join(traceback.format_exception(caught.value))
    assert "\n" not in caught.value.message and "hunter" not in shown and "two" not in shown


@pytest.mark.parametrize(
    "rest",
    [
        "",
        "/dots",
        "u:a%2Fb@[::1]:5432,h2:5433/d?sslmode=require",
        "/d?host=/run/postgresql",
        "h/d?user=me@corp",
    ],
)
def test_what_libpq_reads_is_accepted(rest):
    assert Location.parse(f"postgres://{rest}").postgres_url == f"postgresql://{rest}"


@pytest.mark.slow
@pytest.mark.parametrize("words", [("run", "--database"), ("run",), ("move",), ("restore",), ()])
async def test_a_url_in_any_place_on_the_command_line_loses_its_password(tmp_path, words):
    status, out, error = await admin_process(
        tmp_path, *words, "postgresql://dots:hunter%two@127.0.0.1:1/dots"
    )
    assert status and error.count("\n") == 1 and "hunter" not in out + error
