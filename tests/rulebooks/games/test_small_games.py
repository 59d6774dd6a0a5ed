"""Lasers & Feelings, 24XX and Breathless, by their worked cases and exact odds."""

from fractions import Fraction
from math import prod

import pytest
from rulebook_table import RulebookTable, chances, odds

LASERS = "lasers-and-feelings"


class TestLasersAndFeelings:
    @pytest.mark.parametrize(
        ("number", "way", "faces", "result", "has_a_question"),
        [
            (4, "Lasers", [2, 5], "Barely.", False),
            (4, "Feelings", [4, 5, 6], "Critical.", True),
            (2, "Lasers", [3], "Worse.", False),
            (2, "Lasers", [2], "Barely.", True),
        ],
    )
    def test_a_risk(self, number, way, faces, result, has_a_question):
        play = RulebookTable(LASERS, Ana={"Number": number})
        play.make("Ana", "Take a risk", way=way)
        play.answer("GM", prepared=len(faces) > 1, expert=len(faces) > 2)
        play.throw(faces)
        assert (result in play.story(), play.is_quiet) == (True, not has_a_question)
        if has_a_question:
            play.answer("Ana", question="Who is lying?")
            play.answer("GM", truth="The cook")
            assert "The cook" in play.told("Ana")

    def test_a_helper_rolls_first(self):
        play = RulebookTable(LASERS, Ana={"Number": 5}, Bo={"Number": 3})
        play.make("Ana", "Take a risk", way="Lasers")
        play("Bo", "volunteer", name="Help")
        play.answer("Bo", way="Feelings")
        play.answer("GM")
        play.throw([5])
        play.answer("GM", expert=True)
        play.throw([1, 6, 4])
        assert (play.story()[-1], play.is_quiet) == ("Success.", True)

    def test_the_ship_and_a_secret_adventure(self):
        play = RulebookTable(LASERS, Ana={})
        choices = {"strengths": ["Quick"], "problem": "Leaks"}
        play.refuses("Choose 2", "Ana", "attempt", name="Choose our ship", choices=choices)
        play.make("Ana", "Choose our ship", strengths=["Quick", "Shuttles"], problem="Leaks")
        assert [*play.of("table", "ships_strengths")] == ["Quick", "Shuttles"]
        play.make("GM", "Build an adventure", villain="The tax fleet")
        play.throw(1, 2, 3)
        assert "Threats: The tax fleet Aims: wants to wake Prizes: a moon" in play.told()
        assert "tax fleet" not in str([play.log("Ana"), play.view("Ana")])

    def test_the_odds(self):
        def chance(name, **answers):
            return odds(LASERS, "Take a risk", {"Number": 4}, name, prepared=True, **answers)

        def successes(names):
            return names["successes"]

        assert chance(successes, expert=True) == chances(range(4), "1/27 2/9 4/9 8/27")
        assert chance(successes, way="Feelings") == chances(range(3), "1/4 1/2 1/4")
        assert chance(lambda names: names["insight"] > 0, expert=True)[True] == Fraction(91, 216)


class Test24XX:
    @pytest.fixture
    def play(self):
        return RulebookTable(
            "24xx", Ana={"Skills": ["Aim d8", "Run d10"]}, Bo={"Skills": ["Run d8"]}
        )

    def test_circumstances_add_a_die(self, play):
        play.make("Ana", "Avoid a risk", skill="Aim")
        play.answer("GM", circumstances=True)
        play.answer("Ana")
        play.throw(2, 5)
        assert "Success." in play.story()

    def test_a_helper_shares_a_deadly_risk_and_gear_takes_a_hit(self, play):
        play.make("Ana", "Buy", item="Vest")
        play.make("Ana", "Avoid a risk", skill="Run")
        play("Bo", "volunteer", name="Help", choice="Run")
        play.answer("GM", ruling="Deadly", hindered=True)
        play.answer("Ana")
        play.refuses("1 to 4", "Ana", "faces", faces=[5])
        play("Ana", "faces", faces=[1])
        play("Bo", "faces", faces=[3])
        play.answer("Ana", **{"break": "Vest"})
        play.answer("Bo")
        play.answer("Bo", injury="Burnt")
        assert (play.of("Ana", "flags", "injuries"), [*play.of("Bo", "injuries")]) == (
            (["Winded"], {}),
            ["Burnt"],
        )
        play.make("GM", "Deal a hit", against="Ana", severity="It kills")
        assert "Vest" not in play.buttons("Ana")
        play.answer("Ana")
        assert play.of("Ana", "out")
        assert [prompt["place"] for prompt in play.prompts("Ana", "pick")] == ["start"]

    @pytest.mark.parametrize(("ruling", "plan"), [("Impossible", None), ("Risky", "Think again")])
    def test_only_a_risk_is_rolled_for(self, play, ruling, plan):
        play.make("Ana", "Avoid a risk")
        play.answer("GM", ruling=ruling)
        if not play.is_quiet:
            play.answer("Ana", plan=plan)
        assert play.is_quiet

    def test_after_a_job(self):
        play = RulebookTable("24xx", Ana={"Skills": ["Aim d8", "Run d12"]})
        play.make("GM", "Finish the job")
        assert play.buttons("Ana") == ["Aim", "Flying", "Running", "A new skill"]
        play.answer("Ana", **{"raise": "Aim"})
        play.throw(4)
        assert play.of("Ana", "aim", "credits") == (10, 6)

    def test_looking_for_work(self, play):
        play.make("Ana", "Look for work")
        play.throw(1)
        play.spend("Ana", "Ask around")
        play.throw(5)
        play.spend("Ana")
        assert ("5-6 (5)." in play.story(), play.of("Ana", "credits")) == (True, 1)

    def test_a_specialty_gives_skills_and_gear_and_an_origin_raises(self):
        play = RulebookTable("24xx")
        play.join("Red")
        sheet = {"name": "Ash", "words": {"Specialty": "Medic", "Origin": "Built"}}
        too_much = {"traits": {"Skills": ["Lying d10"]}}
        play.refuses("can take 3 points", "Red", "character", sheet=sheet | too_much)
        play("Red", "character", sheet=sheet | {"traits": {"Skills": ["Medicine d10"]}})
        assert play.of("Ash", "medicine", "chemistry", "credits") == (10, 8, 2)
        assert {*play.of("Ash", "gear")} == {"Surgery kit", "Artificial body", "Phone"}

    @pytest.mark.parametrize(
        ("answers", "expected"),
        [
            ({}, "1/3 1/3 1/3"),
            ({"skill": "Aim", "circumstances": True}, "1/12 1/4 2/3"),
            ({"hindered": True, "circumstances": True}, "1/6 1/2 1/3"),
        ],
    )
    def test_the_odds(self, answers, expected):
        found = odds("24xx", "Avoid a risk", {"Skills": ["Aim d8"]}, **answers)
        assert found == chances(("Disaster", "Setback", "Success"), expected)


