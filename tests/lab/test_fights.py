"""Personae's quick fights, and the advice that comes of them."""

from collections import Counter
from random import Random

import msgspec
import pytest
from playing import Play

import stakes
from stakes.catalogue import find_game
from stakes.core.forms.house_rules import amend
from stakes.games.personae.bots import tactics
from stakes.games.personae.bots.playtest import PersonaePlaytest
from stakes.games.personae.cast.identities import CAST
from stakes.games.personae.consequences import turns
from stakes.games.personae.encounters.skirmish import MOST_ROUNDS, Entrant, Skirmish
from stakes.games.personae.encounters.steps import StartFight
from stakes.games.personae.sheets import building
from stakes.games.personae.sheets.ready_made import BY_NAME
from stakes.games.personae.sheets.sheet import Attributes, Sheet, Skill
from stakes.games.personae.sheets.traits import Enhancement, Preternae
from stakes.rules import Evening

GAME = find_game("personae")
BUSY = Sheet(
    "Busy",
    attributes=Attributes(1, 1, 2, 1, 1, 2),
    skills=(Skill("Flail", 4, "cunning"),),
    enhancements=(
        Enhancement("Quick", "actions", superior=True),
        Enhancement("Jinx", "force_reroll", superior=True, keep_better=True, any_die=True),
        Enhancement("Fury", "follow_up", 2, limit="scene"),
    ),
    preternae=(Preternae("Mend", heals=2, limit="encounter"),),
)


def at_a_table(party, foes, rules, order, luck):
    """The same fight through the table's own moves, with the same dice."""
    evening = Evening(GAME, rules, 1, "", PersonaePlaytest.observe)
    names = [each.name for each in (*party, *foes)]
    evening.move(evening.gm, CAST.move("import", sheets=(*party, *foes)))
    for each in party:
        evening.move(evening.gm, CAST.move("reassign", name=each.name, seat="Player 1"))
    fighting = [names[n] for n in order if not (*party, *foes)[n].obstacle]
    evening.move(evening.gm, StartFight(tuple(fighting)))
    attacks, rounds = Counter(), 0
    while (turn := turns.current(evening.public)) and turn[1] <= MOST_ROUNDS:
        seat = evening.public.seats[evening.public.identities[turn[0]].seat]
        state = evening.known_to(seat)
        actor, everyone = state.identities[turn[0]], (state.identities[names[n]] for n in order)
        if not (targets := [it for it in everyone if it.active and state.opposed(actor, it)]):
            break
        if heal := tactics.heal_a_friend(state, seat, actor):
            evening.move(seat, heal)
            continue
        attacks[actor.name] += 1
        evening.dice.seed(luck << 16 | names.index(actor.name) << 8 | attacks[actor.name])
        target = targets[int(evening.dice.random() * len(targets))]
        evening.move(seat, tactics.attack(state, actor, target))
        state, rounds = evening.known_to(seat := state.seats[target.seat]), turn[1]
        for challenge, _, side in state.unanswered():
            evening.move(seat, tactics.answer(state, challenge, side))
    ended = [(it.harm, it.criticals) for it in map(evening.public.identities.get, names)]
    return ended, rounds, +Counter(evening.tally)


@pytest.mark.parametrize("seed", range(40))
def test_a_quick_fight_goes_die_for_die_as_it_does_at_a_table(seed):
    random = Random(seed)
    choices = {
        "die": (4, 10),
        "read": ("highest", "best_two"),
        "ties": ("next_die", "reactor", "actor", "reroll"),
        "criticals": ("extra_tens", "every_ten", "v4", "off"),
        "degrees": ("off", "next_die"),
        "inoperative_at": (3, 4),
        "effect_cap": (None, 1),
        "forced_rerolls": ("stand", "keep_worse"),
    }
    rules = amend(GAME.start.rules, {name: random.choice(it) for name, it in choices.items()})
    sheets = [*BY_NAME.values(), BUSY, BUSY, BY_NAME["Mother Quill"]]
    sides = (tuple(random.choices(sheets, k=3)) for _ in "ab")
    party, foes = PersonaePlaytest(party=next(sides), foes=next(sides)).sides(rules)
    order, seen = random.sample(range(6), 6), Counter()
    entrants = [Entrant(each, n >= 3) for n, each in enumerate((*party, *foes))]
    fight = Skirmish(entrants, rules, seed, count=seen.update).fight(order)
    quick = [(each.harm, each.criticals) for each in fight.fighters], fight.rounds, +seen
    assert quick == at_a_table(party, foes, rules, order, seed)


