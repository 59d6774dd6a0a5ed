"""Dice as people type them."""

import json
import re
from fractions import Fraction
from random import Random

import pytest
from playing import Play

import stakes
from stakes.dice.typed_rolls import roll


@pytest.mark.parametrize(
    ("plain", "spellings"),
    [
        ("1d20+5", ["/r 1d20+5", "/roll d20 + 5", "!roll 1d20+5", "[[1d20+5]]", "/r1d20+5"]),
        ("2d20kh1+5", ["1d20+5 adv", "1d20adv+5", "d20 + 5 with advantage", "adv 1d20+5 stealth"]),
        ("2d20kl1+1d4", ["1d20+1d4 dis", "1d20+1d4 Disadvantage"]),
        ("{2d6,2d6}kh1", ["2d6 adv", "2d6 sneak adv", "2d6 advantage", "2d6 hit at advantage"]),
        ("4dF", ["4dF create an advantage", "4dF no adv", "4dF take advantage of him"]),
        ("1d20", ["1d20 adv dis", "1d20 [adv]", "1d20 disarm", "1d20 advance"]),
        ("5d10>=8", ["5d10 t8", "5d10t8", "5d10 T 8"]),
        ("3d10cs>=6f<=2", ["3d10 t6 f2", "3d10>=6f<3"]),
        ("2d10!cs>=8", ["2d10>=8!", "2d10 t8 e10", "2d10>=8x"]),
        ("3d6!", ["3d6e6", "3d6 e", "3d6 ie6", "3d6x", "3d6x>=6"]),
        ("{1d6,1d8}kh1", ["(1d6,1d8)kh1", "max(1d6,1d8)", "MAX (d6, d8)"]),
        ("{1d6,3}kh1+{1d6,3}kh1", ["2d6min3", "2d6mi3", "2d6 min 3"]),
        ("{1d6,4}kl1", ["1d6max4", "1d6ma4", "min(1d6,4)"]),
        ("1d3", ["ceil(1d6/2)", "round(1d6/2)", "floor((1d6+1)/2)", "ceil(1d6/2+1)-1"]),
        ("(1d20+5)>=15", ["1d20+5>=15", "1d20+5 >= 3*5", "not 1d20+5<15"]),
        ("4d6kh3", ["6x4d6kh3", "6#4d6kh3", "4d6pl1", "(4d6)kh3", "4d6kh3sd"]),
        ("(1d6+1)*10", ["(1d6+1)x10"]),
    ],
)
def test_other_spellings_mean_what_they_do_elsewhere(plain, spellings):
    def chances(text):
        found = stakes.odds(text)
        return {value: found.chance(value) for value in found.weights}

    assert {each: chances(each) for each in spellings} == dict.fromkeys(spellings, chances(plain))


@pytest.mark.parametrize(
    ("typed", "mean", "label"),
    [
        ("1d20+6 dex save", "33/2", "dex save"),
        ("1d20+5 [fire]", "31/2", "fire"),
        ("2d6 # sneaking, 3rd try", "7", "sneaking, 3rd try"),
        ("1d8 acid + 1d6[fire] + 2", "10", "acid fire"),
        ("attack: 1d20", "21/2", "attack"),
        ("1d20 ref save", "21/2", "ref save"),
        ("1d20 dr check", "21/2", "dr check"),
        ("1d6 extra damage for the 2nd hit", "7/2", "extra damage for the 2nd hit"),
        ("1d20+5 vs goblin", "31/2", "vs goblin"),
        ("1d20 Zoë’s two-handed axe 🔥", "21/2", "Zoë’s two-handed axe 🔥"),
        ("3d10>=6f1", "6/5", ""),
    ],
)
def test_words_are_a_label(typed, mean, label):
    assert (stakes.odds(typed).mean, roll(typed, Random(1)).label) == (Fraction(mean), label)


@pytest.mark.parametrize("typed", ["1d20+5 for d6 damage", "1d20+5 [fire] d6", "(2) and so d4"])
def test_a_label_never_runs_a_number_into_a_die(typed):
    with pytest.raises(stakes.Refusal):
        stakes.odds(typed)


