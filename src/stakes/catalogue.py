"""Finds games through the `stakes.games` entry point: ours like anyone's."""

import inspect
import sys
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from importlib.resources import files
from typing import Any

from stakes.core.data import Data
from stakes.core.events import Event
from stakes.core.forms import fields, house_rules
from stakes.core.game import Game, tagged
from stakes.core.refusal import Malformed
from stakes.core.text.names import match, suggest
from stakes.core.text.words import listed, quoted
from stakes.simulation.studies import studies_of
from stakes.table.moves import MODULES
from stakes.table.prompting import TABLE_MOVES
from stakes.table.upgrading import entry_decoder


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="stakes.games")}


@cache
def _load(name: str) -> Game[Any] | str:
    """Return the game, or why it cannot be had."""
    try:
        game: Game[Any] = _entry_points()[name].load()()
        _require_sound(game, name)
    except (Exception, SystemExit) as error:  # someone else's code can fail in any way
        cause = " ".join(f"{type(error).__name__}: {error}".split()).rstrip(".")
        return f"The game {quoted(name)} ({_entry_points()[name].value}) failed to load. {cause}."
    return game


def _require_sound(game: Game[Any], name: str) -> None:
    """Raise if a game is ill made, so it fails now and not on a page that all games share."""
    if missing := [part for part in ("name", "title", "blurb", "start") if not hasattr(game, part)]:
        raise TypeError(f"it has no {listed(missing, 'or')}")
    if any(isinstance(part, type) for part in (game.start, *game.kits)):
        raise TypeError("its start and its kits must be instances, as in State()")
    if not isinstance(game.playtest, type | None):
        raise TypeError("its playtest must be the class itself, with no brackets")
    if game.name != name:
        raise TypeError(f"it calls itself {quoted(game.name)}, unlike its entry point")
    require_playable(game)
    entry_decoder(game)
    if not isinstance(game.start.rules, house_rules.WrittenRules):
        house_rules.form(game.start.rules)
    for record in (game.standing, game.playtest, *studies_of(game).values()):
        if record:
            fields.form(record, {})
    for move in game.moves.values():
        fields.asked(move)


def require_playable(game: Game[Any]) -> None:
    """Raise if a game, even one that is only a draft, would play wrongly."""
    if isinstance(game, type):
        raise TypeError(f"give an instance of the game, as in {game.__name__}()")
    taken = (game.moves.keys() & TABLE_MOVES) | (game.events.keys() & tagged(Event, MODULES))
    if taken:
        raise TypeError(f"every table has {listed(map(quoted, sorted(taken)))} already")
    # A hook that nothing calls any more would let the game play on, but wrongly.
    for kinds, hook in (game.moves, "foresee"), (game.events, "lasting"):
        if stale := [kind.__name__ for kind in kinds.values() if _has_hook(kind, hook)]:
            raise TypeError(f"{stale[0]} has “{hook}”, which has a new name. See CHANGELOG.md")
    if type(game).prompts is not Game.prompts:
        raise TypeError("it overrides prompts, which its moves must offer. See CHANGELOG.md")
    if type(game).throws is not Game.throws and not game.uses_dice:
        raise TypeError("it has throws, and does not set uses_dice")


def _has_hook(kind: type[Data], name: str) -> bool:
    return hasattr(kind, name) and name not in kind.__struct_fields__


def game_names() -> list[str]:
    return sorted(_entry_points())


def all_games() -> list[Game[Any]]:
    return [game for game in map(_load, game_names()) if not isinstance(game, str)]


def failures() -> list[str]:
    return [game for game in map(_load, game_names()) if isinstance(game, str)]


def find_game(name: str) -> Game[Any]:
    known_name = match(name, game_names())
    if known_name is None:
        detail = f"There is no game called {quoted(name)} here.{suggest(name, game_names())}"
        raise Malformed(detail, "unknown_game")
    if isinstance(game := _load(known_name), str):
        raise Malformed(game, "broken_game")
    return game


def rules_text(game: Game[Any]) -> str:
    """Return a game's rules as Markdown: its package's `rules.md`, or its module's docstring."""
    module = sys.modules[type(game).__module__]
    if module.__package__ and (page := files(module.__package__) / "rules.md").is_file():
        return page.read_text(encoding="utf-8")
    return inspect.getdoc(module) or game.blurb
