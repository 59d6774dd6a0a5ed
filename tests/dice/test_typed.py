"""Dice as people type them."""

import json
import re
from collections import Counter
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
        ("(1d6+1)*10", ["(1d6+1)x10", "(1d6+1) times 10", "(1d6 plus 1) ✕ 10"]),
        ("4d6kh3", ["4d6 drop lowest", "4d6 best 3", "4d6, drop the lowest die", "4d6 keep 3"]),
        ("4d6kh3", ["best 3 of 4d6", "4d6 (drop lowest)", "4d6 keep the three highest for STR"]),
        ("2d20kh1+2", ["2d20 keep highest plus 2", "2d20 highest + 2", "higher of 2d20 + 2"]),
        ("2d20kl1", ["2d20 take the lower", "2d20 drop highest", "2W20 worst 1"]),
        ("2d6-1", ["2d6 — 1", "2d6‐1", "2d6 ― 1", "2d6 minus 1", "2d6 fire minus 1", "2d6 ➖ 1"]),
        ("3d6+1d4", ["3W6+W4", "3к6 + 1д4", "3t6+t4", "3k6+k4", "3 W6 + 1w4 Schaden"]),
        ("2d20kl1+5", ["1d20+5 (disadvantage)"]),
        ("(2d6)>=7", ["{2d6}>=7", "{2d6+1}>=8", "{1d6+1d6}>=7"]),
        ("(1d6>=4)+(1d8>=4)", ["{1d6,1d8}>=4", "{1d6+1d8}>=4"]),
        ("4dF", ["4d{-1,0,1}", "4d{-1..1}", "4d{1, 0, −1}"]),
        ("1d20", ["1d20 attack!", "1d20 keep watch", "1d20 high jump", "1d20 half-orc lore"]),
        ("2d20kh1+5", ["output [highest 1 of 2d20]+5", "[highest 1 of 2d20] + 5", "5 + 1@2d20"]),
        ("5d30dh2dl2-5", ["output [middle 1 of 5d30] - 5"]),
        ("(2d6)>=7", ["output 2d6 >= 7", 'AIM: 7 \\ a remark \\ output 2d6 > AIM - 1 named "x"']),
        ("2d{0,0,0,1,2}", ["F: {0:3, 1..2} output 2dF", "D: d{0:3, {1, 2}} output 2dD"]),
        ("4d6kh3+4d6kh3", ["output 2d[highest 3 of 4d6]"]),
        ("3d6>=5", ["output [count {5..6} in 3d6]", "output 3d(d6 > 4)"]),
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
        ("1d6 extra damage # for the 2nd hit", "7/2", "extra damage for the 2nd hit"),
        ("2d6 damage output", "7", "damage output"),
        ("4d6 # drop lowest", "14", "drop lowest"),
        ("d{0,0,1,1,2,3} boost", "7/6", "boost"),
        ("3d{-1,0,0,2}", "3/4", ""),
        ('N: 2 output Nd6 named "[N] dice"', "7", "2 dice"),
        ("1d20+5 vs goblin", "31/2", "vs goblin"),
        ("1d20 Zoë’s two-handed axe 🔥", "21/2", "Zoë’s two-handed axe 🔥"),
        ("3d10>=6f1", "6/5", ""),
    ],
)
def test_words_are_a_label(typed, mean, label):
    assert (stakes.odds(typed).mean, roll(typed, Random(1)).label) == (Fraction(mean), label)


