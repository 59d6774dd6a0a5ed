"""Notes on what is legal, but more often meant as something else. Each gives the other spelling."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stakes.dice.expression import Dice, Expression, Subtotals, holds_a

_COUNT = re.compile(r"(.*?) *(?:cs *)?([<>=≤≥]+) *([^<>=≤≥]*)", re.DOTALL | re.IGNORECASE)
_KEEP = re.compile(r"(.*?) *(k[hl]?|d[hl]) *([0-9]*)", re.DOTALL | re.IGNORECASE)
_SIDES = re.compile(r"(.*?) *d *\((.*)\)[^()]*", re.DOTALL | re.IGNORECASE)
_SIGNED = re.compile(r"\s*([-+])\s*d(\d+)\b", re.IGNORECASE)
_ADVANTAGE = re.compile(r"\b(dis)?adv(antage)?\b", re.IGNORECASE)


class Term(NamedTuple):
    expression: Expression
    written: str


def about_dice(it: Expression, written: str) -> Iterator[str]:
    if isinstance(it, Subtotals) and written[0] in "{(":
        several = any(isinstance(part, Dice) and part.number != 1 for part in it.parts)
        if several and it.selection.keeps and _keeps_all(it, len(it.parts)):
            pooled = written.replace(",", "+")
            yield f"This keeps every total. To choose among the dice themselves, write {pooled}."
    if not isinstance(it, Dice):
        return
    keeps, counting, _ = it.selection
    if keeps and it.explosion == "!":
        onto = re.sub(r"!|(?<![a-z])(i?e|x)", "!!", written, count=1, flags=re.IGNORECASE)
        yield f"Each explosion is a die of its own, to keep or drop. To add it on, write {onto}."
    elif keeps and isinstance(it.number, int) and not it.selection.window(min(it.number, 10**6)):
        yield "This drops every die. To roll as many dice as a roll shows, write (2d6)d6."
    if it.explodes_on and it.explodes_on.comparison != "=" and not counting:
        yield "A comparison after “!” says which faces explode. To count dice, write 8d10!cs>=8."
    if holds_a(Dice, it.sides) and (inner := _SIDES.fullmatch(written)):
        copies = f"{inner[1] or 1}x{inner[2]}"
        yield (
            f"{inner[2]} is rolled once, to give the sides. AnyDice would add up copies of it: for "
            f"that, write {inner[2]}+{inner[2]}+…, or to see each copy, {copies}."
        )
    if it.number == 1 and it.sides in (66, 666, 88):
        digits = str(it.sides)
        places = (f"1d{digits[0]}*{10**n}".removesuffix("*1") for n in reversed(range(len(digits))))
        yield f"This die has {digits} sides. For a die to each digit, write {'+'.join(places)}."


def about_a_sum(terms: Sequence[Term], whole: str) -> Iterator[str]:
    dice = [Term(*it) for it in terms if isinstance(it.expression, Dice)]
    for it, written in terms:
        if not isinstance(it, Dice):
            continue
        fixed = cannot_vary(it)
        if (fixed or (it.selection.counting and it.number == 1 and terms[1:])) and (
            parts := _COUNT.fullmatch(whole)
        ):
            yield _as_a_total("dice, and cannot vary" if fixed else "one die", parts)
        if it.selection.keeps and it.explosion != "!" and isinstance(it.number, int):
            keep = _KEEP.fullmatch(written)
            if keep and dice[1:] and _keeps_all(it, min(it.number, 10**6)):
                yield _as_a_pool(dice, written, keep)


def about_the_whole(text: str, label: str) -> Iterator[str]:
    if found := _SIGNED.match(text):
        what, keep = ("advantage", "kh") if found[1] == "+" else ("disadvantage", "kl")
        yield f"A leading {found[1]} is only a sign. For {what}, write 2d{found[2]}{keep}1."
    if found := _ADVANTAGE.search(label):
        yield f"“{found[0]}” is only a label here. To roll twice, write “with {found[0].lower()}”."


def _as_a_total(lead: str, parts: re.Match[str]) -> str:
    left, comparison, right = parts.groups()
    if re.fullmatch(r"[0-9]+( *[-+] *[0-9]+)*", right):
        right = str(sum(map(int, re.findall(r"[-+]?[0-9]+", right.replace(" ", "")))))
    right = right if re.fullmatch(r"-?[0-9]+", right) else f"({right})"
    return f"This counts {lead}. To test the total, write ({left}){comparison}{right}."


def _as_a_pool(dice: Sequence[Term], keeping: str, keep: re.Match[str]) -> str:
    singly = all(isinstance(it, Dice) and it.number == 1 for it, _ in dice)
    parts = (keep[1] if written == keeping else written for _, written in dice)
    word = "kh" if keep[2].lower() == "k" else keep[2]
    pooled = f"{{{(',' if singly else '+').join(parts)}}}{word}{keep[3] or 1}"
    return f"Only {keep[1]} is kept from, which drops nothing. To choose among all, write {pooled}."


def _keeps_all(it: Dice | Subtotals, number: int) -> bool:
    return len(it.selection.window(number)) == number


def cannot_vary(dice: Dice) -> bool:
    counting, sides = dice.selection.counting, dice.sides
    if not counting or dice.explosion == "!!" or not isinstance(sides, int | None) or sides == 0:
        return False
    faces = dice.faces(sides)
    near = (faces[0], faces[-1], counting.number)
    return len({counting.holds(face) for face in near if face in faces}) == 1
