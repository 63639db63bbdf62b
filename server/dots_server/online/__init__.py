"""Live play between people. The database decides everything, so any number of processes can share it."""

from dots_server.online.connection import Connection
from dots_server.online.hub import Hub

__all__ = ["Connection", "Hub"]