class TestBreathless:
    @pytest.fixture
    def play(self):
        items = ["Rope d6", "Axe d10", "Map d8"]
        return RulebookTable(
            "breathless", Ana={"Dash": 10, "Bash": 6, "Items": items}, Bo={"Bash": 8}
        )

    def check(self, play, die, *faces, helped=False, **cost):
        play.make("Ana", "Check", die=die)
        if helped:
            play("Bo", "volunteer", name="Help", choice="Bash")
        play.answer("Ana")
        play.throw(*faces)
        if not play.is_quiet:
            play.answer("GM", **cost)

    def test_dice_shrink_and_skills_come_back(self, play):
        for die, face in (("Dash", 7), ("Dash", 3), ("Rope", 6), ("Sway", 1)):
            self.check(play, die, face)
        assert (play.of("Ana", "dash", "sway"), "Complication." in play.story()) == ((6, 4), True)
        play.make("Ana", "Catch your breath")
        assert (play.of("Ana", "dash"), [*play.of("Ana", "items")]) == (10, ["Axe", "Map"])

    def test_a_helpers_die_drops_too(self, play):
        self.check(play, "Bash", 2, 5, helped=True)
        assert "Success." in play.story()
        assert [play.of(seat, "bash") for seat in ("Ana", "Bo")] == [4, 6]

    def test_loot_and_a_full_pack(self, play):
        play.make("Ana", "Loot")
        play.throw(9)
        play.answer("Ana", find="A med kit")
        assert play.of("Ana", "loot_die", "flags") == (10, ["Med kit"])
        play.make("Ana", "Loot")
        play.throw(10)
        play.answer("Ana", called="Flare")
        play.answer("Ana", give_up="Rope")
        assert play.of("Ana", "items")["Flare"] == {"rating": 10}
        assert "Rope" not in play.of("Ana", "items")

    def test_a_stunt_and_stress(self, play):
        play.set("Ana", stress=3, med_kit=True)
        self.check(play, "Stunt", 2, costs_stress=True)
        assert (play.of("Ana", "stress", "dash"), "vulnerable" in str(play.log("Bo"))) == (
            (4, 10),
            True,
        )
        play.refuses("had your stunt", "Ana", "attempt", name="Check", choices={"die": "Stunt"})
        play.make("Ana", "Use the med kit")
        assert play.of("Ana", "stress", "flags") == (2, ["Stunt used"])

    def test_the_odds(self):
        def check(die):
            return odds("breathless", "Check", {"Dash": die}, die="Dash")

        assert check(10) == chances(("Failure", "Complication", "Success"), "1/5 1/5 3/5")
        assert [*odds("breathless", "Loot", {}).values()] == [Fraction(1, 6)] * 6
        assert prod(1 - check(die)["Failure"] for die in (10, 8, 6)) == Fraction(2, 5)

    def test_the_odds_with_help(self, play):
        play.make("Ana", "Check", die="Dash")
        play("GM", "edit", name="Bo", sheet={"name": "Bo", "ratings": {"Bash": 6}})
        play("Bo", "volunteer", name="Help", choice="Bash")
        lines = play.preview("Ana", "answer")["lines"]
        assert lines[0] == "Failure 7% · Complication 20% · Success 73%"
