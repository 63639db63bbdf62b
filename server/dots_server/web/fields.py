"""The app's text fields, over each of which the page lays a real one. That sends its whole value with every change."""

import secrets
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from textual.errors import NoWidget
from textual.geometry import NULL_REGION, Region
from textual.screen import Screen

from dots_tui.ui.widgets.form import Field


@dataclass
class _Twin:
    """What the page has of a field."""

    value: str
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    """The page may still have the fields of an earlier session."""
    edition: int = 0
    """Counts the app's own changes. The page takes only those: an echo would undo what was typed since."""


class Fields:
    def __init__(self) -> None:
        self._twins: WeakKeyDictionary[Field, _Twin] = WeakKeyDictionary()

    def on(self, screen: Screen[Any]) -> list[dict[str, object]]:
        """The focused one is there even out of sight, or a phone's keyboard would close as it made room for itself."""
        return [
            self._described(one, place, screen)
            for one in screen.walk_children(Field)
            if (place := _place(one, screen)) or one is screen.focused
        ]

    def _described(self, one: Field, place: Region, screen: Screen[Any]) -> dict[str, object]:
        twin = self._twins.setdefault(one, _Twin(one.value))
        if twin.value != one.value:
            twin.value, twin.edition = one.value, twin.edition + 1
        (width, height), (_, _, ground, ink) = screen.outer_size, one.colors
        return vars(twin) | {
            "label": one.placeholder or getattr(screen, "heading", screen.title),
            "placeholder": one.placeholder,
            "maxLength": one.max_length,
            "prose": one.prose,
            "passesPastes": one.PASSES_PASTES,
            "focused": one is screen.focused,
            "selected": bool(one.value) and one.selected_text == one.value,
            "place": [part / (whole or 1) for part, whole in zip(place, (width, height) * 2, strict=True)],
            "colours": [ink.hex, ground.hex],
        }

    def fill(self, screen: Screen[Any], id: str, value: str) -> None:
        for one in screen.walk_children(Field):
            if (twin := self._twins.get(one)) and twin.id == id:
                twin.value = value
                one.value = value[: one.max_length]
                one.resume()


def _place(one: Field, screen: Screen[Any]) -> Region:
    """What shows of it."""
    try:
        region = screen.find_widget(one).visible_region
        return region if region and screen.get_widget_at(*region.offset)[0] is one else NULL_REGION
    except NoWidget:
        return NULL_REGION
