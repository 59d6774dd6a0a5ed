"""One simulated scene: the challenges to an action, a compel, and what allies do meanwhile."""

from collections.abc import Mapping, Sequence
from random import Random

from stakes.games.starflower.answers import Accept, Reject, Vote, has_vote, yet_to_vote
from stakes.games.starflower.bots.styles import Fair, Farmer, OfferContext, within_limits
from stakes.games.starflower.offers import Challenge, Compel, Insist, why_closed
from stakes.games.starflower.state import State
from stakes.rules import Evening, Seat, SeatId
from stakes.rules.purses import Contest, Side

REASONABLE_PERCENT = 70
"""The percentage of compels where the Quality really could drive the character to it."""
_ACCEPT = Accept()

Bots = Mapping[SeatId, Fair]


def goes_ahead(
    evening: Evening[State], contest: Contest, bots: Bots, rivals: Sequence[Side]
) -> bool:
    """Return whether the action stands, against its opponent and then each further rival."""
    actor, opponent, left = contest.actor, contest.opponent, contest.scenes_left
    before = evening.knowledge.public
    insisted = None
    if contest.coin and before.rules.insist:
        insisted = _offer(evening, Insist, actor, opponent, bots, left)
    if insisted is False or (
        not insisted and _offer(evening, Challenge, opponent, actor, bots, left)
    ):
        return False
    for rival in rivals:
        action = evening.public.actions.get(before.actions_made + 1)
        if action and why_closed(evening.public, rival.seat, action):
            break
        # An ally who does not care names only what is free.
        bidder = (
            bots[rival.seat.id] if rival.care else Farmer(bots[rival.seat.id].model, evening.dice)
        )
        seated = {**bots, rival.seat.id: bidder}
        if _offer(evening, Challenge, rival, actor, seated, left, action.id if action else None):
            return False
    return True


def further_challengers(
    evening: Evening[State], contest: Contest, bots: Bots, rivals: int, luck: Random
) -> list[Side]:
    """Return the further rivals who stand against the action, and then the opponent's allies."""
    actor, opponent = contest.actor.seat, contest.opponent.seat
    model = bots[actor.id].model
    others = [seat for seat in evening.seats if seat not in (actor, opponent)]
    luck.shuffle(others)
    sides = [Side(seat, luck.choice(model.values), luck.choice(model.qualities)) for seat in others]
    helping = (
        side for side in sides[rivals - 1 :] if allied(bots, side.seat, opponent, "gangs_up")
    )
    joining = [*sides[: rivals - 1], *(Side(side.seat, 0, side.qualities) for side in helping)]
    return [
        side
        for side in joining
        if not allied(bots, side.seat, actor, "truce" if side.care else "gangs_up")
    ]


def allied(bots: Bots, seat: Seat, other: Seat, term: str) -> bool:
    return other.id in bots[seat.id].allies and getattr(bots[seat.id].alliance, term)


def pool_points(evening: Evening[State], contest: Contest, bots: Bots) -> None:
    """Have allies who are not in the scene hand their points to one who is, by a compel."""
    sides = contest.actor.seat, contest.opponent.seat
    for friend in sides:
        for ally in evening.seats:
            if ally not in sides and allied(bots, ally, friend, "pools"):
                purse = evening.public.free(ally.id)
                if purse and _compel(evening, ally, friend, purse):
                    evening.move(friend, _ACCEPT)


def compel(evening: Evening[State], mover: Seat, target: Seat, bots: Bots, counts: bool) -> None:
    values, random = bots[mover.id].model.values, evening.extra_random
    wish, reluctance = random.choice(values), random.choice(values)
    apt = random.random() * 100 < REASONABLE_PERCENT
    if not _compel(evening, mover, target, bots[mover.id].compels(wish)):
        return
    state = evening.known_to(target)
    (offer,) = state.offers.values()
    if bots[target.id].resists(reluctance, offer.strength):
        own = (
            bots[target.id].finds_reasonable(apt, True) if has_vote(state, target, offer) else None
        )
        evening.move(target, Reject(reasonable=own))
        state = evening.public
        for voter in yet_to_vote(state, state.offers.get(offer.id, offer)):
            if evening.knowledge.public.offers:
                vote = Vote(reasonable=bots[voter].finds_reasonable(apt, False))
                evening.move(state.seats[voter], vote)
    else:
        evening.move(target, _ACCEPT)
    if counts and (last := evening.public.last) and last.outcome == "accepted":
        evening.gains[mover.id] += wish
        evening.gains[target.id] -= reluctance


def _compel(evening: Evening[State], mover: Seat, target: Seat, strength: int | None) -> bool:
    """Make a compel if the rules allow one, and return whether they did."""
    state = evening.known_to(mover)
    strength = within_limits(strength, OfferContext(state.rules, state.free(mover.id), 0, 0, 0, 0))
    qualities = state.characters[target.name].qualities
    if strength is None or not qualities:
        return False
    evening.move(mover, Compel(target.name, qualities[0], "gives in", strength))
    return True


def _offer(
    evening: Evening[State],
    kind: type[Challenge | Insist],
    proposer: Side,
    answerer: Side,
    bots: Bots,
    scenes_left: int,
    action: int | None = None,
) -> bool | None:
    """Play out an offer, and return whether it is accepted, or None if none is made."""
    bidder, other = proposer.seat, answerer.seat
    state = evening.knowledge.of(bidder.id)
    rules, characters = state.rules, state.characters
    mine = state.usable(characters[bidder.name])[: rules.countable(proposer.qualities)]
    theirs = state.usable(characters[other.name])[: rules.countable(answerer.qualities)]
    can_spend = state.free(other.id)
    context = OfferContext(
        rules, state.free(bidder.id), len(mine), can_spend, len(theirs), scenes_left
    )
    strength = within_limits(bots[bidder.id].strength(proposer.care, context), context)
    if strength is None:
        return None
    if action is None:
        evening.move(bidder, kind(bidder.name, strength, mine, against=other.name, text="acts"))
    else:
        evening.move(bidder, Challenge(bidder.name, strength, mine, action))
    can_pay = rules.payment(strength, len(theirs)) <= can_spend
    if can_pay and bots[other.id].rejects(answerer.care, strength, context):
        evening.move(other, Reject(qualities=theirs))
        return False
    evening.move(other, _ACCEPT)
    evening.tally["forced"] += not can_pay
    return True
