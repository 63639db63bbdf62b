"""When a rating stops being provisional. A key costs nothing, so only games against regulars count."""

from collections import Counter

from dots_tui.play.online.stakes import FULL_GAME_LINES
from dots_tui.storage.ratings import Skill
from dots_tui.storage.transaction import SqlTransaction

GAMES = 10
RIVALS = 3
REGULAR_AFTER_SECONDS = 7 * 86_400
FOUNDERS = 5
"""Until this many are established, everyone is new, so nobody needs to have been here for long."""
GAMES_LOOKED_AT = 100


def establish(tx: SqlTransaction, skill: Skill) -> None:
    if skill.established or skill.games < GAMES:
        return
    rivals = _rivals(tx, skill)
    founding = tx.ratings.count_established(skill.bot, FOUNDERS) < FOUNDERS
    counted = []
    for rival, games in rivals.most_common():
        if _is_regular(tx, rival, founding):
            counted.append(games)
        if sum(counted) >= GAMES and len(counted) >= RIVALS:
            tx.ratings.establish(skill.player_id)
            return


def _rivals(tx: SqlTransaction, skill: Skill) -> Counter[Skill]:
    """Those who still have a profile, with the number of full games against each. Bots do not vouch for people."""
    ids = tx.ratings.rivals(skill.player_id, FULL_GAME_LINES, GAMES_LOOKED_AT)
    skills = tx.ratings.of(set(ids))
    return Counter(skills[one] for one in ids if one in skills and (skill.bot or not skills[one].bot))


def _is_regular(tx: SqlTransaction, skill: Skill, founding: bool) -> bool:
    if skill.established:
        return True
    if skill.games < RIVALS:
        return False
    return (founding or not is_new(tx, skill.player_id)) and len(_rivals(tx, skill)) >= RIVALS


def is_new(tx: SqlTransaction, player_id: int) -> bool:
    since = min((key.added_at for key in tx.players.keys(player_id)), default=tx.now)
    return tx.now - since < REGULAR_AFTER_SECONDS
