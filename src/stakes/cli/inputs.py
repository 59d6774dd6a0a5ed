"""What several commands take: files, and house rules."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from stakes.core.forms.house_rules import amend
from stakes.core.game import Game
from stakes.core.refusal import Malformed, TooLarge
from stakes.core.text.words import quoted
from stakes.files import documents
from stakes.files.sheet_files import FILE_BYTES


def read_file(name: str, most_bytes: int = FILE_BYTES) -> bytes:
    try:
        with Path(name).expanduser().open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise Malformed(f"Cannot read {quoted(name, 200)}: {error.strerror}.") from error
    if len(data) > most_bytes:
        limit = f"it can be at most {most_bytes // 1_000_000} MB"
        raise TooLarge(f"{quoted(name, 200)} is too large: {limit}.")
    return data


def writable(name: str) -> Path:
    """Return a path that can be written, to check before the work that would fill it."""
    path = Path(name).expanduser()
    if path.is_dir() or not path.parent.is_dir():
        cause = "it is a folder" if path.is_dir() else "its folder does not exist"
        raise Malformed(f"Cannot write {quoted(name, 200)}: {cause}.")
    return path


def replaceable_path(name: str, start: bytes, kind: str) -> Path:
    """Return a path that is new, empty, or an earlier file of its kind, by its first bytes."""
    path = writable(name)
    with suppress(OSError), path.open("rb") as old:
        if old.read(len(start)) not in (start, b""):
            raise Malformed(f"{path} is not an earlier {kind}, so it is left alone.")
    return path


def write_file(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        raise Malformed(f"Cannot write {quoted(path, 200)}: {error.strerror}.") from error


def add_rule_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--rule", action="append", default=[], metavar="NAME=VALUE", help="a house rule; repeatable"
    )
    parser.add_argument(
        "--rules", metavar="FILE.toml", help="house rules from a file, or a named set"
    )


def house_rules(game: Game[Any], flags: Namespace, start: Any = None) -> Any:
    """Return the file's rules or the named set, with each `--rule` on top."""
    named = flags.rules and not (Path(flags.rules).exists() or Path(flags.rules).suffix)
    rules = game.rules_named(flags.rules) if named else start or game.start.rules
    if flags.rules and not named:
        written = documents.read_toml(documents.decode(read_file(flags.rules)).text)
        rules = amend(
            rules, written["rules"] if isinstance(written.get("rules"), dict) else written
        )
    for rule in flags.rule:
        name, equals, value = rule.partition("=")
        if not equals:
            raise Malformed(f"Write a house rule as NAME=VALUE, not {quoted(rule)}.")
        rules = amend(rules, {name: value})
    return rules
