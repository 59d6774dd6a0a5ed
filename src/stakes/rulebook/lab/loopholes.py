"""Flaws that need no playtest: a bonus for nothing, a choice that is none, a gain without end."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, combinations, permutations
from random import Random
from typing import Any, NamedTuple

from stakes.rulebook.lab.characters import party_of
from stakes.rulebook.lab.trying import Scripted, staged
from stakes.rulebook.lab.weighing import Weighed, Weighing, chance_of, is_judged, weighing_of
from stakes.rulebook.running.asking import lack_of_choice
from stakes.rulebook.running.book import Book, MoveRule, Step
from stakes.rulebook.running.machine import Wanted, pay
from stakes.rulebook.running.offers import Option
from stakes.rulebook.running.parts import MOST_OF_ANYTHING, Rating, Resource
from stakes.rulebook.running.questions import Ask
from stakes.rulebook.running.steps import can_follow
from stakes.rulebook.running.world import FUEL, Frame, Holder
from stakes.rules import Refusal, listed, quoted
from stakes.rules.lab import percent

Values = dict[str, int]
_PRICE_IT = "Give it a cost or a when, ask the GM, or write on_trust = true."
_CHARACTERS_TRIED = 4
_PAYMENTS, _ROUNDS, _MOST_DEEDS, _MOST_IN_THREES, _SAVINGS = 60, 6, 30, 9, 20


class Loophole(NamedTuple):
    at: tuple[str, ...]
    """Where in the rulebook."""
    words: str


def found_in(book: Book, rules: dict[str, int]) -> Iterator[Loophole]:
    in_moves = (found for move in book.moves.values() for found in _in_a_move(book, rules, move))
    by_ask: dict[str, Loophole] = {}
    for found in in_moves:  # moves that are alike share their asks
        by_ask.setdefault(found.at[-1], found)
    yield from by_ask.values()
    yield from _loops(book, rules)


def _in_a_move(book: Book, rules: dict[str, int], move: MoveRule) -> Iterator[Loophole]:
    """Yield what holds for each of the first few characters, whatever their sheets."""
    asks = (ask for ask in move.routine.asks.values() if ask.who in ("player", "anyone"))
    is_trusted = move.is_on_trust or move.by == "gm"
    for ask in (ask for ask in asks if not (is_trusted or ask.is_on_trust or ask.is_given)):
        found: dict[object, str] | None = None
        with suppress(Refusal):
            for place in range(min(_CHARACTERS_TRIED, len(party_of(book)))):
                weighing, frame = (
                    weighing_of(book, rules, move, place),
                    _stage(book, rules, move, place),
                )
                own = dict(
                    chain(
                        _free_bonuses(weighing, ask, frame),
                        _no_choice(weighing, ask, frame),
                        _bad_buys(move, ask, frame),
                    )
                )
                found = own if found is None else {key: found[key] for key in found if key in own}
                if not found:
                    break
            for words in [*(found or {}).values()][:1]:
                yield Loophole(("moves", move.label, "ask", ask.label), words)


def _stage(book: Book, rules: dict[str, int], move: MoveRule, character: int = 0) -> Frame:
    return staged(book, rules, move, party_of(book)[character], None).frames[0]


def _free_bonuses(weighing: Weighing, ask: Ask, frame: Frame) -> Iterator[tuple[object, str]]:
    move, usual = weighing.move, weighing.usual
    is_welcome_help = ask.who == "anyone" and not ask.cost
    can_go_either_way = ask.kind == "number" and ask.limits(frame)[0] < 0
    is_guarded = ask.when or ask.only_if or ask.routine or ask.sources
    if is_welcome_help or can_go_either_way or is_guarded or not (usual and is_judged(move)):
        return
    for answer, odds, gain in weighing.answers(ask):
        option = ask.options.get(answer)
        before, after = (percent(chance_of("win", move, one), 0) for one in (usual, odds))
        if gain > 0 and before != after and _is_free(ask, option, frame):
            what = quoted(f"{ask.label}: {answer}" if option else ask.label)
            has_a_cost = ask.cost or (option and option.cost)
            price = "has a cost that never tells" if has_a_cost else "costs nothing"
            yield (
                answer,
                (
                    f"In {move.label}, {what} {price}, and betters the odds: wins go from {before} "
                    f"to {after}. {_PRICE_IT}"
                ),
            )


def _is_free(ask: Ask, option: Option | None, frame: Frame) -> bool:
    """Return whether a cost can be paid again and again, and nothing else ever looks at it."""
    if option and (option.when or option.only_if or option.routine):
        return False
    cost, world = ask.cost + (option.cost if option else []), frame.world
    frame.own, mark = next(iter(ask.answerers(frame)), frame.actor), world.mark()
    try:
        world.fuel = FUEL
        if not all(pay(cost, frame) for _ in range(_PAYMENTS)) or world.set_off:
            return False
        touched = {slot for _, slot, _ in world.journal[mark[0] :]}
        is_unread = world.book.names_read.isdisjoint(touched) and "/" not in "".join(touched)
        return is_unread and bool(touched) == bool(cost)
    finally:
        world.roll_back(mark)


def _no_choice(weighing: Weighing, ask: Ask, frame: Frame) -> Iterator[tuple[object, str]]:
    """Yield each pair of options of which one does all the good of the other, and more."""
    if not ask.options:
        return
    liking = _liking(frame.world.book)
    gains = {one.answer: one.gain for one in _weighed(weighing, ask)}
    plain = (one for one in ask.options.values() if not (one.when or one.only_if))
    effects = {
        option.label: {key: by * liking.get(key, 0) or None for key, by in changes.items()}
        | {"": gains.get(option.label, 0)}
        for option in plain
        if (changes := _changes_of(option, frame)) is not None and (changes or gains)
    }
    is_read_elsewhere = ask.key in frame.world.book.names_read and not gains
    for (best, ours), (other, theirs) in permutations(effects.items(), 2):
        pairs: list[Any] = [(ours.get(key, 0), theirs.get(key, 0)) for key in {*ours, *theirs}]
        is_known = not any(None in pair for pair in pairs) and not is_read_elsewhere
        if is_known and ours != theirs and all(mine >= its for mine, its in pairs):
            always = f"{quoted(best)} is always better than {quoted(other)}"
            yield (best, other), f"In {weighing.move.label}, {always}, so that is no choice."


def _prices(ask: Ask, frame: Frame) -> dict[str, Values]:
    """Return what each of the new things that an ask offers takes from whoever gets it."""
    prices = {}
    for label, (number, place, _) in ask.offers(frame).items() if ask.gained_by else ():
        frame.pick = number, label, place
        if price := _changes_by(ask.cost, frame):
            prices[label] = price
    return prices


def _bad_buys(move: MoveRule, ask: Ask, frame: Frame) -> Iterator[tuple[object, str]]:
    """Yield each new thing that is like a cheaper one in all but its name."""
    prices, place = _prices(ask, frame), ask.gained_by and ask.gained_by(frame)
    grants = place[0].kind.lists[place[1]].options if place and prices else {}
    for (best, ours), (other, theirs) in permutations(prices.items(), 2):
        saved = {abs(theirs.get(key, 0)) - abs(ours.get(key, 0)) for key in {*ours, *theirs}}
        cheap, dear = grants[best], grants[other]
        differing = {key for key, _ in cheap.numbers.items() ^ dear.numbers.items()}
        is_all_numbers = len(dear.numbers) > 1 and not (dear.about or dear.gives or dear.do)
        if is_all_numbers and len(differing) == 1 and min(saved) >= 0 < max(saved):
            same = f"{quoted(best)} does all that {quoted(other)} does, and costs less"
            yield (best, other), f"In {move.label}, {same}."


def _weighed(weighing: Weighing, ask: Ask) -> list[Weighed]:
    return weighing.answers(ask) if ask.options and is_judged(weighing.move) else []


def _changes_of(option: Option, frame: Frame) -> Values | None:
    """Return what an option does to its chooser's values. None if it does anything else."""
    routine = option.routine
    if routine and not routine.only_changes:
        return None
    return _changes_by(option.cost + (routine.steps if routine else []), frame)


