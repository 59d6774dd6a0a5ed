import pytest
from playing import Play

from stakes.games.starflower import ready_made

BOTH = ["Expert swordsman", "Very Intimidating"]
BLOCK = {"character": "Duelist", "against": "Spy", "text": "slips past the door"}
BOAST = {"against": "Spy", "quality": "Vain", "text": "boasts of the plot"}


def court(*more, **rules):
    play = Play("starflower", "GM", "Red", "Blue", *more, rules=rules)
    play("Red", "character", name="Duelist", qualities=BOTH)
    play("Blue", "character", name="Spy", qualities=["Light-footed", "Vain"])
    return play


def purses(play):
    points = play.state()["points"]
    return points["Red"], points["Blue"]


@pytest.mark.parametrize(
    ("rules", "strength", "paid"),
    [
        ({}, 5, 3),
        ({}, 1, 0),
        ({}, 9, 7),
        ({"discount": 2}, 11, 7),
        ({"discount": 0}, 5, 5),
        ({"min_payment": 2}, 3, 2),
        ({"min_payment": 2}, 1, 1),
    ],
)
def test_the_challenger_pays_less_for_each_quality(rules, strength, paid):
    play = court(**rules)
    play("Red", "challenge", **BLOCK, strength=strength, qualities=BOTH)
    assert play("Blue", "accept")["last"] == {"offer": 1, "outcome": "accepted", "paid": paid}
    assert purses(play) == (7 - paid, 7 + paid)


def test_a_rejection_counts_each_of_the_actors_own_qualities_once():
    play = court()
    play("Red", "challenge", **BLOCK, strength=5, qualities=BOTH)
    play.refuses("not one of Spy’s Qualities", "Blue", "reject", qualities=BOTH)
    play("Blue", "reject", qualities=["vain ", "VAIN"])
    assert purses(play) == (11, 3)


@pytest.mark.parametrize(
    ("rules", "strength", "why"),
    [
        ({}, 10, "You have 7 free points and 2 helping Qualities, so you can bid at most 9."),
        ({"min_strength": 2}, 1, "the least strength is 2"),
        ({"quality_cap": 1}, 1, "at most 1 Quality"),
        ({"starting_points": 1, "min_payment": 2}, 2, "at most 1."),
    ],
)
def test_bids_out_of_bounds_say_why(rules, strength, why):
    court(**rules).refuses(why, "Red", "challenge", **BLOCK, strength=strength, qualities=BOTH)


def test_an_actor_who_cannot_pay_must_accept_and_is_still_paid():
    play = court(quality_cap=2)
    play("GM", "purse", seat="Blue", points=2)
    play("Red", "challenge", **BLOCK, strength=5)
    assert "at least 3" in play.prompts("Blue", "reject")[0]["blocked"]
    play.refuses("You must accept", "Blue", "reject", qualities=["Vain", "Light-footed"])
    play("Blue", "accept")
    assert purses(play) == (2, 7)
    assert play.story()[-1].startswith("Blue must accept.")


def test_promised_points_are_held_until_the_offer_closes():
    play = court()
    play("Red", "challenge", **BLOCK, strength=5)
    play.refuses("You have 2 free points", "Red", "compel", **BOAST, strength=3)
    play.refuses("may have to pay 5", "GM", "purse", seat="Red", points=4)
    play("Red", "compel", **BOAST, strength=2)
    play.refuses("Say which offer you accept: 1 or 2", "Blue", "accept")
    assert play("Red", "withdraw", offer=1)["held"]["Red"] == 2


def test_the_first_acceptance_stops_an_action_and_lapses_other_challenges():
    play = court()
    play("GM", "npc", name="Guard")
    play("Blue", "act", character="Spy", text="climbs the wall")
    play.refuses("cannot stand against", "Blue", "challenge", character="Spy", action=1, strength=1)
    play("Red", "challenge", character="Duelist", action=1, strength=1)
    play("Red", "withdraw")
    play("Red", "challenge", character="Duelist", action=1, strength=2)
    play.refuses("already stood", "Red", "challenge", character="Duelist", action=1, strength=1)
    play("GM", "challenge", character="Guard", action=1, strength=3)
    state = play("Blue", "accept", offer=3)
    assert (state["offers"], state["points"]) == ([], {"GM": 4, "Red": 7, "Blue": 10})
    play.refuses("no longer", "Red", "challenge", character="Duelist", action=1, strength=1)


def test_an_action_stands_once_its_scene_is_over_and_its_offers_close():
    play = court()
    play("Blue", "act", character="Spy", text="climbs the wall")
    play("Red", "challenge", character="Duelist", action=1, strength=1)
    assert play("GM", "scene")["actions"][0]["id"] == 1
    assert play("Blue", "reject")["actions"] == []


