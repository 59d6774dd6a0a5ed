"""Two people act close together, or one of them from a screen that is behind."""

import pytest
from personae_table import Bridge
from playing import Play


def tap(play, seat, label, /, **fields):
    """A move as the page would send it from the screen that this seat has now."""
    view = play.view(seat)
    prompt = next(each for each in view["prompts"] if each["label"] == label)
    seen = {"position": view["position"], "cautions": [prompt.get("caution", "")]}
    return seat, prompt["move"], prompt.get("given", {}) | fields | {"if": seen}


def send(play, tapped):
    seat, move, fields = tapped
    return play(seat, move, **fields)


def refused(play, why, tapped):
    seat, move, fields = tapped
    play.refuses(why, seat, move, **fields)


@pytest.fixture
def court():
    play = Play("starflower", "GM", "Red", "Blue")
    play("Red", "character", name="Duelist")
    play("Blue", "character", name="Spy", qualities=["Vain"])
    return play


def test_two_steps_down_at_once_are_one():
    play = Bridge()
    play.hit()
    play("GM", "correct", identity="Warden", hits=5, shock=4)
    taps = [tap(play, seat, "De-escalate") for seat in ("Red", "GM")]
    send(play, taps[0])
    refused(play, "nonviolent now", taps[1])
    assert (play.state()["encounter"], play.of("Warden", "status")) == (
        "nonviolent",
        ("inoperative",),
    )
    assert (
        send(play, tap(play, "GM", "End encounter"))["identities"]["Warden"]["status"] == "negated"
    )


def test_two_steps_up_at_once_are_one():
    play = Bridge()
    tapped = tap(play, "GM", "Start an encounter")
    play.strike(kind="power")
    refused(play, "nonviolent now", tapped)


def test_a_caution_that_was_not_on_the_screen_holds_the_move_back():
    play = Bridge()
    play.hit()
    play("Red", "deescalate")
    tapped = tap(play, "GM", "End encounter")
    play("GM", "correct", identity="Warden", hits=5, shock=4)
    refused(play, "Nobody has stabilised Warden", tapped)


def test_a_turn_is_ended_once_even_when_it_comes_straight_round():
    play = Bridge()
    play("GM", "escalate")
    play("GM", "reorder", order=["Warden"])
    taps = [tap(play, seat, "End turn") for seat in ("Red", "GM")]
    assert send(play, taps[0])["round"] == 2
    refused(play, "That turn is over", taps[1])


@pytest.mark.parametrize(
    ("label", "fields"),
    [
        ("Next scene", {"title": "Dawn"}),
        ("Next game session", {}),
        ("Change house rules", {"rules": {"discount": 2}}),
        ("Correct a purse", {"seat": "Red", "points": 9}),
        ("Retire", {"name": "Spy"}),
        ("Quick start", {}),
    ],
)
def test_a_move_that_cannot_name_its_moment_needs_a_fresh_screen(court, label, fields):
    stale = tap(court, "GM", label, **fields)
    court("Blue", "character", name="Double")
    refused(court, "Play moved on", stale)
    fresh = tap(court, "GM", label, **fields)
    court("Red", "say", text="Talk changes nothing.")
    send(court, fresh)
    assert court.log("GM")[-1]["seat"] == "GM"


def test_a_move_that_names_its_subject_goes_through_whatever_else_has_happened(court):
    court("Red", "challenge", character="Duelist", against="Spy", text="runs", strength=2)
    tapped = tap(court, "Blue", "Accept")
    court("Red", "act", character="Duelist", text="waits")
    assert send(court, tapped)["last"]["paid"] == 2


def test_a_late_resume_does_not_end_the_next_pause(court):
    court("Red", "pause")
    taps = [tap(court, seat, "Resume") for seat in ("Red", "Blue")]
    send(court, taps[0])
    court("GM", "pause")
    refused(court, "Play moved on", taps[1])


def test_paying_to_refuse_does_not_turn_into_giving_in(court):
    court("Red", "compel", against="Spy", quality="Vain", text="preens", strength=3)
    tapped = tap(court, "Blue", "Pay to refuse")
    court("GM", "purse", seat="Blue", points=1)
    refused(court, "free points have just changed", tapped)


