"""Reads steps: one to a line or parted by `;`, with those under an `if` or a loop indented."""

import re
from collections.abc import Callable
from typing import NamedTuple

from stakes.rulebook.reading import formulas, grammar
from stakes.rulebook.reading.formulas import PATH
from stakes.rulebook.reading.reader import Reader
from stakes.rulebook.reading.scope import Scope
from stakes.rulebook.reading.written.roll_text import names_behind, names_told_by_dice
from stakes.rulebook.reading.written.schema import QUOTED
from stakes.rulebook.reading.written.source import Path
from stakes.rulebook.running import steps
from stakes.rulebook.running.book import MoveRule, RandomTable, Routine, Step, Template
from stakes.rulebook.running.parts import Derived, Things
from stakes.rulebook.running.rolls import THEIR, Draw, Roll
from stakes.rulebook.running.steps import Jump, NextOf
from stakes.rulebook.running.world import Getter
from stakes.rulebook.sheet import key_of
from stakes.rules import Malformed, listed, quoted, suggest

_MOST_NESTED = 8
_INLINE = 10_000
"""The indent of steps on their block's own line, which nothing below can be under."""
_SIGNS_IN_WORDS = {"+=": "+", "-=": "−", "=": "becomes "}


class Line(NamedTuple):
    indent: int
    text: str


