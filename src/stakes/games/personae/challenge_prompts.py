"""The prompts for challenges and encounters."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from stakes.core import prompts
from stakes.core.data import replace
from stakes.core.prompts import Field, Option, Prompt
from stakes.core.seats import Seat
from stakes.core.words import signed
from stakes.games.personae import challenges, describe, encounters, forecast, turns
from stakes.games.personae.challenge_events import headline
from stakes.games.personae.pools import DIFFICULTIES, NORMAL
from stakes.games.personae.sheet import ATTRIBUTES, AUTOMATIC
from stakes.games.personae.state import ACTOR, Challenge, Identity, Side, State

_KINDS = (
    Option("interaction", "Interaction", "talk, sense"),
    Option("power", "Power", "dominate"),
    Option("attack", "Attack", "injure"),
)
_NONVIOLENT = {"kind": ("interaction", "power")}
# Beyond this many identities, automatic skills are listed once and without their dice.
_DETAILED = 12


def played(state: State, seat: Seat) -> list[Identity]:
    """The identities that this seat can use, hidden ones last."""
    mine = [each for each in state.identities.values() if each.seat == seat.id]
    hidden = (sheet for name, sheet in state.hidden.items() if name not in state.identities)
    return mine + [
        Identity(sheet.name, seat.id, sheet, False, hidden=True) for sheet in hidden if seat.is_gm
    ]


def which(name: str, label: str, among: Sequence[Identity], preset: bool = True) -> Field:
    options = [Option(e.name, e.name, "hidden" if e.hidden else "") for e in among]
    return prompts.choice(name, label, options, value=among[0].name if preset else None)


def answering(state: State, seat: Seat) -> Iterator[Prompt]:
    asked: dict[str, list[Side]] = {}
    for challenge, _, side in state.unanswered():
        if side.seat == seat.id:
            asked.setdefault(challenge.id, []).append(side)
    for thread, sides in asked.items():
        challenge = state.challenges[thread]
        each_one = [_answer(state, challenge, side) for side in sides]
        if len(sides) > 1:
            label = f"Answer for all {len(sides)} with {forecast.usual_answer(challenge)}"
            given = {"challenge": challenge.number, "all": True}
            yield replace(each_one[0], label=label, fields=(), given=given, foreseen=False)
            each_one = [replace(prompt, place="thread", default=False) for prompt in each_one]
        yield from each_one
    for each in state.identities.values():
        if each.call and each.seat == seat.id:
            yield from _called(state, seat, each)
    if seat.is_gm and state.encounter and (asker := state.encounter.calm_asked_by):
        about = f"{state.seats[asker].name} asks to end the encounter"
        yield Prompt("deescalate", "End it", "now", (), {"from": "nonviolent"}, about, default=True)
        yield Prompt("carry_on", "Carry on", "now", about=about)


def playing(state: State, seat: Seat) -> Iterator[Prompt]:
    able = [each for each in played(state, seat) if each.active]
    if actors := [each for each in able if _free_to_act(state, each)]:
        actors.sort(key=lambda each: each.name != turns.whose(state))
        yield _challenge(state, seat, actors)
    elif able:
        busy = challenges.occupied(state, able[0].name)
        why = "Your challenge is still open." if busy else f"It is {turns.whose(state)}’s turn."
        yield Prompt("challenge", "Challenge", "play", blocked=why)
    for challenge in state.challenges.values():
        yield from _around(state, seat, challenge, able)
    yield from _encounter(state, seat)
    if seat.is_gm:
        yield from _calling(state)
        label = "Hide the odds" if state.odds_shown else "Show the odds"
        yield Prompt(
            "odds", label, "menu", given={"shown": not state.odds_shown}, about="Run the game"
        )


def _free_to_act(state: State, identity: Identity) -> bool:
    return not (
        challenges.occupied(state, identity.name) or turns.out_of_turn(state, identity.name)
    )


def _challenge(state: State, seat: Seat, actors: list[Identity]) -> Prompt:
    others = [each for each in state.identities.values() if each.seat != seat.id]
    others.sort(key=lambda each: not state.is_chorus(each))
    targets = [Option(each.name, each.name) for each in others if not each.negated]
    for each in played(state, seat) if seat.is_gm else ():
        rivals = tuple(actor.name for actor in actors if actor.name != each.name)
        if not each.negated:
            when = {"actor": rivals} if len(actors) <= _DETAILED else {}
            targets.append(
                Option(each.name, each.name, "hidden" if each.hidden else "", when, extra=True)
            )
    violent = state.encounter is not None and state.encounter.level == "violent"
    hint = "Leave it empty if nobody opposes you."
    preternae = (
        Option(
            power.name,
            power.name,
            describe.preternae(power),
            {"actor": (each.name,)} | ({"kind": ("attack",)} if power.hits else {}),
            sets={"skill": power.skill},
        )
        for each in actors
        for power in each.sheet.preternae
    )
    skill, *roll = _roll(state, actors, issuing=True)
    fields = [
        which("actor", "Who acts?", actors),
        prompts.choices("against", "Against", targets, hint=hint, most=challenges.MOST_REACTORS),
        prompts.text("what", "What do you do?"),
        prompts.choice("kind", "Kind", _KINDS, value="attack" if violent else "interaction"),
        skill,
        prompts.choice("preternae", "Preternae", preternae, required=False),
        *roll,
        prompts.text("why", "Why?", required=False),
        prompts.text("goal", "Your goal", required=False),
        prompts.text("stakes", "What is at stake?", required=False),
    ]
    if most := max(state.free_criticals(each) for each in actors):
        label = "Criticals to spend on extra hits, if it lands"
        fields.append(prompts.number("extra_hits", label, 0, most, extra=True))
    if state.encounter is None:
        fields.append(prompts.flag("one_off", "A one-off: start no encounter", extra=True))
    return Prompt("challenge", "Challenge", "play", tuple(fields), lead="against", foreseen=True)


def _roll(state: State, rollers: list[Identity], issuing: bool) -> list[Field]:
    """The fields of a roll. When issuing, each option is tied to its actor."""
    skills, enhancements, spheres = [], [], []
    peaceful = _NONVIOLENT if issuing else {}
    for each in rollers:
        when: dict[str, tuple[Any, ...]] = {"actor": (each.name,)} if issuing else {}
        for name, (rating, attribute) in each.sheet.ratings(state.rules).items():
            note = f"{rating}d{signed(each.sheet.attributes[attribute])}"
            if name not in AUTOMATIC:
                skills.append(Option(name, name, note, when))
            elif len(rollers) <= _DETAILED:
                skills.append(Option(name, name, note, when | peaceful))
        for one in each.sheet.enhancements:
            if not one.superior:
                # With no skill picked, preternae may supply the one that it needs.
                fits = {"skill": (one.skill, None)} if one.skill else {}
                enhancements.append(
                    Option(one.name, one.name, describe.enhancement(one), when | fits)
                )
        spheres += [Option(name, name, "+1 die", when) for name in state.free_expertise(each)]
    if len(rollers) > _DETAILED:
        skills += [Option(name, name, when=dict(peaceful)) for name in AUTOMATIC]
    attributes = (Option(name, name.title()) for name in ATTRIBUTES)
    hint = "Alone, it is an unskilled roll of one die. With a skill, it replaces the usual one."
    fields = [
        prompts.choice("skill", "Skill", skills, required=False),
        prompts.choice("enhancement", "Enhancement", enhancements, required=False),
        prompts.choice("expertise", "Expertise", spheres, required=False, extra=True),
        prompts.choice("attribute", "Attribute", attributes, required=False, hint=hint, extra=True),
        prompts.number("modifier", "Modifier", -100, 100, extra=True),
    ]
    if any(state.free_criticals(each) for each in rollers):
        fields.append(prompts.flag("critical", "Spend a critical to succeed without rolling"))
    return fields


def _answer(state: State, challenge: Challenge, side: Side) -> Prompt:
    prompt = Prompt(
        "answer",
        "Answer",
        "now",
        given={"challenge": challenge.number},
        about=headline(challenge),
        quote=challenge.what,
        thread=challenge.id,
        foreseen=True,
        default=True,
        fallback=forecast.usual_answer(challenge) if side.identity else "normal difficulty",
    )
    if side.identity is None:
        among = (Option(value, name, signed(value)) for value, name in DIFFICULTIES.items())
        difficulty = prompts.choice("difficulty", "Difficulty", among, value=NORMAL)
        return replace(prompt, label="Set the difficulty", fields=(difficulty,))
    skill, *rest = _roll(state, [state.identities[side.identity]], issuing=False)
    usual = forecast.usual_answer(challenge)
    skill = replace(skill, label=f"Skill, if not {usual}", value=usual, extra=True)
    return replace(
        prompt,
        label=f"Answer as {side.identity}",
        fields=(skill, *rest),
        given=prompt.given | {"reactor": side.identity},
    )


def _called(state: State, seat: Seat, identity: Identity) -> Iterator[Prompt]:
    call = identity.call
    assert call
    about = f"The chorus calls on {identity.name}"
    if identity.active and _free_to_act(state, identity):
        prompt = _challenge(state, seat, [identity])
        target = state.identities.get(call.against or "")
        against = [target.name] if target and not target.negated else []
        values = {"kind": call.kind, "what": call.what, "against": against, "skill": call.skill}
        fields = tuple(replace(f, value=values.get(f.name, f.value)) for f in prompt.fields)
        given = {"actor": identity.name}
        yield replace(
            prompt,
            label="Take it up",
            place="start",
            fields=fields,
            given=given,
            about=about,
            quote=call.what,
        )
    given = {"identity": identity.name}
    yield Prompt("decline", "Let it pass", "start", given=given, about=about, default=True)


def _around(
    state: State, seat: Seat, challenge: Challenge, able: list[Identity]
) -> Iterator[Prompt]:
    """What can be done to an open challenge, other than answering it."""
    places = {each.name: challenges.helpable(state, challenge, each) for each in able}
    for role, wanted in (("actor", [ACTOR]), ("reactor", range(1, len(challenge.sides)))):
        helpers = [each for each in able if any(place in wanted for place in places[each.name])]
        if not helpers:
            continue
        names = [
            challenge.sides[place].name for place in places[helpers[0].name] if place in wanted
        ]
        fields, given = [which("helper", "Who helps?", helpers)], {"challenge": challenge.number}
        if len(names) > 1:
            fields.append(prompts.choice("identity", "Whom?", prompts.options(names)))
        yield Prompt(
            "assist",
            f"Help {names[0] if len(names) == 1 else 'a reactor'}",
            "thread",
            tuple(fields),
            {**given, "side": role} | ({"identity": names[0]} if len(names) == 1 else {}),
            thread=challenge.id,
        )
    if challenges.can_withdraw(seat, challenge):
        given = {"recovery" if challenge.kind == "recovery" else "challenge": challenge.number}
        label = "Call it off" if seat.is_gm else "Withdraw"
        yield Prompt("withdraw", label, "thread", given=given, thread=challenge.id)


def _encounter(state: State, seat: Seat) -> Iterator[Prompt]:
    encounter, about = state.encounter, encounters.ABOUT
    level = {"from": encounters.level_of(state)}
    if seat.is_gm and level["from"] != "violent":
        label = "Turn it violent" if encounter else "Start an encounter"
        yield Prompt("escalate", label, "menu", given=level, about=about)
    if encounter is None:
        return
    if (turn := turns.current(state)) and (seat.is_gm or state.identities[turn[0]].seat == seat.id):
        yield Prompt("end_turn", "End turn", "play", given={"identity": turn[0], "round": turn[1]})
    if encounters.takes_part(state, seat):
        if encounter.level == "violent":
            yield Prompt("deescalate", "De-escalate", "play", given=level)
        elif seat.is_gm or encounter.calm_asked_by != seat.id:
            label = "End encounter" if seat.is_gm else "Ask to end it"
            yield Prompt("deescalate", label, "play", given=level)
    present = [state.identities[name] for name in encounter.order]
    free = [each for each in present if not state.involving(each.name)]
    if leavers := [each for each in free if seat.is_gm or _may_leave(state, seat, each)]:
        fields = (which("identity", "Who leaves?", leavers),)
        yield Prompt("leave", "Leave the encounter", "menu", fields, about=about)
    if seat.is_gm:
        among = _with_hidden(state, dict.fromkeys([*encounter.order, *state.identities]))
        hint = "Tap them in order. Those you leave out go last."
        order = prompts.choices("order", "The order", among, hint=hint, ordered=True)
        yield Prompt("reorder", "Set the order", "menu", (order,), about=about, foreseen=True)


def _with_hidden(state: State, names: Iterable[str]) -> list[Option]:
    hidden = (Option(name, name, "hidden") for name in state.hidden if name not in state.identities)
    return [*prompts.options(names), *hidden]


def _may_leave(state: State, seat: Seat, identity: Identity) -> bool:
    return identity.seat == seat.id and not turns.out_of_turn(state, identity.name)


def _calling(state: State) -> Iterator[Prompt]:
    players = [each for each in state.identities.values() if not state.is_chorus(each)]
    for each in players:
        if each.call:
            label, given = f"Drop the call on {each.name}", {"identity": each.name}
            yield Prompt("decline", label, "menu", given=given, about="Run the game")
    if able := [each for each in players if each.active]:
        names = [name for name, each in state.identities.items() if not each.negated]
        skills = (
            Option(
                name,
                name,
                when={"identity": (each.name,)} | (_NONVIOLENT if name in AUTOMATIC else {}),
            )
            for each in able
            for name in each.sheet.ratings(state.rules)
        )
        fields = (
            which("identity", "Call on", able),
            prompts.text("what", "To do what?", required=False),
            prompts.choice("kind", "Kind", _KINDS, value="interaction"),
            prompts.choice(
                "against",
                "Against",
                _with_hidden(state, names),
                required=False,
            ),
            prompts.choice("skill", "Suggest a skill", skills, required=False),
        )
        label = "Call for a challenge"
        yield Prompt("call", label, "menu", fields, about="Run the game", foreseen=True)
