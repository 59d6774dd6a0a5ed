"""Dice as people type them: with a command, a repeat, labels, or “adv”."""

import re
import unicodedata
from contextlib import suppress

from stakes.core.refusal import Malformed, TooLarge
from stakes.core.text.names import tidy
from stakes.core.text.words import quoted
from stakes.dice import wording
from stakes.dice.expression import Dice, Expression, Keep, Notation, Selection, Subtotals, changed
from stakes.dice.mechanics.steps import Steps
from stakes.dice.reading import anydice, doubts, lines
from stakes.dice.reading.formulas import Formula
from stakes.dice.reading.tokens import KEEPS, WORD, is_call, is_notation
from stakes.dice.reading.words import require_only_a_label, spelt_out

MOST_LETTERS = 2_000
MOST_REPEATS = 20
COMMAND = re.compile(
    r"\s*[/!](?:roll|r|(?P<public>publicroll|pr)|(?P<gm>gmroll|gmr|gr)|(?P<self>selfroll|sr)"
    r"|(?P<blind>blindroll|broll|br))(?=[\s\d({]|d[\d%f{]|\Z)",
    re.IGNORECASE,
)
"""The name of the group that matches says who is to see the roll."""

_DICE = re.compile(r"(?<![^\W\d])d[\d%({]|\ddf|\d[wкд]\d", re.IGNORECASE)
_SUPERSCRIPT = re.compile(r"\d[²³¹⁰-⁹₀-₉¼-¾⅐-⅞①-⑳]")
"""Made plain, the second digit would run on from the first."""
_REPEAT = re.compile(r"\s*([0-9]{1,9}) *[x#]", re.IGNORECASE)
_ASIDE = re.compile(r"\[([^\[\]]*)]|(?:#|//)(.*)", re.DOTALL)
_ADVANTAGE = re.compile(
    r"(?P<open>\()?(?<![^\W\d])(?P<asked>(?:with|at) +)?(?:(?P<up>adv)|dis(?:adv)?)"
    r"(?P<long>antage)?\b(?(open)\))",
    re.IGNORECASE,
)
_RUN_TOGETHER = re.compile(r"[\d)](\s+)\d*d[\d%({]", re.IGNORECASE)
_SECOND_CONTEST = re.compile(r"(vs|versus) +\d", re.IGNORECASE)
_WORDS = re.compile(r"[^\W\d_]+(?:[-'’/][^\W\d_]{2,}|['’]\w)*[:,.?!]*(?![\w%])")


def parse(text: str, swept: str = "") -> Notation:
    """Return the one roll or mechanic that a text has.

    >>> notation = parse("/r 1d20+6 dex save")
    >>> notation.reading, notation.label
    ('1 die of 20 sides plus 6', 'dex save')
    """
    first, *others = parse_all(text, swept)
    if others:
        raise Malformed(f"This has {len(others) + 1} outputs. Give one at a time here.", "anydice")
    return first


def parse_all(text: str, swept: str = "") -> list[Notation]:
    """Return each output of an AnyDice program, or else the one thing that the text has."""
    if len(text) > MOST_LETTERS:
        raise TooLarge(f"An expression can have at most {MOST_LETTERS:,} letters.")
    if superscript := _SUPERSCRIPT.search(text):
        raise Malformed(
            f"{quoted(superscript[0])} cannot be read. Write sums with + - * /.", "syntax"
        )
    text = text if text.isascii() else unicodedata.normalize("NFKC", text)
    text = _blanked(text, COMMAND.match(text))
    if anydice.is_a_program(text):
        if len(outputs := anydice.outputs(text)) > MOST_REPEATS:
            raise TooLarge(f"A program can have at most {MOST_REPEATS} outputs.")
        return [
            _read_formula(notation, tidy(name))._replace(notes=()) for notation, name in outputs
        ]
    text = text.replace("[[", "( ").replace("]]", " )")
    repeat = _REPEAT.match(text) if _DICE.search(text) else None
    repeats = int(repeat[1]) if repeat else 1
    if not 1 <= repeats <= MOST_REPEATS:
        raise TooLarge(f"A roll can be repeated from 1 to {MOST_REPEATS} times.")
    return [_read(_blanked(text, repeat), swept)._replace(repeats=repeats)]


