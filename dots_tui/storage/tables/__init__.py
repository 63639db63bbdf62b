"""Every table, by feature. Times are seconds since the epoch. A change here needs a migration."""

from dots_tui.storage.tables import accounts, civility, games, learn, online, solo, tournaments
from dots_tui.storage.tables.base import Base

__all__ = ["Base", "accounts", "civility", "games", "learn", "online", "solo", "tournaments"]
