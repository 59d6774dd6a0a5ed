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
"""Variants play side by side on the same draws, so they must agree on these."""


class Variant(Data):
    label: str
    game: str
    rules: HouseRules
    playtest: Playtest[Any]
    trial: Trial | None = None

    def measures(self) -> list[Measure]:
        return [
            *self.playtest.measures(find_game(self.game), self.rules),
            *[GAIN] * bool(self.trial),
        ]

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
    """Every set of rules under every combination in `vary`, all checked."""
    playtest = read(playtest_of(game), options, loose=True)
    varied = dict(_varied(each, next(iter(rule_sets.values())), playtest) for each in vary)
    if len(varied) < len(vary):
        raise Malformed("Vary each thing once, with all of its values: NAME=A,B,C.")
    if prod(map(len, varied.values())) * len(rule_sets) > MOST_VARIANTS:
        raise TooLarge(f"A playtest compares at most {MOST_VARIANTS} variants.")
    found = []
    for (name, rules), values in product(rule_sets.items(), product(*varied.values())):
        changes = dict(zip(varied, values, strict=True))
        ruled = {key: value for key, value in changes.items() if key in settings(rules)}
        chosen = {key: value for key, value in changes.items() if key not in ruled}
        words = [name] if len(rule_sets) > 1 or not changes else []
        label = ", ".join(
            words + [f"{key}={value or spell(None)}" for key, value in changes.items()]
        )
        played = read(type(playtest), {**options, **chosen}, loose=True)
        found.append(Variant(label, game.name, amend(rules, ruled), played))
    if all_games:
        found = _across_games(found)
    for each in found:
        try:
            each.playtest.check(each.rules)
        except Malformed as refusal:
            raise Malformed(
                f"{each.label}: {refusal}" if len(found) > 1 else refusal.detail
            ) from refusal
    return found


def _varied(written: str, usual: HouseRules, playtest: Playtest[Any]) -> tuple[str, list[str]]:
    name, _, listing = written.partition("=")
    name, values = key_name(name), list(dict.fromkeys(v.strip() for v in listing.split(",")))
    rules = list(settings(usual))
    options = [k for k, v in asdict(playtest).items() if k not in _SHARED and type(v) is not tuple]
    if name not in (*rules, *options):
        raise Malformed(
            f"{quoted(name)} cannot be varied. The house rules are {listed(rules) or 'none'}, "
            f"and the options {listed(options)}."
        )
    if len(values) < 2:
        raise Malformed(f"Give two or more values to compare, as in {name}=A,B.")
    return name, values


def _across_games(found: list[Variant]) -> list[Variant]:
    """The same scenes in every game that is played for points, and settled by a coin."""
    first, *others = found
    if others:
        raise Malformed("Compare either games or house rules, one at a time.")
    if not isinstance(first.playtest, Contests):
        title = find_game(first.game).title
        raise Malformed(f"{title} is not played for points, so it cannot be held against others.")
    given, across = asdict(first.playtest), []

    def sharing(kind: type[Playtest[Any]]) -> Any:
        return kind(**{k: v for k, v in given.items() if k in kind.__struct_fields__})

    for game in sorted(all_games(), key=lambda game: game.name != first.game):
        if game.playtest and issubclass(game.playtest, Contests):
            usual = asdict(game.start.rules)
            common = {k: v for k, v in asdict(first.rules).items() if k in usual}
            versions = game.playtest.versions(amend(game.start.rules, common)).items()
            across += [Variant(k, game.name, v, sharing(game.playtest)) for k, v in versions]
    coins = replace(sharing(CoinFlips), bots="coin", gm_bot="coin")
    return [*across, replace(first, label="A coin", playtest=coins)]
