"""Reads a formula, by recursive descent. What is more than dice and arithmetic becomes steps.

whole      = either ["vs" either]
either     = both {"or" both}
both       = {"not"} sum [comparison sum] {"and" ...}
sum        = product {("+" | "-") product}
product    = signed {("*" | "/") signed}
signed     = {"+" | "-"} (dice | atom | group | name | function "(" either {"," either} ")")
atom       = number | "(" either ")"
group      = ("{" | "(") either {"," either} ("}" | ")") selection
"""

from collections.abc import Callable

from stakes.core.refusal import Malformed, TooLarge
from stakes.core.text.names import suggest
from stakes.dice import wording
from stakes.dice.expression import (
    Chain,
    Condition,
    Dice,
    Expression,
    Keep,
    Negated,
    Pool,
    Ref,
    Selection,
    Subtotals,
    contains,
)
from stakes.dice.mechanics.steps import FUNCTIONS, Steps
from stakes.dice.reading import doubts
from stakes.dice.reading.notation import DiceReader
from stakes.dice.reading.tokens import COMPARISONS, KEEPS, KEYWORDS

MOST_BRACKETS = 50
TESTS_NOTHING = "tests nothing. Write each test in full, as in aa = 5 or aa = 6."
_ROUNDINGS = {"floor": "/", "ceil": "/up", "round": "/nearest"}


