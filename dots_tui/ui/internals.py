"""Work that Textual would repeat, done once. Apart from the key parser, this is all the app's use of private API."""

from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple, TypeVar

from textual import events
from textual._compositor import ChopsUpdate, Compositor
from textual.app import App
from textual.css.model import RuleSet
from textual.css.styles import RulesMap
from textual.css.stylesheet import Stylesheet
from textual.dom import DOMNode
from textual.geometry import Region, Size
from textual.screen import Screen
from textual.strip import Strip

T = TypeVar("T")
_MOST_MATCHES = 20_000


class _Match(NamedTuple):
    rules: RulesMap
    on_hover: bool


class SharedStylesheet(Stylesheet):
    """Parses each source, and matches each kind of widget, once for each theme, however many apps there are."""

    _parsed: ClassVar[dict[tuple[object, ...], list[RuleSet]]] = {}
    _matches: ClassVar[dict[tuple[object, ...], _Match]] = {}

    def _parse_rules(self, css: str, *args: Any, **kwargs: Any) -> list[RuleSet]:
        key = (self._variables["theme-name"], css, *args, *kwargs.values())
        if key not in self._parsed:
            self._parsed[key] = super()._parse_rules(css, *args, **kwargs)
        return self._parsed[key]

    def reparse(self) -> None:
        self.parse()

    def apply(self, node: DOMNode, *, animate: bool = False, cache: Any = None) -> None:
        path = (
            (type(one), one._id, frozenset(one._classes), one._pseudo_classes_cache_key)
            for one in node.css_path_nodes
        )
        key = (self._variables["theme-name"], *path)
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
    """Textual asks for the lines of every sibling of a widget that has changed, and a slot has up to 179."""

    def render_partial_update(self) -> ChopsUpdate | None:
        self._changed = [*self._dirty_regions]
        return super().render_partial_update()

    def _get_renders(self, crop: Region | None = None) -> Iterable[tuple[Region, Region, list[Strip]]]:
        wanted = [self.size.region] if crop in (None, self.size.region) else self._changed
        for widget, (region, clip) in self.visible_widgets.items():
            if any(map(region.overlaps, wanted)) and (shown := region.intersection(clip)):
                yield region, clip, widget.render_lines(shown.translate(-region.offset))


class FrugalScreen(Screen[T]):
    """Textual styles a new screen twice, lays it out three times and sends it whole twice. This does each once."""

    def __init__(self) -> None:
        super().__init__()
        self._compositor = _Compositor()
        self._resuming = False

    def _on_screen_resume(self, event: events.ScreenResume) -> None:
        event.prevent_default()
        event.refresh_styles = False
        self._resuming = True
        super()._on_screen_resume(event)  # It ends by asking for a repaint.
        self._resuming = False

    def _compositor_refresh(self) -> None:
        if not self._resuming:
            repaint_required = self._repaint_required
            super()._compositor_refresh()
            self._repaint_required = repaint_required  # Else, behind a card, any change repaints everything.

    def _screen_resized(self, size: Size) -> None:
        if size != self._compositor.size:
            super()._screen_resized(size)


def do_without_overlays(app: App[Any]) -> None:
    """Tooltips and toasts would cost two widgets on every screen, and a timer for every movement of the mouse."""
    app._disable_tooltips = app._disable_notifications = True
