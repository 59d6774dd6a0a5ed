"""What must hold in every game, whatever is played under whatever house rules."""

from random import Random

import pytest
from fuzzing import MORE, Fuzzed

from stakes.catalogue import find_game
from stakes.core.data import tag_of
from stakes.core.events import Event
from stakes.core.game import tagged
from stakes.core.refusal import Refusal
from stakes.games.personae.consequences import turns
from stakes.games.personae.sheets import ready_made
from stakes.games.personae.sheets.shock import Harm
from stakes.table.moves import MODULES
from stakes.table.prompting import moves_of
from stakes.table.table import Opening, Table
from stakes.testing.random_play import everything_seen

LEADS_TO = {"carry_on": "deescalate", "purses_reset/1": "session", "undo_lapsed/1": "undo"}
# Points come and go only by these.
MINTING = ("purse_opened/1", "purse_corrected/1", "purses_reset/1", "undone/1")


# From the rules page, by toughness and the house rule `inoperative_at`.
STATUS_BY_SHOCK = {
    **{("minor", at): "active negated negated negated negated" for at in (3, 4)},
    **{("medium", at): "active active inoperative negated negated" for at in (3, 4)},
    ("major", 3): "active active active inoperative inoperative",
    ("major", 4): "active active active active inoperative",
}


def check_purses(before, after, entry):
    assert all(after.free(seat) >= 0 and points >= 0 for seat, points in after.purses.items())
    minted = any(tag_of(event) in MINTING for event in entry.events)
    change = sum(after.purses.values()) - sum(before.purses.values())
    if getattr(after.rules, "payout", "") == "bank" and not minted:
        assert -change == sum(getattr(event, "paid", 0) for event in entry.events)
    elif not minted:
        assert change == 0


def check_identities(before, after, entry):
    for name, each in after.identities.items():
        assert 0 <= after.pledged_criticals(name) <= each.criticals
        assert each.development >= 0
        assert each.harm.hits >= 0
        assert 0 <= each.harm.shock <= 4
        ladder = STATUS_BY_SHOCK[each.sheet.toughness, after.rules.inoperative_at].split()
        assert each.negated or not each.sheet.obstacle or each.active
        assert each.negated or each.harm.status == ladder[each.harm.shock]
        assert sum(challenge.actor == name for challenge in after.challenges.values()) <= 1
    for event in entry.events:
        if tag_of(event) == "banked/1":
            banker = after.identities[event.identity]
            assert banker.criticals <= banker.sheet.threshold
    if after.encounter:
        assert sorted(after.encounter.order) == sorted(
            {*after.encounter.order} & {*after.identities}
        )


def with_quick_foes(play):
    """Chance alone would take too long to make such sheets."""
    quick = [{"name": "Quick", "effect": "actions", "superior": True}]
    for names, hidden in ((("Imp", "Imp 2"), False), (("Shade", "Shade 2"), True)):
        sheets = [{"name": name, "enhancements": quick} for name in names]
        play.send(1, {"move": "import", "sheets": sheets, "hidden": hidden})
    play.send(1, {"move": "rules", "rules": {"criticals": "v4"}})
    play.send(1, {"move": "correct", "identity": "Imp", "criticals": 3})
    play.send(1, {"move": "correct", "identity": "Imp 2", "criticals": 3})
    play.send(2, {"move": "pick", "name": "Mother Quill"})
    play.send(1, {"move": "fight", "order": ["Imp", "Imp 2", "Mother Quill"]})


@pytest.mark.parametrize(
    ("game", "tables", "steps", "check"),
    [
        ("sealed", 6, 150, check_purses),
        ("starflower", 6, 250, check_purses),
        ("personae", 4, 250, check_identities),
    ],
)
def test_random_play_keeps_every_invariant(game, tables, steps, check):
    rules = find_game(game)
    dice = {"dice", "faces", "throw", "dice_chosen/1"}
    unreached = {*rules.events, *rules.moves, *(dice if rules.uses_dice else ())}
    if game == "sealed":  # the quickest game also reaches the table's own
        unreached |= {*tagged(Event, MODULES), *moves_of(rules)} - {*dice, "cued/1", "watching/1"}
    unreached -= {"imported/1", "asked_again/1"}  # only an import makes these
    unreached -= {"pictures_dropped/1"}  # and only 100 MB of pictures this
    unreached -= {"secret_undone/1", "page_gone/1"}  # only in stored tables
    unreached -= {"rulebook_kept/1"}  # only under a rulebook
    unreached -= {"bot_styled/1"}  # sealed bids has one kind of bot
    unreached -= {"picture_added/1", "repaired/1"}  # made by an upload, and by a repair
    refused = set()
    for seed in range(12 * tables * MORE):
        print("seed", seed, "still to reach", len(unreached) < 9 and unreached)
        play = Fuzzed(game, seed, {"refresh": "session"} if "purses_reset/1" in unreached else {})
        play.uploads = True
        if seed > 1:  # steer toward what is missing, and to what leads there
            play.wanted = unreached | {LEADS_TO.get(each) for each in unreached}
        if game == "sealed" and seed == 0:
            play.send(1, {"move": "prepare_scene", "title": "First"})
            play.send(1, {"move": "scene", "prepared": "First"})
        if game == "personae" and seed % 2:
            with_quick_foes(play)
        for step in range(1, steps + 1):
            if entry := play.step():
                check(play.before, play.state, entry)
            if step % 125 == 0:
                play.close_everything()
        again = play.replayed()
        assert again.log.knowledge.truth == play.state
        for seat in play.table.seats:
            assert everything_seen(again, seat) == everything_seen(play.table, seat)
        unreached -= {tag_of(event) for entry in play.log.entries for event in entry.events}
        unreached -= set(+play.accepted)
        refused |= set(play.refused)
        if seed >= tables * MORE and not unreached:
            break
    assert unreached == set()
    assert len(refused) > len(rules.moves) / 2


