from base64 import b64encode
from contextlib import nullcontext
from hashlib import sha256

import asyncssh
import pytest
from asyncssh.packet import String
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.support.clients import connect, new_key
from tests.support.listening import listening, who

TOUCHED, VERIFIED = 0x01, 0x04


@pytest.fixture
async def bare_port():
    async with listening() as listener:
        yield listener.port


def offered_without_its_private_half(key):
    pair = asyncssh.load_keypairs([new_key()])[0]
    pair.public_data = key.public_data
    return pair


@pytest.mark.parametrize("algorithm", ["ssh-ed25519", "ecdsa-sha2-nistp256", "ssh-rsa"])
async def test_any_key_that_signs_is_an_identity(bare_port, algorithm):
    key = asyncssh.generate_private_key(algorithm)
    async with connect(bare_port, key) as connection:
        assert await who(connection) == (key.get_fingerprint(), "127.0.0.1")


@pytest.mark.parametrize("algorithm", ["ssh-rsa", "ssh-dss"])
async def test_a_client_that_knows_only_sha_1_keeps_its_identity(bare_port, algorithm):
    key = asyncssh.generate_private_key(algorithm)
    async with connect(bare_port, key, signature_algs=[algorithm]) as connection:
        assert (await who(connection))[0] == key.get_fingerprint()


async def test_an_agent_that_signs_with_sha_1_whatever_it_is_asked_keeps_its_identity(bare_port):
    key = asyncssh.generate_private_key("ssh-rsa")
    (agent,) = asyncssh.load_keypairs([key])
    agent.sign = lambda data: key.sign(data, b"ssh-rsa")

    class Old(asyncssh.SSHClient):
        def connection_made(self, connection):
            self.connection = connection

        def begin_auth(self, _username):
            self.connection._server_pubkey_hostbound = False

    options = {"signature_algs": ["rsa-sha2-512"], "client_factory": Old, "password": ""}
    async with connect(bare_port, agent, **options) as connection:
        assert (await who(connection))[0] == key.get_fingerprint()


async def test_a_key_with_a_certificate_is_the_same_identity(bare_port):
    key = new_key()
    certificate = new_key().generate_user_certificate(key, "ada", principals=["player"])
    async with connect(bare_port, (key, certificate)) as connection:
        assert (await who(connection))[0] == key.get_fingerprint()


async def test_of_several_keys_the_first_is_taken(bare_port):
    keys = [new_key() for _ in range(3)]
    async with connect(bare_port, username="me", client_keys=keys) as connection:
        assert (await who(connection))[0] == keys[0].get_fingerprint()


async def test_without_a_key_one_is_a_guest_and_is_asked_nothing(bare_port):
    class Unprompted(asyncssh.SSHClient):
        def kbdint_auth_requested(self):
            return ""

        def kbdint_challenge_received(self, *challenge):
            pytest.fail(f"The server asked {challenge}")

    async with connect(bare_port, username="me", client_factory=Unprompted) as connection:
        assert (await who(connection))[0] == "guest"


async def test_guest_at_host_skips_authentication(bare_port):
    async with connect(bare_port, new_key(), username="guest") as connection:
        assert (await who(connection))[0] == "guest"


async def test_a_key_that_cannot_sign_falls_back_to_a_guest(bare_port):
    borrowed = offered_without_its_private_half(new_key())
    async with connect(bare_port, username="me", client_keys=[borrowed], password="") as connection:
        assert (await who(connection))[0] == "guest"


async def test_a_key_that_cannot_sign_gives_way_to_one_that_can(bare_port):
    borrowed, own = offered_without_its_private_half(new_key()), new_key()
    async with connect(bare_port, username="me", client_keys=[borrowed, own]) as connection:
        assert (await who(connection))[0] == own.get_fingerprint()


