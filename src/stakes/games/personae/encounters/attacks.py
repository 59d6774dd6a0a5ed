"""Quick ways through a round: the same again, and several foes attacking together."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any

from stakes.games.personae.challenges import habits
from stakes.games.personae.challenges.issuing import ACTORS, MOST_REACTORS, REACTORS, Issue
from stakes.games.personae.challenges.wording import plain_declaration, roll_name
from stakes.games.personae.consequences import turns
from stakes.games.personae.encounters.order import THE_ENCOUNTER, Reordered, not_in_encounter
from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.pools import Choice, Kind
from stakes.games.personae.state import ABLE, Identities, Identity, State, has_open_challenge
from stakes.rules import (
    Event,
    Events,
    Meta,
    Move,
    Name,
    Preview,
    Prompt,
    Refusal,
    Seat,
    Text,
    about,
    choices,
    distinct,
    listed,
    replace,
)
from stakes.rules.cast import characters_field, original

Names = Annotated[tuple[Name, ...], Meta(max_length=MOST_REACTORS)]
FIGHTERS: Identities = ABLE.unless(not_in_encounter, has_open_challenge)


class Again(Move[State], tag="again"):
    """Issue an identity's last challenge again, with the same skill and traits."""

    actor: Name
    against: Names | None = None
    """The reactors. If they are left out, they are the same as last time."""
    challenge: int | None = None
    """The number of the challenge to repeat, so that it is repeated only once."""

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        turn = turns.whose(state)
        own = (identity for identity in state.in_encounter if identity.seat == seat.id)
        for actor in sorted(own, key=lambda identity: identity.name != turn)[:1]:
            habit = state.habit(actor.name)
            waits = seat.is_gm and (actor.name != turn or len(_attacking_group(state, seat)) > 1)
            if not habit.kind or waits or ACTORS.hindrance(state, seat, actor):
                return
            roll, targets = (
                habits.likely_roll(state, actor, habit.kind),
                _next_targets(state, actor),
            )
            if roll and targets:
                prompt = cls.ask("Same again", note=f"{roll_name(roll)} on {listed(targets)}")
                if actor.name != turn:
                    prompt = replace(prompt, caution=f"It is {turn}’s turn.")
                yield prompt.giving(actor=actor.name, against=targets, challenge=habit.number)

    def events(self, state: State, seat: Seat) -> Events:
        actor = ACTORS.named(state, seat, self.actor)
        habit = state.habit(actor.name)
        if self.challenge not in (None, habit.number):
            raise Refusal("overtaken", f"{actor.name} has acted since then. Look again.")
        if habit.kind == "attack" and state.level != "violent":
            raise Refusal("not_violent", "That was an attack, and the fighting has stopped.")
        if not (habit.kind and (roll := habits.likely_roll(state, actor, habit.kind))):
            raise Refusal("nothing_to_repeat", f"{actor.name} has no challenge to repeat.")
        against = habit.against if self.against is None else self.against
        return _issue(actor, habit.kind, roll, against).events(state, seat)


