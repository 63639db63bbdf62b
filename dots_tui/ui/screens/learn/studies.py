"""The list of a player's studies."""

from collections.abc import Sequence
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.reactive import var
from typing_extensions import override

from dots_tui.learn.setting_up import read_typed
from dots_tui.learn.studies.library import Library
from dots_tui.learn.studies.records import MAX_STUDIES, StudyRecord
from dots_tui.notation.words import counted, day
from dots_tui.ui.board.view import Position
from dots_tui.ui.cards.position import ImportCard, whole
from dots_tui.ui.cards.study import delete_question
from dots_tui.ui.screens.learn.analysis import AnalysisScreen
from dots_tui.ui.screens.page import Body, Page, loaded
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Text
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow
from dots_tui.ui.widgets.preview import Preview
from dots_tui.ui.widgets.rows import Highlighted, Picked
from dots_tui.ui.widgets.table import Column, Table
from dots_tui.ui.widgets.words import Words

_DETAILED = range(60, 1000)
_COLUMNS = (
    Column("Name"),
    Column("Size", 4, "right", _DETAILED),
    Column("Lines", 5, "right"),
    Column("Saved", 11, "right", range(44, 1000)),
    Column("ID", 5, "right", _DETAILED),
)


def _cells(record: StudyRecord) -> list[Text]:
    facts = record.game.board, record.line_count, day(record.saved_at)
    name = [("shared " * record.shared, "$success"), (record.title, "")]
    return [name, *([(str(fact), "$muted")] for fact in facts), [(str(record.id), "$dim")]]


class StudiesScreen(Page):
    TITLE = "My studies"
    AUTO_FOCUS = "Table"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "new", "New"),
        Binding("i", "import", "Import"),
        Binding("x", "delete", "Delete"),
    ]

    records: var[Sequence[StudyRecord]] = loaded()

    async def load(self) -> None:
        self.records = await Library(self.services).studies()

    def resumed(self) -> None:
        self.attempt(self.load)

    @override
    def compose(self) -> ComposeResult:
        buttons = ButtonRow(*(ActionButton(self, one) for one in ("new", "import", "delete")), id="foot")
        yield TopBar(self)
        yield Body(Words(id="lead"), Table(), buttons, aside=Preview())

    def on_mount(self) -> None:
        self.observe(self._list, "records")

    def _list(self) -> None:
        count = len(self.records)
        lead = (
            f"{count} of {MAX_STUDIES}. Pick one to go on with."
            if count
            else "What you analyse is saved here."
        )
        self.query_one("#lead", Words).show(lead)
        self.query_one(Table).show(_COLUMNS, {record.id: _cells(record) for record in self.records})
        self._preview()

    @property
    def _highlighted(self) -> StudyRecord | None:
        return next(iter(self.records[self.query_one(Table).cursor_row :]), None)

    def _preview(self) -> None:
        if record := self._highlighted:
            caption = [(counted(record.line_count, "line"), "$muted")]
            self.query_one(Preview).show(record.title, Position(record.game), caption)
        else:
            self.query_one(Preview).clear()

    def on_highlighted(self, _: Highlighted) -> None:
        self._preview()

    def on_picked(self, event: Picked) -> None:
        self.host.open(AnalysisScreen(study_id=event.key))

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """A finger highlights no row, so it deletes a study from its board."""
        only_if = {"delete": bool(self.records) and not self.keyless}
        return only_if.get(action, True) and super().check_action(action, parameters)

    def action_new(self) -> None:
        self.host.open(AnalysisScreen())

    def action_import(self) -> None:
        self.app.push_screen(ImportCard(self._import))

    @refusable
    async def on_paste(self, event: events.Paste) -> None:
        await self._import(whole(event))

    async def _import(self, text: str) -> None:
        file = await self.services.backend.database.aside(lambda: read_typed(text))
        self.notify(f"Imported {(await Library(self.services).add(file)).title}.")
        await self.load()

    def action_delete(self) -> None:
        async def delete(study_id: int) -> None:
            await Library(self.services).delete(study_id)
            await self.load()

        if record := self._highlighted:
            self.app.push_screen(delete_question(record, delete))
