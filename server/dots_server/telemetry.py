"""Logs, metrics and the health check. Nothing that a player types reaches any of them."""

import asyncio
import logging
import socket
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from http import HTTPStatus
from traceback import walk_tb

import structlog
from prometheus_client import CONTENT_TYPE_LATEST, Counter, Gauge, Histogram, Summary, generate_latest
from structlog.typing import EventDict, Processor, WrappedLogger

CONNECTIONS = Gauge("dots_connections", "Open SSH connections and WebSockets")
SESSIONS = Gauge("dots_sessions", "Open sessions", ["mode"])
SESSIONS_ENDED = Counter("dots_sessions_ended", "Sessions that have ended", ["reason"])
REFUSALS = Counter("dots_refusals", "Connections and sessions turned away", ["reason"])
REPORTS = Counter("dots_reports", "Reports that players have made")
DROPPED_INPUT = Counter("dots_dropped_input", "Keys, clicks and runs of input dropped from floods")
DROPPED_FRAMES = Counter("dots_dropped_frames", "Frames not sent to clients that were behind")
FULL_COLLECTIONS = Summary("dots_full_collection_seconds", "Pauses to free the memory of finished apps")
LOOP_LAG = Histogram(
    "dots_loop_lag_seconds",
    "How late the event loop ran a timer, which is how long a key would have waited",
    buckets=(0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 5),
)

REQUEST_SECONDS = 5


def _traceback_without_message(_logger: WrappedLogger, _level: str, event: EventDict) -> EventDict:
    """An exception's message may quote input or a query's parameters, so only its type and place are kept."""
    info = event.pop("exc_info", None)
    error = sys.exception() if info is True else info[1] if isinstance(info, tuple) else info
    if isinstance(error, BaseException):
        event["error"] = type(error).__name__
        event["traceback"] = [
            f"{frame.f_code.co_filename}:{line} in {frame.f_code.co_name}"
            for frame, line in walk_tb(error.__traceback__)
        ]
    return event


def start_logging(log_format: str) -> None:
    stamps: list[Processor] = [structlog.stdlib.add_log_level, structlog.processors.TimeStamper("iso")]
    render: Processor = (
        structlog.processors.JSONRenderer()
        if log_format == "json"
        else structlog.dev.ConsoleRenderer(colors=False, repr_native_str=True)
    )
    formatter = structlog.stdlib.ProcessorFormatter
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(
        formatter(
            foreign_pre_chain=stamps,
            processors=[formatter.remove_processors_meta, _traceback_without_message, render],
        )
    )
    # Libraries stay at warnings: asyncssh's information includes each client's command line.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("aiohttp").setLevel(logging.CRITICAL)  # It quotes bad requests, and logs every one.
    for package in ("dots_server", "dots_tui"):
        logging.getLogger(package).setLevel(logging.INFO)
    structlog.configure(
        processors=[*stamps, formatter.wrap_for_formatter], logger_factory=structlog.stdlib.LoggerFactory()
    )


async def measure_loop_lag(interval: float = 0.25) -> None:
    clock = asyncio.get_running_loop().time
    while True:
        due = clock() + interval
        await asyncio.sleep(interval)
        LOOP_LAG.observe(clock() - due)


async def serve_metrics(sock: socket.socket, healthy: Callable[[], bool]) -> asyncio.Server:
    """Answers from the event loop, not from a thread, so that a frozen server fails its health check."""

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, EOFError, ValueError, asyncio.LimitOverrunError), closing(writer):
            async with asyncio.timeout(REQUEST_SECONDS):
                method, target, *_ = (await reader.readuntil(b"\r\n\r\n")).split(maxsplit=2)
                status, kind, body = _page(target.partition(b"?")[0], healthy)
                head = (
                    f"HTTP/1.1 {status.value} {status.phrase}\r\nContent-Type: {kind}\r\n"
                    f"Content-Length: {len(body)}\r\nConnection: close\r\n\r\n"
                )
                writer.write(head.encode() + (b"" if method == b"HEAD" else body))
                await writer.drain()

    return await asyncio.start_server(answer, sock=sock)


def _page(path: bytes, healthy: Callable[[], bool]) -> tuple[HTTPStatus, str, bytes]:
    plain = "text/plain; charset=utf-8"
    if path == b"/metrics":
        return HTTPStatus.OK, CONTENT_TYPE_LATEST, generate_latest()
    if path != b"/health":
        return HTTPStatus.NOT_FOUND, plain, b"Try /metrics or /health.\n"
    if not healthy():
        return (
            HTTPStatus.SERVICE_UNAVAILABLE,
            plain,
            b"The database or the engine does not answer, or the server is stopping.\n",
        )
    return HTTPStatus.OK, plain, b"ok\n"