class TestSealedBids:
    @pytest.fixture
    def play(self):
        play = Play("sealed", "GM", "Ana", "Ben")
        play("Ana", "conflict", text="the helm")
        play("Ana", "bid", amount=1)
        return play

    def test_undoing_one_answer_leaves_anothers_changed_bid(self, play):
        for seat, amount in (("Ben", 3), ("Ana", 2), ("Ben", 4)):
            play(seat, "bid", amount=amount)
        play("GM", "undo")
        assert [play.state(seat)["conflict"]["bids"] for seat in ("Ana", "Ben")] == [{"Ana": 2}, {}]
        play("Ben", "bid", amount=0)
        assert play("GM", "pass")["last"]["bids"] == {"GM": None, "Ana": 2, "Ben": 0}

    def test_so_does_undoing_something_else(self, play):
        play("GM", "scene")
        play("Ana", "bid", amount=2)
        play("GM", "undo")
        assert play.state("Ana")["conflict"]["bids"] == {"Ana": 2}

    def test_a_bid_that_cannot_stand_falls_and_only_its_seat_is_told(self, play):
        play("GM", "purse", seat="Ana", points=10)
        play("Ana", "bid", amount=9)
        play("GM", "undo")
        assert play.state("Ana")["conflict"]["bids"] == {"Ana": 1}
        assert play.story("Ana")[-1].endswith("Ana’s move: You bid 9.")
        assert "bid 9" not in str(play.log("GM"))

    def test_a_removed_seats_bid_stands(self, play):
        play("GM", "remove", seat="Ana")
        play("Ben", "bid", amount=0)
        last = play("GM", "pass")["last"]
        assert (last["winner"], last["paid"]) == ("Ana", 1)


class TestAskingToUndo:
    @pytest.fixture
    def play(self, court):
        court("Red", "act", character="Duelist", text="draws")
        court("Red", "undo")
        court("Blue", "act", character="Spy", text="ducks")
        return court

    def request(self, play):
        return next(each for each in play.prompts("GM", "undo") if each.get("waiting"))

    def test_it_names_its_move_and_waits_on_the_gm_through_other_moves(self, play):
        request = self.request(play)
        assert request["quote"] == "Red’s move: Duelist acts “draws”"
        assert play.view("Red")["waiting"] == ["GM"]
        assert "all stay" in play.preview("GM", "undo", **request["given"])["lines"][0]
        assert [each["text"] for each in play("GM", "undo", **request["given"])["actions"]] == [
            "ducks"
        ]
        assert play.view("Red")["waiting"] == []

    def test_what_rests_on_it_is_listed_first_and_named_afterwards(self, play):
        play("Blue", "challenge", character="Spy", action=1, strength=2)
        given, lost = self.request(play)["given"], "Blue’s move: Spy challenges, at strength 2."
        caution = f"This also takes back 1 other move. {lost}"
        play.refuses(caution, "GM", "undo", **given, **{"if": {"cautions": []}})
        assert play("GM", "undo", **given, **{"if": {"cautions": [caution]}})["offers"] == []
        assert play.story("Blue")[-1].endswith(lost)

    def test_granting_it_takes_back_no_move_that_the_gm_has_not_seen(self, play):
        given = self.request(play)["given"]
        play("Blue", "act", character="Spy", text="runs")
        play.refuses("no longer the latest", "GM", "undo", **given)

    def test_asking_after_anothers_move_offers_ones_own(self, play):
        send(play, tap(play, "GM", "Let it stand"))
        assert play.story("Red")[-1] == "GM will not take back Red’s move: Duelist acts “draws”"
        send(play, tap(play, "Red", "Ask to undo my move"))
        assert self.request(play)["quote"].startswith("Red’s move")

    def test_two_requests_are_answered_apart(self, play):
        play("Blue", "undo")
        first, second = play.prompts("GM", "decline_undo")
        play("GM", "decline_undo", **second["given"])
        assert play.prompts("GM", "decline_undo") == [first]

    @pytest.mark.parametrize(
        ("move", "fields"),
        [("scene", {}), ("hand_over", {"seat": "Blue"}), ("remove", {"seat": "Red"})],
    )
    def test_the_asker_is_told_if_it_lapses(self, play, move, fields):
        play("GM", move, **fields)
        assert play.story("Blue")[-1].startswith("Red’s request lapses unanswered")
        assert play.view("Blue")["waiting"] == []


