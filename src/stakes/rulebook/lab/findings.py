"""What a rulebook's playtest found, in a designer's words."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from stakes.rulebook.house_rules import Rules
from stakes.rulebook.lab import odds
from stakes.rulebook.lab.bots import Bots, Habits
from stakes.rulebook.lab.characters import party_of
from stakes.rulebook.lab.counting import GAINED, JUDGED, by_others, table_limits, tracked
from stakes.rulebook.lab.session import Session
from stakes.rulebook.lab.weighing import chance_of, is_judged, worth_paying_for
from stakes.rulebook.running.asking import why_not_begun
from stakes.rulebook.running.book import Book, MoveRule
from stakes.rulebook.running.machine import Listener
from stakes.rulebook.running.parts import Rating
from stakes.rulebook.running.questions import Ask
from stakes.rulebook.running.world import FUEL, Frame
from stakes.rulebook.sheet import key_of
from stakes.rules import distinct, listed, quoted
from stakes.rules.lab import Exhibit, Report, percent

Counts = Mapping[str, int]
HOW_OFTEN, BY_WHOM = "Times that a player makes it in a session", "Rolls that win, by character"
STUCK = "stuck: "
_MOST_TOLD, _FEW_ROLLS, _A_LEAD = 3, 200, 0.05


def headlines(figures: Mapping[str, float], book: Book) -> Iterator[str]:
    rolled = [
        move for move in book.moves.values() if move.outcomes and figures.get(f"{move.key}_made")
    ]
    rolled.sort(key=lambda move: (not is_judged(move), -figures[f"{move.key}_made"]))
    for move in rolled[:_MOST_TOLD]:
        shares = {label: figures[f"{move.key}_{key_of(label)}"] for label in move.outcomes}
        if is_judged(move):
            wins, losses = (
                sum(shares[label] for label, one in move.outcomes.items() if one.result == result)
                for result in ("win", "loss")
            )
            won, lost = percent(wins, 1), percent(losses, 1)
            yield f"{move.label} wins {won} of the time, and loses {lost}."
        else:
            told = listed(f"{label} {percent(share, 1)}" for label, share in shares.items())
            yield f"{move.label} ends in {told}."
    limits = table_limits(book)
    reached = listed(f"{words} in {percent(figures[key], 1)}" for key, words in limits.items())
    if figures["ended"]:
        ending = f"The game ends within {percent(figures['ended'], 1)} of game sessions"
        yield f"{ending}: {reached}." if limits else f"{ending}."
    elif any(figures[key] for key in limits):
        yield f"{reached} of game sessions."
    if figures["someone_out"]:
        yield (
            f"Someone goes out of action in {percent(figures['someone_out'], 1)} of game sessions, "
            f"and the first to go lasts {figures['first_out']:.1f} scenes on average."
        )
    if ends := [
        f"{part.label} {figures[f'{part.key}_at_the_end']:.1f}" for part in tracked(book.main)[:3]
    ]:
        yield f"A player ends a session with {listed(ends)}, on average."


def details(tally: Counts, rules: Rules) -> Report:
    book, unused = rules.book, [*_unused(tally, rules)]
    stuck = (key.removeprefix(STUCK) for key in tally if key.startswith(STUCK))
    told = [*_who_is_ahead(tally, book), *(f"The rulebook could not settle {why}" for why in stuck)]
    if free := free_boxes(book):
        told.append(without_free_boxes(free))
    if unused:
        names = listed((name for name, _ in unused), "or")
        names = f"{len(unused)} moves and spends" if unused[_MOST_TOLD:] else names
        told.append(f"The bots never used {names}. A table below says why.")
    if not tally.get(JUDGED) and tally.get("rolls"):
        told.append('To count wins, give outcomes a result = "win" or "loss".')
    exhibits = (
        Exhibit("Ratings", ("", "Rolls that use it", "Those that win"), (*_ratings(tally, book),)),
        Exhibit(
            f"What each spend is worth by itself, to {party_of(book)[0].name}",
            ("", "Costs", "Wins without", "Wins with"),
            (*_spends(tally, rules),),
        ),
        Exhibit("Never used", ("", "Why"), tuple(unused)),
    )
    return Report(tuple(told[:8]), exhibits=tuple(exhibit for exhibit in exhibits if exhibit.rows))


def free_boxes(book: Book) -> Sequence[str]:
    """Return the boxes that alter a roll for nothing, which only the story can say to tick."""
    return distinct(
        ask.label
        for move in book.moves.values()
        for ask in move.routine.asks.values()
        if move.roll and ask.key in move.roll.live and (ask.kind, ask.who) == ("flag", "player")
        if not (ask.cost or ask.bot or ask.is_after or ask.is_given or ask.usual_number)
    )


def without_free_boxes(labels: Sequence[str], figures: str = "these figures are") -> str:
    names = listed(labels[:_MOST_TOLD]) + " and others" * len(labels[_MOST_TOLD:][:1])
    return f"Bots tick no free box, so {figures} without {names}. A bot formula says when to."


def _who_is_ahead(tally: Counts, book: Book) -> Iterator[str]:
    wins = {
        sheet.name: tally.get(f"wins of {sheet.name}", 0) / rolls
        for sheet in party_of(book)
        if (rolls := tally.get(f"{JUDGED} of {sheet.name}", 0)) >= _FEW_ROLLS
    }
    if len(wins) > 1:
        worst, *_, best = sorted(wins, key=wins.__getitem__)
        fewest = min(tally[f"{JUDGED} of {name}"] for name in (best, worst))
        is_ahead = wins[best] - wins[worst] > max(_A_LEAD, 2 * fewest**-0.5)
        yield (
            f"{best} is ahead, with {percent(wins[best], 1)} of rolls won, and {worst} is last, "
            f"with {percent(wins[worst], 1)}."
            if is_ahead
            else "No character is clearly ahead."
        )
    if used := sorted(_uses(tally, book).items(), key=lambda pair: -pair[1]):
        (label, most), idle = used[0], [label for label, rolls in used if not rolls]
        if most > 2 * tally.get(JUDGED, 0) / len(used) or (idle and most and len(used) <= 6):
            never = f", and {listed(idle[:_MOST_TOLD])} in none" if idle else ""
            yield f"{label} is in {percent(most / tally[JUDGED], 0)} of rolls{never}."


def _uses(tally: Counts, book: Book) -> dict[str, int]:
    ratings = (part for part in book.main.parts.values() if isinstance(part, Rating))
    return {part.label: tally.get(f"{JUDGED} with {part.key}", 0) for part in ratings}


def _ratings(tally: Counts, book: Book) -> Iterator[tuple[str, ...]]:
    for label, rolls in sorted(_uses(tally, book).items(), key=lambda pair: -pair[1]):
        if rolls:
            wins = tally.get(f"wins with {key_of(label)}", 0)
            yield label, percent(rolls / tally[JUDGED], 1), percent(wins / rolls, 1)


def _spends(tally: Counts, rules: Rules) -> Iterator[tuple[str, ...]]:
    made = (move for move in rules.book.moves.values() if tally.get(f"{move.key}_made"))
    moves = [move for move in made if move.spends and is_judged(move)]
    moves = sorted(moves, key=lambda move: -tally[f"{move.key}_made"])[:6]
    for move in moves:
        usual, *rows = odds.rows_of(rules, party_of(rules.book)[0], move, 1 / (1 + len(moves)))
        for row in (row for row in rows if row.cost):
            wins = (percent(chance_of("win", move, one.odds), 1) for one in (usual, row))
            yield f"{move.label}: {row.label.removeprefix('With ')}", row.cost, *wins


def _unused(tally: Counts, rules: Rules) -> Iterator[tuple[str, str]]:
    def is_counted(move: MoveRule, label: str) -> bool:
        return bool(tally.get(f"{move.key}_{key_of(label)}") or tally.get(by_others(move, label)))

    random = Random(0)
    fresh = Session(rules, party_of(rules.book), Bots(random, random, Habits()), Listener(), random)
    for move in rules.book.moves.values():
        if not (is_counted(move, "made") or tally.get(f"{move.key} is begun")):
            yield move.label, _why_never_made(move, fresh)
            continue
        for label, ask, _ in move.spends if is_counted(move, "made") else ():
            if not is_counted(move, label):
                yield f"{label} (in {move.label})", _why_never_taken(ask, move, rules)
            elif ask.gained_by and tally.get(f"{move.key}_made", 0) > _FEW_ROLLS:
                never = (option for option in ask.options if not tally.get(GAINED + option))
                why = "It was never on offer to someone who could pay for it."
                yield from ((f"{option} (in {move.label})", why) for option in never)


def _why_never_made(move: MoveRule, fresh: Session) -> str:
    """Return what stands in its way as a session starts, which play then never changed."""
    if not move.alone:
        return "Nothing that happened led to it."
    makers = [holder for holder in fresh.world.holders.values() if move.is_for(holder)]
    makers = [one for one in makers if move.against or not one.is_npc or one.id < 0]
    if not makers:
        return "Bots make a foe’s move only if it is against someone."
    fresh.world.fuel = FUEL
    frame = Frame(fresh.world, makers[0], fresh.foes[0])
    if move.only_if and not move.only_if(frame):
        return "Its only_if never held."
    if reason := why_not_begun(move, frame):
        return f"It was never allowed: {reason}"
    return "Its bot formula is 0." if move.bot else "It has nobody to be against."


def _why_never_taken(ask: Ask, move: MoveRule, rules: Rules) -> str:
    tell_them = f"Give {quoted(ask.label)} a bot formula."
    if ask.bot:
        return "Its bot formula never held while it could be paid for."
    if ask.who == "gm" or (ask.is_after and ask.who == "anyone"):
        return "Bots leave that to people."
    if ask.is_after:
        return "It was never on offer when it would have bettered the result."
    if worth_paying_for(rules.book, rules.numbers, move, ask):
        return "It was never on offer when someone could spare its cost."
    return f"It does not better the odds of a roll, so bots see no point. {tell_them}"
