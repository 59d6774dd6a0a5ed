"""What the lab says of a flawed game, held against sums that share no code with it."""

from fractions import Fraction
from itertools import product

import pytest

import stakes
from stakes.rulebook.lab.checking import findings_of

HEIST = """title = "Heist"
house_rules = { Target = 9, Toll = { value = 0, max = 3 } }
ratings.Skills = { names = ["Nerve", "Hands", "Charm"], max = 3, budget = 3 }
resources.Luck = { start = 2, max = 2 }
resources.Heat = { max = 4, past_max = { text = "Caught.", out = true } }
picks.Crew.options.Ace.gives = { Nerve = 3 }
picks.Crew.options.Fixer.gives = { Hands = 1, Charm = 2 }

[moves.Sneak]
ask.Skill = { from = ["Nerve", "Hands"] }
ask.Prepared = {}
ask.Push = { cost = "luck -= 1" }
ask.Swagger = { cost = "luck -= 1" }
roll = "total = 2d6 + skill + prepared + push + toll; Clean: total >= target; Caught: otherwise"
changes = "heat += 4 * toll"
outcome = { Clean.result = "win", Caught = { result = "loss", do = "heat += 1" } }

[moves.Gossip]
roll = "1d6"

[moves.Bribe]
cost = "luck -= 3"
"""


def at_least(target):
    return Fraction(sum(a + b >= target for a, b in product(range(1, 7), repeat=2)), 36)


def session(skill):
    """By hand: the wins and the rolls expected of one player in 8 scenes, and of being out."""
    wins = rolls = 0
    chances = {(2, 0): Fraction(1)}  # by luck and heat
    for _ in range(8):
        after = {}
        for (luck, heat), chance in chances.items():
            sneaks = chance / 2 * (heat <= 4)
            clean = at_least(9 - skill - (luck > 0))
            wins, rolls, left = wins + sneaks * clean, rolls + sneaks, max(0, luck - 1)
            for state, share in (
                ((luck, heat), chance - sneaks),
                ((left, heat), sneaks * clean),
                ((left, heat + 1), sneaks * (1 - clean)),
            ):
                after[state] = after.get(state, 0) + share
        chances = after
    return wins, rolls, sum(chance for (_, heat), chance in chances.items() if heat > 4)


@pytest.fixture
def file(tmp_path):
    def written(text=HEIST):
        (path := tmp_path / "game.toml").write_text(text, encoding="utf-8")
        return str(path)

    return written


def test_a_playtest_agrees_with_sums_by_hand_and_says_what_was_never_used(file):
    played = stakes.playtest(file(), sessions=1_000, jobs=1)
    figures, (ace, fixer) = played["variants"][0]["figures"], (session(3), session(1))
    for key, expected in {
        "wins": (ace[0] + fixer[0]) / (ace[1] + fixer[1]),
        "wins of Ace": ace[0] / ace[1],
        "out": (ace[2] + fixer[2]) / 2,
    }.items():
        assert figures[key]["value"] == pytest.approx(expected, abs=2 * figures[key]["margin"])
    assert played["findings"][0].startswith("Sneak wins ")
    assert any(finding.startswith("Ace is ahead") for finding in played["findings"])
    tables = {table["title"]: table["rows"] for table in played["exhibits"]}
    assert tables["What each spend is worth by itself, to Ace"] == (
        ("Sneak: Push", "Luck 2 → 1", "72.2%", "83.3%"),
    )
    assert [(name, why[:24]) for name, why in tables["Never used"]] == [
        ("Swagger (in Sneak)", "It does not better the o"),
        ("Bribe", "It was never allowed: It"),
    ]


def test_the_search_for_exploits_finds_a_free_bonus(file):
    (loophole,) = stakes.exploits(file(), sessions=40, jobs=1)["loopholes"]
    assert "“Prepared” costs nothing, and betters the odds: wins go from 72% to 83%" in loophole


@pytest.mark.parametrize(
    ("flaw", "told"),
    [
        (
            """[moves.Flee]
            ask.Way.options = { Roof = "heat += 1", Street = "heat += 2; luck -= 1" }""",
            "“Roof” is always better than “Street”",
        ),
        (
            """[resources.Coin]
            [resources.Gems]
            [moves.Buy]
            cost = "coin -= 2"
            do = "gems += 1"
            [moves.Sell]
            cost = "gems -= 1"
            do = "coin += 3\"""",
            "can make Buy and Sell again and again, for Coin +1 each time",
        ),
        (
            """[resources.Debt]
            [moves.Climb]
            ask.Borrow = { cost = "debt += 1" }
            roll = "total = 1d6 + borrow; Up: total > 3; Down: otherwise"
            outcome.Up.result = "win\"""",
            "“Borrow” has a cost that never tells",
        ),
    ],
)
def test_a_planted_flaw_is_found_and_no_other(flaw, told):
    sound = (
        HEIST.replace("ask.Prepared = {}", "ask.Prepared.on_trust = true") + "do = 'charm += 0'\n"
    )
    assert findings_of(sound) == ([], [])
    (warning,) = findings_of(sound + flaw).warnings
    assert told in warning.cause


def test_tuning_does_not_meet_its_aim_by_putting_everyone_out(file):
    options = {"among": ["toll"], "sessions": 60, "jobs": 1}
    assert stakes.tune(file(), "wins>70%", **options)["rules"] is None
    assert stakes.tune(file(), "wins>70%", bold=True, **options)["rules"] == {"toll": 1}
    assert stakes.tune(file(), "wins>70%", sessions=60, jobs=1)["rules"] == {"target": 8}


def test_several_rolls_stand_side_by_side(run):
    status, out, _ = run("odds 3d6 4d6kh3")
    assert (status, out.split(",")[0]) == (0, "4d6kh3 is highest")
    assert run("odds 2d6 -1d4")[1].startswith("It comes to 4.50 on average")


SHOP = """title = "Shop"
resources.Coin = { start = 3 }
table.resources.Heat = { max = 4, at_max = { do = "end game" } }
lists.Gear.values = { Price = {}, Bonus = {} }
[lists.Gear.options]
Pole = { Price = 1, Bonus = 1 }
Lamp = { Price = 3, Bonus = 1 }
Launch = { Price = 90, Bonus = 3 }
[moves]
Buy.ask.Item = { new = "Gear", cost = "coin -= this.price" }
Sell = { ask.Item.from = "Gear", do = "coin += 2; lose item" }
"""


def playtest_of(text, tmp_path, run, flags=""):
    (tmp_path / "book.toml").write_text(text)
    status, out, _ = run(f"playtest {tmp_path / 'book.toml'} {flags}")
    assert status == 0
    return " ".join(out.split())


def test_bots_sell_nothing_that_they_do_not_have(tmp_path, run):
    told = playtest_of(SHOP.replace("start = 3", "start = 0"), tmp_path, run)
    assert "ends a session with Coin 0.0" in told
    assert "There is nothing to choose for Item" in told


def test_a_shop_is_searched_for_profit_and_for_bad_buys(tmp_path, run):
    found = " ".join(str(finding) for finding in findings_of(SHOP))
    assert "again and again, for Coin +1" in found
    assert "“Pole” does all that “Lamp” does, and costs less" in found
    assert "Launch (in Buy)" in playtest_of(SHOP, tmp_path, run)


def test_a_playtest_says_how_often_the_game_ends(tmp_path, run):
    text = f'{SHOP.partition("Buy.")[0]}Shout.do = "heat += 1"'
    told = playtest_of(text, tmp_path, run)
    assert "The game ends within 100% of game sessions: Heat fills in 100%" in told
