"""A stylesheet whose work is shared by all the apps of a process. It leans on Textual's private API."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from textual.css.model import RuleSet
from textual.css.styles import RulesMap
from textual.css.stylesheet import Stylesheet
from textual.dom import DOMNode
from textual.widget import Widget
from typing_extensions import override

MOST_MATCHES = 20_000
_STATES_IN_KEY = {
    "hover",
    "focus",
    "blur",
    "can-focus",
    "disabled",
    "enabled",
    "dark",
    "light",
    "ansi",
    "inline",
    "nocolor",
}
"""The last five are the same wherever the theme is."""


class _Match(NamedTuple):
    rules: RulesMap
    on_hover: bool


@dataclass
class _Shared:
    parsed: dict[tuple[object, ...], list[RuleSet]] = field(default_factory=dict)
    matches: dict[tuple[object, ...], _Match] = field(default_factory=dict)


@cache
def _shared_by(_theme: frozenset[tuple[str, str]]) -> _Shared:
    return _Shared()


class SharedStylesheet(Stylesheet):
    """Parses each source, and matches each kind of widget, once for each theme, however many apps there are."""

    def __init__(self, variables: dict[str, str]) -> None:
        super().__init__()
        self.set_variables(variables)

    @override
    def set_variables(self, variables: dict[str, str]) -> None:
        super().set_variables(variables)
        self._shared = _shared_by(frozenset(variables.items()))

    @override
    def _parse_rules(self, css: str, *args: Any, **kwargs: Any) -> list[RuleSet]:
        key = (css, *args, *kwargs.values())
        if key not in self._shared.parsed:
            self._shared.parsed[key] = super()._parse_rules(css, *args, **kwargs)
        return self._shared.parsed[key]

    @override
    def reparse(self) -> None:
        self.parse()

    @override
    def apply(self, node: DOMNode, *, animate: bool = False, cache: Any = None) -> None:
        # A screen's own stylesheet may be loaded after its widgets were first matched.
        sheets = (place for place, source in self.source.items() if not source.is_defaults)
        key, matches = (*sheets, *map(_selectable, node.css_path_nodes)), self._shared.matches
        if match := matches.get(key):
            node._has_hover_style = match.on_hover
            if match.rules != node.styles.base.get_rules():
                self.replace_rules(node, match.rules)
            self._process_component_classes(node)
            return
        if type(node) is DOMNode:  # A component. If nothing matches it now, Textual leaves what did before.
            self.replace_rules(node, {})
        super().apply(node)
        if len(matches) > MOST_MATCHES:
            matches.clear()
        rules = (rule for name in node._selector_names for rule in self.rules_map.get(name, ()))
        states = {state for rule in rules for state in rule.pseudo_classes}
        if states <= _STATES_IN_KEY:
            matches[key] = _Match(node.styles.base.get_rules(), "hover" in states)

    @override
    def _process_component_classes(self, node: DOMNode) -> None:
        """Textual would make a new node for each, every time."""
        if not node._component_styles:
            super()._process_component_classes(node)
            return
        components = node._component_styles.values()
        before = [styles.base.get_rules() for styles in components]
        for component in filter(None, (styles.node for styles in components)):
            self.apply(component)
        if before != [styles.base.get_rules() for styles in components]:
            node.notify_style_update()
            node.refresh()


def _selectable(node: DOMNode) -> tuple[object, ...]:
    """What a selector can tell it apart by."""
    states = (
        (node.mouse_hover, node.has_focus, node.disabled, node.allow_focus())
        if isinstance(node, Widget)
        else ()
    )
    return type(node), node.id, node.classes, *states
