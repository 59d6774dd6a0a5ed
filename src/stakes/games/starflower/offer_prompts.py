"""The prompts for acting, bidding and answering."""

from collections.abc import Iterator

from stakes.core import prompts
from stakes.core.data import replace
from stakes.core.prompts import Field, Option, Prompt
from stakes.core.seats import Seat
from stakes.core.words import count, quoted
from stakes.games.starflower import answers
from stakes.games.starflower.offer_events import headline
from stakes.games.starflower.state import Action, Character, Offer, State


def answering(state: State, seat: Seat) -> Iterator[Prompt]:
    for offer in state.offers.values():
        if not answers.cannot_answer(state, seat, offer):
            ways = _compelled if offer.kind == "compel" else _challenged
            yield from ways(state, seat, offer)
        elif not answers.cannot_vote(state, seat, offer):
            about = f"Could “{offer.qualities[0]}” drive {offer.against} to this?"
            vote = _about(offer, "vote", "Yes, it could", about)
            yield replace(
                vote, given=vote.given | {"reasonable": True}, default=True, fallback="agree"
            )
            yield replace(vote, label="No", given=vote.given | {"reasonable": False})


def playing(state: State, seat: Seat) -> Iterator[Prompt]:
    mine = [each for each in state.characters.values() if each.seat == seat.id]
    mine += [
        Character(sheet, seat.id, True, sheet.all_qualities())
        for name, sheet in state.hidden.items()
        if name not in state.characters
    ]
    # Players' characters come first: they are the likelier rivals.
    rivals = sorted(
        (c for c in state.characters.values() if c.seat != seat.id), key=lambda c: c.npc
    )
    if mine:
        yield from _bidding(state, seat, mine, rivals)
    if compellable := [each for each in rivals if each.qualities]:
        yield _compel(state, seat, compellable)
    for offer in state.offers.values():
        whose = f"{state.seats[offer.proposer].name}’s"
        close = Prompt(
            "withdraw", "Withdraw", "thread", given={"offer": offer.id}, thread=offer.thread
        )
        if not answers.cannot_withdraw(state, seat, offer):
            yield close
        if seat.is_gm:
            yield replace(close, move="cancel", label=f"Cancel {whose} offer")


def _bidding(
    state: State, seat: Seat, mine: list[Character], rivals: list[Character]
) -> Iterator[Prompt]:
    among = (Option(c.name, c.name, "" if c.name in state.characters else "hidden") for c in mine)
    character = prompts.choice("character", "Your character", among, value=mine[0].name)
    what = prompts.text("text", "What do they do?")
    yield Prompt("act", "Act", "play", (character, what), note="Others may challenge it.")
    if not rivals:
        return
    rules = state.rules
    qualities = _qualities(state, mine, conditional=True)
    best = rules.countable(max(len(state.usable(each)) for each in mine))
    strength, blocked = _strength(state, seat, best)
    bid = (character, qualities, strength)
    challenge = Prompt("challenge", "Challenge", "play", blocked=blocked, foreseen=True)
    against = prompts.choice("against", "Against", prompts.options(c.name for c in rivals))
    open_ = [
        action
        for action in state.actions.values()
        if state.characters[action.character].seat != seat.id and seat.id not in action.challengers
    ]
    yield replace(challenge, fields=(*_what_to_stop(rivals, open_), *bid), lead="against")
    if rules.insist:
        fields = (against, prompts.text("text", "What do you do?"), *bid)
        yield replace(challenge, move="insist", label="Insist", fields=fields)
    for action in open_:
        yield replace(
            challenge,
            place="thread",
            fields=bid,
            given={"action": action.id},
            about=headline(action, state.seats),
            quote=action.text,
            thread=f"action-{action.id}",
        )


