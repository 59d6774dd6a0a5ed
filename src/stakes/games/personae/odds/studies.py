"""The questions that a designer can ask of Personae."""

import re
from fractions import Fraction
from typing import Annotated, Any
from unicodedata import normalize

from msgspec import Meta

from stakes.games.personae.cast import ready_made
from stakes.games.personae.cast.sheet import MOST_DICE, Effect, Enhancement, Sheet, Skill
from stakes.games.personae.challenges import pools
from stakes.games.personae.challenges.pools import DIFFICULTIES, Choice, Pool
from stakes.games.personae.challenges.wording import means
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.chances import chances, successes
from stakes.games.personae.odds.duel import MOST_ROUNDS_DRAWN, Duel, duel
from stakes.rules import (
    Malformed,
    Name,
    Phrase,
    TooLarge,
    about,
    count,
    find,
    match,
    quoted,
    replace,
    signed,
)
from stakes.rules.lab import Axis, Heat, Plot, Report, Series, Study, percent, series, sheet_field

_POOL = re.compile(r"(\d{1,6})(?:d(\d{1,6})?)?([+-]\d{1,3})?")
_DICE_RULES = ("die", "read", "ties")
_Dice = Annotated[int, Meta(ge=0, le=MOST_DICE)]
_Shock = Annotated[int, Meta(ge=0, le=4)]
_ADDED = "From helpers, expertise and enhancements."
_Fighter = Annotated[Name | Sheet, sheet_field(ready_made.BY_NAME)]


class Odds(Study[Rules], tag="odds"):
    """The chances in one challenge."""

    title = "One challenge"
    positional = ("actor", "reactor")
    rules_used = (*_DICE_RULES, "base_rating", "criticals")

    actor: Annotated[Name, about("Actor", "A rating and what is added: 3+2 is three dice, plus 2.")]
    reactor: Annotated[
        Phrase, about("Reactor", "The same. If unopposed, a difficulty by name, such as normal.")
    ] = ""
    difficulty: Annotated[_Dice, about("Difficulty", "If unopposed, as a number.")] | None = None
    actor_dice: Annotated[_Dice, about("Actor’s extra dice", _ADDED)] = 0
    actor_reroll: Annotated[_Dice, about("Actor rerolls", "So many of its lowest dice.")] = 0
    actor_force_reroll: Annotated[_Dice, about("Actor forces rerolls", "So many of theirs.")] = 0
    actor_shock: Annotated[_Shock, about("Actor’s shock", "From 0 to 4.")] = 0
    reactor_dice: Annotated[_Dice, about("Reactor’s extra dice", _ADDED)] = 0
    reactor_reroll: Annotated[_Dice, about("Reactor rerolls", "So many of its lowest dice.")] = 0
    reactor_force_reroll: Annotated[
        _Dice, about("Reactor forces rerolls", "So many of theirs.")
    ] = 0
    reactor_shock: Annotated[_Shock, about("Reactor’s shock", "From 0 to 4.")] = 0

    example = {"actor": "3+2", "reactor": "2+3"}

    def run(self, rules: Rules) -> Report:
        actor, difficulty = self._pool("actor", rules), self._difficulty()
        if difficulty is None:
            reactor = self._pool("reactor", rules)
        else:
            reactor = pools.unopposed(_rating(self.actor, rules)[0], difficulty)
        found = chances(actor, reactor, rules, opposed=difficulty is None)
        against = reactor if difficulty is None else f"difficulty {difficulty} ({reactor})"
        exact = {
            "success": ("The actor succeeds", found.success),
            "tie": ("The first totals tie", found.tie),
            "actor_banks": ("The actor banks a critical", found.actor_banks),
            "reactor_banks": ("The reactor banks a critical", found.reactor_banks),
        }
        roughly = "about " if found.trials else ""
        note = (
            f"This is an estimate from {found.trials:,} throws, since there are too many rerolls "
            f"to count. Each figure is within {percent(found.error)} of the truth, 19 times in 20."
        )
        totals = tuple(map(series, ("Actor", "Reactor"), found.totals))
        return Report(
            (f"{actor} against {against} succeeds {roughly}{percent(found.success)} of the time.",),
            tuple((label, roughly + percent(chance)) for label, chance in exact.values()),
            (note,) if found.trials else (),
            (Plot("First totals", "total", totals),),
            data=lambda: (
                {key: chance for key, (_, chance) in exact.items()}
                | {"exact": not found.trials, "error": found.error}
            ),
        )

    def _difficulty(self) -> int | None:
        named = {name: number for number, name in DIFFICULTIES.items()}
        if not self.reactor[:1].isalpha() and bool(self.reactor) == (self.difficulty is not None):
            raise Malformed("Give either a reactor, such as 2+3, or a difficulty.")
        if self.reactor and not self.reactor[0].isalpha():
            return None
        if (
            self.reactor_dice
            or self.reactor_reroll
            or self.reactor_force_reroll
            or self.reactor_shock
        ):
            raise Malformed("A difficulty has no extra dice, rerolls or shock.")
        if self.difficulty is not None and self.reactor:
            raise Malformed("Give the difficulty either by name or as a number.")
        return (
            named[find(self.reactor.replace("-", " "), named, "a difficulty")]
            if self.reactor
            else self.difficulty
        )

    def _pool(self, side: str, rules: Rules) -> Pool:
        """By way of a sheet, so that the table's own rules make the pool."""
        rating, bonus = _rating(getattr(self, side), rules)
        effects: tuple[Effect, ...] = ("dice", "reroll", "force_reroll")
        enhancements = tuple(
            Enhancement(effect, effect, amount, superior=True)
            for effect in effects
            if (amount := getattr(self, f"{side}_{effect}"))
        )
        sheet = Sheet(side, skills=(Skill("Skill", rating, "stature"),), enhancements=enhancements)
        choice = pools.checked(sheet, rules, Choice("Skill", modifier=bonus))
        return pools.pool(sheet, rules, choice, getattr(self, f"{side}_shock"))


