"""The published suite catches a game that is broken in each way."""

from contextlib import nullcontext
from pathlib import Path

import pytest

import stakes
from stakes import testing
from stakes.games.sealed import Sealed, conflict
from stakes.simulation.at_random import AtRandom

EXAMPLE = Path(__file__).parents[2] / "examples" / "pearls"
SURFACE = "        return [Surfaced(state.conflicts, state.diver, state.diver.haul)]"
SHOWING = "what_it_shows_is_well_formed_and_its_bot_plays_by_the_rules"
BANK = "state.pearls.get(seat, 0) + self.haul"
PROBLEMS = "    def problems("


def with_shortcut(arguments):
    card = f"return r.replace(usual, shortcuts=(*usual.shortcuts, r.Shortcut({arguments})))"
    return f"    def card(self, state, seat, character, usual): {card}\n{PROBLEMS}"


class Brief(testing.Suite):
    tables, moves = 2, 100


@pytest.fixture
def suite_for(pearls):
    """That the example passes unspoilt is checked in test_guide.py."""

    def suite(*changes):
        fields = {"game": pearls(*changes).Pearls(), "recording": EXAMPLE / "playthrough.jsonl"}
        return type("Spoilt", (Brief,), fields)()

    return suite


@pytest.mark.parametrize(
    ("check", "old", "new", "why"),
    [
        (
            "offered_prompts_can_be_carried_out",
            SURFACE,
            "        raise r.Refusal('x', 'No.')",
            "“Surface” is offered, and then refused",
        ),
        (
            "offered_prompts_can_be_carried_out",
            "return [*cast.entrances(",
            "raise r.Refusal('x', 'No.')  # ",
            "“dive” never worked: No.",
        ),
        (
            "refusals_change_nothing",
            SURFACE,
            f"        state.pearls[0] = state.conflicts\n{SURFACE}",
            "changed a state in place",
        ),
        (
            "events_survive_a_round_trip",
            "faces: tuple[int, ...] = ()",
            "faces: list[int] = ()",
            "comes back as",
        ),
        (
            "events_survive_a_round_trip",
            "    haul: int\n",
            "    haul: str\n",
            "cannot be read back",
        ),
        (
            "offered_prompts_can_be_carried_out",
            '"play", who, "wish"',
            '"play", "wish"',
            "“Dive” needs “who”",
        ),
        (SHOWING, '"coins"', '"hearts"', "board gives .* 'hearts'"),
        (SHOWING, 'on average.",))', 'on average."))', "preview gives"),
        (SHOWING, PROBLEMS, with_shortcut('"Dive", "div"'), "“div”, which is no move"),
        (
            SHOWING,
            PROBLEMS,
            with_shortcut('"Dive", "dive", {"hoo": 1}'),
            "“hoo”, which is no field",
        ),
        (SHOWING, '"Dive", "play"', '"Dive", "card"', "no card has a Shortcut to it"),
        (
            SHOWING,
            "    def board(",
            "    def bot(self, *_): return Surface()\n    def board(",
            "bot’s Surface",
        ),
        (
            "replay_gives_the_same_state",
            BANK,
            f"{BANK} + __import__('random').randrange(99)",
            "another state",
        ),
        (
            "every_conflict_can_be_closed",
            ", default=True",
            "",
            "no prompt is marked as the default",
        ),
        (
            "every_conflict_can_be_closed",
            SURFACE,
            "        return [Swam(state.conflicts, state.diver)]",
            "still open",
        ),
        (
            "a_recorded_playthrough_still_reads_the_same",
            "face > 6 -",
            "face > 5 -",
            "its move now gives",
        ),
        (
            "a_recorded_playthrough_still_reads_the_same",
            "{name} holds",
            "{name} has",
            "what was stored now reads",
        ),
        ("a_recorded_playthrough_still_reads_the_same", "swam/1", "swam/2", "no longer opens"),
    ],
)
def test_each_fault_is_caught(suite_for, check, old, new, why):
    with pytest.raises(AssertionError, match=why):
        getattr(suite_for((old, new)), f"test_{check}")()


class Auction(Brief):
    secrets = {"bid": {}}


def test_a_secret_told_to_everyone_is_caught(monkeypatch):
    monkeypatch.setattr(conflict.BidSealed, "audience", None)
    monkeypatch.setattr(Auction, "game", Sealed(), raising=False)
    with pytest.raises(AssertionError, match="Others can tell"):
        Auction().test_secrets_stay_secret()


