"""What the lab page offers: for each game its questions, and the form for each."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal

from stakes.catalogue import all_games, find_game
from stakes.core.data import Data, replace
from stakes.core.forms import house_rules, prompts
from stakes.core.forms.fields import form
from stakes.core.forms.house_rules import HouseRules, WrittenRules, under
from stakes.core.forms.prompts import Field, Option
from stakes.core.game import Game
from stakes.lab.dice_study import Expressions
from stakes.lab.searches.aims import figures_of
from stakes.lab.variants import playtest_of
from stakes.simulation.contests import Contests
from stakes.simulation.playtests import Playtest
from stakes.simulation.studies import Study, studies_of

_SEARCHES = {
    "exploits": (
        "What breaks it?",
        "Searches for play that beats a table of bots, and tries house rules against it.",
    ),
    "tune": (
        "What would mend it?",
        "Finds the fewest and smallest changes of house rules that meet your aims.",
    ),
}
_VARY = prompts.line(
    "vary",
    "Vary",
    required=False,
    hint="A house rule or an option, and values to compare, such as Starting points=5,7,10.",
)
_ALL_GAMES = Field("all_games", "Compare with the other games of points, and a coin", "flag")


class ListedStudy(Data):
    study: type[Study[Any]] | type[Playtest[Any]]
    game: str = ""
    rules: HouseRules = HouseRules()
    search: Literal["", "exploits", "tune"] = ""

    @property
    def slow(self) -> bool:
        return bool(self.search) or (issubclass(self.study, Study) and self.study.slow)


@lru_cache(maxsize=16)
def studies(rulebook: str = "") -> dict[str, ListedStudy]:
    """A rulebook's come first, if there is one."""
    games = sorted(all_games(), key=lambda game: (not game.has_cards, game.uses_dice))
    usual = [(it, it.start.rules) for it in games if not isinstance(it.start.rules, WrittenRules)]
    written = [(it, it.start.rules) for it in games if rulebook and it.name == "rulebook"]
    first = _by_name((game, under(rules, rulebook)) for game, rules in written)
    return first | {"dice": ListedStudy(Expressions)} | _by_name(usual)


def _by_name(games: Iterable[tuple[Game[Any], HouseRules]]) -> dict[str, ListedStudy]:
    return {f"{it.name}-{name}": one for it, rules in games for name, one in _of(it, rules).items()}


def _of(game: Game[Any], rules: HouseRules) -> dict[str, ListedStudy]:
    played = ListedStudy(playtest_of(game), game.name, rules)
    found = {"playtest": played}
    if playtest_of(game)().strategies(played.rules):
        found["exploits"] = replace(played, search="exploits")
    if house_rules.form(played.rules):
        found["tune"] = replace(played, search="tune")
    return found | {name: replace(played, study=it) for name, it in studies_of(game).items()}


@lru_cache(maxsize=16)
def listing(rulebook: str = "") -> dict[str, dict[str, Any]]:
    return {name: described(listed) for name, listed in studies(rulebook).items()}


def described(listed: ListedStudy) -> dict[str, Any]:
    study, rules = listed.study, house_rules.form(listed.rules)
    question, summary = _SEARCHES.get(listed.search, (study.question, study.__doc__))
    comparing: tuple[Field, ...] = ()
    if issubclass(study, Study):
        fields, used = form(study, study.example), study.rules_used
        first = study.shown_first or study.positional or [field.name for field in fields]
    else:
        fields, used, first = form(study), tuple(field.name for field in rules), study.positional
        comparing = (_VARY, _ALL_GAMES) if issubclass(study, Contests) else (_VARY,)
        if listed.search:  # a page has one core, where a command has two or more
            fields = form(study, {"sessions": (study.searching_sessions or study().sessions) // 2})
            comparing = (_aims(study(), listed),) if listed.search == "tune" else ()
    game = find_game(listed.game) if listed.game else None
    return {
        "question": question or study.title,
        "summary": summary,
        "game": listed.game,
        "heading": game.cover(listed.rules).title if game else "Any dice",
        "slow": listed.slow,
        "alone": bool(listed.search),
        "fields": [replace(field, extra=field.name not in first) for field in fields],
        "comparing": comparing,
        "rules": [replace(field, extra=field.name not in used) for field in rules],
        "named": {name: it.rules for name, it in game.rule_sets.items()} if game else {},
    }


def _aims(playtest: Playtest[Any], listed: ListedStudy) -> Field:
    measures = figures_of(playtest.measures(find_game(listed.game), listed.rules))
    figures = (Option(it.key, f"{it.group}: {it.label}".removeprefix(": ")) for it in measures)
    parts = (
        prompts.choice("figure", "Figure", figures),
        prompts.choice("sign", "Must be", [Option("<", "under"), Option(">", "over")], value="<"),
        prompts.line("bound", "This", hint="Such as 2.5 or 10%."),
    )
    usual = re.fullmatch("(.+)([<>])(.+)", playtest.usual_aim)
    value = [dict(zip((it.name for it in parts), usual.groups(), strict=True))] if usual else [{}]
    return Field("aims", "Aims", "list", value=value, fields=parts)