class AttackTogether(Move[State], tag="attack_together"):
    """Several of the chorus's identities each attack as they usually do, sharing out the targets.

    On the turn of one of them, the others move up in the order and take their turns with it.
    """

    gm_only = needs_fresh_screen = True
    actors: Names
    against: Names
    what: Annotated[Text, about("What do they do?")] = ""

    @classmethod
    def require(cls, state: State, seat: Seat) -> None:
        if state.level != "violent":
            raise Refusal("not_violent", "Foes attack together in a fight. Start one first.")

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        if len(band := _attacking_group(state, seat)) > 1:
            yield from cls._form(state, seat, band, place="play")

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        if len(_attacking_group(state, seat)) < 2:
            yield from cls._form(state, seat, [], place="menu", about=THE_ENCOUNTER)

    def events(self, state: State, seat: Seat) -> Events:
        pairs = self._pairs(state, seat)
        events: list[Event[Any]] = []

        def happen(new_events: Events) -> None:
            nonlocal state
            for event in new_events:
                state = event.apply(state)
            events.extend(new_events)

        happen(_move_up_together(state, [actor.name for actor, _ in pairs]))
        for place, (actor, target) in enumerate(pairs):
            # The last one's turn passes as any other does, when its challenge is settled.
            if place:
                before, _ = pairs[place - 1]
                happen(turns.after_acting(state, before.name))
                happen(turns.pass_turn(state, before.name))  # if it had more actions
            roll = habits.likely_roll(state, actor, "attack") or Choice()
            attack = _issue(actor, "attack", roll, (target.name,), "" if place else self.what)
            happen(attack.events(state, seat))
        return events

    def preview(self, state: State, seat: Seat) -> Preview:
        attackers: dict[str, list[str]] = {}
        for actor, target in self._pairs(state, seat):
            attackers.setdefault(target.name, []).append(actor.name)
        return Preview(tuple(f"On {name}: {listed(them)}." for name, them in attackers.items()))

    @classmethod
    def _form(cls, state: State, seat: Seat, band: list[str], **where: Any) -> Iterator[Prompt]:
        foes = _fighters(state, seat)
        if len(foes) > 1 and (targets := habits.enemies(state, foes[0])):
            names = [target.name for target in targets]
            fields = (
                characters_field("actors", "Who attacks?", foes, value=band, most=MOST_REACTORS),
                choices(
                    "against",
                    "Shared out among",
                    names,
                    value=names[:MOST_REACTORS],
                    most=MOST_REACTORS,
                ),
                cls.field("what"),
            )
            yield cls.ask("Attack together", fields=fields, previewed=True, **where)

    def _pairs(self, state: State, seat: Seat) -> list[tuple[Identity, Identity]]:
        """Return each actor with its target. They spread evenly, each to the likeliest free one."""
        actors = [FIGHTERS.named(state, seat, name) for name in distinct(self.actors)]
        targets = [REACTORS.named(state, seat, name) for name in distinct(self.against)]
        if not (actors and targets):
            raise Refusal("nobody", "Choose who attacks, and whom.")
        turn = turns.whose(state)
        attacked = Counter[str]()
        pairs = []
        for actor in sorted(actors, key=lambda actor: actor.name != turn):
            likely = [enemy for enemy in habits.likely_targets(state, actor) if enemy in targets]
            target = min([*likely, *targets], key=lambda enemy: attacked[enemy.name])
            attacked[target.name] += 1
            pairs.append((actor, target))
        return pairs


def _issue(
    actor: Identity, kind: Kind, roll: Choice, against: tuple[str, ...], what: str = ""
) -> Issue:
    return Issue.with_roll(
        roll, actor=actor.name, kind=kind, what=what or plain_declaration(roll), against=against
    )


def _next_targets(state: State, identity: Identity) -> list[str]:
    """Return last time's targets. In a fight, once those are down, return the likeliest enemy."""
    habit = state.habit(identity.name)
    up = [target for target in habits.likely_targets(state, identity) if target.active]
    same = [target.name for target in up if target.name in habit.against]
    if habit.kind != "attack":
        return (
            []
            if state.level == "violent" and {*same} & {*state.require_encounter().order}
            else same
        )
    enemies = [target.name for target in up if state.opposed(identity, target)]
    return (same or enemies[:1]) if state.level == "violent" else []


def _fighters(state: State, seat: Seat) -> list[Identity]:
    own = (identity for identity in state.in_encounter if identity.seat == seat.id)
    return [
        identity
        for identity in own
        if identity.active and not has_open_challenge(state, seat, identity)
    ]


def _attacking_group(state: State, seat: Seat) -> list[str]:
    """Return the foes who would attack together, if it is a foe's turn.

    They are those who come before the next player, and their copies later in the round.
    """
    turn = turns.whose(state)
    ready = {fighter.name for fighter in _fighters(state, seat)}
    if turn not in ready or state.level != "violent":
        return []
    band: list[str] = []
    unbroken = True
    for identity in state.in_encounter[state.require_encounter().order.index(turn) :]:
        unbroken = unbroken and (identity.seat == seat.id or not identity.active)
        alike = original(identity.name) in map(original, band)
        if (
            identity.name in ready
            and pools.actions(identity.sheet, state.rules, Choice()) == 1
            and (alike or identity.name == turn or (unbroken and identity.sheet.unlocked))
        ):
            band.append(identity.name)
    return band[:MOST_REACTORS] if turn in band else []


def _move_up_together(state: State, names: list[str]) -> Events:
    """Return the event that moves the rest of these up behind the first, if it is its turn."""
    was = state.require_encounter().order
    order = [name for name in was if name not in names[1:]]
    place = order.index(names[0]) + 1
    order[place:place] = names[1:]
    return [Reordered(tuple(order))] if turns.whose(state) == names[0] and [*was] != order else []
