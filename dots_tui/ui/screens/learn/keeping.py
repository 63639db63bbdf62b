"""What makes the analysis board a study. Each change is stored before the next key is taken."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from typing_extensions import override

from dots_tui.errors import Unavailable
from dots_tui.learn.studies.board import OpenStudy
from dots_tui.learn.studies.records import MAX_TYPED_COMMENT
from dots_tui.learn.variations import Variations
from dots_tui.notation import line_name
from dots_tui.rules import Game
from dots_tui.ui.cards.question import Note, Question
from dots_tui.ui.cards.study import CommentCard, StudyCard
from dots_tui.ui.screens import routes
from dots_tui.ui.screens.learn.assessment import AssessmentPage

_RETRY_SECONDS = 5


class KeepingPage(AssessmentPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m", "comment", "Comment"),
        Binding("g", "this_study", "This study"),
        Binding("r", "studies", "My studies"),
    ]

    work: OpenStudy

    def _assess_here(self) -> None:
        """Shows the position that is on the board."""
        raise NotImplementedError

    def _moved(self) -> None:
        """Also sets the engine to it."""
        raise NotImplementedError

    @property
    def variations(self) -> Variations:
        return self.work.variations

    @property
    def game(self) -> Game:
        return self.variations.here.game

    def on_mount(self) -> None:
        self.observe(self._show_title, "window")

    def _show_title(self) -> None:
        work, stored = self.work, self.work.stored
        if work.trouble:
            self.title, self.sub_title = "Not saved", work.name
        elif work.record:
            self.title, self.sub_title = work.name or self.TITLE, "" if work.name and self.narrow else "saved"
        else:
            self.title, self.sub_title = stored.title if stored else work.name or self.TITLE, ""

    async def _changed(self) -> None:
        self._moved()
        await self._store(self.work.save)

    async def _store(self, store: Callable[[], Awaitable[None]]) -> None:
        work, root, troubled, own = self.work, self.variations.root, self.work.trouble, self.work.record
        await store()
        if work.trouble and not troubled:
            self.notify(f"Not saved. {work.trouble.message}", severity="error")
        elif work.record and (before := own or work.source) and before.id != work.record.id:
            self.notify("Saved as a copy, in My studies.")
        if isinstance(work.trouble, Unavailable):
            self.attempt(self._retry, "retry")
        if self.variations.root is not root:
            self._assess_here()
        self._show_title()

    async def _retry(self) -> None:
        await asyncio.sleep(_RETRY_SECONDS)
        if self.work.trouble:
            await self._store(self.work.save)

    @property
    @override
    def unsaved(self) -> str:
        trouble = self.work.trouble
        return f"{trouble.message} Export, under This study, can copy your work." if trouble else ""

    def _unless_unsaved(self, go: Callable[[], object]) -> None:
        async def agreed() -> None:
            self.call_later(go)

        if self.unsaved:
            self.app.push_screen(Question("Leave it unsaved?", self.unsaved, "Yes, leave", agreed))
        else:
            go()

    @override
    def action_back(self) -> None:
        self._unless_unsaved(super().action_back)

    def action_comment(self) -> None:
        game, comment = self.game, self.variations.here.comment
        heading = f"Comment on {line_name(game.board, game.lines[-1]) if game.lines else 'the start'}"
        too_long = len(comment) > MAX_TYPED_COMMENT
        self._moved()  # Play must not go on to another line meanwhile.
        self.app.push_screen(
            Note(heading, comment) if too_long else CommentCard(heading, comment, self._comment)
        )

    async def _comment(self, text: str) -> None:
        self.variations.comment(text)
        await self._changed()

    def action_this_study(self) -> None:
        self._moved()
        card = StudyCard(self.work, partial(self.host.close, self), self.action_studies)
        self.app.push_screen(card, lambda _: self._show_title())

    def action_studies(self) -> None:
        studies, stack = routes.page("studies"), self.app.screen_stack
        if type(stack[stack.index(self) - 1]) is type(studies) and not self.work.trouble:
            self.action_back()
        else:
            self.host.open(studies)
