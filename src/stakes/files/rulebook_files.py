"""A rulebook's file, which a command or a function takes in place of a game's name."""

from os import PathLike
from pathlib import Path
from typing import Any

from stakes.catalogue import find_game, game_names
from stakes.core.forms.house_rules import HouseRules, under
from stakes.core.game import Game
from stakes.core.refusal import Malformed, TooLarge
from stakes.core.text.names import match
from stakes.core.text.words import quoted
from stakes.files import documents
from stakes.rulebook.reading.written.source import MOST_BYTES


def text_of(file: str | PathLike[str]) -> str:
    try:
        with Path(file).expanduser().open("rb") as opened:
            data = opened.read(4 * MOST_BYTES + 1)  # it may be in UTF-32
    except OSError as error:
        raise Malformed(f"Cannot read {quoted(file, 200)}: {error.strerror}.") from error
    if len(data) > 4 * MOST_BYTES:
        raise TooLarge(f"A rulebook can be at most {MOST_BYTES // 1_000} kB.")
    return documents.decode(data).text or "\n"


def game_or_file(name: str | PathLike[str]) -> tuple[Game[Any], HouseRules]:
    """Return the game that a name or a rulebook's file means, and its usual house rules."""
    if not match(str(name), game_names()) and (Path(name).suffix or Path(name).is_file()):
        game = find_game("rulebook")
        return game, under(game.start.rules, text_of(name))
    game = find_game(str(name))
    return game, game.start.rules
