"""What may be said at a game."""

from typing import Literal

Chat = Literal["off", "phrases", "free"]
