import os

import pytest

from dots_tui.engine import cores
from tests.support.play import refused


@pytest.mark.parametrize(
    ("usable", "quota", "asked", "threads"),
    [
        (4, "max 100000", "", 4),
        (4, "max 100000", "1", 1),
        (64, "max 100000", "", 8),
        (64, "max 100000", "99", 64),
        (64, "250000 100000", "", 2),
        (64, "50000 100000", "", 1),
    ],
)
def test_a_thread_for_each_core_that_can_be_used(monkeypatch, tmp_path, usable, quota, asked, threads):
    (tmp_path / "cpu.max").write_text(quota)
    monkeypatch.setattr(cores, "_QUOTA", tmp_path / "cpu.max")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(usable), raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: usable)
    monkeypatch.setenv("DOTS_THREADS", asked)
    assert cores.local_threads() == threads


@pytest.mark.parametrize("asked", ["0", "-1", "two", "1.5", "9" * 5000])
def test_a_wrong_number_of_threads_is_refused(monkeypatch, asked):
    monkeypatch.setenv("DOTS_THREADS", asked)
    with refused("usage"):
        cores.local_threads()
