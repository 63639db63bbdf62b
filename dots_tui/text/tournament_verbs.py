"""Text mode's commands for tournaments."""

from collections.abc import Callable

from dots_tui.errors import Refused
from dots_tui.notation.lines import squeezed
from dots_tui.play.accounts.names import tidy_name
from dots_tui.play.listeners import Stop
from dots_tui.play.services import Services
from dots_tui.play.tournaments import wording
from dots_tui.play.tournaments.plan import parse_code, parse_plan
from dots_tui.play.tournaments.records import Tournament
from dots_tui.text.reply import Reply, notice
from dots_tui.text.tournament_reports import list_reply, tournament_reply
from dots_tui.text.verbs import verb

_USAGE = (
    "Type it like this: tournament new CODE swiss|robin|arena N SIZE CLOCK; "
    "tournament join|leave|show|start|stop CODE; or tournament remove CODE NAME"
)


class TournamentVerbs:
    def __init__(self, services: Services, say: Callable[[Reply], None]) -> None:
        self._services, self._say = services, say
        self._stop_news: Stop | None = None
        self._told: str | None = None

    @verb("tournaments", "list the tournaments")
    async def tournaments(self) -> Reply:
        return list_reply(await self._services.need_online().tournaments.listed())

    @verb(
        "tournament ACTION CODE",
        "join, leave, show, start or stop one; remove CODE NAME; or new CODE swiss|robin|arena N SIZE CLOCK",
    )
    async def tournament(self, text: str) -> Reply:
        desk = self._services.need_online().tournaments
        positions = self._services.account.positions
        action, *words = text.split(maxsplit=2)
        plain = {"leave": desk.leave, "show": desk.show, "start": desk.start, "stop": desk.stop}
        match squeezed(action), words:
            case "new", [code, typed]:
                positions.named((plan := parse_plan(typed)).terms.start)
                result = await desk.create(parse_code(code), plan)
            case "join", [code]:
                positions.check((await desk.show(parse_code(code))).summary.plan.terms.start)
                result = await desk.join(parse_code(code), self._services.bot)
                await self._follow(result)
            case "remove", [code, name]:
                result = await desk.remove(parse_code(code), tidy_name(name))
            case known, [code] if known in plain:
                result = await plain[known](parse_code(code))
            case _:
                raise Refused("usage", _USAGE)
        return tournament_reply(result, self._services.account.profile.id)

    async def _follow(self, tournament: Tournament) -> None:
        """The one that was joined last. A game announces itself, but a bye, a pause or the end would not."""
        if self._stop_news:
            self._stop_news()
        self._stop_news = None
        desk = self._services.need_online().tournaments
        self._stop_news = await desk.follow(tournament.summary.code, self._tell)

    def _tell(self, tournament: Tournament) -> None:
        summary, player_id = tournament.summary, self._services.account.profile.id
        news = tournament.news_for(player_id)
        before, self._told = self._told, news
        if news and news != before and self._stop_news:
            words = f"{wording.progress(summary, self._services.backend.store.clock())}. "
            message = f"{summary.code}: {words}{wording.advice(tournament, player_id)}".strip()
            self._say(notice("tournament", message, tournament=summary.code))
