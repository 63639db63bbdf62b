"""What every game's page is made of: the scoreboard, whose turn it is, and the result."""

import math
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.reactive import var
from typing_extensions import override

from dots_tui.games.state import SeatState
from dots_tui.online.wording import marked_names, rating_text
from dots_tui.ui.board.view import letters_of
from dots_tui.ui.cards.result import ResultCard
from dots_tui.ui.cards.share_line import ShareLineCard
from dots_tui.ui.screens import routes
from dots_tui.ui.screens.game import GameScreen, Part
from dots_tui.ui.text import COLOURS, Span, Text, badge, player_style, shortened, width_of
from dots_tui.ui.widgets.clock import Alarm, Clock, now
from dots_tui.ui.widgets.players import Player, PlayerPlate, Players, PlayersRow, ShareBar
from dots_tui.ui.widgets.seats import SeatPlates
from dots_tui.ui.widgets.words import Words

THINKING_AFTER_SECONDS = 0.7
_HOW_TO_MOVE: Text = [
    *(("Arrows", "$accent"), " and ", ("Enter", "$accent"), " draw a line, or click it. "),
    *(("Tab", "$accent"), " finds a box to take."),
]
_WINNER_WIDTH = 14
_MOODS = {"won": "$success", "lost": "$error", "level": "$accent"}


def how_to_move(keyless: bool) -> Text:
    return "Tap between two dots to draw a line." if keyless else _HOW_TO_MOVE


def names_at(state: SeatState) -> tuple[str, ...]:
    if state.record.kind == "streak" and state.sides:
        return "A = AI", "P = You"
    return marked_names(state.record) if state.record.live else state.record.names


def away_from(state: SeatState) -> list[int]:
    """The sides of those who are disconnected, apart from the player's own."""
    live = None if state.record.over else state.record.live
    return [side for side in (1, 2) if live and live.away_since[side - 1] and side != state.you]


def players_at(state: SeatState, own_name: str = "") -> Players:
    record, names, letters, away = state.record, names_at(state), letters_of(state.record), away_from(state)

    def player(side: int) -> Player:
        return Player(
            side,
            own_name if own_name and side == state.you else names[side - 1],
            letters[side - 1],
            record.game.score[side - 1],
            to_move=record.turn == side,
            detail="you" if state.you == side else "computer" if record.computer_at(side) else "",
            away=side in away,
            rating=rating_text(record, side),
        )

    return tuple(map(player, range(1, record.game.seats + 1)))


def clocks_at(state: SeatState) -> list[Clock]:
    return [Clock(1), Clock(2)] if state.record.live and state.record.live.clocks else []


def verdict(state: SeatState) -> tuple[str, str]:
    """A heading, and its mood."""
    record = state.record
    if not record.winner and record.game.seats > 2:
        return "Shared first place", "level"
    if not record.winner:
        return "Void game" if record.reason == "void" else "A draw", "level"
    if state.you:
        return ("You win!", "won") if record.winner == state.you else ("You lose", "lost")
    name = names_at(state)[record.winner - 1]
    return f"{shortened(name, _WINNER_WIDTH) if record.seats else name} wins", f"side-{record.winner}"


class Scoreboard(Part):
    """The players' plates, beside the board or, with `upright`, above it."""

    def __init__(self, page: GameScreen, upright: bool = False) -> None:
        super().__init__(page)
        self._upright = upright
        self._clocks, self._share = clocks_at(self.state), ShareBar()
        self._plates = [*map(PlayerPlate, self._clocks)] or [PlayerPlate(), PlayerPlate()]
        self._many = SeatPlates()

    @override
    def compose(self) -> ComposeResult:
        yield from (*self._plates, self._many, self._share)

    def watch_state(self) -> None:
        shows = self.beside != self._upright
        for clock in self._clocks:
            clock.state = self.state if shows else None
        if shows:
            players = players_at(self.state)
            self._many.players = players if len(players) > 2 else ()
            for plate, player in zip(self._plates, players, strict=False):
                plate.player = player
            self._share.boxes = (*self.state.game.score, self.state.game.board.box_count)

    watch_beside = watch_state


def upright_plates(page: GameScreen) -> Scoreboard | None:
    return Scoreboard(page, upright=True) if page.touch else None


class ScoreRow(Part, PlayersRow):
    """Above the board, where there is no room for the plates. It cuts names short, and two can look the same."""

    def __init__(self, page: GameScreen) -> None:
        super().__init__(page, clocks=clocks_at(page.state), classes="unless-beside")

    def watch_state(self) -> None:
        for clock in self.clocks:
            clock.state = None if self.beside else self.state
        if not self.beside:
            self.players = players_at(self.state, own_name="You")

    watch_beside = watch_state


class Instructions(Part, Words):
    def watch_state(self) -> None:
        self.show(how_to_move(self.keyless) if self.state.record.turn else "")

    watch_keyless = watch_state


