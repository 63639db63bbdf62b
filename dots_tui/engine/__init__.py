"""The computer's play and analysis. Importing this is cheap: only worker processes load the kernel."""

from typing import TYPE_CHECKING

from dots_tui.engine.answers import LEVELS, Analysis, Hint, Value

if TYPE_CHECKING:
    from dots_tui.engine.engine import Engine

__all__ = ["LEVELS", "Analysis", "Engine", "Hint", "Value"]


def __getattr__(name: str) -> "type[Engine]":
    # Engine needs asyncio, which the workers and the rules do without.
    if name != "Engine":
        raise AttributeError(name)
    from dots_tui.engine.engine import Engine

    return Engine