async def test_offering_a_key_and_then_switching_to_guest_gives_a_guest(bare_port):
    class Switching(asyncssh.SSHClient):
        def connection_made(self, connection):
            self.connection = connection

        def kbdint_auth_requested(self):
            self.connection._username = "guest"
            return ""

    borrowed = offered_without_its_private_half(new_key())
    async with connect(
        bare_port, username="me", client_keys=[borrowed], client_factory=Switching
    ) as connection:
        assert (await who(connection))[0] == "guest"


async def test_nothing_but_a_session_is_on_offer(bare_port, tmp_path):
    async with connect(bare_port, new_key()) as connection:
        with pytest.raises(asyncssh.ChannelOpenError):
            await connection.start_sftp_client()
        with pytest.raises(asyncssh.ChannelOpenError):
            await connection.open_connection("127.0.0.1", bare_port)
        with pytest.raises(asyncssh.ChannelOpenError):
            await connection.open_unix_connection(str(tmp_path / "socket"))
        with pytest.raises(asyncssh.ChannelListenError):
            await connection.forward_remote_port("127.0.0.1", 0, "127.0.0.1", bare_port)
        with pytest.raises(asyncssh.ChannelListenError):
            await connection.forward_remote_path(str(tmp_path / "there"), str(tmp_path / "here"))
        await who(connection)
        (channel,) = connection._channels.values()
        assert not await channel._make_request(b"auth-agent-req@openssh.com")


def fido_key(flags):
    """A security key in software: it signs as a real one does, vouching for these flags."""
    secret, vouched = Ed25519PrivateKey.generate(), bytes([flags]) + bytes(4)
    kind = b"sk-ssh-ed25519@openssh.com"
    public = String(kind) + String(secret.public_key().public_bytes_raw()) + String("ssh:")

    class Token(asyncssh.SSHKeyPair):
        def sign(self, data):
            signature = secret.sign(sha256(b"ssh:").digest() + vouched + sha256(data).digest())
            return String(kind) + String(signature) + vouched

    return Token(kind, kind, [kind], [kind], public, None), kind + b" " + b64encode(public)


async def test_a_fido_key_that_asks_for_no_touch_is_an_identity(bare_port):
    token, line = fido_key(flags=0)
    async with connect(bare_port, token) as connection:
        assert (await who(connection))[0] == asyncssh.import_public_key(line).get_fingerprint()


@pytest.mark.parametrize(
    ("options", "flags", "admitted"),
    [
        (b"", TOUCHED, True),
        (b"", 0, False),
        (b"no-touch-required", 0, True),
        (b"verify-required", TOUCHED, False),
        (b"verify-required", TOUCHED | VERIFIED, True),
        (b"verify-required,no-verify-required", TOUCHED, True),
        (b"verify-required KEY\n", TOUCHED, True),
        (b"verify-required,no-touch-required KEY\n", 0, False),
    ],
)
@pytest.mark.parametrize("user", ["me", ""])
async def test_on_a_private_server_the_row_says_what_a_fido_key_must_vouch_for(
    tmp_path, options, flags, admitted, user
):
    token, line = fido_key(flags)
    (tmp_path / "allowed").write_bytes(options.replace(b"KEY", line) + b" " + line)
    async with listening(allowed_keys=tmp_path / "allowed") as listener:
        with nullcontext() if admitted else pytest.raises(asyncssh.DisconnectError, match="private"):
            connection = await connect(listener.port, token, username=user, password="")
            assert (await who(connection))[0] == asyncssh.import_public_key(line).get_fingerprint()


async def test_a_password_after_an_offered_key_gives_a_guest(bare_port):
    borrowed = offered_without_its_private_half(new_key())
    async with connect(bare_port, borrowed, password="x", preferred_auth="publickey,password") as connection:
        assert (await who(connection))[0] == "guest"


async def test_a_private_server_takes_no_password(tmp_path):
    new_key().write_public_key(tmp_path / "allowed")
    async with listening(allowed_keys=tmp_path / "allowed") as listener:
        with pytest.raises(asyncssh.PermissionDenied):
            await connect(listener.port, username="me", password="x", preferred_auth="password")
