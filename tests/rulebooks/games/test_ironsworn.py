"""Ironsworn, by its worked cases and exact odds."""

import pytest
from rulebook_table import RulebookTable, chances, odds

BOOK = "ironsworn"
RESULTS = ("Strong hit", "Weak hit", "Miss")
STATS = {"Edge": 2, "Heart": 3, "Iron": 2, "Shadow": 1, "Wits": 1}
STRONG, WEAK, MISS = (6, [1, 2]), (6, [1, 10]), (1, [9, 10])


@pytest.fixture
def play():
    """One player, alone."""
    return RulebookTable(BOOK, "Ana", {"with_a_gm": False}, Ana=STATS)


def roll(play, move, dice, **choices):
    play.make("Ana", move, **choices)
    play.throw(*dice)


def test_a_tie_does_not_beat_a_die_and_supply_is_the_partys():
    play = RulebookTable(BOOK, Ana=STATS, Bo=STATS)
    roll(play, "Face Danger", (4, [6, 3]), stat="Edge")
    play.answer("Ana", weak_hit_choice="Use up stores")
    assert "Weak hit (6 against 3 and 6)." in play.story()
    assert play.of("table", "supply", seat="Bo") == 4


def test_burning_momentum(play):
    play.set("Ana", momentum=7, wounded=True)
    roll(play, "Face Danger", (2, [5, 7]), stat="Edge")
    play.spend("Ana", "Burn momentum")
    assert (play.of("Ana", "momentum"), "Weak hit" in play.told()) == (1, True)


@pytest.mark.parametrize(("momentum", "result"), [(-3, "Weak hit (2"), (-2, "Strong hit (5")])
def test_negative_momentum(play, momentum, result):
    play.set("Ana", momentum=momentum)
    roll(play, "Face Danger", (3, [1, 4]), stat="Edge")
    assert result in play.told()


def test_harm(play):
    play.set("Ana", health=1)
    roll(play, "Endure Harm", (1, [6, 9]), harm=3)
    play.answer("Ana", worst="Mark wounded")
    assert play.of("Ana", "health", "momentum", "momentum_reset") == (0, -1, 1)
    play.refuses("from -6 to 9", "Ana", "adjust", name="Ana", now={"momentum": 10})


@pytest.mark.parametrize("dice", [[5, 6], [8, 9]])
def test_a_vow_from_swearing_to_fulfilling(play, dice):
    roll(play, "Swear an Iron Vow", STRONG, vow="Find the salt", peril="Dangerous")
    for _ in range(3):
        play.make("Ana", "Reach a Milestone")
    assert play.of("table", "tracks")["Find the salt"]["progress"] == 24
    roll(play, "Fulfill Your Vow", [dice])
    if dice == [5, 6]:
        assert (play.of("Ana", "experience"), play.of("table", "tracks")) == (1, {})
    else:
        play.answer("Ana", miss_choice="Recommit")
        vow = play.of("table", "tracks")["Find the salt"]
        assert (vow["rank"], vow["progress"]) == (3, 4)


def test_a_fight_turns_on_the_initiative(play):
    play.make("Ana", "Enter the Fray", called="Wolves")
    play.answer("Ana", peril="Formidable")
    play.throw(*STRONG)
    play.refuses("not a move", "Ana", "attempt", name="Clash")
    roll(play, "Strike", STRONG)
    roll(play, "Strike", WEAK, deadly_weapon=False)
    assert play.of("table", "tracks")["Wolves"]["progress"] == 4 * (3 + 1)
    play.refuses("strong hit first", "Ana", "attempt", name="End the Fight")
    roll(play, "Clash", WEAK)
    play.answer("Ana", price="Harm")
    play.throw(*WEAK)
    assert play.of("Ana", "health") == 2
    roll(play, "Clash", STRONG)
    play.answer("Ana", strong_hit_choice="Find an opening")
    assert play.of("table", "tracks")["Wolves"]["progress"] == 4 * (3 + 1 + 2 + 3)
    roll(play, "End the Fight", [[3, 7]])
    assert (play.of("table", "tracks"), play.is_quiet) == ({}, True)


def test_losses_past_the_floor_are_paid_otherwise(play):
    play.set("Ana", momentum=-6)
    play.set("The table", supply=1)
    for price, paying in (
        ("Lost momentum", "Spirit"),
        ("Lost supply", None),
        ("Lost supply", "Health"),
    ):
        play.make("Ana", "Pay the Price")
        play.answer("Ana", price=price)
        if paying:
            play.answer("Ana", pay=paying)
    assert play.of("Ana", "momentum", "spirit", "health", "flags") == (-6, 4, 4, ["Unprepared"])
    roll(play, "Resupply", (5, [1, 2]))
    assert play.of("table", "supply") == 0


def test_a_mortal_wound_faces_death_and_a_quest_lifts_the_curse(play):
    play.set("Ana", health=0)
    roll(play, "Endure Harm", MISS, harm=1)
    play.answer("Ana", worst="Roll for it")
    play.throw(10, *WEAK)
    play.answer("Ana", weak_hit_choice="Swear a vow, and be cursed")
    play.answer("Ana", quest="Ferry the drowned")
    assert play.of("Ana", "flags") == ["Cursed"]
    for _ in range(3):
        play.make("Ana", "Reach a Milestone")
    roll(play, "Fulfill Your Vow", [[1, 2]])
    assert play.of("Ana", "flags", "experience") == ([], 3)


def test_healing_oneself_takes_the_lower_stat_and_clears_the_wound(play):
    play.set("Ana", health=1, wounded=True)
    roll(play, "Heal", WEAK)
    play.answer("Ana", weak_hit_choice="It takes time")
    assert "Weak hit (7 against" in play.told()
    assert play.of("Ana", "health", "momentum", "flags") == (3, 1, [])


@pytest.mark.parametrize(("face", "told"), [(75, "No (75)."), (77, "Yes (77). Doubles.")])
def test_the_oracle(play, face, told):
    roll(play, "Ask the Oracle", [face], odds="Unlikely")
    assert told in play.told()


@pytest.mark.parametrize(("price", "dice"), [("Harm", ()), ("Roll for it", (65,))])
def test_a_foe_deals_its_rank_from_the_first(play, price, dice):
    play.make("Ana", "Enter the Fray", called="A bear")
    play.answer("Ana", peril="Extreme")
    play.throw(*MISS)
    play.answer("Ana", price=price)
    play.throw(*dice)
    assert play.of("Ana", "health") == 1


def test_a_gm_names_the_price_where_there_is_one():
    play = RulebookTable(BOOK, Ana=STATS)
    roll(play, "Face Danger", MISS)
    assert (play.buttons("Ana"), len(play.buttons("GM"))) == ([], 6)


@pytest.mark.parametrize(
    ("momentum", "expected"),
    [(2, "139/600 131/300 199/600"), (7, "229/600 47/100 89/600"), (-4, "23/120 23/60 17/40")],
)
def test_the_odds_of_an_action(momentum, expected):
    found = odds(
        BOOK, "Face Danger", STATS, now={"momentum": momentum}, stat="Edge", burn_momentum=True
    )
    assert found == chances(RESULTS, expected)


def test_the_odds_of_progress():
    vow = {"tracks": ("V",), "tracks/V\nsort": 1, "tracks/V\nprogress": 24}
    assert odds(BOOK, "Fulfill Your Vow", STATS, now=vow) == chances(RESULTS, "1/4 1/2 1/4")
