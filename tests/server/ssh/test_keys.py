import errno
import os
import socket
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_address
from unittest import mock

import asyncssh
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from structlog.testing import capture_logs

from dots_server.session.members import AllowedKeys
from dots_server.ssh.host_key import load_host_key
from dots_tui.errors import Refused
from tests.support.clients import connect, new_key
from tests.support.listening import listening, who

# Fixed, because it is part of test names, on which parallel workers must agree.
KEY = asyncssh.import_private_key(
    Ed25519PrivateKey.from_private_bytes(bytes(32)).private_bytes(
        Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption()
    )
)


def line_of(key):
    return key.export_public_key().decode().strip()


LINE = line_of(KEY)
HERE = ip_address("192.0.2.7")


@pytest.mark.parametrize("hard_links", [True, False])
def test_the_host_key_is_made_once_however_many_ask_at_once(tmp_path, monkeypatch, hard_links):
    if not hard_links:
        monkeypatch.setattr(os, "link", mock.Mock(side_effect=OSError(errno.EPERM, "As on FAT")))
    path = tmp_path / "new" / "host_key"
    with ThreadPoolExecutor(8) as threads:
        keys = list(threads.map(load_host_key, [path] * 16))
    assert {key.get_fingerprint() for key in keys} == {load_host_key(path).get_fingerprint()}
    assert keys[0].get_algorithm() == "ssh-ed25519"
    assert path.stat().st_mode & 0o777 == 0o600
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    "content", [b"", b"\xff\x00junk", KEY.export_private_key()[:150], KEY.export_public_key()]
)
def test_a_damaged_host_key_is_reported_and_kept(tmp_path, content):
    path = tmp_path / "host_key"
    path.write_bytes(content)
    with pytest.raises(Refused, match="damaged"):
        load_host_key(path)
    assert path.read_bytes() == content


def allowed(tmp_path, content):
    path = tmp_path / "allowed"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return AllowedKeys(path)


@pytest.mark.parametrize(
    "content",
    [
        LINE,
        f"# The class of '26\n\n  {LINE} José's laptop  \n",
        f"\ufeff{LINE} ada@home\r\n",
        f"{LINE}\r\n".encode("utf-16"),
        f"{LINE} Jos\xe9\n".encode("latin-1"),
        LINE.replace(" ", "\t"),
        f'restrict,command="echo a b",no-pty {LINE} work',
        f'from="192.0.2.0/24",expiry-time="29990101" {LINE}',
        f'ssh-ed25519 AAAAcut-off\ncommand="open {LINE}\n{LINE}',
        f'expiry-time="20200101" {LINE}\nexpiry-time="29990101Z" {LINE}',
        f'from="10.*" {LINE}\nFROM="192.0.2.?,!192.0.2.8",No-Pty {LINE}',
        f'command="say \\"a, b\\" c:\\dir",expiry-time="299901010000UTC" {LINE}',
        f",no-pty,,restrict, {LINE}",
        f"from=192.0.2.7 {LINE}",
        f'permitopen="host:ssh",PermitListen="any",environment="A",from="192.0.2.7" {LINE}',
        f'command="echo ssh-rsa AAAA é",tunnel="1" {LINE} a "quoted" comment',
        KEY.export_public_key("rfc4716").decode().replace("\n", "\r\n"),
    ],
)
def test_allowed_keys_as_people_write_them(tmp_path, content):
    keys = allowed(tmp_path, content)
    assert keys.allows(KEY.get_fingerprint(), HERE)
    assert not keys.allows(new_key().get_fingerprint(), HERE)


@pytest.mark.parametrize(
    "prefix",
    [
        "#",
        "# a\u2028",
        'from="10.*"',
        'From="10.0.0.0/8"',
        'from="*,!192.0.2.0/24"',
        'from="!10.*"',
        'from="192.0.2.7/24"',
        'from="192.0.2.7,10.0.0.0/33"',
        'from=""',
        "from=10.0.0.1",
        'from="*",from="10.*"',
        'from="*,!192.0.2.0/x"',
        'from="*",expires="20200101"',
        'form="10.*"',
        'permitopen="none",from="10.*"',
        'expiry-time="20200101"',
        'Expiry-Time="20200101"',
        'expiry-time="20200101",expiry-time="29990101"',
        'expiry-time="2999"',
        "cert-authority",
        "Cert-Authority",
        'principals="ada"',
    ],
)
def test_a_key_that_is_commented_out_or_restricted_is_not_allowed(tmp_path, prefix):
    assert not allowed(tmp_path, f"{prefix} {LINE}\n{line_of(new_key())}").allows(KEY.get_fingerprint(), HERE)


def test_rows_that_are_skipped_are_logged_by_number(tmp_path):
    rows = ["# Ours", f'form="*" {LINE}', LINE, "", f'from="10.0.0.0/x" {LINE}', LINE[:40], "Ada"]
    with capture_logs() as logs:
        allowed(tmp_path, "\n".join(rows))
    assert (logs[0]["keys"], logs[1]["lines"]) == (1, [2, 5, 6, 7])


async def test_options_that_restrict_a_shell_have_no_effect(tmp_path):
    async def serve(channel, _caller):
        channel.write(repr((channel.term, channel.command, channel.environment)))
        channel.exit(0)

    allowed(tmp_path, f'restrict,command="help",environment="NO_COLOR=1" {LINE}')
    async with listening(serve, allowed_keys=tmp_path / "allowed") as listener:
        result = await (await connect(listener.port, KEY)).run("hall", term_type="xterm")
    assert result.stdout == "('xterm', 'hall', {})"


async def test_from_goes_by_the_address_that_a_proxy_gives(tmp_path):
    def dial(address):
        sock = socket.create_connection(("127.0.0.1", listener.port))
        sock.sendall(f"PROXY TCP4 {address} 127.0.0.1 50000 22\r\n".encode())
        return connect(listener.port, KEY, sock=sock, password="")

    allowed(tmp_path, f'from="{HERE},127.0.0.1" {LINE}')
    async with listening(allowed_keys=tmp_path / "allowed", trusted_proxies="127.0.0.1") as listener:
        assert await who(await dial(HERE)) == (KEY.get_fingerprint(), str(HERE))
        with pytest.raises(asyncssh.DisconnectError, match="server is private"):
            await dial(HERE + 1)


def test_a_list_that_is_empty_or_missing_stops_the_start(tmp_path):
    with pytest.raises(Refused, match="no public key"):
        allowed(tmp_path, "# nobody\n")
    with pytest.raises(Refused, match="Cannot read"):
        AllowedKeys(tmp_path / "missing")


@pytest.mark.slow
async def test_a_private_server_admits_only_its_keys_and_follows_its_file(tmp_path):
    path, other = tmp_path / "allowed", new_key()
    path.write_text(LINE)
    async with listening(allowed_keys=path) as listener:
        for stranger in ({}, {"key": other, "password": ""}, {"username": "me", "password": ""}):
            with pytest.raises(asyncssh.DisconnectError, match="server is private"):
                await connect(listener.port, **stranger)
        connection = await connect(listener.port, username="me", client_keys=[other, KEY])
        process = await connection.create_process()
        assert KEY.get_fingerprint() in await process.stdout.read(200)
        path.write_text(line_of(other))
        assert "server is private" in await process.stderr.read()
        assert (await who(await connect(listener.port, other)))[0] == other.get_fingerprint()
