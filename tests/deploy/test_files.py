"""The files in deploy/, and the guides to them, against the program as it is."""

import asyncio
import json
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from dots_server.admin.commands import COMMANDS
from dots_server.cli import dots_server
from dots_server.settings import Settings, load_settings
from tests.support.databases import free_port, require_program
from tests.support.server import ServerProcess, environment

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
DOCKERFILE = (DEPLOY / "Dockerfile").read_text().replace("\\\n", "")
GUIDES = [ROOT / "docs" / "deploy.md", ROOT / "docs" / "administration.md"]


def instructions(word):
    return re.findall(rf"^{word} (.*)", DOCKERFILE, re.MULTILINE)


@pytest.mark.parametrize("name", ["dots.env", "Dockerfile", "compose.yaml", "compose.web.yaml"])
def test_every_setting_exists_and_takes_its_value(name):
    found = dict(re.findall(r"\bDOTS_(\w+)(?:=|: )(.+)", (DEPLOY / name).read_text()))
    given = {key.lower(): value for key, value in found.items() if key != "HOME"}
    assert given and given.keys() <= Settings.model_fields.keys()
    load_settings(**{key: value for key, value in given.items() if "$" not in value})


def test_the_guides_name_every_command_and_only_real_ones():
    text = "".join(guide.read_text() for guide in GUIDES)
    named = set(re.findall(r"(?<![/\w])dots-(?:server|admin) ([a-z][a-z-]+)", text))
    assert {command.name for command in COMMANDS} <= named <= dots_server.commands.keys()
    assert {name.lower() for name in re.findall(r"\bDOTS_(\w+)", text)} <= {"home", *Settings.model_fields}
    assert all((ROOT / path).exists() for path in re.findall(r"\bdeploy/\w[\w.-]*\w", text))


def test_constraints_pin_every_dependency_to_an_allowed_version_and_hold_nothing_else():
    lines = [
        line for line in (DEPLOY / "constraints.txt").read_text().splitlines() if not line.startswith("#")
    ]
    assert all(re.fullmatch(r"[a-z0-9-]+==[\w.]+", line) for line in lines)
    pins = dict(line.split("==") for line in lines)
    project = PYPROJECT["project"]
    for wanted in map(Requirement, project["dependencies"] + project["optional-dependencies"]["postgres"]):
        if not wanted.marker or wanted.marker.evaluate({"sys_platform": "linux"}):
            assert pins[canonicalize_name(wanted.name)] in wanted.specifier


def test_the_image_gets_what_the_wheel_is_built_from_and_does_not_run_as_root():
    copied = {path for line in instructions("COPY") if "--from" not in line for path in line.split()[:-1]}
    assert copied == set(re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE))
    assert all((ROOT / path).exists() for path in copied)
    project, packages = (
        PYPROJECT["project"],
        PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"],
    )
    needed = [*packages, project["readme"], *project.get("license-files", [])]
    assert {Path(path).parts[0] for path in needed} <= copied
    assert int(instructions("USER")[-1]) > 0


@pytest.mark.slow
async def test_the_images_health_check_tells_a_running_server_from_none(tmp_path):
    _, *arguments = json.loads(instructions("HEALTHCHECK")[0].partition(" CMD ")[2])
    env = environment(tmp_path, DOTS_METRICS_PORT=str(free_port()))

    async def check():
        command = [sys.executable, *arguments]
        return (await asyncio.to_thread(subprocess.run, command, env=env, capture_output=True)).returncode

    assert await check() == 1
    async with ServerProcess(tmp_path, env=env):
        assert await check() == 0


def test_compose_sends_haproxy_to_each_server_and_the_servers_trust_it_alone():
    compose = (DEPLOY / "compose.yaml").read_text()
    proxy, *servers = re.findall(r"ipv4_address: ([\d.]+)", compose)
    targets = dict(re.findall(r"(HAPROXY_\w+): (\S+)", compose))
    assert re.findall(r"DOTS_TRUSTED_PROXIES: (.*)", compose) == [proxy]
    assert [*targets.values()] == [
        f"{address}:{Settings.model_fields['port'].default}" for address in servers
    ]
    assert [*targets] == re.findall(r'server \w+ "\$\{?(\w+)', (DEPLOY / "haproxy.cfg").read_text())


@pytest.mark.parametrize("drop_in", [False, True])
def test_systemd_accepts_the_unit_and_rates_it_as_hardened(tmp_path, drop_in):
    analyze, text = require_program("systemd-analyze"), (DEPLOY / "dots.service").read_text()
    (program, command), unit = shlex.split(re.search("ExecStart=(.*)", text)[1]), tmp_path / "dots.service"
    assert Path(program).name in PYPROJECT["project"]["scripts"] and command in dots_server.commands
    assert program in (DEPLOY / "dots-admin").read_text()
    unit.write_text(text.replace(program, sys.executable) + drop_in * (DEPLOY / "port-22.conf").read_text())
    verified = subprocess.run([analyze, "verify", unit], capture_output=True, text=True)
    assert verified.returncode == 0 and "dots.service" not in verified.stderr, verified.stderr
    subprocess.run([analyze, "security", "--offline=true", "--threshold=20", unit], check=True)
