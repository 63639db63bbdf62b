"""What keeps an install working when other projects make releases."""

import importlib
import inspect
import pkgutil
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import dots_server
import dots_tui

PYPROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())
PROJECT = PYPROJECT["project"]
PACKAGES = ("dots_tui", "dots_server")


def operators(requirement):
    return {bound.operator for bound in requirement.specifier}


@pytest.mark.parametrize("name", ["asyncssh", "llvmlite", "numba", "textual", "textual-serve"])
@pytest.mark.parametrize(
    ("system", "machine"),
    [("linux", "x86_64"), ("darwin", "x86_64"), ("darwin", "arm64"), ("win32", "AMD64")],
)
def test_a_package_whose_insides_are_used_has_one_pin_on_each_platform(name, system, machine):
    platform = {"sys_platform": system, "platform_machine": machine}
    named = [one for one in map(Requirement, PROJECT["dependencies"]) if one.name == name]
    assert [operators(one) for one in named if not one.marker or one.marker.evaluate(platform)] == [{"=="}]


def test_every_requirement_is_pinned_or_capped():
    groups = [PROJECT["dependencies"], PYPROJECT["build-system"]["requires"]]
    groups += PROJECT["optional-dependencies"].values()
    requirements = [Requirement(text) for group in groups for text in group]
    assert {one.name for one in requirements if not operators(one) & {"==", "<"}} == {PROJECT["name"]}


def test_the_changelog_begins_with_this_version():
    headings = (Path(__file__).parents[1] / "CHANGELOG.md").read_text("utf-8").split("\n## ")
    assert headings[1].split()[0] == dots_tui.__version__


def our_classes():
    for package in (dots_tui, dots_server):
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not found.name.endswith((".__main__", ".windows")):
                module = importlib.import_module(found.name)
                classes = inspect.getmembers(module, inspect.isclass)
                yield from (each for _, each in classes if each.__module__ == found.name)


def library_overrides():
    for ours in our_classes():
        theirs = [base for base in ours.__mro__[:-1] if not base.__module__.startswith(PACKAGES)]
        for name, member in vars(ours).items():
            method = member.fget if isinstance(member, property) else getattr(member, "__func__", member)
            written_here = inspect.isfunction(method) and method.__qualname__ == f"{ours.__qualname__}.{name}"
            if written_here and not name.startswith("__") and any(name in vars(base) for base in theirs):
                yield method


def test_every_override_of_a_library_is_marked_so_that_mypy_sees_a_rename():
    methods = list(library_overrides())
    assert len(methods) > 100
    assert [method.__qualname__ for method in methods if not hasattr(method, "__override__")] == []
