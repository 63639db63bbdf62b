"""The names under which changes are announced, and under which writers take turns."""

EVERYTHING = "*"
HALL = "hall"
BANS = "bans"
LOBBY = "lobby"
TOURNAMENTS = "tournaments"
IDENTITY = "identity"


def player(player_id: int) -> str:
    return f"player:{player_id}"


def solo(kind: str, player_id: int) -> str:
    return f"{kind}:{player_id}"


def live_game(game_id: int) -> str:
    return f"game:{game_id}"


def is_live_game(topic: str) -> bool:
    return topic.startswith("game:")


def is_game(topic: str) -> bool:
    return topic.startswith(("game:", "classic:", "streak:"))


def inbox(player_id: int) -> str:
    return f"inbox:{player_id}"


def tournament(code: str) -> str:
    return f"tournament:{code}"


def is_about_tournaments(topic: str) -> bool:
    return topic.startswith("tournament")


def talk(game_id: int) -> str:
    """Not the game's own, so that a line costs no read of the talk."""
    return f"talk:{game_id}"