def _changes_by(steps: Sequence[Step], frame: Frame) -> Values | None:
    world, holder = frame.world, frame.actor
    mark = world.mark()
    try:
        world.fuel = FUEL
        for part in _changeable(holder):  # halfway, so that no limit hides a change
            if isinstance(part, Resource):
                least, most = part.limits(holder.frame)
                holder.put(part.key, (least + min(most, least + _SAVINGS)) // 2)
        start, before = len(world.journal), _values(holder)
        pay(steps, frame)
        if any(who is not holder or slot not in before for who, slot, _ in world.journal[start:]):
            return None
        return {
            key: now - before[key] for key, now in _values(holder).items() if now != before[key]
        }
    finally:
        world.roll_back(mark)


def _changeable(holder: Holder) -> list[Rating | Resource]:
    return [part for part in holder.parts.values() if isinstance(part, Rating | Resource)]


def _values(holder: Holder) -> Values:
    return {part.key: part.read(holder) for part in _changeable(holder)}


@lru_cache(maxsize=32)
def _liking(book: Book) -> Values:
    """Return 1 for each value that a player wants more of, and -1 for less, where that is plain.

    A cost is always a change for the worse, and so is whatever can put a character out.
    """
    liking = dict.fromkeys(book.main.rating_keys, 1)
    for move in book.moves.values():
        frame = _stage(book, book.usual_rules, move)
        costs = (ask.options[option].cost if option else ask.cost for _, ask, option in move.spends)
        paid = [_changes_by(cost, frame) for cost in filter(None, (move.cost, *costs))]
        paid += [price for _, ask, _ in move.spends for price in _prices(ask, frame).values()]
        for changes in filter(None, paid):
            if len(changes) == 1:
                liking |= {key: -1 if by > 0 else 1 for key, by in changes.items()}
    for part in (part for part in book.main.parts.values() if isinstance(part, Resource)):
        for limit, routine in part.triggers.items():
            if routine.puts_out:
                liking[part.key] = -1 if "max" in limit else 1
    return liking


class _Deed(NamedTuple):
    move: MoveRule
    answers: dict[str, Any]

    def __str__(self) -> str:
        chosen = [answer for answer in self.answers.values() if isinstance(answer, str)]
        return self.move.label + (f" ({listed(chosen)})" if chosen else "")


class _Lucky(Scripted):
    def __init__(self) -> None:
        super().__init__()
        self._random = Random(0)

    def throw(self, thrower: Holder, wanted: Wanted) -> Sequence[int]:
        return self._random.choices(wanted.faces, k=wanted.number)


def _loops(book: Book, rules: dict[str, int]) -> Iterator[Loophole]:
    deeds, liking, known = [*_deeds(book, rules)][:_MOST_DEEDS], _liking(book), set[str]()
    for length in (1, 2, 3) if len(deeds) <= _MOST_IN_THREES else (1, 2):
        for chosen in combinations(deeds, length):
            if not known.isdisjoint(deed.move.label for deed in chosen):
                continue
            gains = (_gain_a_round(book, rules, order, liking) for order in permutations(chosen))
            if gain := next(filter(None, gains), ""):
                known |= {deed.move.label for deed in chosen}
                yield Loophole(
                    ("moves", chosen[0].move.label),
                    f"A player can make {listed(map(str, chosen))} again and again, for {gain} "
                    "each time, without end. Give that a cost, a risk or a max, or write "
                    "on_trust = true.",
                )


def _deeds(book: Book, rules: dict[str, int]) -> Iterator[_Deed]:
    """Yield what a player can do alone, with no risk of a loss and nobody to say no."""
    for move in book.moves.values():
        asks, frame = move.routine.asks.values(), _stage(book, rules, move)
        is_risky = any(outcome.result == "loss" for outcome in move.outcomes.values())
        if move.alone and frame.actor.id == 1 and not (is_risky or move.against):
            if move.is_on_trust or any(ask.who != "player" for ask in asks):
                continue
            choices: list[dict[str, Any]] = [
                {ask.key: label} for ask in asks for label in [*ask.options][:4]
            ]
            choices += [{ask.key: 1} for ask in asks if ask.kind in ("flag", "number")]
            is_asked = any(ask.options and not ask.is_optional for ask in asks)
            yield from (_Deed(move, answers) for answers in [*[{}] * (not is_asked), *choices])


def _gain_a_round(book: Book, rules: dict[str, int], deeds: Sequence[_Deed], liking: Values) -> str:
    """Return in words what these gain once they are under way, if nothing is lost by them."""
    players = _Lucky()
    machine = staged(book, rules, deeds[0].move, party_of(book)[0], players)
    world, actor = machine.world, machine.frames.pop().actor
    stages: list[Values] = []
    try:
        endless = [
            part
            for part in _changeable(actor)
            if isinstance(part, Resource) and part.most_in(actor, part.key) == MOST_OF_ANYTHING
        ]
        for part in endless:
            actor.put(part.key, part.read(actor) + _SAVINGS * (liking.get(part.key) == 1))
        for _ in range(3):
            for deed in [*deeds] * _ROUNDS:
                world.fuel = FUEL
                frame = Frame(world, actor)
                if not can_follow(deed.move, frame) or lack_of_choice(deed.move, frame):
                    return ""
                players.answers = deed.answers
                machine.call(deed.move.routine, actor)
                machine.run()
            stages.append(_values(actor) | _values(world.table))
    except Refusal:
        return ""
    early, middle, late = stages
    moving = {key: late[key] - middle[key] for key in late if late[key] != middle[key]}
    rising = [part for part in endless if early[part.key] < middle[part.key] < late[part.key]]
    rising = [part for part in rising if liking.get(part.key) == 1]
    if not rising or moving.keys() - {part.key for part in rising}:
        return ""
    return listed(f"{part.label} +{moving[part.key] / _ROUNDS:.2g}" for part in rising)
