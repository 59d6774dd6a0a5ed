"""What a designer writes by habit does what it seems to, or is refused with what to write."""

import pytest
from rulebook_table import RulebookTable

from stakes.rulebook.lab.checking import findings_of

BOOK = """title = "Habits"
ratings.Stats = ["Wit", "Grit"]
resources.Gold = { max = 99 }
texts.Motto = "What do you say?"
table.resources.Doom = { max = 3 }
lists.Kit = {}
flags.Moods = ["Sad", "Glad"]
[moves.Go]
"""
TURN = '\n[moves.Turn]\nask.Way.options = { Near = "gold += 1", Far = "gold += 2" }'


def gold_after(move):
    """Ana has Wit 2, and every die shows 4."""
    play = RulebookTable(BOOK + move, Ana={"Wit": 2}, Bo={})
    play.make("Ana", "Go")
    while prompts := play.prompts("Ana", "faces"):
        (dice,) = prompts[0]["fields"]
        play.throw([min(4, dice["most"])] * dice["count"])
    return play.of("Ana", "gold")


@pytest.mark.parametrize(
    ("steps", "gold"),
    [
        ("if 2d6 >= 7: gold = 1", 1),
        ("if 3d6 <= 10: gold = 1", 0),
        ("if wit + 1d20 >= 15: gold = 1", 0),
        ("if (2d6) <= 4: gold = 1", 0),
        ("if 2d6cs<=4: gold = 1", 1),
        ("gold = 2d6>=7", 1),
        ("gold = 5d6>=4", 5),
        ('motto = "Onward"; if motto = "onward": gold = 1', 1),
        ('if motto != "Onward": gold = true', 1),
        ("if grit: gold = 1\nelif wit: gold = 2", 2),
        ('motto = "{2d6+1}"; gold = motto is "2d6+1"', 1),
        ('motto = "Go"; gold = motto is "Stay" or "Go"', 1),
        ("let friend = best(friends, 1); gold = (friend = me) + 2 * (friend != me)", 2),
        ('motto = "Go"; let friend = best(friends, 1); gold = motto = friend.motto', 0),
        ('motto = "Go"; gold = motto is me.motto', 1),
        ('players.motto = "Go"; gold = count(players, motto is "Go")', 2),
        ('gain players.kit "Map"; gold = sum(players, kit)', 2),
        ('sad = 1; gold = (moods has "Sad") + 2 * (moods has "Glad")', 1),
        ("for each one in players where one.wit = 0: gold += 1 + one.grit", 1),
        ("for each one in players where one is not me: gold += 1 + one.wit", 1),
        ("gold = count(stats, this > 1)", 1),
        ("gold = wit.max", 5),
        ("stats += 1; gold = wit + grit", 4),
        ('motto = "{2 * wit}"; gold = motto is "4"', 1),
    ],
)
def test_steps_do_what_they_seem_to(steps, gold):
    assert gold_after(f"do = '''{steps} '''") == gold


@pytest.mark.parametrize(
    ("move", "gold"),
    [
        ('roll = "Hit: 2d6 >= 7; Miss: otherwise"\noutcome.Hit.do = "gold = 1"', 1),
        ('ask.Die = { options = ["d4", "d8"], usual = "d8" }\ndo = "gold = die"', 8),
        (f"""do = 'make "Turn" with way = "Far"'{TURN}""", 2),
        ('ask.Aa.options = ["X", "Y"]\nask.Bb.options = ["X"]\ndo = "gold = aa is bb"', 1),
        ('ask.Aid.options = { Nobody = {}, Much = 3 }\ndo = "gold = 5 + aid"', 5),
        (
            """do = 'draw "Aa"'\n[tables.Aa]\n1 = { do = 'draw "Bb"' }\n"""
            '[tables.Bb]\n1 = "x"\n2 = "y"\n3-4.do = "gold = 1"\n5 = "z"',
            1,
        ),
        ('do = "die += 1; gold = die"\n[ratings.Dice]\nnames = ["Die"]\ndice = true', 6),
        (
            """do = 'gain bag "AXE"; gold = gained.edge'\n[lists.Bag]\n"""
            "values.Edge = {}\noptions.Axe.Edge = 4",
            4,
        ),
        (
            'do = "wit = 0"\n[resources.Will]\nstart = 2\nmax = "wit"\nat_zero.do = "gold = 7"',
            7,
        ),
        (
            'do = "xp += 10"\n[resources.XP]\nmax = 3\n'
            'at_max.do = "gold += 1; xp = 0; xp += excess"',
            3,
        ),
        ("""do = 'draw "Aa"; gold = aa'\n[tables.Aa]\n1-3 = "x"\n4-6.value = 30""", 30),
        ("""do = 'draw "Aa" at 9; gold = aa'\n[tables.Aa]\n1-3 = "x"\n4-6 = "y" """, 9),
        ('ask.Pal = { from = "players", where = "pal.wit < 1" }\ndo = "gold = pal is not me"', 1),
        ('ask.Stat = { from = "Stats", where = "stat < 1" }\ndo = "gold = 5 + stat"', 5),
        ('ask.Stat.from = "Stats"\ndo = "gold = sum(players, this.stat + 2 * me.stat)"', 10),
        ('ask.Edge = { options = [-1, 0, 2], usual = "2" }\ndo = "gold = edge"', 2),
        ('roll = "die = 1d6; sum_up = die + wit; Hit: 6+; Miss: 5-"\ndo = "gold = sum_up"', 6),
    ],
)
def test_rolls_and_options_mean_what_they_seem_to(move, gold):
    assert gold_after(move) == gold