@pytest.mark.parametrize(
    "typed",
    ["1d8 Cure Wounds - level 2", "1d20+5 -dc 15", "1d20 -b 2", "1d20 mit Vorteil", "4d6 ! fire"],
)
def test_another_dice_bots_remark_or_option_is_refused(typed):
    with pytest.raises(stakes.Refusal):
        stakes.odds(typed)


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
        ("half 4d6", "write 4d6/2. If the words only name the roll, put them after a #"),
        *((f"4d6 {word}", "4d6/2") for word in ("halved", "halbiert", "пополам", "減半")),
        *((f"2d6 {word}", "(2d6)*2") for word in ("doubled", "twice", "mal zwei", "el doble")),
        *(
            (f"2d6 {words}", "2d6+2")
            for words in ("moins un", "плюс 1", "加一", "fire x2", "DC 15")
        ),
        ("1d8 reroll 1s", "1d8ro1"),
        ("2d6 exploding", "2d6!"),
        ("4d6 without the smallest", "4d6kh3"),
        ("2d6 and two", "the number that you mean"),
        ("2d6+1 fire, on a 6 it burns", "after a #"),
        *(
            (f"2d6 {word} 1d4", f"“{word}” stands between two parts")
            for word in ("and", "or", "und")
        ),
        ("2d6 & 1d4", "“&” cannot come here. Join the parts"),
        ("2d6²", "“6²” cannot be read"),
        ("6k3", "6d3 to some, and 6d10kh3 to others"),
        ("d{}", "List whole numbers"),
        ("d{1..5000}", "1,000 faces"),
        ("d{2,2}!", "never stop"),
        ("output [explode d6]", "Write 1d6!!"),
        ("output (d6-4)/2", "rounds towards 0"),
        ("output {1,2} + d6", "AnyDice program"),
        ("output [middle 1 of 4d6]", "5d6dh1dl2"),
        ("loop N over {1..3} { output Nd6 }", "sweep"),
        ("function: f { result: 1 } output [f]", "as a mechanic"),
        ("A: d6 " + "A: A+A " * 40 + "output A", "too long"),
        ("output " + "(" * 500, "can nest"),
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


@pytest.mark.parametrize(
    ("typed", "note"),
    [
        ("6d(4d6kh3)", "6x4d6kh3"),
        ("{2d6}>=5", "leave out the braces"),
        ("aa = 2d6 and 1d4", "write +"),
    ],
)
def test_where_rollers_differ_a_note_gives_the_other_spelling(typed, note):
    assert note in stakes.odds(typed).notes[0]


@pytest.mark.parametrize(
    "typed",
    ["3d{0,0,1,4}kh2", "2d{-2,1,1,3}ro1", "2d{0,1,1,5}rr<=0", "3d{0,2,2}>=2", "d{-3,-1,-1}min0"],
)
def test_own_faces_are_counted_as_they_are_rolled(typed):
    random, found = Random(1), stakes.odds(typed)
    rolled = Counter(roll(typed, random).totals[0] for _ in range(1_500))
    assert rolled.keys() <= found.weights.keys()
    assert all(abs(rolled[value] / 1_500 - found.chance(value)) < 0.04 for value in found.weights)


def test_own_faces_are_read_by_a_mechanic_and_explode():
    found = stakes.odds("pool = 2d{0,0,1,3}; pair: matches(pool) = 2; other: otherwise")
    assert found.chance("pair") == Fraction(6, 16)
    assert stakes.odds("d{0,2,2}!", depth=1).weights == {0: 3, 2: 2, 4: 4}


def test_several_outputs_stand_side_by_side(run):
    program = 'output 2d6 named "Sword" output d12 named "Axe"'
    both = json.loads(run(f"odds '{program}' --json")[1])["outputs"]
    assert [(one["label"], one["mean"]) for one in both] == [("Sword", "7"), ("Axe", "13/2")]
    assert re.fullmatch(r"Sword \d+, Axe \d+", roll(program, Random(1)).verdict)
    with pytest.raises(stakes.Refusal, match="2 outputs"):
        stakes.odds(program)


def test_a_rulebook_takes_words_and_own_faces_with_real_dice():
    book = """
        title = "T"
        ratings.Stats.names = ["Grit"]
        characters.Ada.Grit = 0
        moves.Try.roll = "total = 3d{0,0,5} drop lowest plus 1"
    """
    play = Play("rulebook", "GM", "Red", rulebook=book, dice="typed")
    play("Red", "pick", name="Ada")
    play("Red", "attempt", name="Try")
    assert play.prompts("Red", "faces")[0]["about"].endswith("1 is 0, 2 is 0, 3 is 5")
    play("Red", "faces", faces=[3, 1, 2])
    assert "6" in play.story()[-1]
