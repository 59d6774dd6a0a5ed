"""Quick ways through a round: the same again, and several foes attacking together."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any

from stakes.games.personae.challenges import habits
from stakes.games.personae.challenges.issuing import ACTORS, MOST_REACTORS, REACTORS, Issue
from stakes.games.personae.challenges.wording import plain_declaration, used
from stakes.games.personae.consequences import turns
from stakes.games.personae.encounters.order import THE_ENCOUNTER, Reordered, outside
from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.pools import Choice, Kind
from stakes.games.personae.state import ABLE, Identities, Identity, State, issuing_one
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
FIGHTERS: Identities = ABLE.unless(outside, issuing_one)


class Again(Move[State], tag="again"):
    """Issue an identity's last challenge again, with the same skill and traits."""

    actor: Name
    against: Names | None = None
    """If it is left out, the same as last time."""
    challenge: int | None = None
    """The number of the one to repeat, so that it is repeated only once."""

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        turn = turns.whose(state)
        own = (each for each in state.in_encounter if each.seat == seat.id)
        for it in sorted(own, key=lambda each: each.name != turn)[:1]:
            habit = state.habit(it.name)
            waits = seat.is_gm and (it.name != turn or len(_band(state, seat)) > 1)
            if not habit.kind or waits or ACTORS.hindrance(state, seat, it):
                return
            roll, targets = habits.likely_roll(state, it, habit.kind), _next_targets(state, it)
            if roll and targets:
                prompt = cls.ask("Same again", note=f"{used(roll)} on {listed(targets)}")
                prompt = (
                    replace(prompt, caution=f"It is {turn}’s turn.") if it.name != turn else prompt
                )
                yield prompt.giving(actor=it.name, against=targets, challenge=habit.number)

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
        if len(band := _band(state, seat)) > 1:
            yield from cls._form(state, seat, band, place="play")

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        if len(_band(state, seat)) < 2:
            yield from cls._form(state, seat, [], place="menu", about=THE_ENCOUNTER)

    def events(self, state: State, seat: Seat) -> Events:
        pairs, events = self._pairs(state, seat), list[Event[Any]]()

        def happen(more: Events) -> None:
            nonlocal state
            for event in more:
                state = event.apply(state)
            events.extend(more)

        happen(_closing_ranks(state, [actor.name for actor, _ in pairs]))
        for place, (actor, target) in enumerate(pairs):
            # The last one's turn passes as any other does, when its challenge is settled.
            for before, _ in pairs[:place][-1:]:
                happen(turns.after_acting(state, before.name))
                happen(turns.passed_on(state, before.name))  # if it had more actions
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
            names = [each.name for each in targets]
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
        """Each actor with its target. They spread evenly, each to the likeliest that is free."""
        actors = [FIGHTERS.named(state, seat, name) for name in distinct(self.actors)]
        targets = [REACTORS.named(state, seat, name) for name in distinct(self.against)]
        if not (actors and targets):
            raise Refusal("nobody", "Choose who attacks, and whom.")
        turn, attacked, pairs = turns.whose(state), Counter[str](), []
        for actor in sorted(actors, key=lambda each: each.name != turn):
            likely = [each for each in habits.likely_targets(state, actor) if each in targets]
            target = min([*likely, *targets], key=lambda each: attacked[each.name])
            attacked[target.name] += 1
            pairs.append((actor, target))
        return pairs


def _issue(
    actor: Identity, kind: Kind, roll: Choice, against: tuple[str, ...], what: str = ""
) -> Issue:
    return Issue.rolling(
        roll, actor=actor.name, kind=kind, what=what or plain_declaration(roll), against=against
    )


def _next_targets(state: State, it: Identity) -> list[str]:
    """The same as last time. In a fight, once those are down, the likeliest who is not."""
    habit = state.habit(it.name)
    up = [each for each in habits.likely_targets(state, it) if each.active]
    same = [each.name for each in up if each.name in habit.against]
    if habit.kind != "attack":
        return [] if state.level == "violent" and {*same} & {*state.ongoing().order} else same
    enemies = [each.name for each in up if state.opposed(it, each)]
    return (same or enemies[:1]) if state.level == "violent" else []


def _fighters(state: State, seat: Seat) -> list[Identity]:
    own = (each for each in state.in_encounter if each.seat == seat.id)
    return [each for each in own if each.active and not issuing_one(state, seat, each)]


def _band(state: State, seat: Seat) -> list[str]:
    """On a foe's turn: those who come before the next player, and their like later in the round."""
    turn, ready = turns.whose(state), {each.name for each in _fighters(state, seat)}
    if turn not in ready or state.level != "violent":
        return []
    band, unbroken = list[str](), True
    for it in state.in_encounter[state.ongoing().order.index(turn) :]:
        unbroken = unbroken and (it.seat == seat.id or not it.active)
        alike = original(it.name) in map(original, band)
        if (
            it.name in ready
            and pools.actions(it.sheet, state.rules, Choice()) == 1
            and (alike or it.name == turn or (unbroken and it.sheet.unlocked))
        ):
            band.append(it.name)
    return band[:MOST_REACTORS] if turn in band else []


def _closing_ranks(state: State, names: list[str]) -> Events:
    """If it is the turn of the first of these, the rest follow it in the order."""
    was = state.ongoing().order
    order = [name for name in was if name not in names[1:]]
    place = order.index(names[0]) + 1
    order[place:place] = names[1:]
    return [Reordered(tuple(order))] if turns.whose(state) == names[0] and [*was] != order else []
