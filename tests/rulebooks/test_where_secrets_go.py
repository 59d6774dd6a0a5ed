"""Two tables differ only in a secret. By whatever way it goes, a player is sent the same."""

import msgspec
import pytest
from rulebook_table import RulebookTable

from stakes.core.seats import hears
from stakes.rulebook.lab.checking import problems_of

BOOK = """title = "Twins"
[ratings.Stats]
names = ["Might"]
max = 20
[kinds.Monster]
ratings.Stats = {{ names = ["Might"], max = 20, seen_by = "gm" }}
traits.Powers = {{ max = 20, seen_by = "gm" }}
derived.Reach = "might + 1"
resources.Rage = {{ seen_by = "gm", max = 1, past_max.do = 'make "Use" with amount = excess' }}
[gm.resources.Doom]
seen_by = "gm"
[foes]
Ogre = {{ kind = "Monster", Might = {secret}, Powers = ["Venom {secret}"] }}
[moves.Try]
by = "players"
against = "foes"
ask.Threat = {{ who = "gm", from = "opponent.Powers" }}
ask.Guess = {{ who = "gm", max = 20, secret = true }}
do = '''
{way}
ask Threat, Guess
'''
[moves.Weigh]
alone = false
do = "let heft = opponent.might"
[moves.Use]
alone = false
ask.Amount = {{ given = true, max = 99 }}
{use}
"""
WAYS = [
    'make "Use" with amount = opponent.might',
    'make "Use" with amount = their_might + 1',
    'make "Use" with amount = opponent.reach',
    'make "Use" with amount = sum(foes, might)',
    'make "Use" with amount = highest(opponent.powers)',
    'make "Use" with amount = 1d4 + opponent.might',
    'let amount = opponent.might; make "Use"',
    'let some = opponent.might; let amount = 0; amount += some; make "Use"',
    'let amount = 2\nif opponent.might > 15: amount = 3\nmake "Use"',
    'let amount = 2\nif opponent.might > 15: let spare = 1\nelse: amount = 3\nmake "Use"',
    'let foe = best(foes, 1); make "Use" with amount = foe.might',
    'for each power in opponent.powers: make "Use" with amount = power',
    'make "Weigh"; make "Use" with amount = weigh.heft',
    'ask Threat; make "Use" with amount = threat',
    'ask Guess; make "Use" with amount = guess',
    "opponent.rage += opponent.might",
]
USES = [
    'ask.Ready = "A pause, so that the move is stored."',
    'roll = "pool = (amount)d6; Hit: highest(pool) > 0; Miss: otherwise"',
    'roll = "die = 1d(amount); other = 1d6; Hit: die < 30; Miss: otherwise"',
    'roll = "total = 1d6 + amount; Hit: 1+"\nask.Push = { after = true }',
    'do = "doom += 1d(amount) + 1d6"',
    'do = "doom += 1d6 + amount"',
]


def played_out(play, secret):
    """Every die shows 1, and every answer is the usual one."""
    while not play.is_quiet:
        for seat in play.seats:
            for prompt in play.prompts(seat, "faces"):
                play(seat, "faces", faces=[1] * prompt["fields"][0]["count"])
            if play.prompts(seat, "spend"):
                play.spend(seat)
            if prompts := play.prompts(seat, "answer"):
                play.answer(seat, **{"guess": secret} if "Guess" in str(prompts) else {})


def sent_to(name, play):
    table = play._table
    seat = next(seat for seat in table.seats.values() if seat.name == name)
    events = (event for entry in table.log.entries for event in entry.events)
    return [msgspec.json.encode(event) for event in events if hears(seat, event.audience)]


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("way", WAYS)
def test_a_player_is_sent_nothing_that_differs_with_a_foes_secret(way, use):
    twins = []
    for secret in (13, 17):
        twins.append(play := RulebookTable(BOOK.format(secret=secret, way=way, use=use), Ana={}))
        play("GM", "quick_start")
        before = len(sent_to("Ana", play))
        play.make("Ana", "Try", against="Ogre")
        played_out(play, secret)
        assert "cannot settle" not in play.told("GM")
    assert sent_to("Ana", twins[0])[before:] == sent_to("Ana", twins[1])[before:]


