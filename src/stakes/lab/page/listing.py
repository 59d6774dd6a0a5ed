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
from stakes.lab.searches.aims import aimable_measures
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
_BOLD = Field("bold", "Be bold", "flag", hint="Try extreme values, and let other figures move.")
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
    """Return every study by name, with a rulebook's first if there is one."""
    games = sorted(all_games(), key=lambda game: (not game.has_cards, game.uses_dice))
    usual = [
        (game, game.start.rules) for game in games if not isinstance(game.start.rules, WrittenRules)
    ]
    written = [(game, game.start.rules) for game in games if rulebook and game.name == "rulebook"]
    first = _by_name((game, under(rules, rulebook)) for game, rules in written)
    return first | {"dice": ListedStudy(Expressions)} | _by_name(usual)


def _by_name(games: Iterable[tuple[Game[Any], HouseRules]]) -> dict[str, ListedStudy]:
    return {
        f"{game.name}-{name}": listed
        for game, rules in games
        for name, listed in _offered_by(game, rules).items()
    }


def _offered_by(game: Game[Any], rules: HouseRules) -> dict[str, ListedStudy]:
    played = ListedStudy(playtest_of(game), game.name, rules)
    offered = {"playtest": played}
    if playtest_of(game)().strategies(played.rules):
        offered["exploits"] = replace(played, search="exploits")
    if house_rules.form(played.rules):
        offered["tune"] = replace(played, search="tune")
    return offered | {
        name: replace(played, study=study) for name, study in studies_of(game).items()
    }


@lru_cache(maxsize=16)
def listing(rulebook: str = "") -> dict[str, dict[str, Any]]:
    return {name: _describe(listed) for name, listed in studies(rulebook).items()}


def _describe(listed: ListedStudy) -> dict[str, Any]:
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
            comparing = (_aims(study(), listed), _BOLD) if listed.search == "tune" else ()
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
        "named": {name: rule_set.rules for name, rule_set in game.rule_sets.items()}
        if game
        else {},
    }


def _aims(playtest: Playtest[Any], listed: ListedStudy) -> Field:
    measures = aimable_measures(playtest.measures(find_game(listed.game), listed.rules))
    figures = (
        Option(measure.key, f"{measure.group}: {measure.label}".removeprefix(": "))
        for measure in measures
    )
    parts = (
        prompts.choice("figure", "Figure", figures),
        prompts.choice("sign", "Must be", [Option("<", "under"), Option(">", "over")], value="<"),
        prompts.line("bound", "This", hint="Such as 2.5 or 10%."),
    )
    usual = re.fullmatch("(.+)([<>])(.+)", playtest.usual_aim)
    value = (
        [dict(zip((part.name for part in parts), usual.groups(), strict=True))] if usual else [{}]
    )
    return Field("aims", "Aims", "list", value=value, fields=parts)