class TestStarflower:
    def test_the_main_challenge_offers_the_posted_action(self, court):
        court("Blue", "act", character="Spy", text="climbs the wall")
        main = next(each for each in court.prompts("Red", "challenge") if each["place"] == "play")
        assert main["fields"][0]["options"][0]["sets"] == {"action": 1}
        state = court("Red", "challenge", character="Duelist", against="Spy", action=1, strength=1)
        assert state["offers"][0]["text"] == "climbs the wall"

    def test_a_described_action_is_the_challengers_account_and_closes_none(self, court):
        court("Blue", "act", character="Spy", text="climbs the wall")
        bid = {"character": "Duelist", "strength": 1}
        court("Red", "challenge", against="Spy", text="steals", **bid)
        assert court.story()[-2] == "Spy acts, as Red tells it"
        assert len(court("Red", "challenge", action=1, **bid)["offers"]) == 2

    def test_an_action_goes_ahead_only_when_its_last_challenge_is_rejected(self, court):
        court("GM", "npc", name="Guard")
        court("Blue", "act", character="Spy", text="climbs the wall")
        for seat, character in (("Red", "Duelist"), ("GM", "Guard")):
            court(seat, "challenge", character=character, action=1, strength=1)
        court("Blue", "reject", offer=1)
        assert court.story()[-1].endswith("The action is still challenged.")
        court("Blue", "reject", offer=2)
        assert "The action goes ahead." in court.story()[-1]


@pytest.mark.parametrize(
    ("move", "fields", "secret"),
    [
        ("assist", {"helper": "Lurker", "challenge": 1}, "Lurker"),
        ("reorder", {"order": ["Lurker"]}, "Lurker"),
        ("call", {"identity": "Squire", "kind": "power", "against": "Lurker"}, "Lurker"),
        (
            "challenge",
            {"actor": "Lurker", "kind": "power", "what": "looms", "skill": "Impose"},
            "Lurker",
        ),
        ("reassign", {"name": "Ogre", "seat": "Blue"}, "Ogre’s sheet"),
    ],
)
def test_a_move_that_would_reveal_something_says_so_first(move, fields, secret):
    play = Bridge()
    play("GM", "identity", name="Lurker", hidden=True)
    play.strike()
    caution = f"This reveals {secret} to everyone."
    assert play.preview("GM", move, **fields)["cautions"] == [caution]
    play.refuses(caution, "GM", move, **fields, **{"if": {"cautions": []}})
    play("GM", move, **fields, **{"if": {"cautions": [caution]}})
    assert play.log("Red")[-1]["seat"] == "GM"


def test_so_does_a_hidden_npcs_act_but_not_revealing_it_outright(court):
    court("GM", "npc", name="Poisoner", hidden=True)
    unwarned = {"if": {"cautions": []}}
    court.refuses("reveals Poisoner", "GM", "act", character="Poisoner", text="pours", **unwarned)
    assert court("GM", "reveal", name="Poisoner", **unwarned)["hidden"] == {}


def test_hidden_names_are_marked_wherever_they_are_offered():
    play = Bridge()
    play("GM", "identity", name="Lurker", hidden=True)
    play.strike()
    notes = {
        (prompt["move"], option.get("note"))
        for prompt in play.view("GM")["prompts"]
        for field in (prompt.get("fields", ()) if prompt["place"] != "card" else ())
        for option in field.get("options", ())
        if option["value"] == "Lurker"
    }
    moves = ("challenge", "assist", "reorder", "call", "prepare_scene")
    assert notes == {(move, "hidden") for move in moves}


def test_two_forms_for_the_next_game_session_start_one(court):
    court("Red", "say", text="Good night.")
    taps = [tap(court, "GM", "Next game session") for _ in range(2)]
    send(court, taps[0])
    seat, move, fields = taps[1]
    caught_up = {"if": {"position": court.view("GM")["position"]}}
    refused(court, "Game session 2 has begun", (seat, move, fields | caught_up))


def test_described_actions_that_went_ahead_do_not_pile_up(court):
    for number in range(3):
        court("Red", "challenge", character="Duelist", against="Spy", text=f"{number}", strength=0)
        court("Blue", "reject")
    assert [action["text"] for action in court.view("Red")["state"]["actions"]] == ["2"]
