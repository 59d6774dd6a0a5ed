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

_TRIED, _KEPT = 14, 4
_GLANCE, _LOOK = 0.08, 0.3
ROUND = _TRIED * _GLANCE
"""What a round costs, in whole playtests."""


def climbed(trials: Trials, base: Variant, start: Strategy, rounds: int) -> Strategy:
    random, best = Random(f"{base.playtest.seed} {base.label}"), [start]
    for number in range(rounds):
        mutants = (_mutant(random.choice(best), random) for _ in range(10 * _TRIED))
        tried = list(dict.fromkeys([*best, *mutants]))[:_TRIED]
        best = _ranked(trials, base, tried, _GLANCE, f"round {number}")[:_KEPT]
    return _ranked(trials, base, best, _LOOK, "the final")[0]


def simplified(trials: Trials, base: Variant, found: Strategy) -> Strategy:
    """Without the dials that add nothing, so that what is told of it is what matters."""
    usual = type(found)()
    plainer = {it: replace(found, **{it: getattr(usual, it)}) for it in unusual(found)}
    gain, *others = _gains(trials, base, [found, *plainer.values()], _LOOK, "the dials")
    losses = {name: gain.less(other) for name, other in zip(plainer, others, strict=True)}
    idle = (name for name, loss in losses.items() if loss.value <= (loss.margin or 0) / 4)
    return replace(found, **{name: getattr(usual, name) for name in idle})


def playing(base: Variant, strategy: Strategy, usually: bool = False) -> Variant:
    """With the strategy's seats on trial, playing either it or as they `usually` would."""
    return replace(base, trial=Trial(strategy.seats, "" if usually else strategy.word))


def _ranked(
    trials: Trials, base: Variant, tried: Sequence[Strategy], share: float, draws: str
) -> list[Strategy]:
    gains = dict(zip(tried, _gains(trials, base, tried, share, draws), strict=True))
    return sorted(gains, key=lambda each: -gains[each].value)


def _gains(
    trials: Trials, base: Variant, tried: Sequence[Strategy], share: float, draws: str
) -> list[Estimate]:
    outcomes = trials.play([playing(base, each) for each in tried], share, draws)
    return [each.figure(GAIN.key) for each in outcomes]


def _mutant(parent: Strategy, random: Random) -> Strategy:
    dials = form(type(parent))
    turned = (it for it in dials if random.random() < max(0.4, 2 / len(dials)))
    return replace(
        parent, **{it.name: _turned(it, getattr(parent, it.name), random) for it in turned}
    )


def _turned(dial: Field, value: Any, random: Random) -> Any:
    if dial.kind == "number":
        least, most = dial.least or 0, dial.most or 0
        return min(most, max(least, round(random.gauss(value, (most - least + 1) / 4))))
    return random.choice([each.value for each in dial.options] or [False, True])
