"""What a seat may expect of a roll that it is still choosing, from what that seat knows."""

from collections.abc import Iterator

from stakes.games.personae.challenges.habits import likely_answer
from stakes.games.personae.challenges.resolution import pool_of
from stakes.games.personae.consequences import turns
from stakes.games.personae.odds.chances import Chances, chances, success, work, work_in_full
from stakes.games.personae.read_dice import Pool
from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.pools import DIFFICULTIES, NORMAL, ORDINARY, Choice
from stakes.games.personae.state import ACTOR, Challenge, State
from stakes.games.personae.warnings import CAREFUL, warnings_among
from stakes.rules import (
    EVERYONE,
    Event,
    Events,
    Line,
    Move,
    Preview,
    Prompt,
    Seat,
    Seats,
    listed,
    replace,
)
from stakes.rules.lab import percent

_SAMPLE_DIFFICULTIES = (NORMAL, 0, 5)
"""The difficulties for which an unopposed challenge's odds are given."""
_MOST_WORK = 60_000  # microseconds, for which the table's next move may have to wait
_STRANGER = ""
"""The stand-in for the name of anyone whose sheet is not known."""
_GRADES = {"partial": "at a cost", "superior": "superior"}


class OddsShown(Event[State], tag="odds_shown/1"):
    audience = EVERYONE
    shown: bool

    def apply(self, state: State) -> State:
        return replace(state, odds_shown=self.shown)

    def tell(self, seats: Seats) -> Line:
        return Line(f"The chorus {'shows' if self.shown else 'hides'} the odds.", tone="note")


class ShowOdds(Move[State], tag="odds"):
    """The chorus switches the chance of success on or off, for everyone."""

    gm_only = True
    shown: bool

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        label = "Hide the odds" if state.odds_shown else "Show the odds"
        yield cls.ask(label, "menu", section="table").giving(shown=not state.odds_shown)

    def events(self, state: State, seat: Seat) -> Events:
        return [OddsShown(self.shown)] if self.shown != state.odds_shown else []


def preview_roll(state: State, events: Events, thread: str, place: int) -> Preview:
    """Return the preview for one side of a challenge that these events declare or answer."""
    for event in events:
        state = event.apply(state)
    challenge = state.challenges[thread]
    side = challenge.sides[place]
    choice = side.choice or Choice()
    if choice.critical != (challenge.declared.critical and place != ACTOR):
        spender = side.name if choice.critical else challenge.actor
        return Preview((f"{spender} succeeds with no roll, unless both spend a critical.",))
    sheet = state.identities[side.name].sheet if side.identity else None
    helping = pools.active_enhancements(sheet, choice, challenge.role_at(place)) if sheet else []
    using = listed(filter(None, (choice.skill, *(enhancement.name for enhancement in helping))))
    roll = f"{pool_of(state, challenge, place)}{f' with {using}' if using else ''}"
    odds = _odds(state, challenge, place) if state.odds_shown else []
    if odds and place != ACTOR:  # an answer is given beside the story, where room is short
        return Preview(tuple(odds), note=roll, warnings=warnings_among(odds))
    remarks = _remarks(state, challenge) if place == ACTOR else ()
    lines = f"{side.name} rolls {roll}.", *remarks, *odds
    return Preview(lines, warnings=warnings_among(lines))


def _remarks(state: State, challenge: Challenge) -> Iterator[str]:
    actor, choice = state.identities[challenge.actor], challenge.declared
    if (power := pools.power_of(actor.sheet, choice)) and power.skill != choice.skill:
        own = power.skill or "one die and Resolve"
        yield f"You have changed {power.name}’s own roll, {own}, to {choice.skill}."
    if challenge.kind == "attack" and not challenge.opposed:
        yield f"{CAREFUL}no target is chosen, so this can hurt nobody."
    if ending := turns.would_end(state, actor.name, choice):
        yield f"Acting ends {listed(ending)}. To keep it up, end your turn."


