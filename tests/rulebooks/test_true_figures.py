"""What a designer is told of late spends, free boxes, rolled starts and missing opponents."""

from stakes.files import table_files
from stakes.lab import real_play
from stakes.lab.page.comparing import Comparison, compare
from stakes.rulebook import Rulebook
from stakes.rulebook.house_rules import Rules
from stakes.rulebook.lab.characters import first_sheet
from stakes.rulebook.lab.odds import rows_of
from stakes.rulebook.sheets import handouts

SHOES = """title = "Shoes"
[resources.XP]
start = 8
[characters]
Meg = {}
[moves.Try]
ask.Learn = { cost = "xp -= 1", bot = "xp > 4" }
roll = "1d6"
outcome."4+".result = "win"
outcome."3-".result = "loss"
do = "ask Learn"
"""


def test_a_playtest_counts_it():
    game = Rulebook()
    tally = game.playtest(players=1, scenes=8).tally(game, Rules(SHOES), range(5))
    assert (tally["try_made"], tally["try_learn"]) == (40, 20)


def test_a_tables_figures_count_it(server):
    table = server.table("rulebook", "GM", "Ann", rulebook=SHOES)
    table.move("Ann", "pick", name="Meg")
    for learns in (True, False, True, True):
        table.move("Ann", "attempt", name="Try")
        table.move("Ann", "answer", choices={"learn": learns})
    report = real_play.report(table_files.read(table.get("GM", "/export").content))
    assert report.data()["figures"]["try_learn"]["value"] == 3 / 4


def test_a_move_that_lacks_an_opponent_says_so(server):
    table = server.table(
        "rulebook", "GM", "Ann", rulebook=SHOES.replace('"1d6"', '"their_die = 1d6"')
    )
    prompts = table.move("Ann", "pick", name="Meg")["prompts"]
    (blocked,) = (prompt["blocked"] for prompt in prompts if prompt["label"] == "Try")
    assert blocked == "It needs someone else to be against, and there is none."


FURY = """title = "Fury"
[resources.Will]
start = "3d6"
[moves.Hit]
ask.Fury = "+4"
roll = "1d6 + 4 * fury"
outcome."6+".result = "win"
outcome."5-".result = "loss"
"""


def test_a_comparison_says_that_bots_left_a_free_box_unticked():
    priced = FURY.replace('"+4"', '{ cost = "will -= 1" }')
    answer = compare(Comparison({"version 1": FURY, "version 2": priced}, 720))
    assert "the playtest of version 1 is without Fury" in str(answer)
    assert "version 2 is without" not in str(answer)


def test_a_printed_sheet_leaves_room_for_what_is_still_to_be_rolled():
    (blank,) = handouts.sheets(Rules(FURY).book, {})
    assert blank.sections[0].rows == (("Will", ""),)


def test_a_spend_that_throws_more_dice_is_counted_as_a_reroll_is():
    rules = Rules("""title = "A"
resources.Luck = { start = 2 }
[moves.Go]
ask.Retry = { after = true, cost = "luck -= 1" }
roll = "first = 1d6; again = (retry)d6; Yes: if(retry, again, first) >= 4; No: otherwise"
outcome = { Yes.result = "win", No.result = "loss" }
""")
    rows = rows_of(rules, first_sheet(rules.book), rules.book.moves["Go"], 1)
    assert [(row.label, float(row.odds["Yes"])) for row in rows] == [
        ("As it stands", 0.5),
        ("With Retry, once on a loss", 0.75),
    ]