@pytest.mark.parametrize("seed", range(6 * MORE))
def test_whole_fights_end_and_the_survivors_recover(seed):
    """The ready-made party fights the foes to a finish, and then rests scene after scene."""
    play = Fuzzed(
        "personae",
        seed,
        {"creation": "free", "die": 10, "read": "highest", "base_vitality": seed % 3},
    )
    random = play.random

    def send(seat, body):
        before = play.state
        if entry := play.send(seat, body):
            check_identities(before, play.state, entry)
        play.close_everything()

    def standing(chorus):
        return [e for e in play.state.identities.values() if (e.seat == 1) == chorus and e.active]

    for sheet in random.sample(ready_made.CHARACTERS, 3):
        send(2, {"move": "pick", "name": sheet.name})
    send(1, {"move": "quick_start"})
    for _ in range(600):
        if not (standing(True) and standing(False)):
            break
        everyone = standing(True) + standing(False)
        actor = play.state.identities.get(turns.whose(play.state)) or random.choice(everyone)
        foes = [
            e.name for e in play.state.identities.values() if e.seat != actor.seat and not e.negated
        ]
        roll = {"skill": actor.sheet.unlocked[0].name} if actor.sheet.unlocked else {}
        attack = {
            "actor": actor.name,
            "kind": "attack",
            "what": "strikes",
            "against": [random.choice(foes)],
        }
        send(
            actor.seat,
            {
                "move": "challenge",
                **attack,
                "critical": actor.criticals > 0,
                **roll,
                "attribute": "stature",
            },
        )
    else:
        pytest.fail("the fight never ends")
    send(1, {"move": "end_encounter"})
    for _ in range(400):
        living = [each for each in play.state.identities.values() if not each.negated]
        if not any(each.harm.hits for each in living):
            break
        send(1, {"move": "scene"})
        for each in (each for each in living if each.harm.shock):
            send(each.seat, {"move": "recover", "identity": each.name})
            assert play.state.identities[each.name].harm.shock >= each.harm.shock - 1
    assert all(each.harm == Harm() for each in living)


@pytest.mark.parametrize("seed", range(25))
def test_no_seat_can_tell_a_sealed_bid_from_a_pass(seed):
    """Red passes at one table. At its twin, Red bids and changes the bid, often."""
    random = Random(seed)
    twins = [Table(find_game("sealed"), [], lambda: 0.0, Random()) for _ in range(2)]

    def send(table, seat, /, **body):
        try:
            if entry := table.move(seat, body):
                table.log.append(entry)
        except Refusal as refusal:
            return refusal.detail
        return None

    for table in twins:
        table.log.append(table.open(Opening("sealed", "Test", "GM")))
        for name in ("Red", "Blue", "Slow"):
            table.log.append(table.join(name))
        send(table, 1, move="conflict", text="Who goes first?")
    send(twins[0], 2, move="pass")
    for _ in range(12):
        send(twins[1], 2, move="bid", amount=random.randint(0, 7))
        seat = random.choice([1, 3])
        probe = random.choice(
            [
                {"move": "bid", "amount": random.randint(0, 9)},
                {"move": "purse", "seat": "Red", "points": random.randint(0, 7)},
                {"move": "bid", "amount": 1, "for": "Red"},
                {"move": "away", "seat": "Red", "away": random.random() < 0.5},
                {"move": "undo"} if seat == 3 else {"move": "say", "text": "Hm."},
            ]
        )
        assert send(twins[0], seat, **probe) == send(twins[1], seat, **probe)
        for other in (1, 3, 4):
            assert everything_seen(twins[0], other) == everything_seen(twins[1], other)
    assert everything_seen(twins[0], 2) != everything_seen(twins[1], 2)
