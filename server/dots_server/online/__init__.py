"""Live play between people. The database decides everything, so any number of processes can share it."""

from dots_server.online.live_play import LivePlay
from dots_server.online.participant import Participant

__all__ = ["LivePlay", "Participant"]
