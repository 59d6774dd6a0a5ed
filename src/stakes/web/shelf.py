"""The games on the home page, each with the form that opens a table of it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import urlencode

from stakes.catalogue import all_games, find_game
from stakes.core.data import replace
from stakes.core.forms import house_rules, prompts
from stakes.core.forms.house_rules import HouseRules
from stakes.core.forms.prompts import Field, Option, Prompt
from stakes.core.game import Cover, Game
from stakes.rulebook.house_rules import EXAMPLES, Rules, example
from stakes.store.database import Database
from stakes.store.rule_sets import SavedRuleSet
from stakes.web.lab.rulebooks import all_saved

SAVED = "Saved: "
"""How a form marks a set of house rules that is this server's, rather than the game's."""
_DICE = (Option("server", "The table rolls"), Option("typed", "We throw real dice"))


class Box(NamedTuple):
    cover: Cover
    opening: Prompt | None = None
    open_at: str = "/t"
    practice_at: str = ""
    rules_at: str = ""
    edit_at: str = ""


def game_named(name: str) -> tuple[Game[Any], str]:
    """Return a game, and its rulebook if it is one of those that ship as text."""
    return (find_game("rulebook"), example(name)) if name in EXAMPLES else (find_game(name), "")


def shipped_games(rule_sets: Sequence[SavedRuleSet]) -> list[Box]:
    # Games with a lesson and characters come first: they are the ones that a newcomer wants.
    games = sorted(
        all_games(), key=lambda game: (not game.lesson, not game.has_cards, game.uses_dice)
    )
    boxes = [
        Box(
            game.cover(game.start.rules),
            _with_rule_sets(_opening(game, game.start.rules), game, rule_sets),
            practice_at=f"/practice/{game.name}" if game.lesson else "",
            rules_at=f"/rules/{game.name}",
        )
        for game in games
        if game.name != "rulebook"
    ]
    return [*boxes[:2], *map(_shipped_rulebook, (*EXAMPLES[1:], EXAMPLES[0])), *boxes[2:]]


def saved_games(database: Database, host: str) -> list[Box]:
    game, boxes = find_game("rulebook"), []
    for title, rules in all_saved(database, host).items():
        query, edit_at = urlencode({"rulebook": title}), f"/rulebooks?{urlencode({'title': title})}"
        if rules is None:
            boxes.append(Box(Cover(title, "It has faults to mend."), edit_at=edit_at))
        else:
            urls = (
                f"/t?{query}",
                f"/practice/rulebook?{query}",
                f"/rulebooks/read?{urlencode({'title': title})}",
            )
            boxes.append(Box(game.cover(rules), _opening(game, rules), *urls, edit_at=edit_at))
    return boxes


@lru_cache(maxsize=len(EXAMPLES))
def _shipped_rulebook(name: str) -> Box:
    game, rules = find_game("rulebook"), Rules(example(name))
    urls = f"/t?shipped={name}", f"/practice/{name}", f"/rules/{name}"
    return Box(game.cover(rules), _opening(game, rules), *urls)


@lru_cache(maxsize=256)
def _opening(game: Game[Any], rules: HouseRules) -> Prompt:
    cover, settings = game.cover(rules), house_rules.form(rules)
    is_optional = any(field.name == "with_a_gm" for field in settings)
    role = f"You will be the {game.gm_title}." if cover.has_a_gm else "You will play too."
    fields = [
        prompts.line("host", "Your name", hint="" if is_optional else role),
        prompts.line("name", "A name for the table", value=cover.title),
    ]
    if cover.uses_dice:
        fields.append(prompts.choice("dice", "Dice", _DICE, value="server"))
    if settings:
        fields.append(
            Field("rules", "House rules", "group", fields=settings, extra=not is_optional)
        )
    return Prompt("", "Open the table", "start", tuple(fields), {"game": game.name}, cover.title)


def _with_rule_sets(opening: Prompt, game: Game[Any], saved: Sequence[SavedRuleSet]) -> Prompt:
    options = [*_rule_sets(game, saved)]
    if len(options) < 2:
        return opening
    among = prompts.choice("rule_set", "Rules", options, required=False, value="")
    return replace(opening, fields=(*opening.fields[:-1], among, opening.fields[-1]))


def _rule_sets(game: Game[Any], saved: Sequence[SavedRuleSet]) -> Iterator[Option]:
    usual = house_rules.settings(game.start.rules)
    yield Option("", "As written", sets={"rules": usual})
    for name, rule_set in game.rule_sets.items():
        yield Option(name, name, rule_set.blurb, sets={"rules": {**usual, **rule_set.rules}})
    for own in (own for own in saved if own.game == game.name):
        rules = {**usual, **(own.rules or {})}
        yield Option(
            f"{SAVED}{own.name}"[:200], own.name, "Saved in the lab.", sets={"rules": rules}
        )