@pytest.mark.parametrize(
    ("move", "advice"),
    [
        ('do = "if 3d6 >= 5: gold = 1"', "Write 3d6 >= (5) for the total, or 3d6cs>=5"),
        ('do = "if wit = 1 or 3: gold = 1"', "Write each test in full"),
        ('roll = "Hit: wit + 1d20 >= 15; Miss: otherwise"', "Write 1d20 >= (15) for the total"),
        ('roll = "die = 1d6; edge = wit; Hit: 4+; Miss: otherwise"', "total = die + edge"),
        ('roll = "2d6"\noutcome."2+".do = "gold = result"', "“result” is not known"),
        ('do = "let pool = 3d6; gold = highest(pool)"', "top = highest(pool)"),
        ('do = "gold = 1 and wit = 1"', "with ; between"),
        ('ask.Pals = { from = "friends", several = 2 }\ndo = "gold = pals.wit"', "sum(pals, wit)"),
        ('ask.Stat = { who = "players", from = "Stats" }\ndo = "stat += 1"', '"this += 1"'),
        ("""do = 'draw "Luck"'\n[tables.Luck]\n2-6 = "Bad"\n7-12 = "Good" """, 'roll = "2d6"'),
        ('roll = "1d6"\noutcome."1+" = "gold += 1"', "would only be told"),
        ('[table.resources.Tide]\nat_zero = "doom += 1"', "would only be told"),
        ("""do = 'job = "Cok"'\n[picks]\nJob = ["Cook"]""", "Did you mean “Cook”?"),
        (f"""do = 'make "Turn" by friends'{TURN}""", "for each one in friends"),
        (f"""do = 'make "Turn" with way = "Fur"'{TURN}""", "Did you mean “Far”?"),
        (f"""do = 'make "Turn"'{TURN}\ndo = "their_gold += 1" """, "needs an opponent"),
        (f'do = "gold = turn.way"{TURN}', 'without the step make "Turn"'),
        ("""ask.Stat.from = "Stats"\ndo = 'gold = stat is "Witt"'""", "Did you mean “Wit”?"),
        ('ask.Bet = { max = 3, cost = "gold -= bet" }', "write what one costs"),
        ("ask.Bet = { min = 1 }", "To ask for a number"),
        ('do = "let top = highest(players, wit); top.gold += 1"', "let top = best("),
        ('against = "foes"\nask.Opponent = { from = "foes", where = "wit" }', "Take out one"),
        ('do = "gold = me"', "is someone, and this needs a number"),
        ("do = '''\nif 2d6 <= 6: gold = 1\nelse: gold = 2'''", "2d6 <= (6)"),
        ('do = "table.gold += 1"', "Neither the table nor the GM has “gold”"),
        ('do = "gold.max += 1"', "Make it a formula"),
        ('roll = "pool = 3d6"\ndo = "gold = matches(pool)"', "top = matches(pool)"),
        ('ask.Gun.options = ["1d6", "2d6"]\ndo = "gold += gun"', "are not thrown"),
        ('do = "wit.gold += 1"', "“wit” is a value, and has no “gold”"),
        ('ask.Stat.from = "Stats"\ndo = "gold = sum(players, stat)"', "Write this.stat"),
        ('do = "if wit: gold = 1 else: gold = 2"', "a line of its own"),
        ('roll = "die = 1d6; Hit: die = 4-5; Miss: otherwise"', "die >= 4 and die <= 5"),
        ('[traits.Skills]\nstart = "Do anything"', 'on = "creation"'),
        ("[flags.Hurt]\nmax = 3", "“max” does nothing for flags"),
        ('ask.Stat = { from = "Stats", max = 2 }', "“several” in place of “max”"),
        ("ask.Help = { takers = 2 }", "is for volunteers"),
        ('do = "motto = 3"', 'motto = "some words"'),
        ('do = "players.gold = gold.max"', "for each one in players: one.gold ="),
        ('by = "gm"\ndo = "doom += 1; gold += 1"', "players.gold"),
        ('[table.resources.Tide]\nat_zero.do = "doom += wit"', "players.wit"),
    ],
)
def test_what_would_silently_do_something_else_is_a_fault(move, advice):
    ((_, cause),) = findings_of(BOOK + move).problems
    assert advice in cause


@pytest.mark.parametrize(
    ("move", "doubt"),
    [
        ('ask.Help = { who = "any friend", cost = "gold -= 1" }', "Write own.gold"),
        ('text = "You find {1d6} coins."', "let coins = 1d6"),
        ('on = "scene end"\ndo = "out = 0"\n[moves.Wait]', 'by = "fallen"'),
        ('do = "gold = hide"\nby = "players"\n[kinds.Beast.resources.Hide]', "opponent.hide"),
        ("""do = 'gain bag "Bow"'\n[lists.Bag]\noptions.Bow.do = "gold += 1" """, "does not take"),
        ('about = "Spend {gold}."', "shows {gold} as it is"),
        ('do = "gold += d66"', "1d6*10+1d6"),
        ('do = "for each one in players: gold += 1"', "never names “one”"),
        ('roll = "Big: 2d6 >= 12; Hit: 2d6 >= 7; Miss: otherwise"', "its own dice afresh"),
        ('roll = "Hit: 3d6>=5; Miss: otherwise"', "holds if any die qualifies"),
    ],
)
def test_what_may_be_meant_is_warned_of_at_its_line(move, doubt):
    assert [line for line, cause in findings_of(BOOK + move).warnings if doubt in cause] == [9]


def test_a_triggers_opponent_is_whoever_set_it_off():
    hp = '[resources.HP]\nstart = 1\nat_zero.do = "opponent.gold += 5"'
    play = RulebookTable(f'{BOOK}do = "opponent.hp -= 1"\n{hp}', Ana={}, Bo={})
    play.make("Ana", "Go", against="Bo")
    assert [play.of(name, "gold") for name in ("Ana", "Bo")] == [5, 0]
