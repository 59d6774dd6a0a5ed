"""The house rules, and the prices that follow from them."""

from typing import Annotated, Literal

from msgspec import Meta

from stakes.rules import HouseRules, about

Points = Annotated[int, Meta(ge=0, le=100)]


class Rules(HouseRules):
    starting_points: Annotated[
        Points, about("Starting points", "What a seat has on joining, or when purses refresh.")
    ] = 7
    gm_points: (
        Annotated[Points, about("The GM’s points", "If none is given, the same as everyone’s.")]
        | None
    ) = None
    min_strength: Annotated[Points, about("Least strength", "No offer may be weaker.")] = 0
    min_payment: Annotated[
        Points,
        about(
            "Least payment",
            "Qualities cannot cut a payment below this, or below the strength if that is less.",
        ),
    ] = 0
    discount: Annotated[Points, about("Discount", "What each helping Quality takes off.")] = 1
    quality_cap: (
        Annotated[Points, about("Quality cap", "The most that one bid or rejection may name.")]
        | None
    ) = None
    quality_uses: Annotated[
        Literal["unlimited", "once_per_scene"],
        about(
            "Quality uses",
            "Once per scene: a Quality is held while its offer is open, and is spent until the "
            "next scene if its side pays.",
        ),
    ] = "unlimited"
    compel_vote: Annotated[
        Literal["everyone", "bystanders", "majority"],
        about(
            "Compel vote",
            "Who must agree that a rejected compel was reasonable. Bystanders leaves out the "
            "compelled seat, and with no voters the rejection stands.",
        ),
    ] = "everyone"
    npc_qualities: Annotated[
        int, Meta(ge=0, le=3), about("NPC Qualities", "The most that an NPC may have.")
    ] = 3
    insist: Annotated[
        bool, about("Insisting", "An actor may name the price first, as in the author’s playtest.")
    ] = False
    refresh: Annotated[
        Literal["never", "session"],
        about("Refresh", "Session: each new game session resets purses, and open offers lapse."),
    ] = "never"
    challenges_per_action: (
        Annotated[
            int,
            Meta(ge=1, le=100),
            about("Challenges an action", "The most, not counting those withdrawn or cancelled."),
        ]
        | None
    ) = None
    purse_cap: (
        Annotated[
            int,
            Meta(ge=1, le=10_000),
            about(
                "Purse cap",
                "A payment is cut to what its receiver has room for, and the payer keeps the "
                "rest. Whether someone can pay is judged on the full price.",
            ),
        ]
        | None
    ) = None
    dividers: Annotated[
        Literal["each_rival", "one"],
        about("Dividers", "One: the author’s shorter setup, which asks what you alone have."),
    ] = "each_rival"

    def purse_for(self, gm: bool) -> int:
        return self.gm_points if gm and self.gm_points is not None else self.starting_points

    def payment(self, strength: int, qualities: int) -> int:
        """Return what is paid for an offer of this strength, when so many Qualities help.

        >>> Rules().payment(strength=5, qualities=2)
        3
        """
        least = strength if strength < self.min_payment else self.min_payment
        discounted = strength - self.discount * qualities
        return discounted if discounted > least else least

    def received(self, price: int, purse: int) -> int:
        """Return how much of a price is paid into this purse.

        >>> Rules(purse_cap=9).received(3, purse=7)
        2
        """
        return price if self.purse_cap is None else max(0, min(price, self.purse_cap - purse))

    def ceiling(self, free: int, qualities: int) -> int:
        """Return the greatest strength whose payment is within `free` points."""
        return free + self.discount * qualities if free >= self.min_payment else free

    def countable(self, qualities: int) -> int:
        return qualities if self.quality_cap is None else min(qualities, self.quality_cap)
