"""What keeps a run short."""

import gc
import os
import subprocess
import sys

import pytest

COMPILE_ENGINE = "from dots_tui.engine import solver, tree; solver.Solver(1); tree.shared()"
_compiling = pytest.StashKey[subprocess.Popen]()


def pytest_configure():
    # Hundreds of processes are started, and without bytecode each compiles all that it imports.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    # With the usual thresholds, a fifth of a screen's test goes on collecting garbage.
    gc.set_threshold(50_000, 10, 10)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    seen = set()
    for item in items:
        if item.get_closest_marker("slow_variants"):
            if (test := (item.path, item.originalname)) in seen:
                item.add_marker("slow")
            seen.add(test)


def pytest_collection_finish():
    gc.collect()
    gc.freeze()


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes(config):
    """In a new checkout, every process would compile the engine. One does, while they collect."""
    config.stash[_compiling] = subprocess.Popen([sys.executable, "-c", COMPILE_ENGINE])


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_node_collection_finished(node):
    node.config.stash[_compiling].wait()
