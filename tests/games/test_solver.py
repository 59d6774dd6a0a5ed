"""The Starflower solver against known figures, and against OpenSpiel on small games."""

from itertools import product

import pytest

from stakes import Refusal
from stakes.games.starflower.bots.solver import Model, Situation, Solver
from stakes.games.starflower.bots.studies import Solve
from stakes.games.starflower.house_rules import Rules


@pytest.mark.parametrize(
    ("qualities", "value", "efficiency", "forced"),
    [("0,1,2,3", 72.59, 0.847, 0.050), ("0", 72.33, 0.831, 0.038)],
)
def test_forty_scenes(qualities, value, efficiency, forced):
    found = Solve(qualities=qualities).run(Rules()).data()
    rounded = round(found["value"], 2), round(found["efficiency"], 3), round(found["forced"], 3)
    assert (rounded, found["best_response_gain"]) == ((value, efficiency, forced), 0)


def test_a_best_reply_gains_against_a_player_who_never_bids():
    solver = Solver(Model(Rules(), 3, [1, 5], [0]))
    for policy in solver.policy:
        for play in policy.values():
            play.bids[:] = [None, None]
    assert solver.best_response() > solver.value + 1


@pytest.mark.parametrize(
    ("study", "rules", "why"),
    [
        (Solve(), Rules(insist=True, gm_points=9), "cannot express “gm_points” and “insist”"),
        (Solve(values="1,two"), Rules(), "“values” must be whole numbers"),
        (Solve(scenes=1000), Rules(starting_points=100), "past the solver’s limit"),
    ],
)
def test_what_it_refuses(study, rules, why):
    with pytest.raises(Refusal, match=why):
        study.run(rules)


@pytest.mark.parametrize("rules", [Rules(starting_points=0), Rules(min_strength=99)])
def test_with_one_value_or_no_bid_there_is_still_an_answer(rules):
    found = Solve(scenes=2, values="3", qualities="0").run(rules).data()
    assert (found["value"], found["efficiency"], found["challenged"]) == (3, None, 0)


def as_tree(model, solver):
    """The whole game in Gambit's format, written from the rules, and each decision's policy."""
    rules, lines, numbers, policy = model.rules, [], ({}, {}), {}

    def decision(player, seen, moves, chosen):
        name = str(seen).replace(" ", "")
        number = numbers[player].setdefault(name, len(numbers[player]) + 1)
        policy[name] = str(chosen)
        choices = " ".join(f'"{move}"' for move in moves)
        lines.append(f'p "" {player + 1} {number} "{name}" {{ {choices} }} 0')

    def scene(left, purses, gains, seen):
        if not left:
            lines.append(f't "" {len(lines)} "" {{ {gains[0]} {gains[1]} }}')
            return
        draws = list(product((0, 1), *[model.qualities] * 2, *[model.values] * 2))
        chances = " ".join(f'"{n}" 1/{len(draws)}' for n in range(len(draws)))
        lines.append(f'c "" {len(lines) + 1} "" {{ {chances} }} 0')
        for actor, mine, theirs, my_value, their_value in draws:
            other, situation = 1 - actor, Situation(purses[actor], mine, theirs)
            play, named = (
                solver.policy[left][situation],
                [t.strength for t in solver.terms[situation]],
            )
            private = {actor: my_value, other: their_value}
            known = [(*seen[p], p, actor, mine, theirs, private[p]) for p in (0, 1)]

            def then(winner, actor_gets, *moves, actor=actor, private=private, known=known):
                moved = [purses[p] + (actor_gets if p == actor else -actor_gets) for p in (0, 1)]
                gained = [gains[p] + private[p] * (p == winner) for p in (0, 1)]
                scene(left - 1, moved, gained, [(*each, *moves) for each in known])

            legal = [
                s
                for s in range(rules.min_strength, 20)
                if rules.payment(s, theirs) <= purses[other]
            ]
            bid = play.bids[model.values.index(their_value)]
            decision(other, known[other], ["pass", *legal], "pass" if bid is None else named[bid])
            then(actor, 0, -1)
            for strength in legal:
                answers = ["accept", "reject"][
                    : 1 + (rules.payment(strength, mine) <= purses[actor])
                ]
                accepts = model.values.index(my_value) < play.accepting[named.index(strength)]
                decision(
                    actor, (*known[actor], strength), answers, "accept" if accepts else "reject"
                )
                then(other, rules.payment(strength, theirs), strength, 0)
                if "reject" in answers:
                    then(actor, -rules.payment(strength, mine), strength, 1)

    scene(model.scenes, [rules.starting_points] * 2, [0, 0], [(), ()])
    return 'EFG 2 R "Starflower" { "One" "Two" } ""\n' + "\n".join(lines), policy


@pytest.mark.parametrize(
    "model",
    [
        Model(Rules(starting_points=2), 1, [1, 3], [0, 1]),
        Model(Rules(starting_points=2), 2, [1, 4], [0]),
        Model(Rules(starting_points=1, min_payment=1, min_strength=1), 2, [1, 4], [1]),
    ],
)
def test_openspiel_finds_nothing_to_gain(model):
    pyspiel = pytest.importorskip("pyspiel")
    from open_spiel.python import policy
    from open_spiel.python.algorithms import expected_game_score, exploitability

    solver = Solver(model)
    tree, chosen = as_tree(model, solver)
    game = pyspiel.load_efg_game(tree)

    class Ours(policy.Policy):
        def action_probabilities(self, state, player_id=None):
            seen = state.information_state_string()
            wanted = chosen[seen[seen.index("(") :]]
            return {a: float(state.action_to_string(a) == wanted) for a in state.legal_actions()}

    ours = Ours(game, [0, 1])
    assert exploitability.nash_conv(game, ours) == pytest.approx(0, abs=1e-9)
    assert exploitability.nash_conv(game, policy.UniformRandomPolicy(game)) > 0.1
    scores = expected_game_score.policy_value(game.new_initial_state(), [ours, ours])
    assert list(scores) == pytest.approx([solver.value] * 2)
