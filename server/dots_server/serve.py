"""A server's life: everything that `dots-server run` starts, and stops again in reverse."""

import asyncio
import signal
import socket
from contextlib import AsyncExitStack
from ipaddress import ip_network

import structlog

from dots_server import telemetry
from dots_server.access import check_access, guard_roster, who_gets_in
from dots_server.database_file import only_server_on
from dots_server.live_play import LivePlay
from dots_server.memory import collect_garbage_rarely, preload
from dots_server.open_files import allow_many_open_files
from dots_server.session.app_runner import AppRunner
from dots_server.session.caller import Caller
from dots_server.session.channel import Channel
from dots_server.session.door import Door, bind
from dots_server.session.places import Places
from dots_server.session.session import Session
from dots_server.session.turns import Turns
from dots_server.settings import WHEREABOUTS, Network, Settings
from dots_server.ssh.door import SshDoor
from dots_server.ssh.host_key import load_host_key
from dots_tui import __version__
from dots_tui.accounts.bans import Ban
from dots_tui.accounts.queries import Bans
from dots_tui.backend import Backend
from dots_tui.engine import Engine
from dots_tui.online.queries.open_servers import OpenServers
from dots_tui.online.queries.presence import Presence
from dots_tui.paths import dots_home, make_folder
from dots_tui.storage import Database, topics
from dots_tui.storage.sqlite_files import make_private
from dots_tui.storage.transaction import Transaction

log = structlog.get_logger(__name__)


def _banned_networks(tx: Transaction) -> dict[Network, Ban]:
    return {ip_network(network): ban for network, ban in Bans(tx).on_networks().items()}


async def start(
    settings: Settings, apps: AppRunner, running: AsyncExitStack, database: Database | None = None
) -> Settings:
    """Starts serving, until `running` is closed. Returns the settings, with the ports that it got."""
    check_access(settings)
    database = database or Database(settings.database_location)
    running.push_async_callback(database.close)
    if path := database.location.path:
        make_folder(path.parent)
        running.enter_context(only_server_on(path))
    loop, turns = asyncio.get_running_loop(), Turns(database.drawing)
    apps.task_factory = turns.make_task
    loop.set_task_factory(turns.make_task)
    running.callback(loop.set_task_factory, None)
    places = Places(settings, database)
    host_key = load_host_key(settings.host_key or make_folder(dots_home()) / "host_key")
    sock = running.enter_context(bind(settings.host, settings.port))
    web_sock = metrics_sock = None
    if settings.web_port is not None:
        web_sock = running.enter_context(bind(settings.web_host, settings.web_port))
    ports = {"port": sock.getsockname()[1], "web_port": web_sock and web_sock.getsockname()[1]}
    settings = settings.model_copy(update=ports)
    if settings.metrics_port is not None:
        metrics_sock = running.enter_context(bind(settings.metrics_host, settings.metrics_port))
    await database.open()
    if path:
        make_private(path)

    engine = Engine(
        settings.engine_workers,
        settings.engine_table_mb,
        dots_home() / "cache",
        settings.engine_seconds_per_minute,
    )
    running.push_async_callback(engine.close)
    engine.warm_up()
    backend = Backend(database, engine)
    live_play = LivePlay(backend, settings)
    await live_play.start()
    whereabouts = settings.model_dump(include=set(WHEREABOUTS))
    await database.write(lambda tx: Presence(tx).set_whereabouts(live_play.process.id, whereabouts))
    settings = await guard_roster(settings, backend, places, live_play.process.id, running)
    running.callback(await live_play.follow_announcements())

    async def run_session(channel: Channel, caller: Caller) -> None:
        await Session(settings, live_play, apps, channel, caller).run()

    doors: dict[Door, socket.socket] = {SshDoor(settings, host_key, places, run_session): sock}
    if web_sock:
        from dots_server.web.door import WebDoor

        doors[await WebDoor.make(settings, backend, places, run_session)] = web_sock
    running.callback(await backend.feeds.follow(topics.BANS, _banned_networks, places.set_bans))
    places.open()
    for door, listening in doors.items():
        door.start(listening)
    running.push_async_callback(lambda: asyncio.gather(*(door.stop() for door in doors)))
    running.push_async_callback(live_play.stop)  # First, so that the players' clocks are held.
    if metrics_sock:
        metrics = await telemetry.serve_metrics(
            metrics_sock, lambda: live_play.process.healthy and engine.healthy
        )
        running.callback(metrics.close)
        running.callback(asyncio.create_task(telemetry.measure_loop_lag()).cancel)

    log.info(
        "started",
        version=__version__,
        host=settings.host,
        port=settings.port,
        web_port=settings.web_port,
        metrics_port=metrics_sock and metrics_sock.getsockname()[1],
        database=str(database.location),
        host_key=host_key.get_fingerprint(),
        private=places.members is not None,
    )
    return settings


async def serve(settings: Settings) -> None:
    """Serves until SIGTERM, SIGHUP or Ctrl+C."""
    allow_many_open_files()
    stop = asyncio.Event()
    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    for number in (signal.SIGTERM, signal.SIGINT, *(() if under_nohup else (signal.SIGHUP,))):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with AsyncExitStack() as running:
        apps = AppRunner(settings)
        database = Database(settings.database_location)
        settings = await start(settings, apps, running, database)
        access = who_gets_in(settings, await database.read(lambda tx: OpenServers(tx).has_roster()))
        preload()
        running.callback(asyncio.create_task(collect_garbage_rarely(lambda: len(apps.running))).cancel)
        print(f"listening on {settings.host}:{settings.port}", flush=True)
        if settings.web_port:
            print(f"web on {settings.web_host}:{settings.web_port}", flush=True)
        if access:
            print(access, flush=True)
        await database.unless_outdated(stop.wait())
        log.info("stopping")
