"""A bot at a real table, fair or strong, who cares about each thing by a random amount."""

from random import Random

from stakes.games.starflower.answers import Accept, Reject, Vote
from stakes.games.starflower.bots.solver import Model
from stakes.games.starflower.bots.strategies import Strong
from stakes.games.starflower.bots.styles import Fair, OfferContext, within_limits
from stakes.games.starflower.cast import CAST
from stakes.games.starflower.offers import Challenge, why_closed
from stakes.games.starflower.state import Offer, State
from stakes.rules import Move, Seat

_SCENES_LEFT = 20
"""The scenes that a bot assumes are left, since nobody knows when a real game will end."""
_VALUES = (1, 2, 3, 4, 5)
_OBJECTIONS = (0, 0, 0, 0, 0, 0, 0, *_VALUES[1:4])
"""How much a bot may care to stop an action. Mostly it lets one be."""


def next_move(state: State, seat: Seat, random: Random) -> Move[State] | None:
    style = Strong if state.bot_style(seat) == "strong" else Fair
    bot = style(Model(state.rules, _SCENES_LEFT, _VALUES, (0,)), random)
    for offer in state.offers.values():
        if not Accept.hindrance(state, seat, offer):
            return _answer(state, seat, offer, bot, random.choice(_VALUES))
        if not Vote.hindrance(state, seat, offer):
            return Vote(offer.id, reasonable=True)
    mine = [character for character in state.characters.values() if character.seat == seat.id]
    if not mine:
        free = CAST.unclaimed(state, seat)
        return CAST.move("pick", name=free[-1].name) if free and not seat.is_gm else None
    for action in state.actions.values():
        actor = state.seats[state.characters[action.character].seat]
        # Drawn from the action itself, so that it does not change its mind when asked again.
        care = Random(f"{seat.id} {action.id} {action.text}").choice(_OBJECTIONS)
        context = OfferContext(
            state.rules, state.free(seat.id), 0, state.free(actor.id), 0, _SCENES_LEFT
        )
        strength = within_limits(bot.strength(care, context), context)
        if (
            care
            and strength
            and not (actor.bot or action.contested or why_closed(state, seat, action))
        ):
            return Challenge(mine[0].name, strength, action=action.id)
    return None


def _answer(state: State, seat: Seat, offer: Offer, bot: Fair, care: int) -> Move[State]:
    rules, free = state.rules, state.free(seat.id)
    if offer.kind == "compel":
        resists = offer.strength <= free and bot.resists(care, offer.strength)
        return Reject(offer.id, reasonable=True) if resists else Accept(offer.id)
    # It cannot judge which Qualities help, so it names none.
    context = OfferContext(
        rules, state.free(offer.proposer), len(offer.qualities), free, 0, _SCENES_LEFT
    )
    rejects = offer.strength <= free and bot.rejects(care, offer.strength, context)
    return Reject(offer.id) if rejects else Accept(offer.id)
