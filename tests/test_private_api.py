"""All that the source uses of Textual's private API. Each name must be checked again when Textual's pin moves."""

import ast
import importlib
import inspect
import re
from functools import cache
from pathlib import Path

import pytest
import textual

ROOT = Path(__file__).parents[1]
ALLOWED = {
    "dots_tui.ui.terminal.parser": {
        *("_ansi_sequences", "_keyboard_protocol", "_parser", "_xterm_parser"),
        *("_parse_extended_key", "_sequence_to_key_events"),
    },
    "dots_server.session.tenant": {"_handle_exception", "_styles_cache"},
    "dots_server.session.stylesheet": {
        *("_parse_rules", "_process_component_classes"),
        *("_component_styles", "_has_hover_style", "_selector_names"),
    },
    "dots_server.session.freeing": {
        "_cache",
        "_callbacks",
        "_component_styles",
        "_prune",
        "_remove_worker",
        "_task",
    },
}
PRIVATE = re.compile(r"_[a-zA-Z]\w*")
NAMED_TUPLES = {"_replace", "_asdict", "_fields", "_make"}


def named(tree, on_self):
    """The private attributes of `self` and the private members that it defines; or else those of anything else."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and on_self == (
            ast.unparse(node.value) in ("self", "cls", "super()")
        ):
            yield node.attr
        elif isinstance(node, ast.ClassDef) and on_self:
            for member in node.body:
                targets = getattr(member, "targets", [getattr(member, "target", member)])
                yield from (getattr(target, "id", getattr(target, "name", "")) for target in targets)
        elif (
            isinstance(node, ast.Call)
            and ast.unparse(node.func) in ("getattr", "setattr", "hasattr")
            and not on_self
        ):
            yield str(getattr(node.args[1], "value", ""))


@cache
def members_of(base):
    return {*vars(base), *re.findall(r"self\.(\w+)(?::.*)? =", inspect.getsource(base))}


@cache
def anywhere_in_textual():
    source = "".join(path.read_text() for path in Path(textual.__file__).parent.rglob("*.py"))
    return {*re.findall(r"(?:def |self\.)(_\w+)", source)} - NAMED_TUPLES


def private_names(source, namespace):
    tree = ast.parse(source)
    others = set(named(tree, on_self=False))
    found = others & anywhere_in_textual()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            paths = (f"{getattr(node, 'module', None) or ''}.{alias.name}".strip(".") for alias in node.names)
            found.update(part for path in paths if path.startswith("textual.") for part in path.split("."))
        elif isinstance(node, ast.ClassDef):
            ours = set(named(node, on_self=True))
            bases = getattr(namespace.get(node.name), "__mro__", ())
            theirs = [members_of(base) for base in bases if base.__module__.startswith("textual.")]
            found |= ours & set().union(*theirs)
    return set(filter(PRIVATE.fullmatch, found))


def test_only_the_listed_files_use_only_the_listed_names():
    found = {}
    for top in (ROOT / "dots_tui", ROOT / "server" / "dots_server"):
        for path in top.rglob("*.py"):
            source, name = path.read_text(), ".".join(path.relative_to(top.parent).with_suffix("").parts)
            if "textual" in source or ".ui." in name or ".ui." in source:
                if path.stem == "windows":  # It cannot be imported here. Every driver has the same base.
                    namespace = {"LocalDriver": importlib.import_module("textual.driver").Driver}
                else:
                    namespace = vars(importlib.import_module(name))
                found[name] = private_names(source, namespace)
    assert {name: names for name, names in found.items() if names} == ALLOWED


@pytest.mark.parametrize(
    ("use", "name"),
    [
        ("from textual._compositor import Compositor", "_compositor"),
        ("from textual import _time", "_time"),
        ("def f(screen): screen._dirty_widgets.clear()", "_dirty_widgets"),
        ("def f(screen): getattr(screen, '_callbacks')", "_callbacks"),
        ("class Ours(Screen):\n def _on_timer_update(self): self._mine = 1", "_on_timer_update"),
        ("class Ours(Screen):\n def f(self): return self._repaint_required", "_repaint_required"),
    ],
)
def test_each_kind_of_use_is_found(use, name):
    namespace, source = {"__name__": "ours"}, f"from textual.screen import Screen\n{use}"
    exec(source, namespace)
    assert private_names(source, namespace) == {name}
