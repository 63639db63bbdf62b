"""What all the players of one process share."""

from dots_tui.engine import Engine
from dots_tui.play.feeds import Feeds
from dots_tui.play.ports import Store
from dots_tui.play.quota import Quota


class Backend:
    def __init__(self, store: Store, engine: Engine) -> None:
        self.store = store
        self.engine = engine
        self.feeds = Feeds(store)
        self.quota = Quota()