SECRETS = """title = "Secrets"
[ratings.Stats]
names = ["Might"]
[kinds.Monster]
ratings.Stats = { names = ["Might", "Armour"], max = 20, seen_by = "gm" }
resources.HP = { start = 9, seen_by = "gm" }
[foes]
Ogre = { kind = "Monster", Might = 13, Armour = 2 }
[moves.Lift]
when = "might > 0"
roll = "1d6 + might; Up: 5+; Stuck: otherwise"
[moves.Hit]
roll = "total = 1d6 + might; Hit: total > opponent.armour; Miss: otherwise"
outcome.Hit.do = "opponent.hp -= max(0, 1d8 - opponent.armour)"
[moves.Duel]
ask.Feint = { who = "opponent", max = 20, secret = true }
ask.Guard = { max = 20 }
"""


@pytest.fixture
def play():
    play = RulebookTable(SECRETS, Ana={"Might": 2}, Bo={})
    play("GM", "quick_start")
    return play


def test_a_name_that_is_secret_only_on_a_foe_can_decide_a_players_button():
    assert problems_of(SECRETS) == []
    ((_, cause),) = problems_of(SECRETS.replace('"might > 0"', '"opponent.might > 0"'))
    assert cause.startswith("Players cannot see Might")


@pytest.mark.parametrize(
    ("seat", "move", "choices", "odds"),
    [
        ("Ana", "Lift", {}, "Up 67% · Stuck 33%"),
        ("Ana", "Hit", {"against": "Bo"}, "Hit 100%"),
        ("Ana", "Hit", {"against": "Ogre"}, "The odds turn on a secret."),
        ("GM", "Lift", {"who": "Ogre"}, "Up 100%"),
    ],
)
def test_odds_are_shown_to_whoever_knows_all_that_they_turn_on(play, seat, move, choices, odds):
    assert play.preview(seat, "attempt", name=move, choices=choices)["lines"] == [odds]


def test_a_player_throws_their_own_damage_but_is_not_told_what_gets_past_secret_armour(play):
    play.make("Ana", "Hit", against="Ogre")
    for face in (4, 7):
        play("Ana", "faces", faces=[face])
    assert play.of("Ogre", "hp") == 4
    assert play.told("Bo").endswith("Hit (6). Ana rolls.")


def test_an_opponents_secret_answer_is_kept_from_whoever_makes_the_move(play):
    play.make("Ana", "Duel", against="Bo")
    play.answer("Bo", feint=19)
    assert [b"19" in b"".join(sent_to(seat, play)[-6:]) for seat in ("Bo", "Ana")] == [True, False]


def test_a_secret_that_is_rolled_for_a_players_sheet_is_thrown_by_the_gm():
    text = 'title = "A"\nresources.Curse = { start = "1d13", seen_by = "gm" }\nmoves.Wait = {}'
    play = RulebookTable(text, Ana={})
    play("GM", "faces", faces=[11])
    assert play.of("Ana", "curse") == 11
    assert [seat for seat in play.seats if b'"sides":13' in b"".join(sent_to(seat, play))] == ["GM"]


@pytest.mark.parametrize(
    "steps",
    [
        "if opponent.might > 9: opponent.hp -= 1d10\nelse: opponent.hp -= 1d4",
        'draw "Damage" at opponent.might',
    ],
)
def test_dice_that_a_secret_picks_are_thrown_behind_the_screen(steps):
    table = 'seen_by = "gm"\n1-9.do = "opponent.hp -= 1d4"\n"10+".do = "opponent.hp -= 1d10"'
    move = f"[moves.Stab]\ndo = '''{steps} '''\n[tables.Damage]\n{table}"
    play = RulebookTable(SECRETS + move, Ana={})
    play("GM", "quick_start")
    play.make("Ana", "Stab", against="Ogre")
    play("GM", "faces", faces=[7])
    assert (play.of("Ogre", "hp"), "d10" in str(play.log("Ana")[-2:])) == (2, False)


@pytest.mark.parametrize("use", USES)
def test_a_secret_can_answer_an_ask_that_is_on_the_players_form(use):
    text = BOOK.format(secret=13, way=WAYS[0], use=f"ask.Duck = {{}}\n{use}")
    play = RulebookTable(text.replace("given = true", "min = 1"), Ana={})
    play("GM", "quick_start")
    play.make("Ana", "Try", against="Ogre")
    played_out(play, 13)
    assert not any("13" in event.decode() for event in sent_to("Ana", play))
