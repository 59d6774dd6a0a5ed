"""The order in which answers take effect, neighbours, the fallen, and the GM's own dice."""

from random import Random

import pytest
from rulebook_table import RulebookTable

from stakes.rulebook.house_rules import Rules
from stakes.rulebook.lab.bots import Bots, Habits
from stakes.rulebook.lab.characters import party_of
from stakes.rulebook.lab.checking import problems_of
from stakes.rulebook.lab.session import Session
from stakes.rulebook.running.machine import Listener

CARDS = """title = "Cards"
resources.Gold = { start = 1 }
traits.Keys = {}
derived.Wealth = { value = "2 * gold", shown_as = "nothing" }
[lists.Cards]
values.Place = {}
options = ["Red", "Blue", "Green"]
[moves.Go]
"""


def table(move):
    return RulebookTable(CARDS + move, Ana={}, Bo={}, Cy={})


@pytest.mark.parametrize(
    "asks",
    [
        'ask.Add = { do = "gold += 2" }\nask.Double = { do = "gold = wealth" }',
        'ask.Add = { options = { Two = "gold += 2" }, do = "gold = wealth" }\nask.Double = {}',
    ],
)
def test_the_steps_of_one_forms_answers_are_taken_in_the_order_written(asks):
    play = table(asks)
    play.make("Ana", "Go", add="Two" if "Two" in asks else True, double=True)
    assert play.of("Ana", "gold") == 6


def test_the_steps_of_a_new_thing_reach_it_even_if_it_is_a_copy():
    play = table('ask.Card = { new = "Cards", again = true, do = "this.place += cards" }')
    for _ in range(2):
        play.make("Ana", "Go", card="Red")
    assert play.of("Ana", "cards") == {"Red": {"place": 1}, "Red 2": {"place": 2}}


def test_an_ask_is_put_after_the_steps_that_change_what_it_offers():
    play = table('ask.One = { new = "Cards" }\nask.Two = { new = "Cards" }')
    play.make("Ana", "Go")
    assert play.buttons("Ana") == ["Blue", "Green"]


def test_a_move_with_no_roll_needs_something_to_choose():
    play = table('ask.Key = { from = "Keys" }\ndo = "lose key; gold += 2"')
    play.refuses("nothing to choose for Key", "Ana", "attempt", name="Go")


def test_neighbours_are_those_still_in_action():
    play = table('do = "on_my_left.gold += 1; on_my_right.gold += 10; out = 1"')
    play.make("Ana", "Go")
    play.make("Cy", "Go")
    assert [play.of(name, "gold") for name in ("Ana", "Bo", "Cy")] == [1, 13, 11]


def test_the_fallen_can_be_counted_and_raised():
    raising = 'ask.Whom = { from = "fallen" }\ndo = "gold = 5 * fallen; whom.out = 0"'
    play = table(f'do = "out = 1"\n[moves.Raise]\n{raising}')
    play.make("Bo", "Go")
    play.make("Ana", "Raise")
    assert (play.of("Ana", "gold"), play.of("Bo", "out")) == (5, False)


@pytest.mark.parametrize(
    "move",
    [
        'do = "gold = count(players, out)"',
        'do = "for each one in friends where gold > 0 and out: gold += 1"',
        'ask.Whom = { from = "characters", where = "out = 1" }',
    ],
)
def test_a_search_for_the_fallen_where_there_are_none_is_a_fault(move):
    ((_, cause),) = problems_of(CARDS + move)
    assert "write fallen" in cause
    assert problems_of(CARDS + move.replace("out", "not out")) == []


def test_the_gm_throws_the_gms_dice_and_a_players_reroll_leaves_them():
    roll = 'roll = "mine = 1d6; gm_dark = 1d6; Win: mine > gm_dark; Lose: otherwise"'
    play = table(f"ask.Again = {{ after = true, reroll = true }}\n{roll}")
    play.make("Ana", "Go")
    play("Ana", "faces", faces=[2])
    play("GM", "faces", faces=[4])
    play.spend("Ana", "Again")
    play("Ana", "faces", faces=[5])
    assert (play.is_quiet, "Win." in play.told("Bo")) == (True, True)


