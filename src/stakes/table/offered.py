"""Everything that a seat can do now: its game's prompts, and the table's own."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from stakes.core import house_rules, prompts
from stakes.core.data import replace
from stakes.core.game import Game, Move, State
from stakes.core.prompts import Prompt
from stakes.core.seats import Seat
from stakes.table import by_post, safety, seating, talk, undo
from stakes.table.free_rolls import Roll
from stakes.table.log import Log
from stakes.table.moves import Scene, Session
from stakes.table.questions import answers, answers_for_others

_SCENE = Scene.ask("Next scene", "menu", about="Run the game")
_SESSION = Session.ask("Next game session", "menu", about="Run the game")
_ROLL = Roll.ask("Roll any dice", "menu", about="You").having("dice", kind="line")


def offered(
    game: Game[Any], moves: Mapping[str, type[Move[Any]]], log: Log[Any], seat: Seat
) -> list[Prompt]:
    if seat.role == "spectator":
        return []
    state = log.knowledge.of(seat.id)
    found = [
        *answers(game, state, seat),
        *answers_for_others(game, state, seat),
        *safety.offered(state, seat),
        *undo.offered(log, state, seat),
        *game.prompts(state, seat),
        *_table(game, state, seat),
    ]
    if state.paused:
        return [each for each in found if moves[each.move].while_paused]
    cautions = game.cautions(state)
    return [replace(p, caution=cautions[p.move]) if p.move in cautions else p for p in found]


def _table(game: Game[Any], state: State, seat: Seat) -> Iterator[Prompt]:
    others = [other for other in state.present if other.id != seat.id]
    yield talk.saying(tuple(other.name for other in others))
    yield talk.EDIT
    yield from by_post.offered(game, state, seat)
    yield _ROLL
    if seat.bot:
        about = "A bot is playing for you"
        yield Prompt("bot", "Take my seat back", "now", given={"bot": False}, about=about)
    elif seat.away:
        yield Prompt("away", "I am back", "now", given={"away": False}, about="You are marked away")
    else:
        note = "Nobody will wait for you."
        yield Prompt("away", "Step away", "menu", given={"away": True}, about="You", note=note)
    if game.uses_dice:
        typed = seat.dice == "typed"
        label = "Let the table roll my dice" if typed else "Throw real dice"
        yield Prompt(
            "dice", label, "menu", given={"dice": "server" if typed else "typed"}, about="You"
        )
    if not seat.is_gm:
        return
    yield _SCENE
    yield _SESSION
    for away, label in ((True, "Mark a seat away"), (False, "Mark a seat back")):
        if among := prompts.options(other.name for other in others if other.away != away):
            fields = (prompts.choice("seat", "Who?", among),)
            yield Prompt("away", label, "menu", fields, {"away": away}, "Seats")
    for bot, label in ((True, "Hand a seat to a bot"), (False, "Take a seat from its bot")):
        if among := prompts.options(other.name for other in others if other.bot != bot):
            fields = (prompts.choice("seat", "Whose?", among),)
            note = "With no character, it picks one." if bot and game.sheets else ""
            yield Prompt("bot", label, "menu", fields, {"bot": bot}, "Seats", note=note)
    yield Prompt("add_bot", "Add a bot", "menu", about="Seats", note="In a seat of its own.")
    yield from seating.gm_prompts(game, state)
    busy = "Settle or cancel what is open first." if game.in_conflict(state) else ""
    yield replace(_rules(state.rules), blocked=busy)


@lru_cache(maxsize=256)
def _rules(rules: house_rules.HouseRules) -> Prompt:
    fields = (prompts.group("rules", "", *house_rules.form(rules)),)
    return Prompt("rules", "Change house rules", "menu", fields, about="Run the game", setting=True)