class StepReader:
    """Adds steps to one routine."""

    def __init__(self, reader: Reader, scope: Scope, routine: Routine | None = None) -> None:
        """With no routine, it reads a cost, whose steps can neither ask nor throw."""
        self.reader, self.scope, self.routine = reader, scope, routine
        self.steps: list[Step] = routine.steps if routine else []
        self.in_words: list[str] = []
        self.asking: Callable[[list[str]], None] | None = None
        self.rolling: Callable[[], None] | None = None
        self.only_changes = True
        """Whether its steps so far need no machine, and so can be tried as a cost can."""
        self._at: Path = ()

    def read(self, text: str, at: Path) -> list[str]:
        """Add the steps of a text, and return them in words."""
        outer = self._at, self.in_words
        self._at, self.in_words = at, []
        written = [
            Line(len(line) - len(line.lstrip()), line.strip())
            for line in text.expandtabs(4).split("\n")
        ]
        self._block([line for line in written if line.text], 0)
        words, (self._at, self.in_words) = self.in_words, outer
        return words

    def only_if(self, holds: Getter | None) -> Jump:
        """Start some steps that are taken only if this holds. `land` ends them."""
        self.steps.append(jump := Jump(holds))
        return jump

    def land(self, jump: Jump) -> None:
        jump.to = len(self.steps)

    def _block(self, lines: list[Line], depth: int) -> None:
        exits: list[Jump] = []
        missed: Jump | None = None
        while lines:
            (indent, text), *lines = lines
            text, *rest = [part.strip() for part in grammar.PARTS.findall(text)] or [""]
            block = grammar.BLOCK.fullmatch(text)
            word = block[1].lower() if block else ""
            if word in ("else", "otherwise") and missed:
                exits.append(leave := Jump())
                self.steps.append(leave)
                self.land(missed)
            else:
                for jump in (*exits, *filter(None, [missed])):
                    self.land(jump)
                exits = []
            is_an_else, missed = bool(missed), None
            if not block:
                with self.reader.noting_faults(self._at, text):
                    self._step(text)
                lines = [Line(indent, "; ".join(rest)), *lines] if rest else lines
                continue
            length = next((n for n, line in enumerate(lines) if line.indent <= indent), len(lines))
            inline = "; ".join(filter(None, (block[3].strip(), *rest)))
            body, lines = [*[Line(_INLINE, inline)] * bool(inline), *lines[:length]], lines[length:]
            with self.reader.noting_faults(self._at, text):
                if word in ("else", "otherwise") and not is_an_else:
                    raise Malformed(f"{quoted(word)} follows no “if”. Line it up under one.")
                missed = self._opening(word, block[2].strip(), body, depth)
        for jump in (*exits, *filter(None, [missed])):
            self.land(jump)

    def _opening(self, word: str, head: str, body: list[Line], depth: int) -> Jump | None:
        """Add a block, and return the jump past it if an “else” could follow."""
        if not self.routine:
            raise Malformed(
                "A cost cannot have an “if” or a loop. Write if(…, …, …) in its amount."
            )
        if not body or depth > _MOST_NESTED:
            raise Malformed(
                f"Put the steps of this {quoted(word)} after its colon, or indented below."
            )
        self.in_words.append(
            f"{word.capitalize()} {formulas.in_words(head, self.scope)}".rstrip() + ":"
        )
        self.only_changes = False
        jump: Jump | None = None
        start = len(self.steps)
        self.reader.book.may_loop_long |= word == "while" or (word == "for each" and depth > 0)
        if word == "for each":
            jump, start = self._loop(head), start + 1
        elif word in ("if", "while") or head:
            condition = (
                re.sub(r"^if\b", "", head, flags=re.IGNORECASE)
                if word not in ("if", "while")
                else head
            )
            jump = self.only_if(self._amount(condition, is_a_condition=True))
        first = len(self.in_words)
        self._block(body, depth + 1)
        self.in_words[first:] = [f"  {words}" for words in self.in_words[first:]]
        if jump and word in ("for each", "while"):
            self.steps.append(Jump(to=start))
            self.land(jump)
            return None
        return jump

    def _loop(self, head: str) -> Jump:
        if not (
            loop := re.fullmatch(rf"(\w+) +in +({PATH})(?: +where +(.+))?", head, re.IGNORECASE)
        ):
            raise Malformed("Write a loop as in: for each friend in players where stress > 0:")
        queue = f"!loop {len(self.steps)}"
        self.steps.append(steps.start_loop(queue, self._chosen(loop[2], loop[3])))
        self.steps.append(following := NextOf(self._own_name(loop[1]), queue))
        return following

    def _chosen(self, path: str, where: str | None) -> steps.Gatherer:
        gather, members = self.scope.members(path.casefold())
        if not where:
            return gather
        holds = formulas.formula(where, self.scope.looking_at(members))
        return lambda frame: [frame.item for frame.item in gather(frame) if holds(frame)]

    def _step(self, text: str) -> None:
        is_a_slip = grammar.SLIP.search(text) or (
            self.reader.source.language > 1 and grammar.NEARLY_A_LOSS.match(text)
        )
        for kind, form in grammar.FORMS.items():
            if not is_a_slip and (written := re.fullmatch(form, text, re.IGNORECASE)):
                if not self.routine and kind not in grammar.IN_A_COST:
                    raise Malformed(
                        f"A cost only changes, gains or loses. Put {quoted(text)} in a “do”."
                    )
                self.only_changes &= kind == "change"
                words = getattr(self, f"_{kind}")(*written.groups())
                self.in_words += (
                    [formulas.in_words(text, self.scope).capitalize()]
                    if words is None
                    else filter(None, [words])
                )
                return
        if is_a_slip or re.match(r"[\w.]+ *[-+−=]", text):
            fix = "Write it like stress += 2, lamp_oil -= 1 or heat = -1, with ; between."
            raise Malformed(f"{quoted(text)} is no change. {fix}")
        if re.match(r"(if|else|while|for)\b", text, re.IGNORECASE):
            fix = "if luck > 0: stress += 1, or for each friend in players: …"
            raise Malformed(f"{quoted(text)} needs a colon before its steps, as in {fix}")
        raise Malformed(f"{quoted(text)} is no step. Steps are like {grammar.EXAMPLES}.")

    def _amount(self, text: str, is_a_condition: bool = False) -> Getter:
        key = f"!rolled {len(self.steps)}"
        amount = (
            formulas.amount(text, self.scope, key)
            if self.routine
            else formulas.formula(text, self.scope)
        )
        if not isinstance(amount, Roll):
            return amount
        amount.is_a_condition = is_a_condition
        amount.gives_away = names_told_by_dice(text, shows_its_result=not is_a_condition)
        self.steps.append(amount)
        self.only_changes = False
        return lambda frame: frame.names.get(key, 0)

    def _own_name(self, name: str) -> str:
        key = name.casefold()
        self.reader.is_a_free_name(name, (*self.scope.parts, *self.scope.rules), self._at)
        return key

    def _words(self, written: str) -> Template:
        is_quoted = re.fullmatch(QUOTED, written)
        return formulas.template(written[1:-1] if is_quoted else f"{{{written}.name}}", self.scope)

    def _change(self, target: str, sign: str, amount: str) -> str | None:
        scope, path, sign = self.scope, target.casefold(), re.sub("[−–]", "-", sign)
        last = path.rpartition(".")[2].removeprefix(THEIR)
        if scope.is_words(path) and sign == "=":
            self.steps.append(steps.write_words(scope.finder(path), self._words(amount)))
            return None
        if path in scope.names and scope.names[path].members != "things":
            if not self.routine:
                raise Malformed(f"{quoted(target)} is not on a sheet, so it cannot be paid with.")
            self.only_changes = False
            self._note_what_makes(path, amount)
            self.steps.append(
                steps.let(
                    path, self._amount(amount if sign == "=" else f"{path} {sign[0]} ({amount})")
                )
            )
            return None
        fixed = [part for part in scope.parts.get(last, ()) if isinstance(part, Derived | Things)]
        if (
            last in scope.rules
            or (fixed and last not in scope.thing_keys)
            or scope.stands_for(path) == "holders"
        ):
            fix = (
                "Use gain or lose."
                if fixed and isinstance(fixed[0], Things)
                else "Change what it follows from."
            )
            raise Malformed(f"{quoted(target)} cannot be changed. {fix}")
        places, change = scope.places_to_change(path), self._amount(amount)
        if sign == "=" and self.steps and isinstance(rolled := self.steps[-1], Roll):
            rolled.gives_away |= {path}
        if self.routine and path in (f"opponent.{last}", THEIR + last) and last in scope.parts:
            self.steps.append(steps.change_if_had(places, sign, change, scope.parts[last][0].label))
        else:
            self.steps.append(steps.change(places, sign, change))
        what, how_much = (formulas.in_words(part, scope) for part in (target, amount))
        is_a_sum = sign != "=" and re.search(r"[-+−]", re.sub(r"\(.*\)", "", how_much)[1:])
        how_much = f"({how_much})" if is_a_sum else how_much
        return f"{what[0].upper()}{what[1:]} {_SIGNS_IN_WORDS[sign]}{how_much}"

    def _let(self, name: str, value: str) -> None:
        key, binding = self._own_name(name), formulas.binding(value, self.scope)
        if not binding:
            self._note_what_makes(key, value)
        self.steps.append(
            steps.let_stand_for(key, binding) if binding else steps.let(key, self._amount(value))
        )

    def _note_what_makes(self, key: str, formula: str) -> None:
        assert self.routine
        owner = self.routine.move.routine if self.routine.move else self.routine
        owner.made_from.setdefault(key, set()).update(names_behind(formula, ""))

    def _reset(self, target: str) -> None:
        path = target.casefold()
        self.reader.book.names_reset.add(path.rpartition(".")[2].removeprefix(THEIR))
        self.steps.append(steps.reset(self.scope.places(path)))

    def _gain(self, target: str, name: str, values: str | None = None) -> None:
        path = target.casefold()
        lists = self.scope.parts.get(path.rpartition(".")[2].removeprefix(THEIR), ())
        if not (
            keys := [
                key
                for part in lists
                if isinstance(part, Things)
                for key in ("rating", *part.values)
            ]
        ):
            known = [key for key, parts in self.scope.parts.items() if isinstance(parts[0], Things)]
            raise Malformed(f"{quoted(target)} is no list.{suggest(path, known)}")
        numbers = {
            key: self._amount(amount) for key, amount in grammar.arguments(values, keys, target)
        }
        if re.fullmatch(QUOTED, name):
            self.reader.book.things_named.add(name[1:-1])
        is_a_thing = self.scope.stands_for(name.casefold()) == "things"
        like = self.scope.finder(name.casefold()) if is_a_thing else None
        self.steps.append(steps.gain(self.scope.finder(path), self._words(name), numbers, like))

    def _lose(self, target: str, name: str | None, where: str | None) -> None:
        if not (
            self.scope.is_a_collection(target.casefold())
            or self.scope.stands_for(target.casefold())
        ):
            raise Malformed(
                f"{quoted(target)} is no thing and no list. For a number, write {target} -= 1."
            )
        gather = self._chosen(target, f"this is {name}" if name else where)
        self.steps.append(steps.lose(gather, every_copy=not name))

    def _say(self, verb: str, words: str) -> str:
        template = self._words(words)
        self.steps.append(steps.say(template, is_secret=verb.lower() == "whisper"))
        return template.on_the_page

    def _table(self, label: str) -> RandomTable:
        tables = self.reader.book.tables
        if (table := tables.get(key_of(label))) is None:
            hint = suggest(label, [other.label for other in tables.values()])
            raise Malformed(f"There is no table {quoted(label)}.{hint}")
        self.scope.usage.keys.add(f"!{table.key}")
        return table

    def _draw(self, label: str, at: str | None, into: str | None) -> str:
        table = self._table(label)
        number = self._amount(at or table.roll) if at or table.roll else None
        if table.seen_by != "everyone":
            if number and isinstance(rolled := self.steps[-1] if self.steps else None, Roll):
                rolled.is_secret = True
            self.scope.usage.keep_secret(table.seen_by)
        self.steps.append(Draw(table, number))
        self.reader.book.uses_dice = True
        if into:
            self.scope.require_as_secret(into.casefold(), table)
        if into and self.scope.is_words(into.casefold()):
            self._change(into, "=", table.key)
        elif into:
            self._gain(into, table.key, f"rating = {table.key}")
        return f"{'Look up' if at else 'Draw from'} {table.label}"

    def _shuffle(self, label: str) -> None:
        self.steps.append(steps.shuffle(self._table(label)))

    def move_named(self, label: str) -> MoveRule:
        moves = self.scope.moves
        if (move := moves.get(key_of(label))) is None:
            label = label.strip('"')
            raise Malformed(
                f"There is no move {quoted(label)}.{suggest(label, self.reader.book.moves)}"
            )
        move.is_followed = True
        return move

    def _make(self, label: str, by: str | None, against: str | None, values: str | None) -> str:
        move, scope, given = self.move_named(label), self.scope, {}
        for key, written in grammar.arguments(values, [*move.routine.asks], move.label):
            given[key] = self._argument(written)
        for key, ask in move.routine.asks.items():
            if ask.is_given and key not in given and key in scope.names:
                given[key] = self._argument(key)
        actor, target = (scope.finder(path.casefold()) if path else None for path in (by, against))
        self.steps.append(steps.make(move, actor, target, given))
        return f"{formulas.in_words(by, scope).capitalize()}: {move.label}" if by else move.label

    def _argument(self, written: str) -> steps.Binding:
        if re.fullmatch(QUOTED, written):
            words = self._words(written)
            return lambda frame: (1, (words.filled(frame),), ())
        if binding := formulas.binding(written, self.scope):
            return binding
        amount = self._amount(written)
        return lambda frame: (int(amount(frame)), (), ())

    def _then(self, label: str) -> str:
        self.steps.append(steps.lead_on(move := self.move_named(label)))
        if self.routine and self.routine.move:
            self.routine.move.leads_to.append(move)
        return f"Then {move.label}"

    def _ask(self, labels: str) -> str:
        if not self.asking:
            raise Malformed(
                "Only a move has asks. Put this in one, and write make and its name here."
            )
        self.asking(asked := [label.strip(' "“”') for label in labels.split(",")])
        return f"Ask {listed(asked)}"

    def _roll(self) -> str:
        if not self.rolling:
            raise Malformed("“roll” goes once in the “do” of a move that has a roll.")
        rolling, self.rolling = self.rolling, None
        rolling()
        return "Roll"

    def _pass_turn(self, whom: str) -> None:
        self.steps.append(
            steps.pass_turn(
                None if whom.lower() == "nobody" else self.scope.finder(whom.casefold())
            )
        )

    def _stop(self) -> None:
        self.steps.append(steps.stop)

    def _end_game(self) -> None:
        self.steps.append(steps.end_the_game)
