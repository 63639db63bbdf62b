import resource

import pytest
from structlog.testing import capture_logs

from dots_server.open_files import allow_many_open_files

UNLIMITED = resource.RLIM_INFINITY


@pytest.fixture
def system(monkeypatch):
    """Raises the limit on a system that, like macOS, refuses a soft limit past `most`. Returns the new limits."""

    def run(soft, hard, most):
        limits = [soft, hard]

        def setrlimit(kind, wanted):
            assert kind == resource.RLIMIT_NOFILE
            if wanted[0] == UNLIMITED or wanted[0] > most:
                raise ValueError("current limit exceeds maximum limit")
            limits[:] = wanted

        monkeypatch.setattr(resource, "getrlimit", lambda _: tuple(limits))
        monkeypatch.setattr(resource, "setrlimit", setrlimit)
        allow_many_open_files()
        return limits

    return run


@pytest.mark.parametrize("most", [10_240, 24_576, 245_760])
def test_macos_grants_nearly_all_that_it_has(system, most):
    soft, hard = system(256, UNLIMITED, most)
    assert 0.85 * most < soft <= most and hard == UNLIMITED


def test_linux_grants_its_hard_limit(system):
    assert system(1024, 524_288, most=524_288) == [524_288, 524_288]


def test_a_limit_is_never_lowered(system):
    assert system(UNLIMITED, UNLIMITED, most=10_240) == [UNLIMITED, UNLIMITED]


def test_a_limit_that_cannot_be_raised_is_logged(system):
    with capture_logs() as logged:
        assert system(256, UNLIMITED, most=256)[0] == 256
    assert logged == [{"event": "open files limited", "limit": 256, "log_level": "warning"}]
