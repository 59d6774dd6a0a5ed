"""The chances in one challenge, as a designer asks for them."""

import re
from typing import Annotated
from unicodedata import normalize

from msgspec import Meta

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.chances import chances
from stakes.games.personae.read_dice import Degree, Pool
from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.effects import EFFECTS
from stakes.games.personae.sheets.pools import DIFFICULTIES, Choice
from stakes.games.personae.sheets.sheet import Sheet
from stakes.games.personae.sheets.traits import MOST_DICE, Enhancement, Skill
from stakes.rules import (
    Malformed,
    Name,
    Phrase,
    TooLarge,
    about,
    find,
    quoted,
)
from stakes.rules.lab import Plot, Report, Span, Spans, Study, percent, series

_POOL = re.compile(r"(\d{1,6})(?:d(\d{1,6})?)?([+-]\d{1,3})?")
DICE_RULES = ("die", "read", "ties", "criticals", "degrees", "forced_rerolls")
DEGREE_LABELS: dict[Degree, str] = {
    "partial": "A partial success",
    "success": "A plain success",
    "superior": "A superior success",
}
_BETTER = "A forced one keeps the worse."
_ANY = "A forced one starts from the highest."
_Dice = Annotated[int, Meta(ge=0, le=MOST_DICE)]
_Shock = Annotated[int, Meta(ge=0, le=4)]
_ADDED = "From helpers, expertise and enhancements."


class Odds(Study[Rules], tag="odds"):
    """The chances in one challenge."""

    title, question = "One challenge", "What are the odds?"
    positional = ("actor", "reactor")
    rules_used = (*DICE_RULES, "base_rating")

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
    actor_keep_better: Annotated[bool, about("Actor’s rerolls keep the better", _BETTER)] = False
    actor_any_die: Annotated[bool, about("Actor’s rerolls reach any die", _ANY)] = False
    actor_follow_up: Annotated[_Dice, about("Actor’s follow-ups", "At most so many.")] = 0
    reactor_keep_better: Annotated[bool, about("Reactor’s rerolls keep the better", _BETTER)] = (
        False
    )
    reactor_any_die: Annotated[bool, about("Reactor’s rerolls reach any die", _ANY)] = False
    reactor_armour: Annotated[_Dice, about("Reactor’s armour", "It ignores so many dice.")] = 0

    example = {"actor": "3+2", "reactor": "2+3"}

    def run(self, rules: Rules) -> Report:
        actor, difficulty = self._pool("actor", rules), self._difficulty()
        if difficulty is None:
            reactor = self._pool("reactor", rules)
        else:
            reactor = pools.unopposed_pool(_rating(self.actor, rules)[0], difficulty)
        odds = chances(actor, reactor, rules, opposed=difficulty is None)
        against = reactor if difficulty is None else f"difficulty {difficulty} ({reactor})"
        exact = {
            "success": ("The actor succeeds", odds.success),
            "tie": ("The first totals tie", odds.tie),
            "actor_banks": ("The actor banks a critical", odds.actor_banks),
            "reactor_banks": ("The reactor banks a critical", odds.reactor_banks),
        }
        shown = [*exact.values()]
        if rules.is_graded:
            shown[1:1] = [(label, odds.degrees[degree]) for degree, label in DEGREE_LABELS.items()]
        roughly = "about " if odds.trials else ""
        note = (
            f"This is an estimate from {odds.trials:,} throws, since there are too many rerolls "
            f"to count. Each figure is within {percent(odds.error)} of the truth, 19 times in 20."
        )
        totals = tuple(map(series, ("Actor", "Reactor"), odds.totals))
        return Report(
            (f"{actor} against {against} succeeds {roughly}{percent(odds.success)} of the time.",),
            (
                *((label, roughly + percent(chance)) for label, chance in shown),
                *(
                    [("Follow-ups, on average", f"{roughly}{float(odds.follow_ups):.2f}")]
                    if actor.follow_ups
                    else []
                ),
            ),
            (note,) if odds.trials else (),
            (Plot("First totals", "total", totals),),
            charts=(Spans("The chance", (Span("Success", *[float(odds.success)] * 3),), True),),
            data=lambda: (
                {key: chance for key, (_, chance) in exact.items()}
                | {"degrees": odds.degrees, "follow_ups": odds.follow_ups}
                | {"exact": not odds.trials, "error": odds.error}
            ),
        )

    def _difficulty(self) -> int | None:
        named = {name: number for number, name in DIFFICULTIES.items()}
        if not self.reactor[:1].isalpha() and bool(self.reactor) == (self.difficulty is not None):
            raise Malformed("Give either a reactor, such as 2+3, or a difficulty.")
        if self.reactor and not self.reactor[0].isalpha():
            return None
        if any(getattr(self, name) for name in self.__struct_fields__ if "reactor_" in name):
            raise Malformed("A difficulty has no extra dice, rerolls, armour or shock.")
        if self.difficulty is not None and self.reactor:
            raise Malformed("Give the difficulty either by name or as a number.")
        return (
            named[find(self.reactor.replace("-", " "), named, "a difficulty")]
            if self.reactor
            else self.difficulty
        )

    def _pool(self, side: str, rules: Rules) -> Pool:
        """Return one side's pool, made by way of a sheet so that the table's own rules apply."""
        rating, bonus = _rating(getattr(self, side), rules)
        better = {name: getattr(self, f"{side}_{name}") for name in ("keep_better", "any_die")}
        enhancements = tuple(
            Enhancement(effect, effect, amount, superior=True, **better)
            for effect in EFFECTS
            if (amount := getattr(self, f"{side}_{effect}", 0))
        )
        require_a_reroll(
            any(better.values()),
            any("reroll" in enhancement.effect for enhancement in enhancements),
        )
        sheet = Sheet(side, skills=(Skill("Skill", rating, "stature"),), enhancements=enhancements)
        role = pools.role_in("attack", issuing=side == "actor")
        choice = pools.checked_choice(sheet, rules, Choice("Skill", modifier=bonus), role)
        return pools.pool(sheet, rules, choice, role, getattr(self, f"{side}_shock"))


def require_a_reroll(upgraded: bool, rerolls: bool) -> None:
    if upgraded and not rerolls:
        raise Malformed("Keeping the better and reaching any die are for rerolls. Give some.")


def _rating(written: str, rules: Rules) -> tuple[int, int]:
    parts = _POOL.fullmatch(normalize("NFKC", written).lower().replace("−", "-").replace(" ", ""))
    if parts is None or re.search(r"\d \d", written):
        raise Malformed(f"Write a pool like 3+2, for three dice plus 2, not {quoted(written)}.")
    if parts[2] and int(parts[2]) != rules.die:
        raise Malformed(
            f"These rules use a d{rules.die}. For a d{parts[2]}, set the house rule “die”."
        )
    if not 1 <= int(parts[1]) <= MOST_DICE:
        raise TooLarge(f"A pool has from 1 to {MOST_DICE} dice, not {parts[1]}.")
    return int(parts[1]), int(parts[3] or 0)
