"""The latest of what was said at a game."""

from collections.abc import Hashable

from textual.content import Content
from textual.reactive import reactive
from typing_extensions import override

from dots_tui.games.records import GameRecord
from dots_tui.online.talk import Remark
from dots_tui.ui.text import Span, content, player_style, shortened
from dots_tui.ui.widgets.kept_lines import KeepsLines

Spoken = tuple[Span, Span]
_NAME_WIDTH = 12


def spoken(remark: Remark, record: GameRecord) -> Spoken:
    """A player's name has their colour, and a spectator's has brackets."""
    name, ids = shortened(remark.name, _NAME_WIDTH), record.player_ids
    if remark.by_spectator or remark.player_id not in ids:
        return (f"({name}) ", "$muted"), (remark.text, "$foreground")
    return (f"{name}: ", f"{player_style(ids.index(remark.player_id) + 1)} bold"), (
        remark.text,
        "$foreground",
    )


class TalkLog(KeepsLines):
    """The newest is at the bottom. If that alone is too long, its beginning shows."""

    remarks: reactive[tuple[Spoken, ...]] = reactive(())

    def shown(self) -> Hashable:
        return self.remarks

    @override
    def render(self) -> Content:
        (width, height), rows = self.size, list[Content]()
        for remark in reversed(self.remarks):
            wrapped = content(remark).wrap(max(2, width))
            if rows and len(rows) + len(wrapped) > height:
                break
            rows[:0] = wrapped
        if 0 < height < len(rows):
            rows[height - 1 :] = [(rows[height - 1].rstrip() + " …").truncate(width, ellipsis=True)]
        return Content("\n").join([Content()] * (height - len(rows)) + rows)
