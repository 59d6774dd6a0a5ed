"""Each shortcut gives what the long way gives, at twin tables with the same dice."""

import re
from random import Random

import pytest
from fuzzing import MORE
from personae_table import Bridge
from playing import Play

from stakes.games.personae.challenges.resolution import pool_of
from stakes.games.personae.odds.chances import success
from stakes.rules.lab import percent

MAIL = {"name": "Mail", "effect": "armour"}
CHARM = {"name": "Charm", "effect": "bonus", "amount": 3, "limit": "scene"}
FOES, HEROES = ("Imp", "Ogre", "Wolf"), ("Ash", "Birch")


def fighter(name, random):
    return {
        "name": name,
        "attributes": {"stature": random.randint(0, 1), "prowess": random.randint(0, 2)},
        "skills": [
            {"name": "Axe", "rating": random.randint(2, 5), "attribute": "prowess"},
            {"name": "Defend", "rating": random.randint(3, 4)},
        ],
        "enhancements": random.sample([MAIL, CHARM, {"name": "Keen"}], random.randint(0, 3)),
    }


def melee(seed):
    """A fight in which every sheet is known, and Red's two are close to shock."""
    random = Random(seed)
    play = Play("personae", "GM", "Red", rules={"creation": "free"}, seed=seed)
    for name in (*HEROES, *FOES):
        play("Red" if name in HEROES else "GM", "identity", **fighter(name, random))
    for name in FOES:
        play("GM", "show", name=name)
    for name in HEROES:
        play("GM", "correct", identity=name, shock=random.randint(0, 1))
    play("GM", "fight", order=[*FOES, *HEROES])
    return play


def as_its_form_starts(play, seat):
    """Send the next reactor's own form untouched, if any is waiting."""
    for prompt in play.prompts(seat, "answer"):
        if "reactor" in prompt["given"]:
            values = {each["name"]: each["value"] for each in prompt["fields"] if "value" in each}
            return play(seat, "answer", **values, **prompt["given"])
    return None


def tapped(play, seat, label):
    prompt = next(each for each in play.view(seat)["prompts"] if each["label"].startswith(label))
    return play(seat, prompt["move"], **prompt["given"])


def outcome(play):
    """With every pool and face, and the habits that the next forms will start from."""
    events = (event for entry in play.log("GM") for event in entry["events"])
    compared = [event for event in events if event["event"] == "compared/1"]
    return compared, play.state(), play._table.log.knowledge.truth.habits


def sweep(play, actor="Imp", against=HEROES):
    attack = {"kind": "attack", "what": "sweeps", "skill": "Axe", "against": list(against)}
    play("GM", "challenge", actor=actor, **attack)


def gang_up(play):
    play("GM", "attack_together", actors=list(FOES), against=["Ash"])


@pytest.mark.parametrize("seed", range(12 * MORE))
@pytest.mark.parametrize(("attack", "label"), [(sweep, "Answer for all"), (gang_up, "Answer all")])
def test_answering_for_several_is_answering_for_each(attack, label, seed):
    short, long = melee(seed), melee(seed)
    for play in (short, long):
        attack(play)
    tapped(short, "Red", label)
    while as_its_form_starts(long, "Red"):
        pass
    assert outcome(short) == outcome(long)


@pytest.mark.parametrize("seed", range(12 * MORE))
def test_the_odds_are_those_of_the_answer_that_the_form_will_give(seed):
    play = melee(seed)
    play("GM", "dice", dice="typed")
    attack = {"actor": "Imp", "against": "Ash", "kind": "attack", "what": "hews", "skill": "Axe"}
    shown = " ".join(play.preview("GM", "challenge", **attack)["lines"])
    play("GM", "challenge", **attack)
    as_its_form_starts(play, "Red")
    state = play._table.log.knowledge.truth
    (challenge,) = state.challenges.values()
    pools = (pool_of(state, challenge, place) for place in (0, 1))
    assert f"Your chance is {percent(success(*pools, state.rules), 0)} against Ash" in shown


@pytest.mark.parametrize("seed", range(6 * MORE))
def test_same_again_is_the_same_challenge_issued_by_hand(seed):
    short, long = melee(seed), melee(seed)
    attack = {"actor": "Ash", "against": "Wolf", "kind": "attack", "skill": "Axe"}
    for play in (short, long):
        play("GM", "correct", identity="Ash", shock=0, hits=0)
        play("Red", "challenge", what="hews", **attack)
        as_its_form_starts(play, "GM")
    short("Red", "again", actor="Ash")
    long("Red", "challenge", what="Uses Axe.", **attack)
    assert outcome(short) == outcome(long)


@pytest.mark.parametrize("seed", range(20 * MORE))
def test_the_short_story_tells_every_point_that_changed_hands(seed):
    random, rivals = Random(seed), ("GM", "Blue", "Green")
    play = Play("starflower", "GM", "Red", "Blue", "Green", rules={"starting_points": 20})
    for seat in ("Red", *rivals):
        play(seat, "character", name=f"{seat}’s heir")
    play("Red", "act", character="Red’s heir", text="takes the crown")
    for seat in rivals:
        play(seat, "challenge", character=f"{seat}’s heir", action=1, strength=random.randint(1, 5))
    while offers := play.state()["offers"]:
        offer = random.choice(offers)
        move = random.choice(["reject", "reject", "accept", "withdraw"])
        play(offer["proposer"] if move == "withdraw" else "Red", move, offer=offer["id"])
    told = dict.fromkeys(play.state()["points"], 20)
    recap = play.in_short("Red")
    for payer, payee, points in re.findall(r"(\w+) pays (\w+) (\d+)", recap):
        told[payer] -= int(points)
        told[payee] += int(points)
    assert told == play.state()["points"]


def test_a_limited_trait_used_once_leaves_the_armour_on_afterwards():
    play = Bridge({"enhancements": [MAIL, CHARM]})
    play.club()
    play("Red", "answer", skill="Defend", enhancement="Charm")
    play.win(succeeds=False)
    play.club()
    as_its_form_starts(play, "Red")
    assert play.story()[-1] == "Warden answers with Defend, Mail."


@pytest.mark.parametrize("move", ["heal", "stabilise"])
def test_a_sole_patient_is_named_on_the_form(move):
    play = Bridge({"enhancements": [{"name": "Salve", "effect": "heal"}]})
    play("GM", "correct", identity="Ogre", hits=9, shock=4)
    (prompt,) = play.prompts("Red", move)
    (patient,) = (each for each in prompt["fields"] if each["name"] == "identity")
    # A page hides a choice of one only if that one is its value.
    assert ([each["value"] for each in patient["options"]], "value" in patient) == (["Ogre"], False)