@pytest.mark.parametrize(
    ("typed", "note"),
    [
        ("Strong: 2d6+1>=10; Weak: 2d6+1>=7; Miss: otherwise", "rolls its own dice afresh"),
        ("aa = 2d6; Hit: highest(aa) = 5 or 6; Miss: otherwise", "“or 6” tests nothing"),
    ],
)
def test_a_likely_slip_in_a_mechanic_gets_a_note(typed, note):
    assert note in stakes.odds(typed).notes[0]


@pytest.mark.parametrize(
    ("typed", "mean", "other"),
    [
        ("3d6<=12", "3", "(3d6)<=12"),
        ("4dF>=2", "0", "(4dF)>=2"),
        ("1d20+1d4>=15", "21/2", "(1d20+1d4)>=15"),
        ("1d100<=45+10", "209/20", "(1d100)<=55"),
        ("1d6+1d8 k1", "8", "{1d6,1d8}kh1"),
        ("2d6+1d8kl2", "23/2", "{2d6+1d8}kl2"),
        ("2d6!k1", "161/36", "2d6!!k1"),
        ("{2d6,d8}k2", "23/2", "{2d6+d8}k2"),
        ("d66", "67/2", "1d6*10+1d6"),
        ("d666", "667/2", "1d6*100+1d6*10+1d6"),
        ("+d20", "21/2", "2d20kh1"),
        ("-d20", "-21/2", "2d20kl1"),
    ],
)
def test_a_doubtful_spelling_keeps_its_value_and_gives_the_other(typed, mean, other):
    found = stakes.odds(typed)
    assert (found.mean, found.notes[0].endswith(f"{other}.")) == (Fraction(mean), True)
    assert [it for it in stakes.odds(other).notes if "write" in it] == []


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("1d10x10", "write 1d10*10, and to explode, write 1d10!10"),
        ("1d20 + str + 2", "“str” is not known"),
        ("4d6 hk3", "“hk” cannot come here"),
        ("1d20 then 1d6", "Join the parts"),
        ("21x1d6", "from 1 to 20 times"),
        ("20x60d6", "at most 1,000 dice"),
        ("ceil(1d6/2*3)", "rounds one division"),
        ("2d6min2!", "both explode and"),
    ],
)
def test_what_could_mislead_is_refused(typed, why):
    with pytest.raises(stakes.Refusal, match=re.escape(why)):
        roll(typed, Random(1))


def test_a_repeat_rolls_each_afresh(run):
    rolled = json.loads(run("roll 6x4d6kh3 --seed 1 --json")[1])
    kept = [sum(die["value"] for die in it["dice"] if die["kept"]) for it in rolled["thrown"]]
    assert (rolled["totals"], len(kept), len(set(kept)) > 1) == (kept, 6, True)


def test_a_command_that_is_said_at_the_table_is_rolled_with_its_notes():
    play = Play("sealed", "GM", "Red", "Blue")
    play("Red", "say", text="/r 3d6<=12 luck", to="GM")
    (line,) = (each["line"] for each in play.log("GM")[-1]["lines"])
    assert line["text"] == "Red rolls 3d6<=12 luck for GM: 3"
    assert ("(3d6)<=12" in str(line["facts"]), "3d6" in str(play.story("Blue"))) == (True, False)
    play("Red", "say", text="/gmroll 7d1")
    assert (play.story("GM")[-1], "7d1" in str(play.story("Blue"))) == (
        "Red rolls 7d1 for GM: 7",
        False,
    )
    play.refuses("ends too soon", "Red", "say", text="/roll 3d")
    play("Red", "say", text="//rude remark")
    play("Red", "roll", dice="pool = 2d1\nsnake eyes: pool = 2\nother: otherwise")
    assert play.story()[-2:] == [
        "Red",
        "Red rolls pool = 2d1; snake eyes: pool = 2; other: otherwise → snake eyes",
    ]