def test_a_secret_kept_outside_the_state_is_caught(monkeypatch):
    class Remembering(Sealed):
        latest = None

        def view(self, state):
            return super().view(state) | {"latest": self.latest}

    def apply(event, state):
        Remembering.latest = event.amount
        return sealed(event, state)

    sealed = conflict.BidSealed.apply
    monkeypatch.setattr(conflict.BidSealed, "apply", apply)
    suite = type("Spoilt", (Brief,), {"game": Remembering()})()
    with pytest.raises(AssertionError, match="never heard"):
        suite.test_secrets_stay_secret()


def test_a_game_that_never_comes_to_rest_is_stopped(suite_for):
    due = "    def due(self, state): return [Swam(0, Diver(1, Sheet('Isa'), 1))]\n    def board("
    with pytest.raises(RuntimeError, match="Swam is always due"):
        stakes.Table(suite_for(("    def board(", due)).game)


def test_a_form_that_offers_seats_takes_only_those(suite_for):
    field = '    wish: Annotated[r.Name, r.about("For whom?")]\n    #'
    offer = 'True).choosing("wish", [each.name for each in state.present if each != seat])'
    changes = ("    wish: Annotated[r.Text", field), ("previewed=True)", f"previewed={offer}")
    table = stakes.Table(suite_for(*changes).game, "GM", "Ann", dice="typed")
    table.move("GM", "pick", name="Isa")
    with pytest.raises(stakes.Refusal, match="“For whom\\?” takes Ann"):
        table.move("GM", "dive", who="Isa", wish="GM")
    assert table.move("GM", "dive", who="Isa", wish="Ann")["waiting"] == ["GM"]


def test_a_point_budget_that_chance_never_meets_passes_by_its_ready_made_sheets(suite_for):
    wide = "r.Meta(ge=0, le=3)", "r.Meta(ge=0, le=999)"
    budget = "if player and sheet.eyes + sheet.grip != 4", "if sheet.grip != 500"
    suite = suite_for(
        wide, budget, ('"Isa", 3, 1), ', '"Isa", 3, 500),)  # '), ("3, 3)", "3, 500)")
    )
    suite.test_offered_prompts_can_be_carried_out()
    assert {"character", "edit", "dive"} <= suite._trial().worked


def test_bots_play_as_many_whole_conflicts_as_the_real_table(suite_for):
    game = suite_for().game
    tally = AtRandom().tally(game, game.start.rules, range(1), most=3)
    assert (tally["dived/1"], tally["surfaced/1"]) == (3, 3)


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ('who, "wish", "dice"', 'who, "wsh", "dice"', "Dive has no field “wsh”"),
        ("partial(landed, state, diver)", "lambda faces: []", "must return one event"),
        ('            yield f"{sheet.name}’s', '            return f"{sheet.name}’s', "yield"),
    ],
)
def test_a_slip_in_a_game_is_named(suite_for, old, new, why):
    with pytest.raises(TypeError, match=why):
        table = stakes.Table(suite_for((old, new)).game, "GM", "Ann")
        table.move("Ann", "pick", name="Isa")
        table.move("Ann", "dive", who="Isa", wish="Supper")


def test_a_card_that_adds_a_button_keeps_its_sheet(suite_for):
    table = stakes.Table(suite_for((PROBLEMS, with_shortcut('"Dive", "dive"'))).game, "GM")
    table.move("GM", "pick", name="Isa")
    state = table._table.log.knowledge.truth
    (card,) = table._table.game.cards(state, state.gm)
    assert card.sections[0].rows == (("Eyes", "3"), ("Grip", "1"))


def test_a_bot_picks_a_character_though_its_game_has_no_bot(suite_for):
    table = stakes.Table(suite_for().game, "GM")
    assert [
        each["seat"] for each in table.move("GM", "add_bot")["state"]["characters"].values()
    ] == [2]


@pytest.mark.parametrize(("who", "is_refused"), [("Shade", True), ("Old Heron", False)])
def test_a_move_that_forgets_an_entrance_cannot_name_a_hidden_character(pearls, who, is_refused):
    table = stakes.Table(pearls(("*cast.entrances(state, who), ", "")).Pearls(), "GM", "Ann")
    table.move("GM", "quick_start")
    table.move("GM", "character", sheet={"name": "Shade", "eyes": 2, "grip": 2}, hidden=True)
    with pytest.raises(stakes.Refusal, match="is hidden") if is_refused else nullcontext():
        table.move("GM", "dive", who=who, dice=1, wish="Shade")
