"""The odds against the table's own resolution of every possible throw."""

from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import factorial, prod
from random import Random

import pytest
from personae_table import STRIKE, Bridge

from stakes.core.consequences import follow
from stakes.core.data import replace, tag_of
from stakes.core.knowledge import Knowledge
from stakes.games.personae import Personae
from stakes.games.personae.challenges.resolution import pool_of
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds import chances as odds
from stakes.games.personae.odds.duel import duel
from stakes.games.personae.read_dice import Pool, Reroll, read
from stakes.games.personae.sheets import ready_made
from stakes.games.personae.sheets.attributes import Attributes
from stakes.games.personae.sheets.effects import EFFECTS
from stakes.games.personae.sheets.sheet import Sheet
from stakes.games.personae.sheets.traits import LIMITS, Enhancement, Preternae, Skill
from stakes.games.personae.studies.fight import Fight

GAME = Personae()


def throws(dice, sides):
    """Each sorted throw, with the ways that it can fall."""
    return {
        faces: factorial(dice) // prod(map(factorial, Counter(faces).values()))
        for faces in combinations_with_replacement(range(sides, 0, -1), dice)
    }


def every_throw(state, chance=Fraction(1)):
    """Yield the chance and the events of each way that the open challenge's first roll can go."""
    throw = next(iter(GAME.throws(state)))
    for faces, orders in throws(throw.count, throw.sides).items():
        now = chance * orders / throw.sides**throw.count
        events, known = follow(GAME, Knowledge(state, state), [throw.landed(faces)], None)
        if any(tag_of(event) == "compared/1" for event in events):
            yield now, events, known.truth
        else:
            yield from every_throw(known.truth, now)


def tally(state):
    found, again = Counter(), None
    for chance, events, after in every_throw(state):
        (compared,) = (event for event in events if tag_of(event) == "compared/1")
        found[compared.success] += chance
        follow_ups = sum(each.success for each in events if tag_of(each) == "followed_up/1")
        found[compared.degree, follow_ups] += chance * (compared.success is not None)
        found["tie"] += chance * (compared.comparison.by != "totals")
        for event in events:
            found[getattr(event, "identity", "")] += chance * (tag_of(event) == "banked/1")
        again = after if compared.success is None else again
    return found, again


def enhancements(random, likely):
    effects = random.sample(["bonus", "dice", "reroll", "force_reroll"], random.randint(0, 2))
    traits = []
    for effect in [*effects, *([likely] if random.random() < 0.6 else [])]:
        better = {
            it: "reroll" in effect and random.random() < 0.4 for it in ("keep_better", "any_die")
        }
        amount = random.randint(1, 2)
        traits.append(
            {"name": effect, "effect": effect, "amount": amount, "superior": True, **better}
        )
    return traits


@pytest.mark.parametrize("seed", range(120))
def test_the_odds_are_those_of_the_tables_own_resolution(seed):
    random = Random(seed)
    rules = {
        "die": random.choice([2, 3, 3]),
        "read": random.choice(["highest", "best_two"]),
        "ties": random.choice(["next_die", "next_die", "next_die", "reactor", "actor", "reroll"]),
        "criticals": random.choice(["extra_tens", "every_ten", "v4"]),
        "degrees": random.choice(["off", "next_die"]),
        "base_vitality": 9,
        "base_rating": random.randint(1, 2),
    }
    warden = {
        "skills": [STRIKE | {"rating": random.randint(1, 3)}],
        "enhancements": enhancements(random, "follow_up"),
    }
    play = Bridge(warden, {"enhancements": enhancements(random, "armour")}, **rules)
    play("GM", "correct", identity="Warden", shock=random.choice([0, 0, 1]))
    opposed = random.random() < 0.8
    play.strike(against="Ogre" if opposed else [], modifier=random.choice([-1, 0, 0, 1]))
    play("GM", "answer", **({} if opposed else {"difficulty": random.randint(0, 2)}))
    state = play._table.log.knowledge.truth
    (challenge,) = state.challenges.values()
    first, again = tally(state)
    later = tally(again)[0] if again else Counter({None: Fraction(0)})

    def in_the_end(key):
        return first[key] + first[None] * later[key] / (1 - later[None])

    actor, reactor = (pool_of(state, challenge, place) for place in (0, 1))
    found = odds.chances(actor, reactor, state.rules, opposed)
    assert found[:4] == (in_the_end(True), first["tie"], in_the_end("Warden"), in_the_end("Ogre"))
    assert odds.success(actor, reactor, state.rules, opposed) == found.success
    outcomes = {key: in_the_end(key) for key in {*first, *later} if isinstance(key, tuple)}
    assert found.outcomes == {key: chance for key, chance in outcomes.items() if chance}