@pytest.mark.parametrize(
    ("move", "advice"),
    [
        ('do = "gain cards "Red""', "'single marks'"),
        ('outcome.Hit = { do = "say "Ow"" }', "'single marks'"),
        ('do = "say "{gold}""', "'single marks'"),
        ("[moves.Try it]", '[moves."Try it"]'),
        ('roll = "pool = 3d6; count(pool >= 4)"', "count(pool, 4, 6)"),
        ('ask."Their luck" = {}', "means the opponent’s"),
    ],
)
def test_a_habit_from_elsewhere_is_told_what_to_write(move, advice):
    ((_, cause),) = problems_of(CARDS + move)
    assert advice in cause


@pytest.mark.parametrize(
    ("move", "moment"),
    [
        ('ask.Amount = { max = 3 }\ncost = "gold -= amount"', "the move is paid for"),
        ('ask.Amount = { max = 3 }\nwhen = "gold >= amount"', "the move is offered"),
        ('ask.Bet = { max = "amount" }\nask.Amount = { max = 3 }', "this is asked"),
        ('ask.Bet = { cost = "gold -= amount" }\ndo = "let amount = 1d6"', "this is asked"),
        ('ask.Bet = { only_if = "amount > 3" }\nroll = "amount = 1d6"', "this is asked"),
        ('ask.Amount = { from = "Keys", when = "amount > 0" }', "this is asked"),
        ('ask.Way.options.Up.when = "amount"\nask.Amount = { max = 3 }', "this is asked"),
        ('do = "let amount = gold"\nroll = "1d6 + amount"', "the dice are rolled"),
        ('ask.Amount = { max = 3 }\ndo = "ask Amount"\nroll = "1d6 + amount"', "the dice are"),
    ],
)
def test_a_name_that_is_read_before_it_has_a_value_is_a_fault(move, moment):
    ((_, cause),) = problems_of(CARDS + move)
    assert cause.startswith(f"“amount” has no value yet when {moment}")


def test_a_sum_on_a_copy_of_a_chosen_rating_leaves_the_sheet_alone():
    steps = 'do = "let dice = skill; dice += 1; gold = dice"'
    play = table(f'ask.Skill = {{ from = "Skills" }}\n{steps}\n[ratings]\nSkills = ["Wit"]')
    play.make("Ana", "Go")
    play.make("Ana", "Go")
    assert play.of("Ana", "wit", "gold") == (0, 1)


def test_a_name_for_someone_can_be_given_to_someone_else():
    steps = "let top = me\nfor each one in friends where gold > 1: top = one\ntop.gold += 10"
    play = table(f'do = """{steps}"""')
    play.set("Bo", gold=2)
    play.make("Ana", "Go")
    assert [play.of(name, "gold") for name in ("Ana", "Bo")] == [1, 12]


def test_each_thing_that_reaches_a_limit_at_once_sets_off_its_trigger():
    fuses = '[lists.Fuses.values]\nLit = { max = 1, at_max.do = "gold += 1; lose thing" }'
    play = table(f"do = 'fuses.lit += 1'\n{fuses}")
    play.set("Ana", lists={"fuses": [{"name": "Short"}, {"name": "Long"}]})
    play.make("Ana", "Go")
    assert play.of("Ana", "gold", "fuses") == (3, {})


@pytest.mark.parametrize("path", ["cards.place", "players.gold"])
def test_many_numbers_are_not_read_as_one(path):
    ((_, cause),) = problems_of(f'{CARDS}do = "gold = {path}"')
    assert f"Write sum({path.replace('.', ', ')})" in cause


SPELL = """ask.Power = { min = 1, max = 3 }
ask.Card = { from = "Cards", where = "place >= power", cost = "this.place -= power" }
cost = "gold -= 1"
do = "gold += 5"
"""


