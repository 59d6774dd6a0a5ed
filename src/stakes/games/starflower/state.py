"""What is on the table in The Starflower Throne."""

from typing import Literal, Self

from stakes.games.starflower.house_rules import Rules
from stakes.games.starflower.sheet import Sheet
from stakes.rules import Data, Seat, SeatId, cast, match, replace
from stakes.rules.purses import Purses

Kind = Literal["challenge", "insist", "compel"]
Settlement = Literal["accepted", "rejected", "void", "withdrawn"]
Phase = Literal["realm", "claims", "done"]


class Character(cast.Character[Sheet]):
    qualities: tuple[str, ...] = ()
    spent: tuple[str, ...] = ()
    """Qualities that cannot be named until the next scene."""

    @property
    def secret_qualities(self) -> tuple[str, ...]:
        return self.secret_sheet.secret_qualities if self.secret_sheet else ()

    def with_sheet(self, sheet: Sheet) -> Self:
        qualities = sheet.all_qualities()
        spent = tuple(quality for quality in qualities if match(quality, self.spent))
        return replace(self, known=sheet, qualities=qualities, spent=spent)


class Action(Data, omit_defaults=True):
    """Something that a character does. It stays in the state while it could still be stopped."""

    id: int
    character: str
    text: str
    challengers: tuple[SeatId, ...] = ()
    contested: bool = False
    """Whether it has been challenged, even if that came to nothing."""
    past: bool = False
    """Whether nobody is owed a chance to challenge it, so that it stands once its offers close."""
    told_by: SeatId | None = None
    """The challenger who described it, if it was said aloud and not posted."""
    followed: bool = False
    """Whether its character has acted again."""
    moved_on: tuple[SeatId, ...] = ()
    """The seats that have posted an action since."""


class Ballot(Data):
    can_pay: bool
    """Whether the answerer can pay. If not, a compel that the group agrees with is accepted."""
    cast: dict[SeatId, bool] = {}


class Offer(Data):
    """A challenge, an insistence or a compel: the proposer names a price, and the answerer
    takes it or pays it."""

    id: int
    kind: Kind
    proposer: SeatId
    answerer: SeatId
    character: str | None
    """The proposer's character. A compel has none."""
    against: str
    text: str
    strength: int
    price: int
    """What the proposer pays if it is accepted."""
    qualities: tuple[str, ...] = ()
    """The Qualities that help the proposer, or the one that a compel points to."""
    action: int | None = None
    vote: Ballot | None = None

    @property
    def opponent(self) -> SeatId:
        """The seat that is against the action."""
        return self.proposer if self.kind == "challenge" else self.answerer

    @property
    def thread(self) -> str:
        return f"compel-{self.id}" if self.action is None else f"action-{self.action}"


class LastResult(Data):
    offer: int
    outcome: Settlement
    paid: int


class State(cast.CastState[Sheet, Character], Purses):
    character_type = Character

    rules: Rules = Rules()
    purses: dict[SeatId, int] = {}
    actions: dict[int, Action] = {}
    offers: dict[int, Offer] = {}
    actions_made: int = 0
    offers_made: int = 0
    last: LastResult | None = None
    setup: Phase | None = None
    realm: dict[int, str] = {}
    dividers: frozenset[tuple[str, str]] = frozenset()
    unclaimed: frozenset[str] = frozenset()
    """Characters that were made before the guide asked for claims, and have yet to make theirs."""

    def renamed(self, old: str, new: str) -> Self:
        def now(name: str) -> str:
            return new if name == old else name

        actions = {
            number: replace(action, character=now(action.character))
            for number, action in self.actions.items()
        }
        dividers = frozenset((now(name), now(other)) for name, other in self.dividers)
        state = replace(super().renamed(old, new), unclaimed=frozenset(map(now, self.unclaimed)))
        return replace(state, actions=actions, dividers=dividers)

    def retired(self, name: str) -> Self:
        actions = {
            number: action for number, action in self.actions.items() if action.character != name
        }
        dividers = frozenset(pair for pair in self.dividers if name not in pair)
        state = replace(super().retired(name), unclaimed=self.unclaimed - {name})
        return replace(state, actions=actions, dividers=dividers)

    def starting_points(self, seat: Seat) -> int:
        return self.rules.purse_for(seat.is_gm)

    def claimants(self, seat: Seat) -> list[Character]:
        return [
            character
            for character in self.characters.values()
            if character.seat == seat.id and not character.npc
        ]

    def free(self, seat: SeatId) -> int:
        return self.purses[seat] - self.held(seat) if self.offers else self.purses[seat]

    def held(self, seat: SeatId) -> int:
        total = 0
        for offer in self.offers.values():
            if offer.proposer == seat:
                total += offer.price
            elif offer.answerer == seat and offer.vote and offer.vote.can_pay:
                total += offer.strength
        return total

    def paid_to(self, seat: SeatId, price: int) -> int:
        return self.rules.received(price, self.purses[seat])

    def unusable(self, character: Character) -> dict[str, str]:
        """Return the Qualities that cannot be named now, each with the reason."""
        if self.rules.quality_uses == "unlimited":
            return {}
        held = {
            quality: "held by an open offer"
            for offer in self.offers.values()
            if offer.character == character.name
            for quality in offer.qualities
        }
        return held | dict.fromkeys(character.spent, "spent until the next scene")

    def usable(self, character: Character) -> tuple[str, ...]:
        if self.rules.quality_uses == "unlimited":
            return character.qualities
        unusable = self.unusable(character)
        return tuple(quality for quality in character.qualities if quality not in unusable)

    def is_contested(self, action: int) -> bool:
        return any(offer.action == action for offer in self.offers.values())

    def offers_involving(self, name: str) -> list[Offer]:
        return [offer for offer in self.offers.values() if name in (offer.character, offer.against)]