def _read(text: str, swept: str) -> Notation:
    if remark := re.search(r"\d +! +([^\W\d]{3}.*)", text.partition("#")[0]):
        detail = "Some dice bots start a remark with “!”, and here it explodes the dice"
        raise Malformed(
            f"{detail}. Write it as # {remark[1][:50]}, or with no space: 4d6!.", "syntax"
        )
    if lines.is_a_mechanic(text):
        mechanic = lines.read(text, swept=swept)
        name = "" if mechanic.outcomes else text.rstrip().rpartition("\n")[2].partition("#")[2]
        return mechanic._replace(label=tidy(name))
    with suppress(Malformed):
        return _read_formula(text)
    parts = re.split(r"(\[[^\[\]]*]|(?s:(?:#|//).*))", text)
    text = typed = "".join(map(_spelt_out_unless_aside, parts))
    labels = {aside.start(): aside[1] or aside[2] or "" for aside in _ASIDE.finditer(text)}
    text = _blanked(text, *_ASIDE.finditer(text))
    asked = [*filter(_asks_for_advantage, _ADVANTAGE.finditer(text))]
    advantages = {1 if phrase["up"] else -1 for phrase in asked}
    text = _blanked(text, *asked)

    def without(*words: re.Match[str]) -> Notation:
        bare = _blanked(text, *words)
        for gap in _RUN_TOGETHER.finditer(bare):
            if between := typed[gap.start(1) : gap.end(1)].strip():
                fix = "Join the parts with +, or put the words and all after them behind a #."
                raise Malformed(f"{quoted(between)} stands between two parts. {fix}", "syntax")
        label_parts = labels | {word.start(): word[0] for word in words}
        return _read_formula(
            bare,
            tidy(" ".join(map(label_parts.__getitem__, sorted(label_parts)))).strip(":,"),
            sum(advantages),
        )

    words = [label_word for word in WORD.finditer(text) if (label_word := _label_at(word))]
    try:
        notation = without(*words)
    except Malformed:
        for tail in _trailing_labels(text):
            with suppress(Malformed):
                label = [*(word for word in words if word.end() <= tail.start()), tail]
                notation, words = without(*label), label
                break
        else:
            raise
    require_only_a_label(tidy(" ".join(word[0] for word in words)), text)
    return notation


def _spelt_out_unless_aside(part: str) -> str:
    return part if _ASIDE.fullmatch(part) else spelt_out(part)


def _asks_for_advantage(phrase: re.Match[str]) -> bool:
    """Whether the words ask for advantage, unlike “create an advantage” or “no adv”."""
    before = re.search(r"(?<!\w)([^\W\d]+) +\Z", phrase.string[: phrase.start()])
    if not before or before[1].lower() in ("adv", "dis", "advantage", "disadvantage", "df"):
        return True
    negated = before[1].lower() in ("no", "not", "without")
    return not negated and bool(phrase["asked"] or phrase["open"] or not phrase["long"])


def _label_at(word: re.Match[str]) -> re.Match[str] | None:
    """Return the label at this word, unless it stands where a number should, as in 1d20 + str."""
    label = _WORDS.match(word.string, word.start())
    if label is None or (is_notation(word) and label.end() == word.end()) or is_call(word):
        return None
    before, after = word.string[: word.start()], word.string[label.end() :].lstrip()
    # After a dash, words and a number are as often a remark, as in “attack - goblin 2”.
    number = r"\d*d\d" if before.rstrip().endswith(tuple("-–—−")) else r"d?\d"
    wanted = re.search(r"[-–—−+*/(<>=]\s*\Z", before) and not re.match(number, after)
    return None if wanted or before[-1:] in ("'", "’") else label


def _trailing_labels(text: str) -> list[re.Match[str]]:
    """Where a label might start that goes on to the end, digits and all."""
    starts = [*re.finditer(r"(?<=\s)(?=\(?([^\W\d_]+)\b|[^\w\s!-~])", text)][:5]
    rests = (
        re.compile(".*", re.DOTALL).match(text, start.start())
        for start in starts
        if (start[1] or "").lower() not in (*KEEPS, "r", "ro", "rr", "cs", "x")
    )
    return [
        rest
        for rest in rests
        if rest and not (_DICE.search(rest[0]) or _SECOND_CONTEST.match(rest[0]))
    ]


def _read_formula(text: str, label: str = "", advantage: int = 0) -> Notation:
    steps = Steps()
    formula = Formula(text, steps)
    first, *other = formula.whole()
    if advantage and steps.steps:
        raise Malformed("Advantage goes with plain dice. In a formula, write 2d20kh1.", "syntax")
    sides = (_roll_twice(first, advantage > 0) if advantage else first, *other)
    notes = [*formula.notes, *doubts.about_the_whole(text, label)]
    return steps.notation(sides, wording.reading(sides), notes)._replace(label=label)


def _roll_twice(expression: Expression, higher: bool) -> Expression:
    """Return the roll with its first d20 rolled twice. If there is none, the whole roll is."""
    better = Selection((Keep(True, higher, 1),))
    has_d20 = False

    def doubled(dice: Dice) -> Dice:
        nonlocal has_d20
        is_one_d20 = (dice.number, dice.sides) == (1, 20)
        if has_d20 or not is_one_d20 or dice.selection.keeps or dice.explosion:
            return dice
        has_d20 = True
        return dice._replace(number=2, selection=dice.selection._replace(keeps=better.keeps))

    with_two_d20 = changed(Dice, expression, doubled)
    return with_two_d20 if has_d20 else Subtotals((expression, expression), better)


def _blanked(text: str, *parts: re.Match[str] | None) -> str:
    """Return the text with spaces for these parts, so that a fault's place does not move."""
    letters = list(text)
    for part in filter(None, parts):
        letters[part.start() : part.end()] = " " * len(part[0])
    return "".join(letters)
