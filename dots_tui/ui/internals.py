"""Work that Textual would repeat, done once. Apart from the key parser, this is all the app's use of private API."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple, TypeVar

from textual import events
from textual._callback import invoke
from textual._compositor import ChopsUpdate, Compositor
from textual.app import App
from textual.await_remove import AwaitRemove
from textual.css.model import RuleSet
from textual.css.styles import RulesMap
from textual.css.stylesheet import Stylesheet
from textual.dom import DOMNode
from textual.geometry import Region, Size
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget
from typing_extensions import override

T = TypeVar("T")
_MOST_MATCHES = 20_000


class _Match(NamedTuple):
    rules: RulesMap
    on_hover: bool


class SharedStylesheet(Stylesheet):
    """Parses each source, and matches each kind of widget, once for each theme, however many apps there are."""

    _parsed: ClassVar[dict[tuple[object, ...], list[RuleSet]]] = {}
    _matches: ClassVar[dict[tuple[object, ...], _Match]] = {}

    @override
    def _parse_rules(self, css: str, *args: Any, **kwargs: Any) -> list[RuleSet]:
        key = (self._variables["theme-name"], css, *args, *kwargs.values())
        if key not in self._parsed:
            self._parsed[key] = super()._parse_rules(css, *args, **kwargs)
        return self._parsed[key]

    @override
    def reparse(self) -> None:
        self.parse()

    @override
    def apply(self, node: DOMNode, *, animate: bool = False, cache: Any = None) -> None:
        path = (
            (type(one), one._id, frozenset(one._classes), one._pseudo_classes_cache_key)
            for one in node.css_path_nodes
        )
        # A screen's own stylesheet may be loaded after its widgets were first matched.
        sheets = (place for place, source in self.source.items() if not source.is_defaults)
        key = (self._variables["theme-name"], *sheets, *path)
        if match := self._matches.get(key):
            node._has_hover_style = match.on_hover
            if match.rules != node.styles.base._rules:
                self.replace_rules(node, match.rules)
            self._process_component_classes(node)
            return
        super().apply(node)
        if len(self._matches) > _MOST_MATCHES:
            self._matches.clear()
        if not (node._has_focus_within or node._has_order_style or node._has_odd_or_even):
            self._matches[key] = _Match(node.styles.base.get_rules(), node._has_hover_style)

    @override
    def _process_component_classes(self, node: DOMNode) -> None:
        """Textual would make a new node for each, every time."""
        if not node._component_styles:
            super()._process_component_classes(node)
            return
        before = [styles.base.get_rules() for styles in node._component_styles.values()]
        for component in filter(None, (styles.node for styles in node._component_styles.values())):
            self.apply(component)
        if before != [styles.base.get_rules() for styles in node._component_styles.values()]:
            node.notify_style_update()
            node.refresh()


class _Compositor(Compositor):
    """Textual renders and cuts up every layer, and every sibling, of whatever has changed. A slot has up to 179.

    This asks only the frontmost widget for each piece that is to be sent.
    """

    @override
    def update_widgets(self, widgets: set[Widget]) -> None:
        """For a hidden one, Textual would move everything to its next place unseen, and never repaint it."""
        super().update_widgets(widgets & self.visible_widgets.keys())

    @override
    def render_partial_update(self) -> ChopsUpdate | None:
        self._spans = [*self._regions_to_spans(self._dirty_regions)]
        return super().render_partial_update()

    @override
    def _render_chops(self, crop: Region, is_rendered_line: Callable[[int], bool]) -> Any:
        cuts, everything = self.cuts, crop == self.size.region
        chops: list[dict[int, Strip | None]] = [dict.fromkeys(line[:-1]) for line in cuts]
        missing: dict[int, set[tuple[int, int]]] = {}
        for y, start, end in ((y, 0, crop.width) for y in crop.line_range) if everything else self._spans:
            if 0 <= y < len(cuts):
                missing.setdefault(y, set()).update(
                    one for one in pairwise(cuts[y]) if one[0] < end and one[1] > start
                )
        for widget, (region, clip) in self.visible_widgets.items():
            if not crop.overlaps(region) or not widget.is_attached:  # It may have gone since the last layout.
                continue
            shown, lines = region.intersection(clip), None
            left, right = shown.column_span
            for y in missing.keys() & shown.line_range:
                for start, end in [one for one in missing[y] if left <= one[0] and one[1] <= right]:
                    lines = lines or widget.render_lines(shown.translate(-region.offset))
                    # A widget that has shrunk fills less than its place until the next layout.
                    if y - shown.y < len(lines) and end - left <= lines[y - shown.y].cell_length:
                        chops[y][start] = lines[y - shown.y].crop(start - left, end - left)
                        missing[y].remove((start, end))
        return chops


class FrugalScreen(Screen[T]):
    """Textual styles a new screen twice, lays it out three times and sends it whole twice. This does each once."""

    def __init__(self) -> None:
        super().__init__()
        self._compositor = _Compositor()
        self._resuming = False

    @override
    def _on_screen_resume(self, event: events.ScreenResume) -> None:
        event.prevent_default()
        # From Python 3.12 on, a screen is composed before its own stylesheet is loaded.
        event.refresh_styles &= bool(self.CSS or self.css_path)
        self._resuming = True
        super()._on_screen_resume(event)  # It ends by asking for a repaint.
        self._resuming = False

    @override
    def _compositor_refresh(self) -> None:
        if not self._resuming:
            behind = self.app._background_screens
            for card in behind[1:] if self in behind else ():  # Each keeps a picture of what it covers.
                card._set_dirty()
            repaint_required = self._repaint_required
            super()._compositor_refresh()
            self._repaint_required = repaint_required  # Else, behind a card, any change repaints everything.

    @override
    def render_lines(self, crop: Region) -> list[Strip]:
        """A clear modal screen shows the lines of the screen behind it, which Textual would rebuild through Rich."""
        behind = self.app._background_screens if self.is_active and not self.styles.background.a else []
        if len(behind) != 1 or behind[0]._compositor.size != self._compositor.size:
            return super().render_lines(crop)
        lines = behind[0]._compositor.render_strips()
        return [line.crop(crop.x, crop.right) for line in lines[crop.y : crop.bottom]]

    @override
    def _on_timer_update(self) -> None:
        """Textual forgets the widgets that have changed if a part of the screen itself is also to be repainted."""
        if self._repaint_required:
            self._compositor.update_widgets(self._dirty_widgets)
        super()._on_timer_update()

    @override
    async def _invoke_and_clear_callbacks(self) -> None:
        """Those of a closed screen wait on the next one until it is painted. By then a server has taken it apart."""
        waiting, self._callbacks = self._callbacks, []
        for callback, sender in waiting:
            owner = getattr(getattr(callback, "func", callback), "__self__", None)
            if not any(isinstance(one, DOMNode) and (one._closing or one._closed) for one in (sender, owner)):
                with sender._context():
                    await invoke(callback)

    @override
    def _screen_resized(self, size: Size) -> None:
        if size != self._compositor.size:
            super()._screen_resized(size)


class FrugalApp(App[T]):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        # They would cost two widgets on every screen, and a timer for every movement of the mouse.
        self._disable_tooltips = self._disable_notifications = True
        self.stylesheet = SharedStylesheet(variables=self.get_css_variables())

    @override
    def _prune(self, *nodes: Widget, parent: DOMNode | None = None) -> AwaitRemove:
        """When a screen has gone, Textual would lay out and send the one behind it a second time."""
        return super()._prune(*nodes, parent=None if parent is self else parent)
