"""The quick ways through a fight, and what its forms start from."""

import pytest
from playing import Play

GUARDS = ["Bridge guard", "Bridge guard 2", "Bridge guard 3"]


class Fight(Play):
    def __init__(self, *order, **rules):
        rules = {"base_vitality": 6} | rules
        super().__init__("personae", "GM", "Red", "Blue", rules=rules, seed=1)
        self("GM", "quick_start")
        self("GM", "copy", name=GUARDS[0], copies=2)
        self("Red", "pick", name="Pike")
        self("Blue", "pick", name="Tam")
        self("GM", "fight", order=order or ["Pike", "Tam", *GUARDS])

    def stab(self, target, **more):
        declared = {"kind": "attack", "what": "Stabs.", "skill": "Knives"} | more
        self("Red", "challenge", actor="Pike", against=target, **declared)
        self("GM", "answer", all=True)

    def field(self, seat, move, name):
        return next(each for each in self.prompts(seat, move)[0]["fields"] if each["name"] == name)

    def presets(self, seat, name):
        options = self.field(seat, "challenge", name)["options"]
        return {
            (*it["preset"]["actor"], kind): it["value"]
            for it in options
            for kind in it.get("preset", {}).get("kind", ())
        }

    def open(self):
        return [(each["actor"], *each["against"]) for each in self.state()["challenges"]]


def test_a_fight_starts_with_whoever_is_named_first_and_brings_in_the_hidden():
    play = Fight("The Drowned Ferryman", "Pike")
    state = play.state("Red")
    assert (state["encounter"], state["turn"]) == ("violent", "The Drowned Ferryman")
    play.refuses("violent already", "GM", "fight", order=["Tam"])
    play("GM", "deescalate")
    play.refuses("Choose who", "GM", "fight", order=[])
    assert play("GM", "fight", order=["Tam"])["order"] == ["Tam", "The Drowned Ferryman", "Pike"]


def test_a_form_starts_from_the_last_roll_of_each_kind_or_the_only_one():
    play = Fight()
    assert play.presets("Red", "skill") == {}
    assert play.presets("Blue", "skill") == {("Tam", "attack"): "Bow"}
    play.stab(GUARDS[1], enhancement="Feint", modifier=2)
    play.stab(GUARDS[1], kind="power", skill="Impose")
    assert play.presets("Red", "skill") == {
        ("Pike", "attack"): "Knives",
        ("Pike", "power"): "Impose",
    }
    assert play.presets("Red", "enhancement") == {("Pike", "attack"): "Feint"}
    sheet = play.state()["identities"]["Pike"]["sheet"] | {"name": "Shrike", "enhancements": []}
    play("GM", "edit", name="Pike", sheet=sheet)
    assert play.presets("Red", "skill") == {("Shrike", "power"): "Impose"}


def test_targets_are_those_in_the_fight_with_the_likeliest_first():
    play = Fight()
    play.stab(GUARDS[2])
    play("GM", "attack_together", actors=GUARDS[1:2], against=["Pike"])
    options = play.field("Red", "challenge", "against")["options"]
    assert [it["value"] for it in options if not it.get("extra")] == GUARDS[::-1]
    assert {"Tam", "The iron gate"} <= {it["value"] for it in options if it.get("extra")}


def test_same_again_happens_once_and_moves_on_from_a_fallen_foe():
    play = Fight()
    assert play.prompts("Red", "again") == []
    play.refuses("no challenge to repeat", "Red", "again", actor="Pike")
    play.stab(GUARDS[1])
    (again,) = play.prompts("Red", "again")
    play("Red", "again", **again["given"])
    assert play.open() == [("Pike", GUARDS[1])]
    play("GM", "answer")
    play.refuses("has acted since", "Red", "again", **again["given"])
    play("GM", "correct", identity=GUARDS[1], negated=True)
    assert play.prompts("Red", "again")[0]["note"] == "Knives on Bridge guard"
    play("Blue", "deescalate")
    assert play.prompts("Red", "again") == []
    play.refuses("fighting has stopped", "Red", "again", actor="Pike", against=GUARDS[:1])


@pytest.mark.parametrize("turns", ["guided", "strict"])
@pytest.mark.parametrize("answering", [("Red", "Blue"), ("Blue", "Red")])
def test_like_foes_close_ranks_and_each_has_one_turn(turns, answering):
    play = Fight(GUARDS[0], "Pike", GUARDS[1], "Tollkeeper Grue", "Tam", GUARDS[2], turns=turns)
    assert play.field("GM", "attack_together", "actors")["value"] == GUARDS
    state = play("GM", "attack_together", actors=GUARDS[::-1], against=["Pike", "Tam"])
    assert state["order"] == [GUARDS[0], GUARDS[2], GUARDS[1], "Pike", "Tollkeeper Grue", "Tam"]
    assert [target for _, target in play.open()] == ["Pike", "Tam", "Pike"]
    for seat in answering:
        state = play(seat, "answer", all=True)
    assert (state["turn"], state["round"]) == ("Pike", 1)


def test_foes_who_attack_out_of_turn_move_nothing_on():
    play = Fight()
    play("GM", "attack_together", actors=GUARDS, against=["Tam"])
    assert play("Blue", "answer", all=True)["turn"] == "Pike"
    play.refuses(
        "not in the encounter", "GM", "attack_together", actors=["The iron gate"], against=["Tam"]
    )
    strict = Fight(turns="strict")
    strict.refuses("Pike’s turn", "GM", "attack_together", actors=GUARDS, against=["Tam"])


def test_several_answers_are_as_last_time_and_only_for_those_that_were_shown():
    play = Fight()
    play("GM", "attack_together", actors=GUARDS[:1], against=["Pike"])
    play("Red", "answer", skill="Sneak", modifier=1)
    play("GM", "attack_together", actors=GUARDS[:2], against=["Pike"])
    (both,) = play.prompts("Red", "answer_all")
    assert [each["place"] for each in play.prompts("Red", "answer")] == ["thread", "thread"]
    play("GM", "attack_together", actors=GUARDS[2:], against=["Pike"])
    play("Red", "answer_all", **both["given"])
    assert play.story().count("Pike answers with Sneak.") == 2
    assert play.open() == [(GUARDS[2], "Pike")]
    play.refuses("No such challenge", "Red", "answer_all", **both["given"])


def test_several_hidden_characters_come_in_at_once():
    play = Fight()
    play("GM", "copy", name="The Drowned Ferryman", hidden=True, copies=2)
    hidden = play.field("GM", "stage", "names")["bundles"]["All hidden"]
    play.refuses("not a character", "GM", "stage", names=[*hidden, "Nobody"])
    assert play("GM", "stage", names=hidden)["hidden"] == {}
    assert len(hidden) == 3
    assert set(hidden) < set(play.state("Red")["identities"])


def test_the_builder_says_when_equal_scores_leave_priorities_open():
    play = Play("personae", "GM", "Red")
    scores = {
        "competence": 2,
        "prowess": 2,
        "cunning": 2,
        "resolve": 2,
        "knowledge": 1,
        "stature": 1,
    }

    def remark(**more):
        return play.preview("Red", "identity", name="Ada", attributes=scores, **more)["notes"][
            "priorities"
        ]

    assert remark().startswith(
        "Equal scores leave you a choice. Until you make it: First: Competence"
    )
    assert remark(priorities=["res", "cng", "com", "pro", "sta", "kno"]) == (
        "First: Resolve and Cunning. Second: Competence and Prowess. Third: Stature. "
        "Hindrance: Knowledge."
    )
