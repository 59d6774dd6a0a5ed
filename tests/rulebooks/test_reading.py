"""A fault in a rulebook names its line, its cause and a likely fix."""

import json
import re
from pathlib import Path
from random import Random

import pytest
from fuzzing import MORE

import stakes
from stakes.catalogue import find_game, rules_text
from stakes.lab.page import editor_help
from stakes.rulebook.house_rules import EXAMPLES, Rules, example
from stakes.rulebook.lab import odds
from stakes.rulebook.lab.characters import first_sheet
from stakes.rulebook.lab.checking import findings_of, problems_of
from stakes.rulebook.reading.written import schema

GUIDE = (Path(__file__).parent / "first_format" / "night-shift.txt").read_text("utf-8")
FAULTS = [
    ('title = "Night Shift"', "title = Night Shift", "in quotation marks"),
    ('blurb = "Cl', 'blurp = "Cl', "Did you mean “blurb”?"),
    ("budget = 4", "budgit = 4", "Did you mean “budget”?"),
    ('"Gossip"]', '"Gossip", "Max"]', "already means something in a formula"),
    ("max = 3\npast", 'max = "3 + mopp"\npast', "Did you mean “mop”?"),
    ('from = "Nerves"', 'from = "Nerfs"', "Did you mean “Nerves”?"),
    ('who = "gm"', 'who = "referee"', "must be player, gm, opponent"),
    ("Shaken: highest(pool)", "Shaken: highest(pol)", "Did you mean “pool”?"),
    ("outcome.Calm", "outcome.Clam", "Did you mean “Calm”?"),
    ('"You do it, trembling."', '"You get {nerv}."', "Did you mean “nerve”?"),
    ('"fright += 1"', '"frigt += 1"', "Did you mean “fright”?"),
    ("Mop = 2, Gossip = 2", "Mob = 2", "Did you mean “Mop”?"),
    ("Mop = 2, Gossip = 2", "Mop = 3, Gossip = 2", "Nerves can take 4 points"),
    ('"fright += 1"', '"fright + 1"', "Write it like stress += 2"),
    ('"fright += 1"', '"fright =+ 1"', "Write it like stress += 2"),
    ('"fright += 1"', '"fright =-1"', "Write it like stress += 2"),
    ('"fright += 1"', '"fright += 1, mop -= 1"', "with ; between"),
    ('"fright += 1"', '"give them a fright"', "is no step"),
    ('"fright += 1" }', '"", then = "Flee" }', "There is no move “Flee”"),
    ('"Keys", "Gossip"]', '"Keys", "Gossip"', "The [ here is never closed"),
    ('"Keys", "Gossip"]', '"Keys" "Gossip"]', "A comma is missing"),
    ('"win", text', '"win" text', "A comma is missing"),
    ("budget = 4", "a." * 20_000 + "a = 4", "too many dots"),
]


def line_of(words, text=GUIDE):
    return text[: text.index(words)].count("\n") + 1


@pytest.mark.parametrize(("old", "new", "why"), FAULTS, ids=range(len(FAULTS)))
def test_a_fault_is_named_at_its_line(old, new, why):
    found = problems_of(GUIDE.replace(old, new))
    assert [line for line, cause in found if why in cause] == [line_of(old)], found


@pytest.mark.parametrize(
    ("old", "new", "blamed"),
    [
        ('otherwise\n"""', "otherwise", 'roll = """'),
        ('"Keys", "Gossip"]', '"Keys" "Gossip"]', "names"),
    ],
)
def test_only_the_first_real_fault_of_punctuation_is_told_where_it_began(old, new, blamed):
    text = GUIDE.replace(old, new) + '[moves.More]\nroll = """\n1d6\n"""\n'
    assert [line for line, _ in problems_of(text)] == [line_of(blamed)]


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: re.sub(r'(?<!")"([^"\n]+)"', r"“\1”", text),
        lambda text: text.replace('"Mop", "Keys"', '"Mop”, “Keys"'),
        lambda text: text.replace("[ratings.", "[Ratings.").replace("names", "NAMES"),
        lambda text: text.replace("Scream: otherwise", "Scream: otherwise # not their_mop"),
        lambda text: text + '[derived]\nTwo = "max(1, 2)"',
    ],
)
def test_a_designers_habits_are_read(edit):
    def as_read(text):
        rules = Rules().with_rulebook(text)
        counted = odds.report(rules, first_sheet(rules.book)).data()
        return rules.book.main.groups["Nerves"].names, rules.book.moves["Face it"].against, counted

    assert as_read(edit(GUIDE)) == as_read(GUIDE)