class TurnStatus(Part, Words):
    """Under the board: the score, and whose turn it is."""

    instead: var[Text] = var("", init=False)
    """Something that matters more."""

    def __init__(self, page: GameScreen, score: bool = True) -> None:
        super().__init__(page, id="status")
        self._shows_score, self._thinking = score, False
        self._slow_reply, self._countdown = Alarm(self, self._start_thinking), Alarm(self, self._update)

    def watch_state(self) -> None:
        self._thinking, patience = False, THINKING_AFTER_SECONDS + self.page.services.pace()
        self._slow_reply.set(patience if self.state.computer_to_move else 0)
        self._update()

    def _start_thinking(self) -> None:
        self._thinking = self.state.computer_to_move
        self._update()

    def _update(self) -> None:
        state, live = self.state, None if self.state.record.over else self.state.record.live
        wait = live.clocks.since - now(self) if live and live.tournament and live.clocks else 0
        self._countdown.count_down(wait)
        if self.instead:
            self.show(self.instead)
        elif wait > 0:
            self.show([self._turn(), (f" · Clocks start in {math.ceil(wait)}", "$accent bold")])
        elif state.your_turn and not self.beside and not set(state.sides) & set(state.game.movers):
            how = ": tap between two dots" if self.keyless else ": tap, or arrows and Enter"
            self.show([self._turn(), (how, "$muted")])  # No panel says how.
        else:
            self.show([*self._score(), self._turn()])

    watch_beside = watch_instead = watch_keyless = _update

    def _score(self) -> list[Span]:
        state = self.state
        if not self._shows_score or (state.record.over and not state.sides):  # The winner's name may be long.
            return []
        if state.record.seats:
            return [*(badge(f"{one.letter} {one.boxes}", one.side) for one in players_at(state)), ("  ", "")]
        red, blue = state.game.score
        return [(f"Red {red}", "$red"), (" · ", "$dim"), (f"Blue {blue}", "$blue"), ("   ", "")]

    def _turn(self) -> Span:
        state, turn = self.state, self.state.record.turn
        if turn is None:
            heading, mood = verdict(state)
            return heading, f"{_MOODS.get(mood) or player_style(state.record.winner or 0)} bold"
        style, again = f"{player_style(turn)} bold", bool(state.game.boxes_just_closed)
        if state.you == turn:
            return "Your turn, again!" if again else "Your turn", style
        if state.record.seats:
            room = self.page.stage.plan.status.width - width_of([*self._score(), "'s turn"])
            who = shortened(state.record.names[turn - 1], max(3, room))
        else:
            who = "AI" if state.record.kind == "streak" and turn == 1 else COLOURS[turn]
        if self._thinking:
            return f"{who} is thinking...", style
        return f"{who} again!" if again else f"{who}'s turn", style


class Result(Part):
    """Opens the result card once the game is over and nothing is in the way, and closes it for the next game."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "show_result", "Result", key_display="Enter"),
        Binding("r", "review", "Review"),
        Binding("p", "replay", "Replay"),
        Binding("y", "share", "Share"),
    ]

    text: var[Text] = var("", init=False)
    """Under the score."""
    line = var("", init=False, bindings=True)
    """What Share offers in place of the game's link."""

    def __init__(self, page: GameScreen, actions: str, keyed: str = "") -> None:
        """`actions` are the card's buttons, and `keyed` have only their keys. Only a stored game can be reviewed."""
        super().__init__(page)
        self.card: ResultCard | None = None
        self.actions, self.keyed, self._stored = actions, keyed, "review" in actions + keyed
        self._due, self._just_ended = self.state.record.over, False

    def on_mount(self) -> None:
        for name in "on_top", "cramped":
            self.watch(self.page, name, self._open_if_due, init=False)

    def watch_state(self, before: SeatState, state: SeatState) -> None:
        same_game = before.record.id == state.record.id
        if not (same_game and before.record.over == state.record.over):
            self._due, self._just_ended = state.record.over, same_game
            self._close()
            self.page.call_later(self._open_if_due)  # By then the other parts have the state too.
        elif self.card:
            self.card.show_score(players_at(state))
            self.card.show_link(self.page.services.link_to(state.record))

    def watch_text(self, text: Text) -> None:
        if self.card:
            self.card.words.show(text)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        possible = self.state.record.over and (self._stored or action == "show_result")
        if action == "share":
            services, record = self.page.services, self.state.record
            possible = possible and bool(self.line or services.link_to(record) or services.may_share(record))
        return possible and super().check_action(action, parameters)

    def action_show_result(self) -> None:
        self._due, self._just_ended = True, False
        self._open_if_due()

    def action_review(self) -> None:
        if self.state.game.seats > 2:
            self.notify("Review is for two players.")
        else:
            self.page.host.open(routes.page("review", self.state.record))

    def action_replay(self) -> None:
        self.page.host.open(routes.page("replay", self.state.record))

    def action_share(self) -> None:
        if not self.card:  # A stray key must not publish a game.
            self.action_show_result()
        elif self.line:
            self.app.push_screen(ShareLineCard(self.line))
        else:
            self.page.attempt(self._share)

    async def _share(self) -> None:
        services, record = self.page.services, self.state.record
        if services.may_share(record):
            record = await services.archive.share(record.id)
            self.notify("Now public.")
        if self.card and (link := services.link_to(record)):
            self.card.share(link)

    def _open_if_due(self) -> None:
        page, state = self.page, self.state
        if not self._due or not page.is_active or page.cramped:
            return
        link, winner = page.services.link_to(state.record), state.record.winner
        buttons, keyed = page.buttons(self.actions, focusable=True), page.buttons(self.keyed)
        self._due, self.card = False, ResultCard(page.stage, *verdict(state), buttons, link, keyed)
        self.card.show_score(players_at(state))
        self.card.words.show(self.text)
        if self._just_ended and page.host.animated and winner and state.you in (winner, None):
            page.stage.board.celebrate(winner)
            if state.unsaved_best:
                self.card.celebrate()
        self.app.push_screen(self.card, self._card_closed)

    def _card_closed(self, _: None) -> None:
        if self.card and self.card.closing:  # By now, the next game's may be open.
            self._close()

    def _close(self) -> None:
        card, self.card = self.card, None
        self.page.stage.covered_rows = None
        if card and not card.closing:
            card.close()