def test_an_earlier_action_is_open_to_each_seat_until_it_acts_itself():
    play = Play("starflower", "GM", "Red", "Blue")
    for seat, name in (("GM", "Guard"), ("Red", "Duelist"), ("Blue", "Spy")):
        play(seat, "character", name=name)
    for text in ("takes the crown", "leaves the hall"):
        play("Blue", "act", character="Spy", text=text)
    play("Red", "act", character="Duelist", text="yawns")
    red = {"character": "Duelist", "action": 1, "strength": 1}
    play.refuses("both acted since", "Red", "challenge", **red)
    play("GM", "challenge", character="Guard", action=1, strength=1)
    play("Red", "challenge", **red)  # an offer is open on it
    for offer in (1, 2):
        play("Blue", "reject", offer=offer)
    assert [each["id"] for each in play("GM", "act", character="Guard", text="x")["actions"]] == [
        2,
        3,
        4,
    ]


def test_only_the_latest_hundred_actions_stay_open():
    play = court()
    for number in range(103):
        state = play("Blue", "act", character="Spy", text=str(number))
    assert [each["id"] for each in state["actions"]] == [*range(4, 104)]


@pytest.mark.parametrize(
    ("reasonable", "told"),
    [(True, "Blue pays to refuse."), (False, "Blue disputes it, so the compel is void.")],
)
def test_a_dispute_and_a_paid_refusal_are_told_apart(reasonable, told):
    play = Play("starflower", "Red", "Blue")
    play("Blue", "character", name="Spy", qualities=["Vain"])
    play("Red", "compel", against="Spy", quality="Vain", text="preens", strength=2)
    play("Blue", "reject", reasonable=reasonable)
    assert told in play.in_short("Red")


@pytest.mark.parametrize(
    ("rule", "votes", "outcome"),
    [
        ("everyone", {"Blue": True, "GM": True, "Green": True}, "rejected"),
        ("everyone", {"Blue": False}, "void"),
        ("everyone", {"GM": True, "Green": False}, "void"),
        ("bystanders", {"GM": True, "Green": True}, "rejected"),
        ("majority", {"Blue": False, "GM": True, "Green": True}, "rejected"),
        ("majority", {"Blue": True, "GM": True}, "rejected"),
        ("majority", {"Blue": False, "Green": False}, "void"),
    ],
)
def test_a_vote_ends_as_soon_as_it_is_decided(rule, votes, outcome):
    play = court("Green", compel_vote=rule)
    play("Red", "compel", **BOAST, strength=3)
    assert play("Blue", "reject")["held"] == {"GM": 0, "Red": 3, "Blue": 3, "Green": 0}
    play.refuses("no vote", "Red", "vote", reasonable=True)
    play.refuses("cannot be withdrawn", "Red", "withdraw")
    for seat, reasonable in votes.items():
        assert play.state()["offers"]
        play(seat, "vote", reasonable=reasonable)
    assert play.state()["last"]["outcome"] == outcome
    assert purses(play) == ((10, 4) if outcome == "rejected" else (7, 7))


@pytest.mark.parametrize(("rule", "outcome"), [("everyone", "void"), ("bystanders", "rejected")])
def test_a_vote_with_nobody_left_to_cast_one(rule, outcome):
    play = court(compel_vote=rule)
    play("Red", "compel", **BOAST, strength=3)
    play("Blue", "reject")
    play("Blue", "away", away=True)
    assert play("GM", "away", away=True)["last"]["outcome"] == outcome


def test_rejecting_a_compel_without_the_points_risks_accepting_it():
    play = court()
    play("GM", "purse", seat="Blue", points=1)
    play("Red", "compel", **BOAST, strength=3)
    play.refuses("never discount", "Blue", "reject", qualities=["Vain"])
    play("Blue", "reject", reasonable=True)
    play.refuses("cannot be changed", "Blue", "vote", reasonable=False)
    assert play("GM", "vote", reasonable=True)["last"]["outcome"] == "accepted"
    assert purses(play) == (4, 4)


def test_the_compelled_have_three_buttons():
    play = court()
    play("Red", "compel", **BOAST, strength=3)
    waiting = [each["label"] for each in play.view("Blue")["prompts"] if each.get("waiting")]
    assert waiting == ["Accept", "Pay to refuse", "Dispute"]