@pytest.mark.parametrize("seed", range(60))
def test_larger_pools_with_several_rerolls_are_counted_as_every_throw_is_read(seed):
    random = Random(seed)
    rules = Rules(
        die=random.choice([3, 4]),
        read=random.choice(["highest", "best_two"]),
        criticals=random.choice(["extra_tens", "v4"]),
        degrees=random.choice(["off", "next_die"]),
    )
    actor = Pool(random.randint(2, 6), random.randint(0, 1), follow_ups=random.randint(0, 3))
    reactor = Pool(random.randint(1, 5), random.randint(0, 1), armour=random.randint(0, 2))
    for _ in range(2):
        actor, reactor = (
            it.with_reroll(Reroll(random.randint(0, 2), *(random.random() < 0.5 for _ in range(3))))
            for it in (actor, reactor)
        )

    def lying(hand):
        found = Counter(throws(hand.dice, rules.die))
        for reroll in hand.rerolls:
            before, found = found, Counter()
            for (faces, ways), (new, more) in product(
                before.items(), throws(reroll.count, rules.die).items()
            ):
                found[reroll.after(faces, new)] += ways * more
        return found.items()

    readings = Counter()
    for (mine, ways), (theirs, more) in product(*map(lying, odds.hands(actor, reactor))):
        reading = read((mine, theirs), actor, reactor, rules, True).reading
        readings[reading.degree(rules), sum(reading.follow_ups(actor.follow_ups, rules))] += (
            ways * more
        )
    whole = readings.total()
    assert odds.chances(actor, reactor, rules).outcomes == {
        k: Fraction(n, whole) for k, n in readings.items()
    }


def test_the_best_two_are_counted_as_the_general_method_counts_them():
    random = Random(1)
    for _ in range(300):
        rules, opposed = Rules(die=random.randint(2, 7), read="best_two"), random.random() < 0.5
        pools = [Pool(random.randint(1, 7), random.randint(0, 8)) for _ in range(2)]
        assert odds.success(*pools, rules, opposed) == odds.chances(*pools, rules, opposed).success


@pytest.mark.parametrize(("die", "counted"), [(10, 3), (30, 0), (100, 0)])
def test_a_forecast_that_cannot_be_finished_is_not_begun(die, counted):
    lucky = {"name": "Lucky", "effect": "reroll", "superior": True}
    play = Bridge({"enhancements": [lucky]}, {}, die=die)
    odds.success.cache_clear()
    asked = {"actor": "Warden", "kind": "attack", "skill": "Strike", "what": "Swings."}
    line = play.preview("Red", "challenge", **asked)["lines"][-1]
    assert odds.success.cache_info().misses == counted
    assert line.startswith("Your chance is" if counted else "There are too many dice")


@pytest.mark.parametrize("lead", [-10, -3, 0, 1, 9, 12])
@pytest.mark.parametrize("opposed", [True, False])
def test_the_grid_agrees_with_the_general_method(lead, opposed):
    sizes = [(1, 1), (1, 4), (5, 2), (6, 6), (12, 9)]
    for (a, b), chance in odds.successes(sizes, lead, Rules(), opposed).items():
        assert chance == odds.chances(Pool(a, lead), Pool(b), Rules(), opposed).success


