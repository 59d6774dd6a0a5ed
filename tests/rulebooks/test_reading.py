"""A fault in a rulebook names its line, its cause and a likely fix."""

import json
import re
from random import Random

import pytest
from fuzzing import MORE

import stakes
from stakes.catalogue import find_game, rules_text
from stakes.rulebook import odds
from stakes.rulebook.book.trial import problems_of
from stakes.rulebook.house_rules import EXAMPLES, Rules, example

(GUIDE,) = re.findall("```toml\n(.*?)```", rules_text(find_game("rulebook")), re.S)
FAULTS = [
    ('title = "Night Shift"', "title = Night Shift", "in quotation marks"),
    ('title = "Night Shift"', "title = “Night Shift”", "plain quotation marks"),
    ('blurb = "Cl', 'blurp = "Cl', "Did you mean “blurb”?"),
    ("budget = 4", "budgit = 4", "Did you mean “budget”?"),
    ('"Gossip"]', '"Gossip", "Max"]', "already means something in a formula"),
    ("max = 3\npast", 'max = "3 + mopp"\npast', "Did you mean “mop”?"),
    ('from = "Nerves"', 'from = "Nerfs"', "Did you mean “Nerves”?"),
    ('who = "gm"', 'who = "referee"', "must be gm, opponent or player"),
    ("Shaken: highest(pool)", "Shaken: highest(pol)", "Did you mean “pool”?"),
    ("outcome.Calm", "outcome.Clam", "Did you mean “Calm”?"),
    ('"You do it, trembling."', '"You get {nerv}."', "Did you mean “nerve”?"),
    ('"fright += 1"', '"fright + 1"', "Write it like stress += 2"),
    ('"fright += 1"', '"fright =+ 1"', "Write it like stress += 2"),
    ('"fright += 1"', '"fright += 1, mop -= 1"', "with ; between"),
    ('"fright += 1"', '"frigt += 1"', "Did you mean “fright”?"),
    ('"fright += 1"', '"fright += 1d6"', "Only a move’s roll has dice"),
    (
        '"fright += 1" }',
        '"", then = "Face it" }',
        "“Face it” leads to “Face it”, and so on for ever",
    ),
    ('"fright += 1" }', '"", then = "Flee" }', "There is no move “Flee”"),
    ("Mop = 2, Gossip = 2", "Mop = 3, Gossip = 2", "Nerves can take 4 points"),
    ("Mop = 2, Gossip = 2", "Mob = 2", "Did you mean “Mop”?"),
]


def line_of(words, text=GUIDE):
    return text[: text.index(words)].count("\n") + 1


@pytest.mark.parametrize(("old", "new", "why"), FAULTS)
def test_a_fault_is_named_at_its_line(old, new, why):
    found = problems_of(GUIDE.replace(old, new))
    assert [line for line, cause in found if why in cause] == [line_of(old)], found


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("Scream: otherwise", "Scream: pool = 1", "No outcome holds when pool shows"),
        ("max(1, 1 + nerve - dark)", "nerve - 1", "When nerve is 0: This could ask for -1 dice"),
        ("(max(1, 1 + nerve - dark))d6", "cancel(300d20, 300d20)", "too large to count"),
    ],
)
def test_a_roll_is_counted_at_the_ends_of_its_ratings(old, new, why):
    ((line, cause),) = problems_of(GUIDE.replace(old, new))
    assert (line, why in cause) == (line_of("roll ="), True)


def test_all_faults_come_at_once():
    text, some = GUIDE, [FAULTS[n] for n in (2, 3, 5, 6, 7, 8, 10, 14, 19)]
    for old, new, _ in [*some, ('rules = "Say', "rules = Say", "")]:
        text = text.replace(old, new)
    assert [line for line, _ in problems_of(text)] == sorted([3, *(line_of(it[0]) for it in some)])


def test_the_commands_start_check_and_count_one(run, tmp_path):
    file = tmp_path / "mine.toml"
    assert [run(f"rulebook new {file} --from 24xx")[0] for _ in range(2)] == [0, 2]
    file.write_bytes(GUIDE.replace("\n", "\r\n").encode("utf-16"))
    assert run(f"rulebook check {file}")[:2] == (0, "Night Shift: 1 move, and no fault.\n")
    (move,) = json.loads(run(f"rulebook odds {file} --json")[1])["moves"]
    assert move["outcomes"] == {"Calm": "91/216", "Shaken": "49/108", "Scream": "1/8"}
    file.write_text(GUIDE.replace("budget", "budgit"))
    status, out, _ = run(f"rulebook check {file} --json")
    assert (status, json.loads(out)["problems"][0][:7]) == (1, "Line 8:")
    file.write_text(GUIDE + "#" * 200_000)
    assert run(f"playtest {file}")[::2] == (2, "stakes: A rulebook can be at most 200 kB.\n")


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_spoilt_rulebook_is_refused_or_else_plays(name):
    random, lines, played = Random(name), example(name).split("\n"), 0
    splices = ["", '"', "[", "}", "-1", "0", "999", "true", "[]", "{}", '""', "d6", "/0", "their_"]
    for _ in range(80 * MORE):
        spoilt, place = [*lines], random.randrange(len(lines))
        words = re.split(r'("[^"]*"|\w+)' if random.random() < 0.5 else r"(\w+)", lines[place])
        others = re.findall(r"\w+", random.choice(lines)) or splices
        words[random.randrange(len(words))] = random.choice(random.choice([splices, others]))
        spoilt[place] = random.choice(["".join(words), "".join(words), "", random.choice(lines)])
        if found := problems_of(text := "\n".join(spoilt)):
            assert all(1 <= line <= len(lines) and cause.isprintable() for line, cause in found)
        else:
            rules, played = Rules(text), played + 1
            odds.report(rules, odds.first_sheet(rules))
            game = find_game("rulebook")
            game.playtest(players=2, scenes=1).tally(game, rules, range(1))
    assert played > 10


def test_mechanics_are_fuzzed():
    random, results = Random(1), []
    pieces = ["aa", "bb", "=", ";", ":", "2d6", "(aa)d4", "highest(", "count(", "cancel(", "only("]
    pieces += [
        "if(",
        ",",
        ")",
        ")",
        "(",
        "1",
        "0",
        ">",
        "/",
        "-",
        " and ",
        "not ",
        "otherwise",
        " ",
    ]
    for _ in range(4_000 * MORE):
        text = "aa = 2d3; " + "".join(random.choices(pieces, k=random.randint(1, 6)))
        try:
            results.append(bool(stakes.odds(text).total))
        except stakes.Refusal as refusal:
            results.append(not refusal.detail.isprintable() and pytest.fail(text))
    assert 50 < sum(results) < len(results)