def test_balance_finds_the_number_that_a_playtest_bears_out():
    sides = {"party": ["Pike", "Tam"], "foes": ["Bridge guard"]}
    found = stakes.study("personae", "balance", win=0.6, fights=300, **sides)
    chances = {
        n: stakes.playtest("personae", party=sides["party"], foes=[f"{n} Bridge guard"], jobs=1)
        for n in range(found["count"] - 1, found["count"] + 2)
    }
    wins = {n: it["variants"][0]["figures"]["wins"]["value"] for n, it in chances.items()}
    assert min(wins, key=lambda n: abs(wins[n] - 0.6)) == found["count"]
    assert found["wins"] == pytest.approx(wins[found["count"]], abs=2 * found["margin"])


def test_the_best_builds_are_legal_and_as_strong_as_they_are_said_to_be(monkeypatch):
    monkeypatch.setattr(building, "MOST_SPREADS", 6)
    found = stakes.study("personae", "builds", top=1)
    for n, build in enumerate((*found["builds"], *found["nonviolent"])):
        Play("personae", "GM", "Red").move("Red", "identity", **build["sheet"] | {"name": f"{n}"})
    best = found["builds"][0]
    against_pike = stakes.study("personae", "duel", first="Pike", second=best["sheet"])
    assert min(best["fights"], against_pike["second_wins"]) > 0.95
    assert found["attributes"]["knowledge"] == pytest.approx({"fights": 0, "challenges": 0})
    assert found["attributes"]["stature"]["fights"] > 0.2
    assert found["traits"]["Armour"]["challenges"] == pytest.approx(0)


def test_the_chorus_alone_sees_how_a_fight_is_likely_to_go():
    play = Play("personae", "GM", "Red")
    play("Red", "pick", name="Isaude")
    foes = [msgspec.to_builtins(BY_NAME[it]) for it in ("The Drowned Ferryman", "Bridge guard")]
    play("GM", "import", sheets=foes, hidden=True)

    def outlook(move, **fields):
        return " ".join(play.preview("GM", move, **fields).get("lines", ()))

    assert "Nobody is likely to fall" in outlook("prepare_scene", title="A", cast=["Bridge guard"])
    assert "to fall: Isaude" in outlook("fight", order=["Isaude", "The Drowned Ferryman"])
    assert "lines" not in play.preview("Red", "prepare_scene", title="A", cast=["Bridge guard"])
    play.refuses("both sides can act", "GM", "size_up")
    play("GM", "fight", order=["Bridge guard", "Isaude"])
    seen = play.story("Red")
    chances = []
    for shock in (0, 2):
        play("GM", "correct", identity="Isaude", shock=shock, hits=shock)
        play("GM", "size_up")
        chances.append(int(play.story()[-1].split()[3].rstrip("%")))
    assert chances[0] > chances[1] + 5
    assert not any("wins" in line for line in play.story("Red")[len(seen) :])


def test_an_effect_cap_counts_each_effect_once_however_it_is_spread():
    traits = [{"name": it, "effect": "bonus", "amount": 2, "superior": True} for it in "AB"]
    plain = {"name": "Plain", "skills": [{"name": "Hit", "attribute": "sta"}]}
    one = {**plain, "enhancements": [traits[0] | {"amount": 1}]}
    capped, single = (
        stakes.study("personae", "duel", {"effect_cap": 1}, first=it, second="Pike")["first_wins"]
        for it in ({**plain, "enhancements": traits}, one)
    )
    assert capped == single


def test_a_house_rule_makes_every_forced_reroll_keep_the_worse():
    def success(rules, **more):
        pools = {"actor": "3+2", "reactor": "3+2", "actor_force_reroll": 1}
        return stakes.study("personae", "odds", rules, **pools, **more)["success"]

    assert success({}) < success({"forced_rerolls": "keep_worse"})
    assert success({"forced_rerolls": "keep_worse"}) == success({}, actor_keep_better=True)


def test_one_who_is_healed_back_to_their_feet_takes_the_next_turn():
    play = Play("personae", "GM", "Red", "Blue")
    play("Red", "pick", name="Mother Quill")
    play("Blue", "pick", name="Pike")
    play("GM", "import", sheets=[{"name": "Foe"}])
    play("GM", "fight", order=["Mother Quill", "Pike", "Foe"])
    play("GM", "correct", identity="Pike", hits=5, shock=3)
    heal = {"helper": "Mother Quill", "identity": "Pike", "with": "Poultice"}
    assert play("Red", "heal", **heal)["turn"] == "Pike"
