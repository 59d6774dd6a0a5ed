"""Reads dice and what hangs on to them. `formulas` reads the rest.

dice      = [atom] "d" (atom | "%" | "f" | faces) {reroll | explosion | keep | bound | count}
selection = {keep} [count]
count     = ("cs" | "t" | comparison) number ["f" [comparison] number]
"""

from collections.abc import Container

from stakes.core.refusal import TooLarge
from stakes.dice.expression import Condition, Dice, Keep, Selection
from stakes.dice.reading.tokens import COMPARISONS, KEEPS, Tokens

MOST_FACES = 1_000
_FACES_HINT = "List whole numbers as the faces, as in d{0,0,1,2} or d{0..9}"
_REROLLS = ("r", "ro", "rr")


class DiceReader(Tokens):
    def __init__(self, text: str, names: Container[str]) -> None:
        super().__init__(text, names)
        self.notes: list[str] = []

    def number(self) -> int | None:
        token = self.next
        if not (token.isascii() and token.isdigit()):
            return None
        if len(token) > 12:
            raise TooLarge("A number in an expression can have at most 12 digits.")
        self.at += 1
        return int(token)

    def own_faces(self) -> tuple[int, ...]:
        """Read what stands between the braces of d{0,0,1} or d{0..9}."""
        faces = list[int]()
        while not faces or self.take(","):
            first = last = self.face()
            if self.take(".") and (self.take(".") or self.unexpected(_FACES_HINT)):
                last = self.face()
            if not 0 <= last - first < MOST_FACES - len(faces):
                self.fail(f"a die can list {MOST_FACES:,} faces, and a run of them goes upwards")
            faces += range(first, last + 1)
        return tuple(sorted(faces)) if self.take("}") else self.unexpected(_FACES_HINT)

    def face(self) -> int:
        sign, number = self.take("+", "-"), self.number()
        if number is None:
            self.unexpected(_FACES_HINT)
        return -number if sign == "-" else number

    def modified(self, dice: Dice, start: int) -> Dice:
        selection = Selection()
        while True:
            if self.next in KEEPS and not (selection.counting and self.next == "d"):
                selection = selection._replace(keeps=(*selection.keeps, self.keep()))
            elif self.next in _REROLLS:
                dice = self.reroll(dice)
            elif self.next in ("!", "!!", "e", "x"):
                dice = self.explosion(dice, start)
            elif bound := self.take("min", "max"):
                if (face := self.number()) is None:
                    self.unexpected(f"Give a face, as in 2d6{bound}3")
                dice = dice._replace(least=face) if bound == "min" else dice._replace(most=face)
            elif not selection.counting and (counted := self.counted(selection)).counting:
                selection = counted
            elif not self.take("s"):  # sorting changes no result
                if dice.explosion and dice.is_bounded:
                    self.fail("a die cannot both explode and have a min or a max")
                return dice._replace(selection=selection)

    def selection(self, counts: bool = True) -> Selection:
        keeps = []
        while self.next in KEEPS:
            keeps.append(self.keep())
        return self.counted(Selection(tuple(keeps))) if counts else Selection(tuple(keeps))

    def keep(self) -> Keep:
        word = self.take(*KEEPS)
        number = self.number()
        return Keep(word[0] == "k", word in ("k", "kh", "dh"), 1 if number is None else number)

    def explosion(self, dice: Dice, start: int) -> Dice:
        if dice.explosion:
            self.fail("a die explodes in one way only. Write 3d6!>=5 for several faces")
        if self.next == "x" and (self.ahead(1).isdigit() or self.ahead(1) == "("):
            before, by = self.since(start), self.ahead(1).replace("(", "(…)")
            self.fail(
                f"rollers disagree about “x”. To multiply, write {before}*{by}, and to explode, "
                f"write {before}!{by}"
            )
        word, faces = self.take("!", "!!", "e", "x"), self.condition()
        if word == "e" and faces and faces.comparison == "=" and faces.number != dice.sides:
            self.notes.append(
                f"“e{faces.number}” explodes on that face alone. For that or more, write "
                f"“!>={faces.number}”."
            )
        return dice._replace(explosion="!!" if word == "!!" else "!", explodes_on=faces)

    def reroll(self, dice: Dice) -> Dice:
        if dice.rerolls and dice.rerolls_repeatedly != (self.next == "rr"):
            self.fail("a die is rerolled either once (ro) or until it differs (rr), not both")
        word = self.take(*_REROLLS)
        condition = self.condition() or self.unexpected("Say which faces, as in ro1 or ro<=2")
        if word == "r":
            self.notes.append(
                "“r” is read as “ro”, which rerolls once. Roll20 would reroll until the die "
                "differs: for that, write “rr”."
            )
        return dice._replace(rerolls=(*dice.rerolls, condition), rerolls_repeatedly=word == "rr")

    def counted(self, selection: Selection) -> Selection:
        """Return the selection with a count, if one comes next.

        A comparison with more than a number is of totals, and is left unread.
        """
        face = 1 + (self.ahead(1) == "-")
        literal = self.ahead(face).isdigit() and self.ahead(face + 1) != "d"
        word = self.take("cs", "t")
        if not (word or (self.next in COMPARISONS and literal)):
            return selection
        counting = self.condition(">=" if word == "t" else "=")
        failing = self.take("f") and self.condition("<=" if word == "t" else "=")
        if counting is None or failing is None:
            self.unexpected("Say which faces count, as in 10d10cs>=8")
        return selection._replace(counting=counting, failing=failing or None)

    def condition(self, default: str = "=") -> Condition | None:
        comparison = self.take(*COMPARISONS)
        rerolling = self.tokens[self.at - 1] in _REROLLS  # elsewhere it would subtract
        negative = (comparison or rerolling) and self.take("-")
        number = self.number()
        if number is None:
            return self.unexpected("Give a number, as in >=8") if comparison else None
        number = -number if negative else number
        if comparison in ("<", ">"):
            self.notes.append(
                f"“{comparison}{number}” is read strictly. Roll20 would take in the {number}s as "
                f"well: for that, write “{comparison}={number}”."
            )
        return Condition(comparison or default, number)
