"""A study's or a playtest's fields as arguments."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import msgspec

from stakes.cli.inputs import read_file
from stakes.core.forms.fields import form
from stakes.core.forms.house_rules import HouseRules
from stakes.core.game import Game
from stakes.core.refusal import Malformed
from stakes.core.text.words import listed, quoted
from stakes.files.sheet_files import read_all
from stakes.simulation.studies import counted


def add_arguments(parser: ArgumentParser, record: Any, positional: tuple[str, ...] = ()) -> None:
    for field in form(record, {}):
        words = f"{field.label}. {field.hint}"
        if field.kind == "choice":
            words += f" One of {listed((str(option.value) for option in field.options), 'or')}."
        words = (f"{words} ({field.value})" if field.value else words).replace("%", "%%")
        if field.name in positional:
            optional: dict[str, Any] = {} if field.required else {"nargs": "?"}
            parser.add_argument(field.name, metavar=field.name.upper(), help=words, **optional)
            continue
        options_by_kind: dict[str, dict[str, Any]] = {
            "number": {"metavar": "N"},
            "flag": {"action": "store_true"},
            "cast": {"action": "extend", "nargs": "+", "metavar": "SHEET"},
        }
        flag = f"--{field.name.replace('_', '-')}"
        parser.add_argument(flag, help=words, **options_by_kind.get(field.kind, {}))


def values_from(
    flags: Namespace, record: Any, game: Game[Any], rules: HouseRules
) -> dict[str, Any]:
    """Return the fields that have a value, with any files of sheets read."""

    def sheets(name: str) -> list[Any]:
        file, copies = (name, 1) if Path(name).exists() else counted(name)
        if not (game.sheets and (Path(file).suffix or Path(file).exists())):
            return [name]
        return copies * [*msgspec.to_builtins(read_all(game.sheets, read_file(file), file, rules))]

    values = {}
    for field in form(record, {}):
        if (value := getattr(flags, field.name)) is None:
            continue
        if field.kind == "cast":
            value = [sheet for name in value for sheet in sheets(name)]
        elif field.kind == "sheet":
            if len(in_file := sheets(value)) > 1:
                raise Malformed(f"{quoted(value)} holds {len(in_file)} sheets, and one is needed.")
            (value,) = in_file
        values[field.name] = value
    return values
