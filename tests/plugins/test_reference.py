"""The manual names all that is public, with true arguments and examples that work."""

import doctest
import inspect
import re
from importlib import import_module
from pathlib import Path
from typing import Annotated

import pytest

import stakes

DOCS = Path(__file__).parents[2] / "docs" / "programmers"
REFERENCE = (DOCS / "rules-reference.md").read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"^## (\S+)\n(.*?)(?=^## |\Z)", REFERENCE, re.M | re.S))


def rows(section):
    tables = re.findall(r"^\| name .*\n.*\n((?:\|.*\n)+)", section, re.M)
    return [row.strip("| ").split(" | ") for table in tables for row in table.splitlines()]


def test_python_md_lists_the_rest_of_what_is_public():
    page = (DOCS / "python.md").read_text(encoding="utf-8")
    listed = dict(re.findall(r"^\| `(stakes[.\w]*)` \|(.*)", page, re.M))
    assert list(listed) == ["stakes", "stakes.testing"]
    for name, row in listed.items():
        assert sorted(re.findall(r"`(\w+)`", row)) == sorted(import_module(name).__all__)


@pytest.mark.parametrize("name", ["", ".cast", ".purses", ".mechanics", ".lab"])
def test_each_name_is_given_with_its_arguments(name):
    module = import_module(f"stakes.rules{name}")
    cells = " ".join(row[0] for row in rows(SECTIONS[module.__name__]))
    given = re.findall(r"`(\w+)(\(.*?\))?[^`]*`", cells)
    assert sorted(each for each, _ in given) == sorted(module.__all__)
    for each, arguments in given:
        if arguments:
            real = inspect.signature(getattr(module, each)).parameters
            assert sorted(re.findall(r"\w+", arguments)) == sorted(real), each


def test_the_examples_work(pearls):
    module = pearls()
    table = stakes.Table(module.Pearls(), "GM", "Ann")
    table.move("Ann", "pick", name="Isa")
    state = table._table.log.knowledge.truth
    names = {"state": state, "seat": state.seats[2], "Annotated": Annotated}
    for section in SECTIONS:
        names |= vars(import_module(section))
    names |= vars(module)
    for *_, example in rows(REFERENCE):
        match re.findall(r"`(.*?)`", example):
            case [code, result]:
                assert eval(code, names) == eval(result), code
            case [code]:
                exec(code, dict(names))
    longer = doctest.DocTestParser().get_doctest(REFERENCE, names, "reference", None, 0)
    assert doctest.DocTestRunner().run(longer).failed == 0