def test_past_what_can_be_counted_an_estimate_is_labelled_and_within_its_error(monkeypatch):
    both = Pool(9, 0, rerolls=1), Pool(9, 0, forces=1)
    exact = odds.chances(*both, Rules())
    odds.chances.cache_clear()
    monkeypatch.setattr(odds, "ALWAYS_EXACT", 8)
    monkeypatch.setattr(odds, "_MOST_WORK", 0)
    monkeypatch.setattr(odds, "_ESTIMATE_DICE", 200_000)
    estimate = odds.chances(*both, Rules())
    assert (exact.trials, exact.error, estimate.trials) == (0, 0, 11_111)
    assert all(
        abs(a - b) < estimate.error < 0.02 for a, b in zip(exact[:4], estimate[:4], strict=True)
    )
    assert odds.chances(Pool(8, 0, rerolls=2), Pool(8, 0, forces=2), Rules()).trials == 0


def test_a_duel_of_one_blow_each_is_a_geometric_series():
    frail = Sheet("A", "minor", skills=(Skill("Poke", 2, "stature"),))
    hit = odds.success(Pool(2), Pool(2), Rules())
    assert duel(frail, frail, Rules()).prospect == (1 / (2 - hit), (1 - hit) / (2 - hit), 1 / hit)


def test_a_duel_agrees_with_fights_at_the_table():
    brutal = Enhancement("Brutal", "hits", superior=True)
    first = Sheet("Warden", "major", Attributes(stature=1), (Skill("Strike", 4, "stature"),))
    second = Sheet(
        "Ogre", "medium", Attributes(stature=2), (Skill("Club", 3, "stature"),), (brutal,)
    )
    play = Bridge()
    state = play._table.log.knowledge.truth
    seats = {number: replace(seat, dice="server") for number, seat in state.seats.items()}
    start = replace(state, seats=seats).amend("Warden", known=first).amend("Ogre", known=second)
    issue, answer, random = GAME.moves["challenge"], GAME.moves["answer"](), Random(1)
    turns = [
        (
            seats[2],
            issue(actor="Warden", against="Ogre", kind="attack", what="x", skill="Strike"),
            seats[1],
        ),
        (
            seats[1],
            issue(actor="Ogre", against="Warden", kind="attack", what="x", skill="Club"),
            seats[2],
        ),
    ]
    fights, wins, attacks = 1000, 0, 0
    for _ in range(fights):
        known, turn = Knowledge(start, start), 0
        while all(each.active for each in known.truth.identities.values()):
            actor, attack, reactor = turns[turn % 2]
            for seat, move in ((actor, attack), (reactor, answer)):
                _, known = follow(GAME, known, GAME.decide(known.truth, seat, move), random)
            turn += 1
        wins, attacks = wins + turn % 2, attacks + turn
    solved = duel(first, second, Rules())
    assert wins / fights == pytest.approx(float(solved.prospect.first_wins), abs=0.04)
    assert attacks / fights == pytest.approx(float(solved.prospect.attacks), rel=0.04)
    drawn = sum(2 * rounds * chance for rounds, chance in solved.rounds.items())
    assert drawn == pytest.approx(
        float(solved.prospect.attacks + solved.prospect.first_wins), rel=0.01
    )


def test_a_duellist_picks_the_skill_that_fells_soonest_though_it_lands_less_often():
    skills = Skill("Jab", 4, "cunning"), Skill("Maul", 3, "cunning")
    heavy = Enhancement("Heavy", "hits", 3, "Maul", superior=True)
    fighter = Sheet("A", skills=skills, enhancements=(heavy,))
    assert duel(fighter, ready_made.CHARACTERS[2], Rules()).attacks[0].choice.skill == "Maul"


def test_a_fight_that_nobody_can_win():
    wall = Sheet("Wall", enhancements=(Enhancement("Thick", "bonus", 20, "Defend", superior=True),))
    assert duel(wall, wall, Rules()).endless == 1
    assert duel(ready_made.CHARACTERS[0], wall, Rules()).endless == 0


def outlook(play, seat="Red", **declared):
    attack = {
        "actor": "Warden",
        "against": "Ogre",
        "kind": "attack",
        "what": "x",
        "skill": "Strike",
    }
    return play.preview(seat, "challenge", **attack | declared)["lines"][1:]