class Grid(Study[Rules], tag="grid"):
    """Every matchup, and what a die is worth against a point."""

    title = "Every matchup"
    rules_used = _DICE_RULES

    dice: Annotated[int, Meta(ge=1, le=20), about("Dice", "Pools from 1 up to this.")] = 10
    lead: Annotated[
        int, Meta(ge=-100, le=100), about("Actor’s lead", "How much more it adds than the reactor.")
    ] = 0

    def run(self, rules: Rules) -> Report:
        sizes = range(1, self.dice + 1)
        if rules.summed > 1 and rules.die * self.dice > 240:
            raise TooLarge(
                "With best_two, the grid's dice times the die's sides can be at most 240."
            )
        plain = successes(
            [(a, b) for a in range(1, self.dice + 2) for b in sizes], self.lead, rules
        )
        ahead = successes([(a, b) for a in sizes for b in sizes], self.lead + 1, rules)
        success = [[plain[a, b] for b in sizes] for a in sizes]
        die = [[plain[a + 1, b] - plain[a, b] for b in sizes] for a in sizes]
        point = [[ahead[a, b] - plain[a, b] for b in sizes] for a in sizes]
        pairs = [list(zip(*rows, strict=True)) for rows in zip(die, point, strict=True)]
        worth = [[float(d / p) if p else None for d, p in row] for row in pairs]
        better = sum(d > p for row in pairs for d, p in row)
        usual = min(rules.base_rating, self.dice) - 1
        even = success[usual][usual]
        findings = (
            f"At {count(usual + 1, 'die', 'dice')} each, the actor succeeds {percent(even)} of the "
            f"time. Another die makes that {percent(even + die[usual][usual])}, and another point "
            f"{percent(even + point[usual][usual])}.",
            f"The die is the better buy in {better} of {count(self.dice**2, 'matchup')}.",
        )
        axes = Axis("actor’s dice", sizes), Axis("reactor’s dice", sizes)
        chance = [[float(each) for each in row] for row in success]
        title = f"Success, with a lead of {signed(self.lead)}" if self.lead else "Success"
        heats = (
            Heat(title, *axes, chance, percentages=True, middle=0.5, reach=0.5),
            Heat("What another die is worth, in points", *axes, worth, middle=1),
        )
        dashes = any(cell is None for row in worth for cell in row)
        notes = ("A dash means that a point changes nothing there.",) if dashes else ()
        data = {"lead": self.lead, "success": success, "die_gain": die, "point_gain": point}
        return Report(findings, notes=notes, heats=heats, data=lambda: data)