def _odds(state: State, challenge: Challenge, place: int) -> list[str]:
    rules, opposed = state.rules, challenge.opposed
    matches = _matchups(state, challenge, place)
    choice = challenge.sides[place].choice or Choice()
    bare = challenge.with_side(place, choice=replace(choice, enhancement=None))
    plainer = _matchups(state, bare, place) if choice.enhancement else {}
    first = next(iter(matches.values()))
    in_full = bool(rules.is_graded or first[0].follow_ups)
    # It is all costed first, so that no work is begun that could not be finished.
    needed = sum(work(*matchup, rules) for matchup in {*matches.values(), *plainer.values()})
    if needed + (work_in_full(*first, rules) if in_full else 0) > _MOST_WORK:
        return ["There are too many dice to count the odds here. The lab can."]
    by_opponent = {whom: success(*matchup, rules, opposed) for whom, matchup in matches.items()}
    percentages = {whom: percent(chance, 0) for whom, chance in by_opponent.items()}
    lines = list(_in_words(challenge, place, percentages))
    if in_full:
        opponent = next(iter(matches)) or "an ordinary foe"
        lines += _degrees(chances(*first, rules, opposed), opponent if len(by_opponent) > 1 else "")
    for whom, matchup in plainer.items():
        was, now = success(*matchup, rules, opposed), by_opponent[whom]
        if place != ACTOR:
            was, now = 1 - was, 1 - now
        if now < was and percent(now, 0) != percent(was, 0):
            fall = f"from {percent(was, 0)} to {percent(now, 0)}"
            return [*lines, f"{CAREFUL}{choice.enhancement} lowers your chance, {fall}."]
    return lines


def _matchups(state: State, challenge: Challenge, place: int) -> dict[str, tuple[Pool, Pool]]:
    """Return the actor's pool and a reactor's, by the name of each opponent or difficulty."""
    mine = pool_of(state, challenge, place)
    if place != ACTOR:
        if state.identities[challenge.actor].known is None:
            return {_STRANGER: (ORDINARY, mine)}
        return {challenge.actor: (pool_of(state, challenge, ACTOR), mine)}
    if not challenge.opposed:
        answered = {
            DIFFICULTIES[difficulty]: challenge.with_side(1, choice=Choice(difficulty=difficulty))
            for difficulty in _SAMPLE_DIFFICULTIES
        }
        return {
            name: (mine, pool_of(state, at_difficulty, 1))
            for name, at_difficulty in answered.items()
        }
    matchups = {}
    for other, side in enumerate(challenge.sides[1:], 1):
        if (reactor := state.identities[side.name]).known is None:
            matchups[_STRANGER] = mine, ORDINARY
        else:
            as_usual = challenge.with_side(other, choice=likely_answer(state, reactor, challenge))
            matchups[side.name] = mine, pool_of(state, as_usual, other)
    return matchups


def _in_words(challenge: Challenge, place: int, odds: dict[str, str]) -> Iterator[str]:
    stranger = odds.pop(_STRANGER, "")
    if place != ACTOR:
        who = "An ordinary foe beats you" if stranger else f"{challenge.actor} succeeds"
        yield f"{who} {stranger or odds[challenge.actor]} of the time."
        return
    if not challenge.opposed:
        by_difficulty = listed(f"{chance} if it is {name}" for name, chance in odds.items())
        yield f"Your chance is {by_difficulty}."
    elif odds:
        alike = {
            chance: [name for name in odds if odds[name] == chance] for chance in odds.values()
        }
        clauses = "; ".join(f"{chance} against {listed(names)}" for chance, names in alike.items())
        yield f"Your chance is {clauses}, if they answer as usual."
    if stranger:
        yield f"You would beat an ordinary foe {stranger} of the time."


def _degrees(odds: Chances, against: str) -> list[str]:
    """Return a line on degrees and follow-ups, if any. `against` names one opponent of several."""
    parts = [
        f"{percent(chance, 0)} {_GRADES[name]}"
        for name, chance in odds.degrees.items()
        if chance and name in _GRADES
    ]
    if following := sum(chance for (_, follow_ups), chance in odds.outcomes.items() if follow_ups):
        parts.append(f"{percent(following, 0)} with a follow-up")
    return [f"That includes {listed(parts)}{f' ({against})' if against else ''}."] if parts else []
