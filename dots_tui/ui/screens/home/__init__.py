"""Home, the first screen. Whatever its first frame needs must do without SQLModel."""

from dots_tui.ui.screens.home.home import HomeScreen

__all__ = ["HomeScreen"]
