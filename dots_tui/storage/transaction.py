"""One unit of work, and the repositories that act within it."""

from dots_tui.storage.bans import Bans
from dots_tui.storage.games import Games
from dots_tui.storage.offers import Offers
from dots_tui.storage.players import Players
from dots_tui.storage.presence import Presence
from dots_tui.storage.ratings import Ratings
from dots_tui.storage.scores import Scores
from dots_tui.storage.study import Study
from dots_tui.storage.tournaments import Tournaments
from dots_tui.storage.training import Training
from dots_tui.storage.unit_of_work import UnitOfWork


class SqlTransaction(UnitOfWork):
    # Made on demand: holding them would be a reference cycle, and the server collects those rarely.

    @property
    def players(self) -> Players:
        return Players(self)

    @property
    def games(self) -> Games:
        return Games(self)

    @property
    def scores(self) -> Scores:
        return Scores(self)

    @property
    def study(self) -> Study:
        return Study(self)

    @property
    def training(self) -> Training:
        return Training(self)

    @property
    def presence(self) -> Presence:
        return Presence(self)

    @property
    def offers(self) -> Offers:
        return Offers(self)

    @property
    def ratings(self) -> Ratings:
        return Ratings(self)

    @property
    def tournaments(self) -> Tournaments:
        return Tournaments(self)

    @property
    def bans(self) -> Bans:
        return Bans(self)
