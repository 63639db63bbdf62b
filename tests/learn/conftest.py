import pytest

from dots_tui.engine.solver import Solver


@pytest.fixture(scope="session")
def solver():
    return Solver(table_mb=16)
