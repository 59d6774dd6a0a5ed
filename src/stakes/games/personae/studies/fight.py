"""A duel between two sheets, as a designer asks for it."""

from fractions import Fraction
from typing import Annotated, Any

from stakes.games.personae.challenges.wording import roll_in_words
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.duel import MOST_ROUNDS_DRAWN, Duel, duel, left_out
from stakes.games.personae.sheets import ready_made
from stakes.games.personae.sheets.sheet import Sheet
from stakes.games.personae.studies.challenge import DICE_RULES
from stakes.rules import (
    Name,
    about,
    listed,
    match,
    replace,
)
from stakes.rules.lab import Plot, Report, Series, Study, percent, sheet_field

_Fighter = Annotated[Name | Sheet, sheet_field(ready_made.BY_NAME)]


class Fight(Study[Rules], tag="duel"):
    """A whole fight between two sheets."""

    title, question = "A whole fight", "Who wins a duel?"
    positional = ("first", "second")
    rules_used = (*DICE_RULES, "base_rating", "base_vitality", "inoperative_at")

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
        mine, theirs = fought.attacks
        note = (
            f"They choose as the bots do. {first.name} attacks first, with "
            f"{roll_in_words(mine.choice)}, against {roll_in_words(mine.answer)}. "
            f"Then {second.name} attacks with {roll_in_words(theirs.choice)}, against "
            f"{roll_in_words(theirs.answer)}. Superior enhancements apply, "
            "no criticals are spent, and it ends when one is no longer active."
        )
        omitted = {first.name: [*left_out(mine, theirs)], second.name: [*left_out(theirs, mine)]}
        data: dict[str, Any] = {
            "first_wins": wins,
            "second_wins": losses,
            "endless": fought.endless,
            "mean_attacks": None if fought.endless else attacks,
            "left_out": omitted,
        }
        notes = [note]
        leaving = (
            f"It leaves out {name}’s {listed(traits)}."
            for name, traits in omitted.items()
            if traits
        )
        if (longer := 1 - sum(fought.rounds.values())) > 0.001:
            notes.append(
                f"{percent(longer)} of fights outlast the {MOST_ROUNDS_DRAWN} rounds drawn."
            )
        plot = Plot("Rounds", "rounds", (Series("Chance", fought.rounds),))
        plots = (plot,) if fought.rounds else ()
        verdict = _verdict(first, second, fought)
        return Report((verdict, *leaving), tuple(figures), tuple(notes), plots, data=lambda: data)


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
