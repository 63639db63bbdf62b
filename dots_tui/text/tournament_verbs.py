"""Text mode's commands for tournaments."""

import math
from collections.abc import Callable

from dots_tui.accounts.names import tidy_name
from dots_tui.errors import Refused
from dots_tui.listeners import Stop
from dots_tui.notation.lines import squeezed
from dots_tui.services import Services
from dots_tui.text.reply import Reply, notice
from dots_tui.text.tournament_reports import list_reply, tournament_reply
from dots_tui.text.verbs import verb
from dots_tui.tournaments import wording
from dots_tui.tournaments.plan import parse_code, parse_delay, parse_plan
from dots_tui.tournaments.records import Tournament, Turn

_USAGE = (
    "Type it like this: tournament new CODE swiss|robin|arena N SIZE CLOCK [in MINUTES]; "
    "tournament join|leave|show|start|stop CODE; or tournament remove CODE NAME"
)


class TournamentVerbs:
    def __init__(self, services: Services, say: Callable[[Reply], None]) -> None:
        self._services, self._say = services, say
        self._stop_following: Stop | None = None
        self._told: str | None = None
        self._warned: Turn | None = None

    @verb("tournaments", "list the tournaments")
    async def tournaments(self) -> Reply:
        return list_reply(await self._services.need_tournaments().listed())

    @verb(
        "tournament ACTION CODE",
        "join, leave, show, start or stop one; remove CODE NAME; "
        "or new CODE swiss|robin|arena N SIZE CLOCK [in MINUTES]",
    )
    async def tournament(self, text: str) -> Reply:
        tournaments = self._services.need_tournaments()
        action, *words = text.split(maxsplit=2)
        plain = {
            "leave": tournaments.leave,
            "show": tournaments.show,
            "start": tournaments.start,
            "stop": tournaments.stop,
        }
        match squeezed(action), words:
            case "new", [code, typed]:
                typed, minutes = parse_delay(typed)
                plan = parse_plan(typed)
                result = await tournaments.create(parse_code(code), plan, minutes)
            case "join", [code]:
                result = await tournaments.join(parse_code(code), self._services.bot)
                await self._follow(result)
            case "remove", [code, name]:
                result = await tournaments.remove(parse_code(code), tidy_name(name))
            case known, [code] if known in plain:
                result = await plain[known](parse_code(code))
            case _:
                raise Refused("usage", _USAGE)
        return tournament_reply(result, self._services.account.profile.id)

    async def _follow(self, tournament: Tournament) -> None:
        """The one that was joined last. A game announces itself, but a bye, a pause or the end would not."""
        if self._stop_following:
            self._stop_following()
        self._stop_following = None
        tournaments = self._services.need_tournaments()
        self._stop_following = await tournaments.follow(tournament.summary.code, self._tell)

    def _tell(self, tournament: Tournament) -> None:
        summary, player_id = tournament.summary, self._services.account.profile.id
        status = tournament.status_for(player_id)
        before, self._told = self._told, status
        now = self._services.backend.database.clock()
        if status and status != before and self._stop_following:
            words = wording.why_over(summary), wording.advice(tournament, player_id)
            message = " ".join(filter(None, [f"{summary.code}: {wording.progress(summary, now)}.", *words]))
            self._say(notice("tournament", message, tournament=summary.code))
        game = tournament.game_of(player_id)
        if game and game.late and game.late.due_at and game.late != self._warned:
            self._warned, left = game.late, max(0, math.ceil(game.late.due_at - now))
            message = f"{summary.code}: The player to move in game {game.id} forfeits in {left} s."
            self._say(notice("tournament", message, tournament=summary.code))
