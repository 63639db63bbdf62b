"""Every page and card suits a finger, on a small phone and a large one, either way up."""

import importlib
import inspect
import pkgutil
import re

import pytest
from textual.widgets import Button, DataTable, Input

from dots_tui.accounts.browsers import fingerprint_of
from dots_tui.ui import cards, screens
from dots_tui.ui.board.slot import Slot
from dots_tui.ui.screens.page import Page
from dots_tui.ui.surface import Surface
from dots_tui.ui.widgets.buttons import FlatButton
from dots_tui.ui.widgets.rows import Rows
from tests.server.web.test_paths import kinds_of
from tests.ui.driving import PHONES, playing
from tests.ui.touch.scenes import SCENES, go
from tests.ui.tournaments.test_screens import club, countdown_stands_still  # noqa: F401

pytestmark = pytest.mark.usefixtures("countdown_stands_still")

KEY_NAMES = re.compile(
    r"\b(Enter\b(?! (a|an|it|the|your)\b)|Esc|Tab|[Aa]rrows|Space|Ctrl|Shift|Quit|[Cc]lick|[Pp]ress)\b"
)
FINGER_ROWS = 3
OUT_OF_REACH = {"HostingScreen", "LineEntry"}
"""A browser always has a server, and only a key opens the other."""


def without_scenes():
    for package in screens, cards:
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    reached = {kind for kind, _ in SCENES.values()} | OUT_OF_REACH
    return [kind for kind in kinds_of(Surface) if kind.__name__ not in reached]


def opens_by_itself(kind):
    parameters = inspect.signature(kind).parameters.values()
    return issubclass(kind, Page) and all(one.default is not one.empty for one in parameters)


WALK = SCENES | {
    kind.__name__: (kind.__name__, lambda user, _, kind=kind: go(user, kind()))
    for kind in filter(opens_by_itself, without_scenes())
}


def tap_heights(widget):
    if isinstance(widget, Rows):
        return [one.prompt.get_height({}, widget.size.width) for one in widget.options if not one.disabled]
    if isinstance(widget, DataTable):
        return [row.height for row in widget.rows.values()]
    takes_taps = isinstance(widget, Button | Input) or hasattr(widget, "on_click")
    return [widget.region.height] * takes_taps


def is_whole(button, screen):
    """Its words fit, and it is neither cut nor covered, unless it can be scrolled into sight."""
    if button.size.width < button.width:
        return False
    if any(getattr(one, "max_scroll_y", 0) and one.allow_vertical_scroll for one in button.ancestors):
        return True
    x, y, right, bottom = button.region.corners
    corners = (x, y), (right - 1, bottom - 1)
    return screen.region.contains_region(button.region) and all(
        screen.get_widget_at(*corner)[0] is button for corner in corners
    )


def lit_letters(user, accent):
    """A key is written as one bold letter in the accent's colour."""
    for y, row in enumerate(user.rows):
        for found in re.finditer(r"(?<!\S)[a-z](?!\S)", row):
            cells = user.terminal.screen.buffer[y]
            lit = [cells[found.start() + x].fg == accent[1:].lower() for x in (-2, 0, 2)]
            if cells[found.start()].bold and lit == [False, True, False]:
                yield found[0]


def faults(user):
    screen, colours = user.app.screen, user.app.get_css_variables()
    if user.page.cramped and not user.card:
        yield "too small"
    yield from (f"names a key: {found[0]}" for found in KEY_NAMES.finditer(user.text))
    if not user.card:
        yield from (f"names a key: {letter}" for letter in lit_letters(user, colours["accent"]))
    for widget in (one for one in screen.walk_children() if one.region and one.visible):
        label = getattr(widget, "label", widget)
        if min(tap_heights(widget), default=FINGER_ROWS) < FINGER_ROWS:
            yield f"too low: {label}"
        if isinstance(widget, FlatButton):
            if widget.caption[0] not in ("", "←", "→"):
                yield f"shows its key: {label}"
            if widget.styles.background.hex == colours["cursor"]:
                yield f"shows the focus: {label}"
            if not is_whole(widget, screen):
                yield f"cut or covered: {label}"
        if isinstance(widget, Slot) and widget.look.cursor and widget.parent.position.playable:
            yield "shows the cursor"


def test_no_screen_lacks_a_scene():
    assert [kind.__name__ for kind in without_scenes() if not opens_by_itself(kind)] == []


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(WALK))
async def test_a_finger_can_use_it(club, name):  # noqa: F811
    (kind, reach), found = WALK[name], {}
    services = club.players["Mina"] = await club.process.visit(fingerprint_of("cookie"), "Mina")
    services.web_url, club.organiser = "https://dots.example", services.tournaments
    async with playing(services, size=PHONES[0], touch=True) as user:
        await reach(user, club)
        await user.until(lambda: type(user.app.screen).__name__ == kind, kind)
        for size in PHONES:
            await user.resize(*size)
            if wrong := [*faults(user)]:
                found[size] = f"{size}: {wrong}\n{user.text}"
        assert user.app.keyless
    assert not found, "\n".join(found.values())