def test_bands_are_of_the_total():
    text = 'title = "A"\n[moves.Go]\nroll = "2d6; Hit: 10+; Partial: 7-9; Miss: 6-"'
    rules = Rules(text)
    (move,) = odds.report(rules, first_sheet(rules.book)).data()["moves"]
    assert [*map(str, move["outcomes"].values())] == ["1/6", "5/12", "5/12"]


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("Calm: highest(pool) = 6", "Calm: highest(pool) = 7", "“Calm” never came up"),
        ('who = "gm", about', 'when = "mop > 3", about', "“Dark” can never be chosen"),
        ("nerve - dark))", "nerve + dark))", None),
        ("[characters]", "[resources.Lamp]\n[characters]", "No move reads or changes “Lamp”"),
        ("[characters]", "[moves.Lost]\nalone = false\n[characters]", "Nothing leads to “Lost”"),
    ],
)
def test_what_cannot_be_meant_is_warned_of(old, new, why):
    text = GUIDE.replace(old, new)
    if why is None:
        text, why = text.replace('who = "gm", ', ""), "“Dark” costs nothing, and betters the odds"
    problems, warnings = findings_of(text)
    assert (problems, [why in cause for _, cause in warnings]) == ([], [True])


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_shipped_rulebook_has_no_warning_and_its_rules_page_no_braces(name):
    page = find_game("rulebook").cover(Rules(example(name))).page
    assert (findings_of(example(name)), re.findall(r"[{}]|\w_\w", page)) == (([], []), [])


def test_the_guide_builds_a_sound_game_and_each_recipe_adds_to_it():
    steps, _, recipes = rules_text(find_game("rulebook")).partition("\n## Recipes")
    text = ""
    for block in re.findall("```toml\n(.*?)```", steps, re.S):
        assert problems_of(text := text + block) == []
    assert findings_of(text) == ([], [])
    for block in re.findall("```toml\n(.*?)```", recipes, re.S):
        assert problems_of(text + block) == []


def test_every_example_that_the_editor_adds_works():
    examples = editor_help.additions().values()
    assert [problems_of(f"{GUIDE}\n{added}") for added in examples] == [[]] * len(examples)
    assert problems_of("\n".join([example("close-calls"), *examples])) == []


@pytest.mark.parametrize(
    ("title", "record"),
    [
        ("The heading", schema.Heading),
        ("Ratings, traits, lists and flags", schema.Group),
        ("Resources", schema.Counter),
        ("Triggers", schema.Trigger),
        ("Picks", schema.Pick),
        ("Moves", schema.WrittenMove),
        ("Asks", schema.WrittenAsk),
        ("Options", schema.WrittenOption),
        ("Outcomes", schema.WrittenOutcome),
    ],
)
def test_the_reference_has_every_key(title, record):
    assert {*editor_help.keys()[title]} == {*record.__struct_encode_fields__}


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("Scream: otherwise", "Scream: pool = 1", "No outcome holds when pool shows"),
        ("max(1, 1 + nerve - dark)", "nerve - 1", "When nerve is 0: This could ask for -1 dice"),
    ],
)
def test_a_roll_is_counted_at_the_ends_of_its_ratings(old, new, why):
    ((line, cause),) = problems_of(GUIDE.replace(old, new))
    assert (line, why in cause) == (line_of("roll ="), True)


def test_all_faults_come_at_once():
    text, some = GUIDE, [FAULTS[n] for n in (1, 2, 4, 5, 6, 7, 9, 10, 11)]
    for old, new, _ in some:
        text = text.replace(old, new)
    assert [line for line, _ in problems_of(text)] == sorted(line_of(old) for old, _, _ in some)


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
    splices += [
        "3d6",
        "max(1, 2)",
        "this",
        "own.",
        "me",
        "gm",
        "opponent",
        "players",
        "“",
        ":",
        ";",
    ]
    for tries in range(200 * MORE):
        if played and tries >= 25 * MORE:
            break
        spoilt, place = [*lines], random.randrange(len(lines))
        words = re.split(r'("[^"]*"|\w+)' if random.random() < 0.5 else r"(\w+)", lines[place])
        others = re.findall(r"\w+", random.choice(lines)) or splices
        words[random.randrange(len(words))] = random.choice(random.choice([splices, others]))
        spoilt[place] = random.choice(["".join(words), "".join(words), "", random.choice(lines)])
        if found := problems_of(text := "\n".join(spoilt)):
            assert all(1 <= line <= len(lines) and cause.isprintable() for line, cause in found)
        else:
            rules, played = Rules(text), played + 1
            if len(text) < 10_000 or MORE > 1:  # the long ones take seconds
                odds.report(rules, first_sheet(rules.book))
            game = find_game("rulebook")
            game.playtest(players=2, scenes=1).tally(game, rules, range(1))
    assert played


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
