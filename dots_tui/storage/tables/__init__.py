"""Every table. Times are seconds since the epoch. A change here needs a migration."""

from dots_tui.storage.tables import cluster, games, players, scores, study, talk, tournaments, training
from dots_tui.storage.tables.base import Base

__all__ = ["Base", "cluster", "games", "players", "scores", "study", "talk", "tournaments", "training"]