def test_qualities_once_a_scene_are_held_then_spent_by_the_side_that_pays():
    play = court(quality_uses="once_per_scene")
    bid = {**BLOCK, "strength": 2, "qualities": BOTH[:1]}
    play("Red", "challenge", **bid)
    play.refuses("held by an open offer", "Red", "challenge", **bid)
    play("Blue", "reject", qualities=["Vain"])
    play("Red", "challenge", **bid)
    play.refuses("spent until the next scene", "Blue", "reject", qualities=["Vain"])
    play("Blue", "accept")
    play.refuses("spent until the next scene", "Red", "challenge", **bid)
    play("GM", "scene")
    assert play("Red", "challenge", **bid)["offers"][0]["price"] == 1


def test_insisting_turns_a_challenge_around():
    court().refuses("does not play with insisting", "Red", "insist", **BLOCK, strength=3)
    play = court(insist=True)
    play("Red", "insist", **BLOCK, strength=3, qualities=BOTH)
    play("Blue", "accept")
    assert play.story()[-1] == "Blue accepts. The action goes ahead. Red pays Blue 1 point."
    play("Red", "insist", **BLOCK, strength=3)
    play("Blue", "reject", qualities=["Vain"])
    assert play.story()[-1] == "Blue rejects. The action is stopped. Blue pays Red 2 points."


def test_a_new_session_can_refresh_the_purses():
    play = court(refresh="session", gm_points=12)
    play("Red", "compel", **BOAST, strength=3)
    play("Blue", "accept")
    play("Red", "compel", **BOAST, strength=3)
    state = play("GM", "session")
    assert (state["offers"], state["points"]) == ([], {"GM": 12, "Red": 7, "Blue": 7})


def test_npcs_are_the_gms_and_have_few_qualities():
    play = court(npc_qualities=1)
    play.refuses("Only the GM", "Red", "npc", name="Cook")
    play.refuses("at most 1 Quality", "GM", "npc", name="Cook", profession="Cook", other="Sly")
    play("GM", "npc", name="Cook", profession="Cook")
    play.refuses("at most 1 Quality", "GM", "edit", name="Cook", qualities=["Cook", "Sly"])
    assert play("GM", "quick_start")["characters"]["The Regent"]["qualities"] == [
        "Keeper of the seal"
    ]


def test_a_hidden_npc_reserves_no_name_and_appears_when_used():
    play = court()
    play("GM", "npc", name="Poisoner", profession="Apothecary", hidden=True)
    play.refuses(
        "is not a character", "Red", "compel", **BOAST | {"against": "Poisoner"}, strength=1
    )
    play("Red", "character", name="poisoner")
    play.refuses("Rename your hidden one", "GM", "reveal", name="Poisoner")
    play.refuses("Rename your hidden one", "GM", "act", character="Poisoner", text="lurks")
    play("GM", "edit", name="Poisoner", hidden=True, rename="Chemist")
    assert "Apothecary" not in str([play.view("Red"), play.log("Red")])
    play("GM", "act", character="chemist", text="pours the wine")
    assert play.state("Red")["characters"]["Chemist"]["qualities"] == ["Apothecary"]


def test_the_gm_can_reassign_or_retire_a_character_in_an_open_offer():
    play = court("Green")
    play("Red", "challenge", **BLOCK, strength=5)
    play.refuses("open offers", "Blue", "retire", name="Spy")
    play.refuses("Only Spy’s player", "Red", "edit", name="Spy", qualities=[])
    state = play("GM", "reassign", name="Spy", seat="Green")
    assert (state["offers"], state["characters"]["Spy"]["seat"]) == ([], "Green")
    play("Red", "challenge", **BLOCK, strength=5)
    state = play("GM", "retire", name="Spy")
    assert (state["offers"], state["actions"], list(state["characters"])) == ([], [], ["Duelist"])


def test_the_guided_setup_turns_answers_into_qualities():
    play = Play("starflower", "GM", "Red", "Blue")
    play("GM", "setup")
    play("Red", "realm", answer="Glass", question=1)
    play.refuses("just answered", "Blue", "realm", answer="Wine", question=1)
    play("GM", "setup", step="claims")
    play("Red", "claim", name="Duelist", fit="Brave", unfit="Rash")
    play("Blue", "claim", name="Spy", fit="Clever", unfit="Cold")
    state = play("Red", "divider", character="Duelist", other="Spy", quality="Honest")
    assert state["characters"]["Duelist"]["qualities"] == ["Brave", "Rash", "Honest"]
    assert not play.prompts("Red", "divider")


def test_six_can_start_at_once():
    play = Play("starflower", "GM", *"ABCDEF")
    for seat, sheet in zip("ABCDEF", ready_made.CHARACTERS, strict=True):
        play(seat, "pick", name=sheet.name)
    assert len(play("GM", "quick_start")["characters"]) == 10
