"""Fights between a party and its foes, played by bots."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from random import Random
from typing import Annotated, Any, Literal

from msgspec import Meta

from stakes.games.personae.challenges.closing import Closed
from stakes.games.personae.challenges.helping import Assisted
from stakes.games.personae.challenges.issuing import Issued
from stakes.games.personae.challenges.results import Banked, Committed, Compared
from stakes.games.personae.challenges.wording import roll_in_words
from stakes.games.personae.consequences.wounds import Struck
from stakes.games.personae.encounters.skirmish import (
    MOST_ROUNDS,
    CountCallback,
    Entrant,
    Skirmish,
    Targets,
    count_nothing,
)
from stakes.games.personae.growth.buying import Advanced
from stakes.games.personae.harm.healing import Healed
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.best_rolls import best_answer, best_attack
from stakes.games.personae.odds.worth import enhancement_exhibits
from stakes.games.personae.sheets import pools, ready_made
from stakes.games.personae.sheets.sheet import Sheet, with_ratings
from stakes.games.personae.sheets.traits import MOST_DICE
from stakes.games.personae.state import State
from stakes.rules import (
    Evening,
    Event,
    Events,
    Game,
    Measure,
    Name,
    Phrase,
    Playtest,
    TooLarge,
    about,
    find,
    listed,
    match,
    replace,
)
from stakes.rules.cast import copy_names, original
from stakes.rules.lab import Exhibit, Scenes, Sessions, counted, percent, sheet_field

MOST_A_SIDE = 20
Team = Annotated[
    tuple[Name | Sheet, ...], Meta(max_length=MOST_A_SIDE), sheet_field(ready_made.BY_NAME)
]
_FOES = (*[ready_made.LURKING] * 2, "Tollkeeper Grue", *["Bridge guard"] * 2)
_KINDS = "interaction", "power", "attack", "recovery"
_FALLS = "Fights that end with this one down"


class PersonaePlaytest(Playtest[State], kw_only=True):
    """Simulated fights between a party and its foes."""

    positional = ("sessions", "party", "foes")
    unit, usual_aim, searching_sessions = "challenges", "rounds<7", 600

    sessions: Sessions = 200
    scenes: Scenes = 1
    party: Annotated[
        Team, about("Party", "Sheet files or ready-made names. If none, one for each player.")
    ] = ()
    foes: Annotated[
        Team, about("Foes", "The same, or “3 Bridge guard”. If none, a match for four.")
    ] = ()
    targets: Annotated[Targets, about("Targets", "Whom everyone picks to attack.")] = "random"
    buy: Annotated[
        Literal["nothing", "die", "point"],
        about("Buy", "What each of the party adds to its attack: a die, or an attribute point."),
    ] = "nothing"
    without: Annotated[Phrase, about("Without", "An enhancement to take from the party.")] = ""

    def check(self, rules: Rules) -> None:
        for sheet in (sheet for side in self.sides(rules) for sheet in side):
            attack = best_attack(sheet, rules, sheet.limited)
            pools.checked_choice(sheet, rules, attack, "attacking")
            for skill in ("Defend", "Steel"):
                answer = best_answer(sheet, rules, skill, "defending", sheet.limited)
                pools.checked_choice(sheet, rules, answer, "defending")

    def moves(self, rules: Rules) -> dict[str, Callable[[Event[Any]], bool]]:
        def issued(kind: str) -> Callable[[Event[Any]], bool]:
            return lambda event: isinstance(event, Issued) and event.challenge.kind == kind

        return {f"{kind.title()} challenge": issued(kind) for kind in _KINDS} | {
            "Help": lambda event: isinstance(event, Assisted),
            "Spend a critical": lambda event: isinstance(event, Committed) and event.critical,
            "Heal": lambda event: isinstance(event, Healed),
            "Develop": lambda event: isinstance(event, Advanced),
        }

    def worth_trying(self, rules: Rules) -> bool:
        """Return whether its die is one that people have."""
        return rules.die in (4, 6, 8, 10, 12, 20)

    def play(self, evening: Evening[State], session: int) -> None:
        tally = evening.tally
        for _ in range(self.scenes):
            fight = self.fight(evening.public.rules, evening.scene_random, evening.count)
            tally["wins"] += fight.winner == "party"
            tally["undecided"] += not fight.winner
            tally["rounds"] += fight.rounds
            for fighter in fight.party:
                tally["fighters"] += 1
                tally["shocked"] += fighter.harm.shock > 0
                tally["shock"] += fighter.harm.shock
                tally["down"] += not fighter.active
                tally[f"down_{fighter.sheet.name}"] += not fighter.active

    def fight(self, rules: Rules, random: Random, count: CountCallback = count_nothing) -> Skirmish:
        entrants = _entrants(self, rules)
        order = random.sample(range(len(entrants)), len(entrants))
        return Skirmish(entrants, rules, random.getrandbits(40), self.targets, count).fight(order)

    def sides(self, rules: Rules) -> tuple[list[Sheet], list[Sheet]]:
        usual = ready_made.CHARACTERS
        party = team_sheets(self.party) or [usual[n % len(usual)] for n in range(self.players)]
        sheets: list[Sheet] = []
        for member in (*party, *team_sheets(self.foes or _FOES)):
            sheet = with_ratings(member, rules)
            taken = [earlier.name for earlier in sheets]
            name = next(copy_names(sheet.name, taken)) if match(sheet.name, taken) else sheet.name
            sheets.append(replace(sheet, name=name))
        party, foes = sheets[: len(party)], sheets[len(party) :]
        if self.without:
            had = dict.fromkeys(
                enhancement.name for sheet in party for enhancement in sheet.enhancements
            )
            lost = find(self.without, had, "an enhancement of the party")
            party = [_without_enhancement(sheet, lost) for sheet in party]
        return [self._with_purchase(sheet, rules) for sheet in party], foes

    def _with_purchase(self, sheet: Sheet, rules: Rules) -> Sheet:
        choice = best_attack(sheet, rules)
        if self.buy == "die":
            skills = (
                replace(skill, rating=min(MOST_DICE, (skill.rating or 0) + 1))
                if skill.name == choice.skill
                else skill
                for skill in sheet.skills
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
        for sheet in self.sides(rules)[0]:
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
        return enhancement_exhibits(*self.sides(rules), rules)

    def assumptions(self, rules: Rules) -> Iterator[str]:
        for title, side in zip(("party", "foes"), self.sides(rules), strict=True):
            alike = Counter(
                f"{original(sheet.name)} ({roll_in_words(best_attack(sheet, rules))})"
                for sheet in side
            )
            armed = (f"{copies} × {kind}" if copies > 1 else kind for kind, copies in alike.items())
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
    def like(cls, state: State) -> "PersonaePlaytest":
        known = [identity for identity in state.identities.values() if identity.known]
        party, foes = (
            tuple(identity.sheet for identity in known if state.is_chorus(identity) == chorus)[
                :MOST_A_SIDE
            ]
            for chorus in (False, True)
        )
        return cls(party=party, foes=foes)


def team_sheets(team: Iterable[str | Sheet]) -> list[Sheet]:
    asked = [counted(member) if isinstance(member, str) else (member, 1) for member in team]
    sheets = [
        sheet for member, copies in asked for sheet in [ready_made.sheet_for(member)] * copies
    ]
    if len(sheets) > MOST_A_SIDE:
        raise TooLarge(f"A side has at most {MOST_A_SIDE}, and this has {len(sheets)}.")
    return sheets


def _without_enhancement(sheet: Sheet, name: str) -> Sheet:
    others = tuple(other for other in sheet.enhancements if other.name != name)
    return replace(sheet, enhancements=others)


@lru_cache(maxsize=64)
def _entrants(fights: PersonaePlaytest, rules: Rules) -> list[Entrant]:
    sides = zip(fights.sides(rules), (False, True), strict=True)
    return [Entrant(sheet, is_foe) for side, is_foe in sides for sheet in side]
