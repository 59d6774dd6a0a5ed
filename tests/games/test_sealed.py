import pytest
from playing import Play

SEATS = ("GM", "Red", "Blue", "Green")


def bidding(purses=(7, 7, 7, 7), **rules):
    play = Play("sealed", *SEATS, rules=rules)
    for seat, points in zip(SEATS, purses, strict=True):
        play("GM", "purse", seat=seat, points=points)
    play("Red", "conflict", text="Who reaches the airlock?")
    return play


def answer(play, bids):
    for seat, bid in zip(SEATS, bids, strict=False):
        state = play(seat, "pass") if bid is None else play(seat, "bid", amount=bid)
    return state


@pytest.mark.parametrize(
    ("payout", "purses", "bids", "winner", "after"),
    [
        ("losers", (7, 7, 7, 7), (0, 5, 2, None), "Red", [10, 2, 9, 7]),
        ("losers", (7, 7, 6, 7), (0, 5, 2, None), "Red", [9, 2, 9, 7]),
        ("losers", (7, 7, 7, 4), (3, 3, 3, 3), "Green", [8, 8, 8, 1]),
        ("losers", (7, 7, 7, 7), (None, 3, 3, None), "Red", [7, 4, 10, 7]),
        ("losers", (7, 7, 7, 7), (None, 4, None, None), "Red", [7, 7, 7, 7]),
        ("losers", (7, 7, 7, 7), (None, None, None, None), None, [7, 7, 7, 7]),
        ("table", (7, 7, 7, 7), (None, 5, 2, None), "Red", [9, 2, 9, 8]),
        ("table", (7, 7, 7, 7), (None, 5, None, None), "Red", [7, 7, 7, 7]),
        ("bank", (7, 7, 7, 7), (0, 5, 2, None), "Red", [7, 2, 7, 7]),
    ],
)
def test_who_wins_and_who_is_paid(payout, purses, bids, winner, after):
    state = answer(bidding(purses, payout=payout), bids)
    assert (state["last"]["winner"], list(state["points"].values())) == (winner, after)


def test_an_answer_can_change_until_the_last_is_in():
    play = bidding()
    play.refuses("at most 7", "Red", "bid", amount=8)
    play.refuses("open already", "Blue", "conflict", text="Another")
    answer(play, (1, 5, 2))
    play("Red", "pass")
    assert play("Green", "pass")["last"]["winner"] == "Blue"


def test_a_seat_marked_away_passes_unless_it_has_answered():
    play = bidding()
    answer(play, (1, 5, 2))
    play("Red", "away", away=True)
    last = play("GM", "away", seat="Green", away=True)["last"]
    assert last == {
        "winner": "Red",
        "paid": 5,
        "bids": {"GM": 1, "Red": 5, "Blue": 2, "Green": None},
    }


def test_undoing_the_reveal_reopens_the_conflict_with_no_bids_in():
    play = bidding()
    answer(play, (1, 5))
    play("GM", "scene")
    play("Blue", "pass")
    play("Green", "pass")
    play("GM", "undo")
    for seat in SEATS:
        view = play.view(seat)
        assert (view["state"]["conflict"]["bids"], view["waiting"], view["scene"]) == (
            {},
            list(SEATS),
            2,
        )
    assert set(play.state()["points"].values()) == {7}


@pytest.mark.parametrize(("bids", "told"), [((3, 3, 1, None), True), ((3, 1, 1, None), False)])
def test_a_tie_for_the_highest_bid_is_explained(bids, told):
    answer(play := bidding(), bids)
    state = play._table.log.knowledge.truth
    assert ("A tie goes to the smaller purse" in state.last.tell(state.seats).gist) == told
