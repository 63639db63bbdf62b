"""What entering a code would do to the profile that a connection has now, in the words that ask about it."""

from dataclasses import dataclass

from dots_tui.accounts import codes, identity
from dots_tui.accounts.profile import Profile
from dots_tui.accounts.queries import Holdings, Players
from dots_tui.errors import Refused
from dots_tui.games.queries import Games
from dots_tui.notation.words import counted, listed
from dots_tui.storage.transaction import Transaction

UNCONFIRMED = "unconfirmed"


@dataclass(frozen=True)
class Switch:
    target: Profile
    linked: bool
    """Whether it is a link code, and not a resume code."""
    vouching_keys: list[str]
    """On whose strength a private server may admit it. A resume code gets no help from its profile's other keys."""
    left: Profile | None = None
    """None if there is no profile to leave, or the code is its own."""
    merges: bool = False
    """A link code takes along a profile that nothing else opens."""
    destroys: bool = False
    """The name does not count: it comes along as a former one."""
    warning: str = ""
    """Empty if the profile that is left is worth no question."""

    @property
    def leaves_behind(self) -> Profile | None:
        """A profile that its player needs a way back to."""
        return self.left if self.warning and not self.merges else None

    def check(self, agreed: str | None) -> None:
        """`agreed` is the warning that was shown. The profile may have played on since, in another window."""
        if self.warning and agreed not in (None, self.warning):
            raise Refused(UNCONFIRMED, "Your profile has changed meanwhile. Enter the code again.")


def owner_of(tx: Transaction, code: str) -> tuple[Profile, bool]:
    """Whose code it is, and whether it is a link code. Asking does not spend it."""
    hashed = codes.code_hash(code)
    if profile := Players(tx).with_link_code(hashed):
        return profile, True
    if profile := Players(tx).with_resume_hash(hashed):
        return profile, False
    raise Refused("bad-code", "That code is wrong, used or expired.")


def switch_by(tx: Transaction, code: str, present: Profile | None) -> Switch:
    target, linked = owner_of(tx, code)
    players = Players(tx)
    keys = [key.fingerprint for key in players.keys(target.id)]
    vouching = [key for key in keys if linked or key == codes.card_key(code)]
    if present is None or present.id == target.id:
        return Switch(target, linked, vouching)
    holdings, ways_in = players.holdings(present.id), players.keys(present.id)
    merges = linked and len(ways_in) == 1 and not identity.held_code(tx, present.id)
    lost = _lost_in_merging(tx, present, holdings, players.holdings(target.id)) if merges else []
    if not (holdings.anything or lost or any(not key.lasting for key in ways_in)):
        warning = ""
    elif merges:
        name = [f"the name {present.name}"] * holdings.named
        warning = (
            f"{present.name} will become part of {target.name}, for good. Saved scores, finished games, "
            f"lessons and studies come along. You will lose {listed([*name, *lost, 'the settings'])}."
        )
    else:
        kept = listed(_kept(holdings))
        warning = f"{present.name} will be left behind{kept and ', with '}{kept}. Nothing comes along."
    return Switch(target, linked, vouching, present, merges, bool(lost), warning)


def _lost_in_merging(tx: Transaction, profile: Profile, own: Holdings, other: Holdings) -> list[str]:
    classic, match = (Games(tx).current(profile.id, kind) for kind in ("classic", "streak"))
    losses = {
        "the unfinished Classic game": classic and classic.game.lines and not classic.over,
        "the Streak run in progress": match and match.streak,
        "the open offers": own.standing_offers,
        "one of the two ratings": own.rated and other.rated,
        "one of the two puzzle ratings": own.puzzle_rated and other.puzzle_rated,
    }
    return [words for words, lost in losses.items() if lost]


def _kept(holdings: Holdings) -> list[str]:
    kept = {
        f"a saved streak of {holdings.best_streak}": holdings.best_streak,
        counted(holdings.games, "game"): holdings.games,
        "its lessons, puzzles and studies": holdings.studied,
    }
    return [words for words, held in kept.items() if held]