class Formula(DiceReader):
    def __init__(self, text: str, steps: Steps, in_a_mechanic: bool = False) -> None:
        super().__init__(text, steps.names)
        self.steps, self.in_a_mechanic = steps, in_a_mechanic
        self.brackets = 0

    def whole(self, versus: bool = True) -> tuple[Expression, ...]:
        sides = [self.either()]
        if versus and self.take("vs"):
            sides.append(self.either())
        if self.next == "d" and self.tokens[self.at - 1].startswith("$"):
            self.fail("put a name in brackets to roll so many dice, as in (skill)d6")
        if isinstance(sides[0], int) and self.next[:1].isdigit():
            self.unexpected("Join the parts with + or *, or repeat a roll, as in 6x4d6kh3")
        if self.next:
            self.unexpected("Join the parts with + - * or /, as in 2d6+1")
        return tuple(sides)

    def either(self) -> Expression:
        expression = self.both()
        while self.take("$or"):
            if isinstance(other := self.both(), int):
                self.notes.append(f"“or {other}” {TESTS_NOTHING}")
            expression = self.logic("or", expression, other)
        return expression

    def both(self) -> Expression:
        expression = self.comparison()
        while self.take("$and"):
            expression = self.logic("and", expression, self.comparison())
        return expression

    def logic(self, word: str, *tests: Expression) -> Expression:
        """Join tests. A bare total is nearly always true, so it was meant as something else."""
        if any(map(_is_a_total, tests)) or not (self.in_a_mechanic or any(map(_is_a_test, tests))):
            advice = (
                f"“{word}” joins tests, as in (2d6)>=7 {word.replace('not', 'and not')} 1d4=4. To "
                "add, write +. If the words only name the roll, put them after a #"
            )
            if not self.in_a_mechanic:
                self.fail(advice)
            self.notes.append(f"{advice}.")
        return self.steps.call(word, *tests)

    def comparison(self) -> Expression:
        nots = 0
        while self.take("$not"):
            nots += 1
        expression = self.sum()
        unequal = (self.next, self.ahead(1)) == ("!", "=") and self.take("!")
        if sign := self.take(*COMPARISONS, "<>"):
            sign = "<>" if unequal else sign
            other = self.sum()
            if (
                isinstance(other, int)
                and not contains(Ref, expression)
                and contains(Dice, expression)
            ):
                expression = Subtotals((expression,), Selection((), Condition(sign, other)))
            else:
                expression = self.steps.call(sign, expression, other)
        for _ in range(nots and 2 - nots % 2):  # an odd number is as one, and an even as two
            expression = self.logic("not", expression)
        return expression

    def sum(self) -> Expression:
        start = self.at
        terms = []

        def term() -> Expression:
            begins = self.at
            expression = self.chain(self.signed, "*", "/", "x")
            terms.append(doubts.Term(expression, self.since(begins)))
            return expression

        expression = self.chain(term, "+", "-")
        self.notes += doubts.about_a_sum(terms, self.since(start))
        return expression

    def chain(self, operand: Callable[[], Expression], *operators: str) -> Expression:
        first, rest = operand(), []
        while operator := self.take(*operators):
            rest.append((operator.replace("x", "*"), operand()))
        return Chain(first, tuple(rest)) if rest else first

    def signed(self) -> Expression:
        negative = False
        while sign := self.take("+", "-"):
            negative ^= sign == "-"
        start = self.at
        if self.word:
            inner = self.named()
        elif self.next in ("{", "("):
            inner = self.group()
        else:
            inner = 1 if self.next == "d" else self.atom("Write dice like 3d6, or a number")
        if not self.tokens[start].startswith(("$", "{")) and self.take("d"):
            inner = self.modified(self.dice(inner), start)
        self.notes += doubts.about_dice(inner, self.since(start))
        return Negated(inner) if negative else inner

    def dice(self, number: Expression) -> Dice:
        if self.take("{"):
            return Dice(number, None, own_faces=self.own_faces())
        if fixed := self.take("%", "f"):
            return Dice(number, 100 if fixed == "%" else None)
        hint = "Give the sides, as in 3d6"
        if self.steps.names:
            hint += ", or 1d(name)"
        return Dice(number, self.atom(hint))

    def keep(self) -> Keep:
        is_bare, keep = self.ahead(1) == "(", super().keep()
        if not (is_bare and self.in_a_mechanic):
            return keep
        number = self.enclosed(")", several=False)[0]
        return keep._replace(number=Ref(self.steps.number(number), wording.words(number)))

    def atom(self, hint: str) -> Expression:
        if self.next == "(":
            return self.enclosed(")", several=False)[0]
        number = self.number()
        return self.unexpected(hint) if number is None else number

    def enclosed(self, closing: str, several: bool = True) -> list[Expression]:
        self.at += 1
        self.brackets += 1
        if self.brackets > MOST_BRACKETS:
            raise TooLarge(f"Brackets can nest at most {MOST_BRACKETS} levels deep.")
        parts = [self.either()]
        while several and self.take(","):
            parts.append(self.either())
        if not self.take(closing):
            self.unexpected(f"Close the bracket with {closing}")
        self.brackets -= 1
        return parts

    def group(self) -> Expression:
        opening, braces = self.at, self.next == "{"
        parts = self.enclosed("}" if braces else ")")
        if not (braces or parts[1:] or (self.next in KEEPS and self.next != "d")):
            # In a formula, `(a + b) >= 7 + c` must compare with all that follows.
            is_formula = self.in_a_mechanic or contains(Ref, parts[0])
            selection = Selection() if is_formula else self.counted(Selection())
            return Subtotals((parts[0],), selection) if selection.counting else parts[0]
        compares = self.next in COMPARISONS
        selection = self.selection()
        if parts[1:] or (
            compares and selection.counting and self.is_one_total(parts[0], selection)
        ):
            return Subtotals(tuple(parts), selection)
        first, rest = parts[0] if isinstance(parts[0], Chain) else (parts[0], ())
        dice = [first, *(part if operator == "+" else None for operator, part in rest)]
        plain = [part for part in dice if isinstance(part, Dice) and part.selection == Selection()]
        if len(plain) == len(dice) and (selection != Selection() or self.in_a_mechanic):
            return Pool(tuple(plain), selection)
        if selection != Selection():
            self.at = opening
            self.fail(
                "only plain dice can be pooled with plus, as in {2d6+1d8}kh2. Choose among totals "
                "with commas, as in {2d6+1,1d8}kh1, or compare one, as in (1d20+5)>=15"
            )
        return parts[0]

    def is_one_total(self, part: Expression, selection: Selection) -> bool:
        """Whether `{2d6}>=7` tests the total. A pool of several kinds has its dice counted."""
        terms = (
            [part.first, *(term for _, term in part.rest)] if isinstance(part, Chain) else [part]
        )
        dice = [term for term in terms if isinstance(term, Dice) and term.selection == Selection()]
        if dice != terms or all(
            doubts.cannot_vary(die._replace(selection=selection)) for die in dice
        ):
            return True
        is_total = not (dice[1:] or self.in_a_mechanic)
        self.notes.append(
            "This tests the total. To count the dice, leave out the braces."
            if is_total
            else "This counts dice. To test the total, use round brackets."
        )
        return is_total

    def named(self) -> Expression:
        word, start, names = self.word, self.at, self.steps.names
        if word in FUNCTIONS and self.ahead(1) == "(":
            self.at += 1
            arguments = self.enclosed(")")
            try:
                return self.call(word, arguments)
            except Malformed as refusal:
                self.at = start
                self.fail(refusal.detail.rstrip("."))
        if word in KEYWORDS:
            self.unexpected("Write a number, a name or dice")
        if word not in names:
            known = suggest(word, FUNCTIONS if self.ahead(1) == "(" else names)
            hint = known or " Write dice like 3d6, a number, or a name from an earlier line."
            self.fail(f"“{word[:40]}” is not known.{hint}".rstrip("."))
        self.at += 1
        return names[word]

    def call(self, function: str, arguments: list[Expression]) -> Expression:
        if function in _ROUNDINGS and not arguments[1:]:
            return _rounded(arguments[0], function)
        if function in ("min", "max") and arguments[1:] and not contains(Ref, tuple(arguments)):
            return Subtotals(tuple(arguments), Selection((Keep(True, function == "max", 1),)))
        return self.steps.call(function, *arguments)


def _is_a_test(expression: Expression) -> bool:
    return isinstance(expression, Ref) or contains(Condition, expression)


def _is_a_total(expression: Expression) -> bool:
    return contains(Dice, expression) and not (_is_a_test(expression) or contains(Ref, expression))


def _rounded(expression: Expression, function: str) -> Expression:
    """Return the expression with its one division rounded by `function`.

    Whole numbers may be added to the division, since that does not change the rounding.
    """

    def divides(part: object) -> bool:
        return part == "/" or (isinstance(part, tuple) and any(map(divides, part)))

    if not divides(expression):
        return expression
    if isinstance(expression, Chain):
        first, (*before, (last, divisor)) = expression
        if last == "/" and not divides((first, *before, divisor)):
            return Chain(first, (*before, (_ROUNDINGS[function], divisor)))
        terms = [("+", first), *expression.rest]
        if last in "+-" and [sign for sign, term in terms if divides(term)] == ["+"]:
            (_, first), *rest = ((sign, _rounded(term, function)) for sign, term in terms)
            return Chain(first, tuple(rest))
    raise Malformed(f"{function} rounds one division, done last, as in {function}(3*1d6/2)")
