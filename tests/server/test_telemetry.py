import json
import subprocess
import sys

SCRIPT = """
import logging, structlog
from dots_server.telemetry import start_logging
start_logging("json")
try:
    int("typed" + "-text")
except ValueError:
    structlog.get_logger("dots_server").exception("ours")
    logging.getLogger("asyncio").exception("a library's")
"""


def test_an_exception_is_logged_by_type_and_place_without_the_input_that_it_quotes():
    log = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True).stderr
    entries = [json.loads(line) for line in log.splitlines()]
    assert [(entry["error"], entry["traceback"]) for entry in entries] == [
        ("ValueError", ["<string>:6 in <module>"])
    ] * 2
    assert "typed-text" not in log
