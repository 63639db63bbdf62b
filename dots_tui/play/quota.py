"""How much a player, or an address, may add to the database."""


class Quota:
    """On a player's own machine there is no limit. A server has its own kind. Any thread may ask."""

    def add_profile(self, address: str) -> None:
        """Counts one, or refuses."""

    def add_game(self, player_id: int, address: str) -> None:
        """Counts one, or refuses."""

    def keeps_review(self, player_id: int) -> bool:
        """Whether one more reviewed position may be stored."""
        return True
