"""Preternae that are put into effect without a roll, and their ending."""

from collections.abc import Iterator

from stakes.games.personae.challenges.helping import OTHER_DEEDS
from stakes.games.personae.consequences import turns
from stakes.games.personae.consequences.traits_in_use import Invoked, Released, spend_limits
from stakes.games.personae.sheets.pools import Choice
from stakes.games.personae.sheets.traits import find_trait
from stakes.games.personae.state import ABLE, Identity, State
from stakes.rules import (
    Events,
    Field,
    Move,
    Name,
    Option,
    Prompt,
    Refusal,
    Seat,
    choice,
    find,
)
from stakes.rules.cast import KEPT, character_field, entrances

INVOKERS = ABLE.unless(turns.out_of_turn)


class Invoke(Move[State], tag="invoke"):
    """Put preternae into effect where nothing is in doubt."""

    identity: Name
    preternae: Name

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        users = INVOKERS.all(state, seat)
        powers = [
            (user, power.name, str(power))
            for user in users
            for power in user.sheet.preternae
            if not (power.hits or power.heals) and state.is_unspent(user, power)
        ]
        yield cls.ask("Invoke preternae", "menu", *_whose_and_which(powers), about=OTHER_DEEDS)

    def events(self, state: State, seat: Seat) -> Events:
        user = INVOKERS.named(state, seat, self.identity)
        power = find_trait(user.sheet.preternae, self.preternae, f"one of {user.name}’s preternae")
        if power.hits:
            raise Refusal("is_attack", f"{power.name} inflicts hits, so it takes an attack.")
        if power.heals:
            raise Refusal("is_healing", f"{power.name} heals, so it needs a patient. Use Heal.")
        state.require_unspent(user, [power])
        invoked = Invoked(
            identity=user.name, preternae=power.name, duration=power.duration, text=power.text
        )
        acted = turns.after_acting(state, user.name, Choice(preternae=power.name))
        return [*entrances(state, user), invoked, *spend_limits(user, [power]), *acted]


class Release(Move[State], tag="release"):
    """End preternae that are in effect."""

    identity: Name
    preternae: Name

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        powers = [
            (identity, *effect)
            for identity in KEPT.all(state, seat)
            for effect in identity.in_effect.items()
        ]
        yield cls.ask("End preternae", "menu", *_whose_and_which(powers), about=OTHER_DEEDS)

    def events(self, state: State, seat: Seat) -> Events:
        user = KEPT.named(state, seat, self.identity)
        power = find(self.preternae, user.in_effect, f"in effect for {user.name}")
        return [Released(identity=user.name, preternae=power)]


def _whose_and_which(powers: list[tuple[Identity, str, str]]) -> tuple[Field, Field]:
    """Return the fields for a user and its preternae, given each one's user, name and note."""
    users = list({user.name: user for user, _, _ in powers}.values())
    options = (Option(name, name, note, {"identity": (user.name,)}) for user, name, note in powers)
    return character_field("identity", "Whose?", users), choice("preternae", "Which?", options)
