"""Fights between a party and its foes, played by bots."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Literal

from msgspec import Meta

from stakes.games.personae.bots import tactics
from stakes.games.personae.cast import ready_made
from stakes.games.personae.cast.identities import COMPANY
from stakes.games.personae.cast.sheet import Sheet, rated
from stakes.games.personae.challenges.closing import Closed
from stakes.games.personae.challenges.results import Banked, Committed, Compared
from stakes.games.personae.challenges.wording import means
from stakes.games.personae.dice import pools
from stakes.games.personae.encounters import turns
from stakes.games.personae.encounters.order import Reorder
from stakes.games.personae.encounters.steps import Escalate
from stakes.games.personae.harm.wounds import Struck
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.promise import best_answer, best_attack
from stakes.games.personae.odds.worth import enhancements
from stakes.games.personae.state import State
from stakes.games.personae.traits.kinds import MOST_DICE
from stakes.rules import (
    Evening,
    Events,
    Game,
    Measure,
    Name,
    Phrase,
    Playtest,
    about,
    find,
    listed,
    match,
    replace,
)
from stakes.rules.cast import copy_names
from stakes.rules.lab import Exhibit, Scenes, Sessions, percent, sheet_field

MOST_ROUNDS = 60
MOST_A_SIDE = 20
_Side = Annotated[
    tuple[Name | Sheet, ...], Meta(max_length=MOST_A_SIDE), sheet_field(ready_made.BY_NAME)
]
_FOES = (*[ready_made.LURKING] * 2, "Tollkeeper Grue", *["Bridge guard"] * 2)
_FALLS = "Fights that end with this one down"


class Fights(Playtest[State], kw_only=True):
    """Simulated fights between a party and its foes."""

    positional = ("sessions", "party", "foes")
    unit = "challenges"

    sessions: Sessions = 200
    scenes: Scenes = 1
    party: Annotated[
        _Side, about("Party", "Sheet files or ready-made names. If none, one for each player.")
    ] = ()
    foes: Annotated[
        _Side, about("Foes", "The same. If none, a band that is a match for four.")
    ] = ()
    targets: Annotated[
        Literal["random", "weakest"], about("Targets", "Whom everyone picks to attack.")
    ] = "random"
    buy: Annotated[
        Literal["nothing", "die", "point"],
        about("Buy", "What each of the party adds to its attack: a die, or an attribute point."),
    ] = "nothing"
    without: Annotated[Phrase, about("Without", "An enhancement to take from the party.")] = ""

    def check(self, rules: Rules) -> None:
        for sheet in (sheet for side in self._sides(rules) for sheet in side):
            pools.checked(sheet, rules, best_attack(sheet, rules, sheet.limited), "attacking")
            for skill in ("Defend", "Steel"):
                answer = best_answer(sheet, rules, skill, "defending", sheet.limited)
                pools.checked(sheet, rules, answer, "defending")

    def prepare(self, evening: Evening[State]) -> None:
        party, foes = self._sides(evening.public.rules)
        evening.move(evening.gm, COMPANY.move("import", sheets=(*party, *foes)))
        for place, sheet in enumerate(party):
            player = evening.players[place % len(evening.players)]
            evening.move(evening.gm, COMPANY.move("reassign", name=sheet.name, seat=player.name))
        for _ in ("nonviolent", "violent"):
            evening.move(evening.gm, Escalate())

    def play(self, evening: Evening[State], session: int) -> None:
        fresh, tally = evening.knowledge, evening.tally
        for _ in range(self.scenes):
            evening.knowledge = fresh
            rounds = self._fight(evening)
            state = evening.public
            party = [each for each in state.identities.values() if not state.is_chorus(each)]
            standing = {state.is_chorus(each) for each in state.identities.values() if each.active}
            tally["wins"] += standing == {False}
            tally["undecided"] += len(standing) == 2
            tally["rounds"] += rounds
            tally["fighters"] += len(party)
            tally["shocked"] += sum(each.harm.shock > 0 for each in party)
            tally["shock"] += sum(each.harm.shock for each in party)
            for each in party:
                tally["down"] += not each.active
                tally[f"down_{each.name}"] += not each.active

    def _fight(self, evening: Evening[State]) -> int:
        """Play until one side is down, and return the number of rounds."""
        names = list(evening.public.identities)
        order = evening.scene_random.sample(names, len(names))
        sheets = evening.known_to(evening.gm).identities
        evening.move(evening.gm, Reorder(tuple(n for n in order if not sheets[n].sheet.obstacle)))
        luck, rounds, attacks = evening.scene_random.getrandbits(40), 0, dict.fromkeys(names, 0)
        while (turn := turns.current(evening.public)) and turn[1] <= MOST_ROUNDS:
            seat = evening.public.seats[evening.public.identities[turn[0]].seat]
            state = evening.known_to(seat)
            actor = state.identities[turn[0]]
            everyone = map(state.identities.__getitem__, order)
            if not (targets := [it for it in everyone if it.active and state.opposed(actor, it)]):
                break
            if heal := tactics.healing(state, seat, actor):
                evening.move(seat, heal)
                continue
            # Each one's nth attack gets the same dice under every variant, however the fight goes.
            attacks[actor.name] += 1
            evening.dice.seed(luck << 16 | names.index(actor.name) << 8 | attacks[actor.name])
            target = targets[int(evening.dice.random() * len(targets))]
            if self.targets == "weakest":
                target = max(targets, key=lambda each: (each.harm.shock, each.harm.hits))
            evening.move(seat, tactics.attack(state, actor, target))
            seat, rounds = state.seats[target.seat], turn[1]
            state = evening.known_to(seat)
            for challenge, _, side in state.unanswered():
                evening.move(seat, tactics.answer(state, challenge, side))
        return rounds

    def _sides(self, rules: Rules) -> tuple[list[Sheet], list[Sheet]]:
        usual = ready_made.CHARACTERS
        party = self.party or [usual[n % len(usual)] for n in range(self.players)]
        sheets: list[Sheet] = []
        for each in (*party, *(self.foes or _FOES)):
            sheet, taken = rated(ready_made.sheet_for(each), rules), [s.name for s in sheets]
            name = next(copy_names(sheet.name, taken)) if match(sheet.name, taken) else sheet.name
            sheets.append(replace(sheet, name=name))
        party, foes = sheets[: len(party)], sheets[len(party) :]
        if self.without:
            had = dict.fromkeys(each.name for sheet in party for each in sheet.enhancements)
            lost = find(self.without, had, "an enhancement of the party")
            party = [
                replace(s, enhancements=tuple(e for e in s.enhancements if e.name != lost))
                for s in party
            ]
        return [self._bought(sheet, rules) for sheet in party], foes

    def _bought(self, sheet: Sheet, rules: Rules) -> Sheet:
        choice = best_attack(sheet, rules)
        if self.buy == "die":
            skills = (
                replace(each, rating=min(MOST_DICE, (each.rating or 0) + 1))
                if each.name == choice.skill
                else each
                for each in sheet.skills
            )
            return replace(sheet, skills=tuple(skills))
        if self.buy == "point":
            attribute = choice.attribute or sheet.ratings(rules)[choice.skill or ""][1]
            raised = replace(sheet.attributes, **{attribute: sheet.attributes[attribute] + 1})
            return replace(sheet, attributes=raised)
        return sheet

    @staticmethod
    def observe(events: Events, state: State, tally: dict[str, int]) -> None:
        for event in events:
            match event:
                case Closed(thread, "settled") if thread.startswith("challenge"):
                    tally["challenges"] += 1
                case Compared(challenge=thread) if thread.startswith("challenge"):
                    tied = event.comparison is not None and event.comparison.by != "totals"
                    tally["results"] += event.success is not None
                    tally["successes"] += bool(event.success)
                    tally["rolls"] += event.comparison is not None
                    tally["ties"] += tied or event.success is None
                case Banked():
                    tally["criticals_banked"] += event.criticals
                case Committed(critical=True):
                    tally["criticals_spent"] += 1
                case Struck():
                    tally["strikes"] += 1
                    tally["shocking"] += event.harm.shock > event.was.shock

    def measures(self, game: Game[State], rules: Rules) -> Iterator[Measure]:
        yield Measure("wins", "scenes", "Fights that the party wins", headline=True)
        yield Measure("undecided", "scenes", f"Fights undecided after {MOST_ROUNDS} rounds")
        yield Measure("rounds", "scenes", "Rounds in a fight", share=False, headline=True)
        yield Measure("shocked", "fighters", "Party members who end in shock", headline=True)
        yield Measure("shock", "fighters", "A party member’s shock at the end", share=False)
        yield Measure("down", "fighters", "Party members who end unable to act")
        for key, per, label in (
            ("successes", "results", "Challenges that succeed"),
            ("ties", "rolls", "Rolls that a tie-break decides"),
            ("criticals_banked", "challenges", "Criticals banked, for each challenge"),
            ("criticals_spent", "challenges", "Criticals spent to succeed, for each challenge"),
            ("shocking", "strikes", "Landed attacks that add shock"),
        ):
            yield Measure(key, per, label, observable=True)
        for sheet in self._sides(rules)[0]:
            yield Measure(f"down_{sheet.name}", "scenes", sheet.name, group=_FALLS)

    def findings(self, figures: Mapping[str, float], rules: Rules) -> Iterator[str]:
        yield (
            f"The party wins {percent(figures['wins'], 1)} of fights, which last "
            f"{figures['rounds']:.1f} rounds on average."
        )
        if figures["undecided"]:
            yield f"{percent(figures['undecided'], 1)} go on past {MOST_ROUNDS} rounds."
        yield (
            f"A party member ends in shock {percent(figures['shocked'], 1)} of the time, and "
            f"unable to act {percent(figures['down'], 1)}."
        )
        if "ties" in figures:
            yield f"A tie-break decides {percent(figures['ties'], 1)} of rolls."

    def exhibits(self, rules: Rules) -> Iterable[Exhibit]:
        return enhancements(*self._sides(rules), rules)

    def assumptions(self, rules: Rules) -> Iterator[str]:
        for title, side in zip(("party", "foes"), self._sides(rules), strict=True):
            armed = (f"{s.name} ({means(best_attack(s, rules))})" for s in side)
            yield f"The {title}, and how each attacks: {listed(armed)}."
        whom = "a random enemy" if self.targets == "random" else "the most harmed enemy"
        yield (
            f"Each scene is a fresh fight, in a random order. Every turn a bot attacks {whom}, "
            "spending a critical if it has one, and gives the usual answer with its best "
            "enhancement. Any unlocked skill may attack. A limited trait is used as soon as it is "
            "the best, and a healer first tends any friend in shock. Nobody helps, flees or "
            "recovers. It ends when a side has nobody active."
        )

    @classmethod
    def like(cls, state: State) -> "Fights":
        known = [each for each in state.identities.values() if each.known]
        party, foes = (
            tuple(each.sheet for each in known if state.is_chorus(each) == chorus)[:MOST_A_SIDE]
            for chorus in (False, True)
        )
        return cls(party=party, foes=foes)
