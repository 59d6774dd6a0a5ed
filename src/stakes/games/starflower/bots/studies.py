"""The questions that a designer can ask of The Starflower Throne."""

from statistics import fmean
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict

from stakes.games.starflower.bots.solver import Model, Situation, Solver
from stakes.games.starflower.house_rules import Rules
from stakes.rules import Malformed, Name, about, count, listed, quoted
from stakes.rules.lab import Axis, Heat, Report, Study, percent
from stakes.rules.purses import Leftover, numbers


class Solve(Study[Rules], tag="solve"):
    """The best possible play between two players with equal purses."""

    title, question = "Best play", "What should two equals bid?"
    rules_used = ("starting_points", "min_strength", "min_payment", "discount", "quality_cap")

    scenes: Annotated[
        int, Meta(ge=1, le=1_000), about("Scenes", "How long the purses must last.")
    ] = 40
    values: Annotated[
        Name, about("Values", "What getting one’s way may be worth. Each draws one in private.")
    ] = "1,2,3,4,5"
    qualities: Annotated[
        Name, about("Qualities", "How many may help. Each draws one in public.")
    ] = "0,1,2,3"
    leftover: Leftover = 0

    def run(self, rules: Rules) -> Report:
        model = self._model(rules)
        solver = Solver(model)
        course = list(solver.scene_tallies())
        unequal = fmean(value != other for value in model.values for other in model.values)
        efficiency = fmean(scene.keener_wins for scene in course) / unequal if unequal else None
        forced, last = fmean(scene.forced for scene in course), course[-1].forced
        challenged = fmean(scene.challenged for scene in course)
        gain = round(max(0.0, solver.best_response() - solver.value), 9)
        findings = [
            f"An actor is forced to accept in {percent(forced, 1)} of scenes, and in "
            f"{percent(last, 1)} of last scenes"
            + ("." if self.leftover else ", when points are about to be worthless.")
        ]
        if efficiency is not None:
            keener = f"Whoever cares more gets their way in {percent(efficiency, 1)} of scenes"
            findings.insert(0, f"{keener}, where a coin would manage 50%.")
        figures = (
            ("A player’s expected total", f"{solver.value:,.2f}"),
            ("Won by who cares more", "–" if efficiency is None else percent(efficiency, 1)),
            ("Scenes with a challenge", percent(challenged, 1)),
            ("Forced acceptances", percent(forced, 1)),
            ("The best reply gains", f"{gain:g}"),
        )
        data = {
            "value": solver.value,
            "efficiency": efficiency,
            "forced": forced,
            "forced_last": last,
            "challenged": challenged,
            "best_response_gain": gain,
        }
        note = (
            f"Two players play {count(self.scenes, 'scene')}, with one challenge at most in each "
            "and no compels. Bids are averaged over the Qualities drawn."
        )
        heats = (*_bids(solver), _point_worth(solver)) if model.points else ()
        return Report(tuple(findings), figures, (note,), heats=heats, data=lambda: data)

    def _model(self, rules: Rules) -> Model:
        changed = (name for name, now in asdict(rules).items() if now != getattr(Rules(), name))
        if beyond := [quoted(name) for name in changed if name not in self.rules_used]:
            follows = listed(self.rules_used)
            raise Malformed(f"The solver cannot express {listed(beyond)}. It follows {follows}.")
        model = Model(
            rules,
            self.scenes,
            numbers("values", self.values),
            numbers("qualities", self.qualities),
            self.leftover / 100,
        )
        model.require_small()
        return model


def _bids(solver: Solver) -> tuple[Heat, Heat]:
    model, policy = solver.model, solver.policy[-1]

    def named(value: int, purse: int) -> list[tuple[int, float]]:
        """Return each strength that is bid, with the chance of the Qualities that call for it."""
        situations = {
            Situation(model.points - purse, *qualities): chance
            for qualities, chance in solver.likelihood.items()
        }
        return [
            (solver.terms[situation][bid].strength, chance)
            for situation, chance in situations.items()
            if (bid := policy[situation].bids[model.values.index(value)]) is not None
        ]

    values, purses = sorted(set(model.values)), range(model.points + 1)
    bids = [[named(value, purse) for purse in purses] for value in values]
    often = [[round(sum(chance for _, chance in cell), 9) for cell in row] for row in bids]
    strength = [[fmean(*zip(*cell, strict=True)) if cell else None for cell in row] for row in bids]
    axes = Axis("you care", values), Axis("your purse", purses)
    return (
        Heat("How often to challenge, at first", *axes, often, percentages=True),
        Heat("What to bid, when you do", *axes, strength, reach=_most(strength), places=1),
    )


def _point_worth(solver: Solver) -> Heat:
    scenes, purses = solver.model.scenes, range(solver.model.points)
    lefts = sorted({scenes, *(left for left in (1, 2, 3, 5, 10, 20, 50) if left < scenes)})
    cells = [
        [solver.worth[left][purse + 1] - solver.worth[left][purse] for purse in purses]
        for left in lefts
    ]
    axes = Axis("scenes left", lefts), Axis("your purse", purses)
    return Heat("What one more point is worth", *axes, cells, reach=_most(cells))


def _most(cells: list[list[float | None]] | list[list[float]]) -> float:
    return max(cell or 0 for row in cells for cell in row)