def test_the_table_shows_the_chance_from_what_the_seat_may_know():
    weak, strong = Bridge(), Bridge(ogre={"attributes": {"stature": 9}})
    assert outlook(weak) == outlook(strong)
    chance = odds.success(Pool(3, 1), Pool(2, 2), Rules())
    assert outlook(weak) == [f"You would beat an ordinary foe {float(chance):.0%} of the time."]
    weak("GM", "show", name="Ogre")
    chance = odds.success(Pool(3, 1), Pool(2, 1), Rules())
    assert outlook(weak) == [
        f"Your chance is {float(chance):.0%} against Ogre, if they answer as usual."
    ]
    chance = odds.success(Pool(3, 1), Pool(2, 5), Rules(), False)
    assert f"{float(chance):.0%} if it is difficult" in outlook(weak, against=[])[-1]
    weak("GM", "odds", shown=False)
    assert outlook(weak) == []


def test_the_table_does_not_count_what_would_keep_it_waiting():
    lucky = [{"name": "Lucky", "effect": "reroll", "amount": 30, "superior": True}]
    play = Bridge({"skills": [STRIKE | {"rating": 60}], "enhancements": lucky})
    assert outlook(play, against=[])[1:] == [
        "There are too many dice to count the odds here. The lab can."
    ]


def test_a_duel_uses_ordinary_enhancements_and_names_what_it_leaves_out():
    plain = Sheet("Plain", attributes=Attributes(stature=1), skills=(Skill("Axe", 3, "stature"),))
    traits = (
        Enhancement("Keen", "bonus", 2, "Axe"),
        Enhancement("Rage", "hits", limit="scene"),
        Enhancement("Salve", "heal"),
    )
    keen = replace(plain, name="Keen", enhancements=traits)
    first, second = Fight(keen, plain).run(Rules()).data(), duel(plain, keen, Rules()).prospect
    assert first["first_wins"] > second.second_wins > 0.7
    assert first["left_out"] == {
        "Keen": ["Rage (it has a limit)", "Salve (nobody heals)"],
        "Plain": [],
    }


@pytest.mark.parametrize("seed", range(5))
def test_bots_fight_to_the_end_with_random_traits_as_often_as_the_duel_says(seed):
    random = Random(seed)
    effects = ["bonus", "dice", "reroll", "force_reroll", "hits", "follow_up", "actions", "armour"]

    def fighter(name):
        traits = tuple(
            Enhancement(effect, effect, superior=effect == "actions" or random.random() < 0.5)
            for effect in random.sample(effects, 3)
        )
        return Sheet(name, "medium", Attributes(stature=1), (Skill("Axe", 3, "stature"),), traits)

    one, other = fighter("One"), fighter("Other")
    rules = Rules(criticals="off", degrees=random.choice(["off", "next_die"]))
    leading, following = duel(one, other, rules).prospect, duel(other, one, rules).prospect
    expected = float(leading.first_wins + following.second_wins) / 2
    tally = GAME.playtest(party=(one,), foes=(other,)).tally(GAME, rules, range(160))
    assert tally["wins"] / 160 == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize("seed", range(12))
def test_whole_fights_with_any_traits_end_with_one_side_down(seed):
    random = Random(seed)

    def fighter(name):
        traits = tuple(
            Enhancement(
                effect,
                effect,
                random.randint(1, 2),
                superior=effect == "actions" or random.random() < 0.3,
                limit=random.choice([None, None, *LIMITS]),
                any_die="reroll" in effect and random.random() < 0.5,
            )
            for effect in random.sample([each for each in EFFECTS if each != "companion"], 4)
        )
        powers = (Preternae("Power", **{random.choice(["hits", "heals"]): 1}, targets=1),)
        skills = (Skill("Axe", random.randint(1, 4), "stature"),)
        return Sheet(name, "major", Attributes(stature=1), skills, traits, powers)

    rules = Rules(
        criticals=random.choice(["v4", "extra_tens"]), degrees=random.choice(["off", "next_die"])
    )
    fights = GAME.playtest(party=(*map(fighter, "AB"),), foes=(*map(fighter, "XY"),))
    tally = fights.tally(GAME, rules, range(5))
    assert (tally["undecided"], tally["fighters"]) == (0, 10)
    assert tally["down"] >= 2 * (5 - tally["wins"])
