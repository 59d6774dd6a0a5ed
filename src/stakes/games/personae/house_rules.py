"""The house rules."""

from typing import Annotated, Literal

from msgspec import Meta

from stakes.rules import HouseRules, about


class Rules(HouseRules):
    die: Annotated[
        int, Meta(ge=2, le=100), about("Die", "Its number of sides. Criticals use the top face.")
    ] = 10
    read: Annotated[
        Literal["highest", "best_two"],
        about("Reading the dice", "Best two sums the two highest, and ties go on to the third."),
    ] = "highest"
    base_rating: Annotated[
        int,
        Meta(ge=1, le=100),
        about("Base rating", "Of automatic and new skills. Shock never takes a skill below it."),
    ] = 2
    base_vitality: Annotated[
        int, Meta(ge=0, le=100), about("Base vitality", "What is added to Stature.")
    ] = 1
    ties: Annotated[
        Literal["next_die", "reactor", "actor", "reroll"],
        about("Ties", "What settles a tie of the first totals."),
    ] = "next_die"
    turns: Annotated[
        Literal["guided", "strict"],
        about("Turns", "Guided shows whose turn it is. Strict also refuses anyone else."),
    ] = "guided"
    criticals: Annotated[
        Literal["extra_tens", "every_ten", "v4", "off"],
        about(
            "Criticals",
            "Every ten: only the actor banks, one for each natural 10, on winning with no "
            "tie-break. Version 4 adds partial successes to that.",
            labels={"v4": "version 4"},
        ),
    ] = "extra_tens"
    inoperative_at: Annotated[
        int,
        Meta(ge=3, le=4),
        about("Inoperative at", "The shock at which a major identity can no longer act."),
    ] = 3
    creation_points: Annotated[
        int,
        Meta(ge=10, le=100),
        about("Creation points", "What a new character spreads over its attributes."),
    ] = 10
    creation: Annotated[
        Literal["checked", "free"],
        about("Creation", "Free checks no sheet against the creation rules."),
    ] = "checked"
    degrees: Annotated[
        Literal["off", "next_die"],
        about("Degrees of success", "Next die: the next dice make a success superior or partial."),
    ] = "off"
    effect_cap: (
        Annotated[
            int,
            Meta(ge=1, le=100),
            about(
                "Effect cap", "The most of any one effect, such as bonus, that counts in a roll."
            ),
        ]
        | None
    ) = None
    forced_rerolls: Annotated[
        Literal["stand", "keep_worse"],
        about("Forced rerolls", "Keep worse: the new die counts only if it is lower."),
    ] = "stand"

    @property
    def is_graded(self) -> bool:
        """Whether a success can be partial."""
        return self.degrees != "off" or self.criticals == "v4"

    @property
    def summed(self) -> int:
        """How many dice go into the first total."""
        return 2 if self.read == "best_two" else 1