class Fight(Study[Rules], tag="duel"):
    """A whole fight between two sheets."""

    title = "A whole fight"
    positional = ("first", "second")
    rules_used = (*_DICE_RULES, "base_rating", "base_vitality", "inoperative_at")

    first: Annotated[_Fighter, about("Attacks first", "A sheet file, or a ready-made’s name.")]
    second: Annotated[_Fighter, about("Attacks second", "The same.")]

    example = {"first": "Brannoch", "second": ready_made.LURKING}

    def run(self, rules: Rules) -> Report:
        first, second = map(ready_made.sheet_for, (self.first, self.second))
        if match(first.name, [second.name]):
            second = replace(second, name=f"the second {second.name}")
        fought = duel(first, second, rules)
        wins, losses, attacks = fought.prospect
        figures = [
            ("The first wins", percent(wins)),
            ("The second wins", percent(losses)),
            ("Attacks, on average", "no end" if fought.endless else f"{float(attacks):.1f}"),
            ("The first lands its opening attack", percent(fought.opening[0])),
            ("The second, while both are unhurt", percent(fought.opening[1])),
        ]
        mine, theirs = (means(attack.choice) for attack in fought.attacks)
        note = (
            f"{first.name} attacks first, with {mine}, and then {second.name} with {theirs}. Both "
            "answer with Defend. Superior enhancements apply, no criticals are spent, and it ends "
            "when one is no longer active."
        )
        data: dict[str, Any] = {
            "first_wins": wins,
            "second_wins": losses,
            "endless": fought.endless,
            "mean_attacks": None if fought.endless else attacks,
        }
        notes = [note]
        if (longer := 1 - sum(fought.rounds.values())) > 0.001:
            notes.append(
                f"{percent(longer)} of fights outlast the {MOST_ROUNDS_DRAWN} rounds drawn."
            )
        plot = Plot("Rounds", "rounds", (Series("Chance", fought.rounds),))
        plots, verdict = (plot,) if fought.rounds else (), _verdict(first, second, fought)
        return Report((verdict,), tuple(figures), tuple(notes), plots, data=lambda: data)


def _verdict(first: Sheet, second: Sheet, fought: Duel) -> str:
    wins, _, attacks = fought.prospect
    if fought.endless == Fraction(1):
        return (
            f"Nobody can win: neither {first.name} nor {second.name} can land the attacks needed."
        )
    beats = f"{first.name} beats {second.name} {percent(wins)} of the time"
    if fought.endless:
        return (
            f"{beats}, and {percent(fought.endless)} of fights reach a point where nobody can win."
        )
    return f"{beats}, in a fight of {float(attacks):.1f} attacks on average."


def _rating(written: str, rules: Rules) -> tuple[int, int]:
    found = _POOL.fullmatch(normalize("NFKC", written).lower().replace("−", "-").replace(" ", ""))
    if found is None or re.search(r"\d \d", written):
        raise Malformed(f"Write a pool like 3+2, for three dice plus 2, not {quoted(written)}.")
    if found[2] and int(found[2]) != rules.die:
        raise Malformed(
            f"These rules use a d{rules.die}. For a d{found[2]}, set the house rule “die”."
        )
    if not 1 <= int(found[1]) <= MOST_DICE:
        raise TooLarge(f"A pool has from 1 to {MOST_DICE} dice, not {found[1]}.")
    return int(found[1]), int(found[3] or 0)
