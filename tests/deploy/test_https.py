"""The recipe for HTTPS, with real certbot, a local certificate authority and HAProxy."""

import asyncio
import json
import os
import re
import subprocess
from contextlib import asynccontextmanager
from ipaddress import ip_address

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from structlog.testing import capture_logs

from tests.support.balancer import DEPLOY, balanced, certificate, listening_program, listens
from tests.support.databases import free_port, require_program
from tests.support.server import settings_here
from tests.support.waiting import until
from tests.support.web import Visitor

RECIPE = {"web_port": 0, "public_url": "https://dots.example.org", "trusted_proxies": "127.0.0.1"}


@asynccontextmanager
async def authority(folder):
    """Pebble, which here grants any name without looking it up."""
    port, pem, config = free_port(), certificate(folder), folder / "pebble.json"
    given = {"listenAddress": f"127.0.0.1:{port}", "certificate": pem, "privateKey": pem}
    config.write_text(json.dumps({"pebble": given}))
    trusting = {"PEBBLE_VA_ALWAYS_VALID": "1", "PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0"}
    async with listening_program([require_program("pebble"), "-config", config], port, **trusting):
        yield f"https://127.0.0.1:{port}/dir", pem


@asynccontextmanager
async def proxy(pem, web_port):
    """Yields HAProxy's log, and a way to fetch a page through it."""
    command, port = (
        [require_program("haproxy", "/usr/sbin"), "-db", "-f", DEPLOY / "haproxy-web.cfg"],
        free_port(),
    )
    given = {"WEB_BIND": f"127.0.0.1:{port}", "WEB1": f"127.0.0.1:{web_port}", "CERTIFICATE": str(pem)}
    async with (
        listening_program(command, port, **{f"HAPROXY_{name}": one for name, one in given.items()}) as log,
        aiohttp.ClientSession(
            f"https://127.0.0.1:{port}", connector=aiohttp.TCPConnector(ssl=False)
        ) as client,
    ):
        yield log, client.get


@pytest.mark.slow
async def test_the_guides_certbot_command_gives_haproxy_its_certificate_and_renews_it(tmp_path):
    require_program("certbot")
    guide = (DEPLOY.parent / "docs" / "deploy.md").read_text().replace("\\\n", "")
    (etc := tmp_path / "etc").mkdir()
    command = re.search("^certbot .*", guide, re.MULTILINE)[0].replace("/etc/haproxy", str(etc))
    (etc / "systemctl").write_text(f'#!/bin/sh\necho "$@" >> {etc}/asked')
    (etc / "systemctl").chmod(0o755)
    pems = set()
    async with authority(tmp_path) as (url, trusted):
        here = f" -n --agree-tos --register-unsafely-without-email --server {url}"
        here += f" --http-01-address 127.0.0.1 --http-01-port {free_port()}"
        here += "".join(f" --{kind}-dir {tmp_path / kind}" for kind in ("config", "work", "logs"))
        env = {"PATH": f"{etc}:{os.environ['PATH']}", "REQUESTS_CA_BUNDLE": trusted}
        for line in (command, "certbot renew --force-renewal --no-random-sleep-on-renew"):
            await asyncio.to_thread(subprocess.run, line + here, shell=True, env=env, check=True)
            pems.add((etc / "dots.pem").read_text())
    assert len(pems) == 2 and (etc / "dots.pem").stat().st_mode & 0o777 == 0o600
    assert (etc / "asked").read_text() == "reload-or-restart haproxy\n" * 2
    async with (
        settings_here(tmp_path, **RECIPE) as settings,
        proxy(etc / "dots.pem", settings.web_port) as (_, get),
    ):
        assert "Hall of Fame" in await (await get("/hall")).text()


@pytest.mark.slow
async def test_a_tab_returns_to_the_process_that_keeps_its_session(tmp_path, postgres):
    jar, connector = aiohttp.CookieJar(unsafe=True), aiohttp.TCPConnector(ssl=False)
    async with (
        balanced(tmp_path, postgres.new_database(), web=True) as cluster,
        aiohttp.ClientSession(cookie_jar=jar, connector=connector) as http,
    ):

        def count(event):
            return [len(server.events(event)) for server in cluster.servers]

        phone = Visitor(http, cluster.url)
        app = await phone.socket("/rush", query="tab=one")
        await app.tap_on("Start")
        await app.sees("Your move")
        for drops, claim in enumerate(("tab=one", "tab=two&was=one", "tab=two"), 1):
            await app.socket.close()
            await until(lambda drops=drops: sum(count("session kept")) == drops)
            app = await phone.socket("/rush", query=claim)
            assert await app.sees("Your move", "Solve all") == "Your move"
        await (await phone.socket(query="tab=other")).sees("Hall of Fame")
        assert count("session began") == [1, 1]


@pytest.mark.parametrize(("file", "kind"), [("haproxy.cfg", "DOTS"), ("haproxy-web.cfg", "WEB")])
async def test_haproxy_knows_only_the_servers_that_are_named(tmp_path, file, kind):
    port, asking = free_port(), tmp_path / "asking.cfg"
    asking.write_text(f"global\n    stats socket ipv4@127.0.0.1:{port}\n")
    command = [require_program("haproxy", "/usr/sbin"), "-db", "-f", DEPLOY / file, "-f", asking]
    given = {
        f"HAPROXY_{name}": f"127.0.0.1:{free_port()}" for name in ("BIND", "WEB_BIND", kind + "1", kind + "3")
    }
    async with listening_program(command, port, HAPROXY_CERTIFICATE=certificate(tmp_path), **given):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(b"show servers state\n")
        known = re.findall(rf"\b{kind.lower()}(\d)\b", (await reader.read()).decode())
        writer.close()
    assert known == ["1", "3"]


async def test_haproxy_sends_nobody_to_another_program_on_the_servers_port(tmp_path):
    paths = set()

    async def welcome(request):
        paths.add(request.path)
        return web.Response()

    async with RawTestServer(welcome) as stranger, proxy(certificate(tmp_path), stranger.port) as (log, get):
        await until(lambda: "is DOWN" in log.read_text())
        assert (await get("/join/secret")).status == 503
    assert paths == {"/robots.txt"}


@pytest.mark.parametrize(
    ("changed", "hidden"),
    [({}, True), ({"public_url": "http://dots.example.org"}, False), ({"trusted_proxies": None}, False)],
)
async def test_behind_a_local_https_proxy_the_plain_port_is_on_loopback_only(tmp_path, changed, hidden):
    public = "127.0.0.2"
    async with settings_here(tmp_path, host=public, **RECIPE | changed) as settings:
        assert await listens(settings.port, public)
        assert bool(await listens(settings.web_port)) == hidden
        assert bool(await listens(settings.web_port, public)) != hidden


@pytest.mark.parametrize(("peer", "served"), [("10.0.0.5", True), ("192.0.2.9", False)])
async def test_behind_a_remote_https_proxy_the_plain_port_serves_nobody_else(
    tmp_path, monkeypatch, peer, served
):
    monkeypatch.setattr("dots_server.web.door.plain_address", lambda _: ip_address(peer))
    async with settings_here(tmp_path, **RECIPE | {"trusted_proxies": "10.0.0.5"}) as settings:
        with capture_logs() as logs:
            reader, writer = await asyncio.open_connection("127.0.0.1", settings.web_port)
            if served:
                writer.write(b"GET /hall HTTP/1.1\r\nHost: dots.example.org\r\n\r\n")
            assert (await reader.read()).startswith(b"HTTP/1.1 200") == served
            writer.close()
    assert [entry["reason"] for entry in logs] == ([] if served else ["not-proxy"])