def test_a_move_is_called_off_if_a_later_choice_has_nothing_on_offer():
    play = table(SPELL)
    play.set("Ana", lists={"cards": [{"name": "Red", "place": 1}]})
    play.make("Ana", "Go", power=2)
    assert (play.of("Ana", "gold"), "nothing to choose for Card" in play.told()) == (1, True)


@pytest.mark.parametrize("asks", [SPELL, 'ask.Card.from = "Cards"\ndo = "gold += 5"'])
def test_a_move_that_another_makes_is_passed_over_for_want_of_a_choice(asks):
    asks = asks.replace('cost = "gold -= 1"', "")
    play = table(f"""do = 'make "Cast"; gold += 1'\n[moves.Cast]\n{asks}""")
    play.make("Ana", "Go")
    if not play.is_quiet:
        play.answer("Ana")
    assert play.of("Ana", "gold") == 2


def test_the_fallen_have_moves_of_their_own_and_no_others():
    moves = """do = "out = 1"
[moves.Pray]
by = "fallen"
do = "gold += 1"
[moves.Wake]
by = "fallen"
on = "scene end"
do = "out = 0"
"""
    play = table(moves)
    assert play.buttons("Ana", "attempt") == ["Go"]
    play.make("Ana", "Go")
    assert play.buttons("Ana", "attempt") == ["Pray"]
    play.refuses("out of action", "Ana", "attempt", name="Go")
    play.make("Ana", "Pray")
    play("GM", "scene")
    assert play.of("Ana", "gold", "out") == (2, False)


def test_an_options_condition_reads_an_earlier_answer():
    shots = 'Head = { when = "aim >= 2" }, Leg = { when = "aim < 2" }'
    play = table(f"ask.Aim = {{ max = 3 }}\nask.Shot.options = {{ {shots} }}")
    play.make("Ana", "Go", aim=3)
    assert play.buttons("Ana") == ["Head"]


@pytest.mark.parametrize(
    ("most", "down", "up"),
    [
        ("4 - 4 * cards", 'gain cards "Red"', "lose cards"),
        ("4 - doom", "doom += 9", "doom = 0"),
    ],
)
def test_a_max_that_falls_by_any_means_cuts_its_resource_for_good(most, down, up):
    hp = f'[resources.HP]\nstart = 4\nmax = "{most}"\nat_zero.do = "gold += 5"'
    text = CARDS.replace("resources.Gold = { start = 1 }", "table.resources.Doom = {}")
    moves = f"do = '{down}'\n[moves.Up]\ndo = '{up}'\n{hp}\n[resources.Gold]"
    play = RulebookTable(text + moves, Ana={})
    play.make("Ana", "Go")
    play.make("Ana", "Up")
    assert (play.of("Ana", "hp", "gold"), "HP 4 → 0" in play.told()) == ((0, 5), True)


@pytest.mark.parametrize(
    "steps",
    [
        "pick.card.place += 2; gold = pick.card.place",
        "let mine = pick.card; mine.place += 2; gold = mine.place",
        'make "Raise" with card = pick.card; gold = sum(cards, place)',
    ],
)
def test_what_another_move_has_chosen_is_still_that_thing(steps):
    choosing = 'alone = false\nask.Card = { from = "Cards" }'
    others = f'[moves.Pick]\n{choosing}\n[moves.Raise]\n{choosing}\ndo = "card.place += 2"'
    play = table(f"do = 'make \"Pick\"; {steps}'\n{others}")
    play.set("Ana", lists={"cards": [{"name": "Red", "place": 3}]})
    play.make("Ana", "Go")
    play.answer("Ana")
    assert play.of("Ana", "gold", "cards") == (5, {"Red": {"place": 5}})


def test_bots_make_the_moves_of_the_fallen_only_once_they_are_out():
    rules = Rules(f'{CARDS}do = "out = 1"\n[moves.Pray]\nby = "fallen"\ndo = "gold += 1"')
    for seed in range(5):
        luck = Random(seed)
        session = Session(rules, party_of(rules.book), Bots(luck, luck, Habits()), Listener(), luck)
        player = session.players[0]
        for _ in range(3):
            session.act(player, session.foes[0])
        assert player.read("gold") == 3
