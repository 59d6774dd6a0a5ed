"""What a character keeps from its making, and companions."""

import pytest
from personae_table import STATS, Bridge
from playing import Play

GREAT = {"attributes": dict.fromkeys(STATS, 5)}
HOUND = {"name": "Hound", "attributes": STATS, "toughness": "minor", "companion_of": "Warden"}


def buy(play, identity="Warden", **purchase):
    """Return the points that it took."""
    (before,) = play.of("Warden", "development")
    play("Red", "advance", identity=identity, **purchase)
    return before - play.of("Warden", "development")[0]


def test_the_prowess_pool_pays_before_any_point_and_grows_with_prowess():
    play = Bridge()
    play("GM", "correct", identity="Warden", development=9)
    skills = iter(
        (
            "Argue",
            "Counter",
            "Prepare",
            "Assess",
            "Explore",
            "Discern",
            "Impose",
            "Steel",
            "Study",
            "Deduce",
        )
    )

    def raising(times):
        return [buy(play, upgrade="rating", trait=next(skills)) for _ in range(times)]

    assert raising(6) == [0, 0, 0, 0, 0, 1]
    assert buy(play, attribute="prowess") == 1
    assert raising(4) == [0, 0, 0, 1]


def test_empty_slots_and_one_language_are_free_but_a_raised_attribute_adds_no_slot():
    play = Bridge()
    play("GM", "correct", identity="Warden", development=9)
    spheres = [{"name": "Elvish", "kind": "language"}, {"name": "Sieges"}, {"name": "Law"}]
    assert [buy(play, sphere=each) for each in spheres] == [0, 0, 1]
    buy(play, attribute="competence")
    assert [buy(play, skill={"name": n, "attribute": "sta"}) for n in ("Bow", "Net")] == [0, 1]


def test_development_buys_targets_duration_better_rerolls_and_expertise():
    traits = {
        "preternae": [{"name": "Fog", "targets": 1, "duration": "maintain"}],
        "enhancements": [{"name": "Luck", "effect": "reroll"}],
        "spheres": [{"name": "Sieges"}],
    }
    play = Bridge(traits)
    play("GM", "correct", identity="Warden", development=4)
    upgrades = ("targets", "Fog"), ("duration", "Fog"), ("any_die", "Luck"), ("amount", "Sieges")
    assert [buy(play, upgrade=upgrade, trait=name) for upgrade, name in upgrades] == [1] * 4
    (sheet,) = play.of("Warden", "sheet")
    assert sheet["preternae"] == [{"name": "Fog", "targets": 2, "duration": "independent"}]
    assert sheet["enhancements"][0]["any_die"]
    play.strike(expertise="Sieges")
    play("GM", "answer")
    assert play.asked() == ("Red", 5)


@pytest.mark.parametrize(
    ("amounts", "reach"),
    [([], "uncommon"), ([2, 2], "rare"), ([7], "very rare"), ([5, 5], "unique")],
)
def test_the_sheet_says_what_resources_can_buy(amounts, reach):
    spheres = [
        {"name": f"Mine {n}", "kind": "resource", "amount": a} for n, a in enumerate(amounts)
    ]
    card = Bridge({"spheres": spheres}).card("Red", "Warden")
    assert f"{max(1, sum(amounts))}, for {reach} things" in card


def test_a_companion_takes_potential_3():
    Bridge(creation="checked").refuses("Potential 3", "Red", "identity", **HOUND)


def test_rebuilding_cannot_drop_the_enhancement_that_paid_for_a_companion():
    play = Play("personae", "GM", "Red", rules={"creation_points": 30})
    play("Red", "identity", name="Warden", **GREAT)
    play("Red", "identity", **HOUND)
    play.refuses("each companion", "Red", "edit", name="Warden", sheet={"name": "Warden"} | GREAT)


def test_a_companion_is_bought_with_an_enhancement_and_raised_with_its_owners_points():
    play = Bridge(creation="checked")
    play("GM", "edit", name="Warden", sheet={"name": "Warden"} | GREAT)
    play.refuses("Warden", "Blue", "identity", **HOUND)
    play.refuses("starts as minor", "Red", "identity", **HOUND | {"toughness": "major"})
    play("Red", "identity", **HOUND)
    assert play.of("Warden", "sheet")[0]["enhancements"] == [
        {"name": "Hound", "effect": "companion"}
    ]
    play("GM", "correct", identity="Warden", development=2)
    assert [buy(play, "Hound", upgrade="toughness"), buy(play, "Hound", attribute="com")] == [1, 1]
    (sheet,) = play.of("Hound", "sheet")
    assert (sheet["toughness"], sheet["attributes"]["competence"]) == ("medium", 3)
