"""The cards of a study: its name, sharing and export, and a line's comment."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from typing_extensions import override

from dots_tui.errors import Refused
from dots_tui.learn.studies.board import OpenStudy
from dots_tui.learn.studies.records import MAX_TYPED_COMMENT, StudyRecord
from dots_tui.notation.words import counted
from dots_tui.ui.cards.card import Card
from dots_tui.ui.cards.question import Prompt, Question
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Text
from dots_tui.ui.widgets.copyable import CopyRow
from dots_tui.ui.widgets.words import Words


def delete_question(record: StudyRecord, delete: Callable[[int], Awaitable[object]]) -> Question:
    lines = counted(record.line_count, "line")
    text: Text = [(record.title, "$bright bold"), f" goes for good, with its {lines} and any comments."]
    return Question("Delete this study?", text, "Yes, delete", partial(delete, record.id))


class StudyCard(Card):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "name", "Name"),
        Binding("s", "share(True)", "Share"),
        Binding("s", "share(False)", "Unshare"),
        Binding("e", "export", "Export"),
        Binding("x", "delete", "Delete"),
        Binding("r", "studies", "My studies"),
    ]
    BUTTONS = ("name", "share(True)", "share(False)", "export", "delete", "studies")

    def __init__(
        self, study: OpenStudy, deleted: Callable[[], object], to_list: Callable[[], object]
    ) -> None:
        super().__init__("This study")
        self._study, self._deleted, self._to_list = study, deleted, to_list
        self._state, self._link, self._command = (
            Words(id="state"),
            CopyRow(what="link"),
            CopyRow(what="command"),
        )

    def compose_body(self) -> ComposeResult:
        yield from (self._state, self._link, self._command)

    def on_mount(self) -> None:
        self._show()

    def _show(self) -> None:
        study, record = self._study, self._study.record
        shared = record if record and record.shared else None
        self._state.show(
            [(record.title if record else study.name or "No name yet", "$bright bold"), *self._saved]
        )
        self._link.show(study.library.link_to(shared) if shared else "")
        in_terminal = shared and not self.services.account.in_browser
        self._command.show(
            self.services.command(f"study {shared.id}", screen=True) if shared and in_terminal else ""
        )
        self._link.display, self._command.display = bool(self._link.text), bool(self._command.text)
        self.refresh_bindings()

    @property
    def _saved(self) -> Text:
        study, record = self._study, self._study.record
        if study.trouble:
            return [(f"\nNot saved. {study.trouble.message}", "$error")]
        if record is None:
            what = "Your own copy" if study.source else "It"
            return [f"\n{what} is saved once you draw, comment or name it."]
        seen = (
            " Anyone can open it, and only you can change it." if record.shared else " Only you can see it."
        )
        return [f"\nSaved as study {record.id}.{seen * (not self.services.account.local)}"]

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        record = self._study.record
        only_if = {
            "share": not self.services.account.local and parameters != (bool(record and record.shared),),
            "delete": record is not None,
        }
        return only_if.get(action, True) and super().check_action(action, parameters)

    def action_name(self) -> None:
        self.app.push_screen(Prompt("Name this study", "", "Save", self._rename, self._study.name))

    async def _rename(self, name: str) -> None:
        await self._study.rename(name)
        self._show()

    @refusable
    async def action_share(self, shared: bool) -> None:
        await self._study.share(shared)
        self._show()

    def action_studies(self) -> None:
        self.close()
        self._to_list()

    def action_export(self) -> None:
        self.app.push_screen(ExportCard(self._study))

    def action_delete(self) -> None:
        async def delete(study_id: int) -> None:
            await self._study.library.delete(study_id)
            self.close()
            self._deleted()

        if record := self._study.record:
            self.app.push_screen(delete_question(record, delete))


class ExportCard(Card):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "copy", "Copy"),
        Binding("d", "download", "Download"),
    ]
    BUTTONS = ("download", "copy")

    def __init__(self, study: OpenStudy) -> None:
        super().__init__("Export", "A game file, with every variation and comment.")
        self._study = study

    def compose_body(self) -> ComposeResult:
        yield Words(self.text)
        if (stored := self._study.stored) and not (self._study.trouble or self.services.account.in_browser):
            yield Words("This prints it too:", classes="apart")
            yield CopyRow(self.services.command(f"study {stored.id} export"), "command")

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return (action != "download" or self.services.account.in_browser) and super().check_action(
            action, parameters
        )

    @refusable
    async def action_download(self) -> None:
        study = self._study
        record = study.stored if study.stored and not study.trouble else await study.kept()
        self.host.hand_overs.tell(("download", f"/study/{record.id}.txt"))

    def action_copy(self) -> None:
        if self.services.account.in_browser:
            self.host.hand_overs.tell(("copy", self._study.as_file))
        else:
            self.app.copy_to_clipboard(self._study.as_file)
            self.app.notify("Copied, if this terminal can.")


class CommentCard(Prompt):
    """The whole comment stands above the field, which has room for only a part."""

    def __init__(self, heading: str, comment: str, take: Callable[[str], Awaitable[object]]) -> None:
        self._as_typed = " ".join(comment.split())
        super().__init__(heading, comment, "Save", take, self._as_typed)
        self._field.max_length, self._field.prose = 2 * MAX_TYPED_COMMENT, True

    def on_mount(self) -> None:
        self._field.resume()

    async def submit(self) -> object:
        if len(self._field.value) > MAX_TYPED_COMMENT:
            raise Refused("too-long", f"A comment can have at most {MAX_TYPED_COMMENT:,} characters.")
        return self._field.value == self._as_typed or await super().submit()
