"""Notes on what is legal, but more often meant as something else. Each gives the other spelling."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stakes.dice.expression import Dice, Expression, Ref, Subtotals, contains

_COUNT = re.compile(r"(.*?) *(?:cs *)?([<>=≤≥]+) *([^<>=≤≥]*)", re.DOTALL | re.IGNORECASE)
_KEEP = re.compile(r"(.*?) *(k[hl]?|d[hl]) *([0-9]*)", re.DOTALL | re.IGNORECASE)
_SIDES = re.compile(r"(.*?) *d *\((.*)\)[^()]*", re.DOTALL | re.IGNORECASE)
_SIGNED = re.compile(r"\s*([-+])\s*d(\d+)\b", re.IGNORECASE)
_ADVANTAGE = re.compile(r"\b(dis)?adv(antage)?\b", re.IGNORECASE)


class Term(NamedTuple):
    expression: Expression
    written: str


def about_dice(expression: Expression, written: str) -> Iterator[str]:
    if isinstance(expression, Subtotals) and written[0] in "{(":
        several = any(isinstance(part, Dice) and part.number != 1 for part in expression.parts)
        if several and expression.selection.keeps and _keeps_all(expression, len(expression.parts)):
            pooled = written.replace(",", "+")
            yield f"This keeps every total. To choose among the dice themselves, write {pooled}."
    if not isinstance(expression, Dice):
        return
    keeps, counting, _ = expression.selection
    if keeps and expression.explosion == "!":
        onto = re.sub(r"!|(?<![a-z])(i?e|x)", "!!", written, count=1, flags=re.IGNORECASE)
        yield f"Each explosion is a die of its own, to keep or drop. To add it on, write {onto}."
    elif (
        keeps
        and isinstance(expression.number, int)
        and not contains(Ref, keeps)
        and not expression.selection.window(min(expression.number, 10**6))
    ):
        yield "This drops every die. To roll as many dice as a roll shows, write (2d6)d6."
    if expression.explodes_on and expression.explodes_on.comparison != "=" and not counting:
        yield "A comparison after “!” says which faces explode. To count dice, write 8d10!cs>=8."
    if contains(Dice, expression.sides) and (inner := _SIDES.fullmatch(written)):
        copies = f"{inner[1] or 1}x{inner[2]}"
        yield (
            f"{inner[2]} is rolled once, to give the sides. AnyDice would add up copies of it: for "
            f"that, write {inner[2]}+{inner[2]}+…, or to see each copy, {copies}."
        )
    if expression.number == 1 and expression.sides in (66, 666, 88):
        digits = str(expression.sides)
        places = (
            f"1d{digits[0]}*{10**power}".removesuffix("*1")
            for power in reversed(range(len(digits)))
        )
        yield f"This die has {digits} sides. For a die to each digit, write {'+'.join(places)}."


def about_a_sum(terms: Sequence[Term], whole: str) -> Iterator[str]:
    dice = [Term(*term) for term in terms if isinstance(term.expression, Dice)]
    for expression, written in terms:
        if not isinstance(expression, Dice):
            continue
        fixed = cannot_vary(expression)
        counts_one_die = expression.selection.counting and expression.number == 1 and terms[1:]
        if (fixed or counts_one_die) and (parts := _COUNT.fullmatch(whole)):
            yield _suggest_total("dice, and cannot vary" if fixed else "one die", parts)
        if (
            expression.selection.keeps
            and expression.explosion != "!"
            and isinstance(expression.number, int)
        ):
            keep = _KEEP.fullmatch(written)
            if keep and dice[1:] and _keeps_all(expression, min(expression.number, 10**6)):
                yield _suggest_pool(dice, written, keep)


def about_the_whole(text: str, label: str) -> Iterator[str]:
    if signed := _SIGNED.match(text):
        sign, sides = signed.groups()
        what, keep = ("advantage", "kh") if sign == "+" else ("disadvantage", "kl")
        yield f"A leading {sign} is only a sign. For {what}, write 2d{sides}{keep}1."
    if word := _ADVANTAGE.search(label):
        yield f"“{word[0]}” is only a label here. To roll twice, write “with {word[0].lower()}”."


def _suggest_total(lead: str, parts: re.Match[str]) -> str:
    left, comparison, right = parts.groups()
    if re.fullmatch(r"[0-9]+( *[-+] *[0-9]+)*", right):
        right = str(sum(map(int, re.findall(r"[-+]?[0-9]+", right.replace(" ", "")))))
    right = right if re.fullmatch(r"-?[0-9]+", right) else f"({right})"
    return f"This counts {lead}. To test the total, write ({left}){comparison}{right}."


def _suggest_pool(dice: Sequence[Term], keeping: str, keep: re.Match[str]) -> str:
    singly = all(isinstance(expression, Dice) and expression.number == 1 for expression, _ in dice)
    parts = (keep[1] if written == keeping else written for _, written in dice)
    word = "kh" if keep[2].lower() == "k" else keep[2]
    pooled = f"{{{(',' if singly else '+').join(parts)}}}{word}{keep[3] or 1}"
    return f"Only {keep[1]} is kept from, which drops nothing. To choose among all, write {pooled}."


def _keeps_all(expression: Dice | Subtotals, number: int) -> bool:
    selection = expression.selection
    return not contains(Ref, selection) and len(selection.window(number)) == number


def cannot_vary(dice: Dice) -> bool:
    counting, sides = dice.selection.counting, dice.sides
    if not counting or dice.explosion == "!!" or not isinstance(sides, int | None) or sides == 0:
        return False
    faces = dice.faces(sides)
    near = (faces[0], faces[-1], counting.number)
    return len({counting.holds(face) for face in near if face in faces}) == 1