def _what_to_stop(rivals: list[Character], actions: list[Action]) -> tuple[Field, ...]:
    """Choosing a rival chooses the action that they posted, if it is still open."""
    posted = {each.character: each.id for each in actions if not each.told_by}
    targets = (
        Option(
            each.name, each.name, sets={"action": posted[each.name]} if each.name in posted else {}
        )
        for each in rivals
    )
    among = (
        Option(each.id, quoted(each.text, 200), when={"against": (each.character,)})
        for each in actions
    )
    alone = posted.get(rivals[0].name) if len(rivals) == 1 else None
    hint = "Untick it to stop something that was said aloud."
    return (
        prompts.choice("against", "Against", targets),
        prompts.choice("action", "Stop this", among, required=False, value=alone, hint=hint),
        prompts.text("text", "What are they doing, that you would stop?", unless="action"),
    )


def _compel(state: State, seat: Seat, rivals: list[Character]) -> Prompt:
    strength, blocked = _strength(state, seat, 0)
    qualities = (
        Option(quality, quality, when={"against": (each.name,)})
        for each in rivals
        for quality in each.qualities
    )
    among = prompts.options(each.name for each in rivals)
    fields = (
        prompts.choice("against", "Whom?", among),
        prompts.choice("quality", "Because of which Quality?", qualities),
        prompts.text("text", "What does it drive them to do?"),
        strength,
    )
    return Prompt("compel", "Compel", "play", fields, blocked=blocked, foreseen=True)


def _strength(state: State, seat: Seat, qualities: int) -> tuple[Field, str]:
    """The slider, and the reason if no strength is within reach."""
    least, free = state.rules.min_strength, state.free(seat.id)
    most = state.rules.ceiling(free, qualities)
    blocked = f"The least strength is {least}, and you have {count(free, 'free point')}."
    slider = prompts.slider("strength", "Strength", least, max(least, most), min(2, free))
    return slider, blocked if most < least else ""


def _qualities(state: State, characters: list[Character], conditional: bool = False) -> Field:
    among = (
        Option(quality, quality, when={"character": (each.name,)} if conditional else {})
        for each in characters
        for quality in state.usable(each)
    )
    return prompts.choices("qualities", "Qualities that help", among, most=state.rules.quality_cap)


def _about(offer: Offer, move: str, label: str, about: str, note: str = "") -> Prompt:
    given = {"offer": offer.id}
    return Prompt(move, label, "now", (), given, about, offer.text, note, thread=offer.thread)


def _challenged(state: State, seat: Seat, offer: Offer) -> Iterator[Prompt]:
    challenge = offer.kind == "challenge"
    verb = "challenges" if challenge else "insists against"
    about = f"{offer.character} {verb} {offer.against}, at strength {offer.strength}"
    note = f"{'It is stopped' if challenge else 'It happens'}. You get {offer.price}."
    yield replace(_about(offer, "accept", "Accept", about, note), default=True)
    least, free = answers.least_payment(state, offer), state.free(seat.id)
    blocked = f"It costs at least {least}, and you have {count(free, 'free point')}."
    yield replace(
        _about(offer, "reject", "Reject", about, answers.rejection_note(offer, offer.strength)),
        fields=(_qualities(state, [state.characters[offer.against]]),),
        blocked=blocked if least > free else "",
        foreseen=True,
    )


def _compelled(state: State, seat: Seat, offer: Offer) -> Iterator[Prompt]:
    proposer, strength = state.seats[offer.proposer].name, offer.strength
    about = f"{proposer} compels {offer.against}, because of “{offer.qualities[0]}”"
    yield replace(
        _about(offer, "accept", "Accept", about, f"Do it. You get {strength}."), default=True
    )
    if can_pay := strength <= state.free(seat.id):
        reject = _about(
            offer, "reject", "Pay to refuse", about, f"Pay {strength}, if the group agrees."
        )
    else:
        note = "You cannot pay. If the group agrees, you do it."
        reject = _about(offer, "reject", "Ask the group", about, note)
    reject = replace(reject, given=reject.given | {"can_pay": can_pay})
    if not answers.has_vote(state, seat, offer):
        yield replace(reject, note=f"{reject.note} The others vote on whether it is reasonable.")
        return
    yield replace(reject, given=reject.given | {"reasonable": True})
    dispute = _about(offer, "reject", "Dispute", about, "That Quality would not drive this.")
    yield replace(dispute, given=dispute.given | {"reasonable": False})
