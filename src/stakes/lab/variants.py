"""What a playtest compares: each variant is a game, its house rules and the bots' options."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from msgspec.structs import asdict

from stakes.catalogue import all_games, find_game
from stakes.core.data import Data, replace
from stakes.core.forms.house_rules import HouseRules, amend, settings, spell
from stakes.core.forms.validation import key_name, read
from stakes.core.game import Game
from stakes.core.refusal import Malformed, TooLarge
from stakes.core.text.words import listed, quoted
from stakes.simulation.at_random import AtRandom
from stakes.simulation.contests import CoinFlips, Contests
from stakes.simulation.playtests import GAIN, Measure, Playtest
from stakes.simulation.strategies import Trial

MOST_VARIANTS = 12
_SHARED = ("sessions", "seed", "campaign")
"""The options that variants must agree on, since they play side by side on the same draws."""


class Variant(Data):
    label: str
    game: str
    rules: HouseRules
    playtest: Playtest[Any]
    trial: Trial | None = None

    def measures(self) -> list[Measure]:
        measures = list(self.playtest.measures(find_game(self.game), self.rules))
        return [*measures, GAIN] if self.trial else measures

    def tally(self, sessions: range) -> dict[str, int]:
        return self.playtest.tally(find_game(self.game), self.rules, sessions, trial=self.trial)


def playtest_of(game: Game[Any]) -> type[Playtest[Any]]:
    return game.playtest or AtRandom


def variants(
    game: Game[Any],
    options: Mapping[str, Any],
    rule_sets: Mapping[str, HouseRules],
    vary: Sequence[str] = (),
    all_games: bool = False,
) -> list[Variant]:
    """Return a checked variant for every set of rules under every combination in `vary`."""
    playtest = read(playtest_of(game), options, loose=True)
    varied = dict(_read_vary(written, next(iter(rule_sets.values())), playtest) for written in vary)
    if len(varied) < len(vary):
        raise Malformed("Vary each thing once, with all of its values: NAME=A,B,C.")
    if prod(map(len, varied.values())) * len(rule_sets) > MOST_VARIANTS:
        raise TooLarge(f"A playtest compares at most {MOST_VARIANTS} variants.")
    compared = []
    for (name, rules), values in product(rule_sets.items(), product(*varied.values())):
        changes = dict(zip(varied, values, strict=True))
        rule_changes = {key: value for key, value in changes.items() if key in settings(rules)}
        option_changes = {key: value for key, value in changes.items() if key not in rule_changes}
        words = [name] if len(rule_sets) > 1 or not changes else []
        label = ", ".join(
            words + [f"{key}={value or spell(None)}" for key, value in changes.items()]
        )
        played = read(type(playtest), {**options, **option_changes}, loose=True)
        compared.append(Variant(label, game.name, amend(rules, rule_changes), played))
    if all_games:
        compared = _across_games(compared)
    for variant in compared:
        try:
            variant.playtest.check(variant.rules)
        except Malformed as refusal:
            raise Malformed(
                f"{variant.label}: {refusal}" if len(compared) > 1 else refusal.detail
            ) from refusal
    return compared


def _read_vary(written: str, usual: HouseRules, playtest: Playtest[Any]) -> tuple[str, list[str]]:
    name, _, listing = written.partition("=")
    name = key_name(name)
    values = list(dict.fromkeys(value.strip() for value in listing.split(",")))
    rules = list(settings(usual))
    options = [
        option
        for option, value in asdict(playtest).items()
        if option not in _SHARED and type(value) is not tuple
    ]
    if name not in (*rules, *options):
        raise Malformed(
            f"{quoted(name)} cannot be varied. The house rules are {listed(rules) or 'none'}, "
            f"and the options {listed(options)}."
        )
    if len(values) < 2:
        raise Malformed(f"Give two or more values to compare, as in {name}=A,B.")
    return name, values


def _across_games(compared: list[Variant]) -> list[Variant]:
    """Return variants that play the same scenes in every game of points, and with a coin."""
    first, *others = compared
    if others:
        raise Malformed("Compare either games or house rules, one at a time.")
    if not isinstance(first.playtest, Contests):
        title = find_game(first.game).title
        raise Malformed(f"{title} is not played for points, so it cannot be held against others.")
    options = asdict(first.playtest)
    across = []

    def sharing(kind: type[Playtest[Any]]) -> Any:
        return kind(
            **{name: value for name, value in options.items() if name in kind.__struct_fields__}
        )

    for game in sorted(all_games(), key=lambda game: game.name != first.game):
        if game.playtest and issubclass(game.playtest, Contests):
            usual = asdict(game.start.rules)
            common = {name: value for name, value in asdict(first.rules).items() if name in usual}
            versions = game.playtest.versions(amend(game.start.rules, common)).items()
            across += [
                Variant(label, game.name, rules, sharing(game.playtest))
                for label, rules in versions
            ]
    coins = replace(sharing(CoinFlips), bots="coin", gm_bot="coin")
    return [*across, replace(first, label="A coin", playtest=coins)]
