"""Turns a strategy's dials toward the greatest gain.

Each round keeps the best few, and tries their mutants on new draws. At the same cost CMA-ES did no
better, since the dials are few and coarse.
"""

from collections.abc import Sequence
from random import Random
from typing import Any

from stakes.core.data import replace, unusual
from stakes.core.forms.fields import form
from stakes.core.forms.prompts import Field
from stakes.lab.estimates import Estimate
from stakes.lab.searches.trials import Trials
from stakes.lab.variants import Variant
from stakes.simulation.playtests import GAIN
from stakes.simulation.strategies import Strategy, Trial

_POPULATION, _SURVIVORS = 14, 4
_BRIEF_SHARE, _LONGER_SHARE = 0.08, 0.3
ROUND_COST = _POPULATION * _BRIEF_SHARE
"""What a round costs, in whole playtests."""


def climb(trials: Trials, base: Variant, start: Strategy, rounds: int) -> Strategy:
    random = Random(f"{base.playtest.seed} {base.label}")
    best = [start]
    for number in range(rounds):
        mutants = (_mutant(random.choice(best), random) for _ in range(10 * _POPULATION))
        tried = list(dict.fromkeys([*best, *mutants]))[:_POPULATION]
        best = _ranked(trials, base, tried, _BRIEF_SHARE, f"round {number}")[:_SURVIVORS]
    return _ranked(trials, base, best, _LONGER_SHARE, "the final")[0]


def simplify(trials: Trials, base: Variant, strategy: Strategy) -> Strategy:
    """Return a strategy without the dials that add nothing, so that only what matters is told."""
    usual = type(strategy)()
    plainer = {
        dial: replace(strategy, **{dial: getattr(usual, dial)}) for dial in unusual(strategy)
    }
    gain, *others = _gains(trials, base, [strategy, *plainer.values()], _LONGER_SHARE, "the dials")
    losses = {name: gain.minus(other) for name, other in zip(plainer, others, strict=True)}
    idle = (name for name, loss in losses.items() if loss.value <= (loss.margin or 0) / 4)
    return replace(strategy, **{name: getattr(usual, name) for name in idle})


def with_strategy(base: Variant, strategy: Strategy, usually: bool = False) -> Variant:
    """Return a variant whose seats on trial play the strategy, or as they `usually` would."""
    return replace(base, trial=Trial(strategy.seats, "" if usually else strategy.word))


def _ranked(
    trials: Trials, base: Variant, tried: Sequence[Strategy], share: float, draws: str
) -> list[Strategy]:
    gains = dict(zip(tried, _gains(trials, base, tried, share, draws), strict=True))
    return sorted(gains, key=lambda strategy: -gains[strategy].value)


def _gains(
    trials: Trials, base: Variant, tried: Sequence[Strategy], share: float, draws: str
) -> list[Estimate]:
    outcomes = trials.play([with_strategy(base, strategy) for strategy in tried], share, draws)
    return [outcome.figure(GAIN.key) for outcome in outcomes]


def _mutant(parent: Strategy, random: Random) -> Strategy:
    dials = form(type(parent))
    turned = (dial for dial in dials if random.random() < max(0.4, 2 / len(dials)))
    return replace(
        parent,
        **{dial.name: _mutated_value(dial, getattr(parent, dial.name), random) for dial in turned},
    )


def _mutated_value(dial: Field, value: Any, random: Random) -> Any:
    if dial.kind == "number":
        least, most = dial.least or 0, dial.most or 0
        return min(most, max(least, round(random.gauss(value, (most - least + 1) / 4))))
    return random.choice([option.value for option in dial.options] or [False, True])
