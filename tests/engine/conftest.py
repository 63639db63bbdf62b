import pytest


@pytest.fixture(scope="session")
def solver():
    from dots_tui.engine.solver import Solver

    return Solver(table_mb=32)
