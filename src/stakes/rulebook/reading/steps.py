"""Reads each kind of step, by the method that has its name in `grammar.FORMS`."""

import re
from collections.abc import Callable

from stakes.rulebook.reading.blocks import BlockReader
from stakes.rulebook.reading.formulas import compiling, misreadings
from stakes.rulebook.reading.formulas.wording import in_words
from stakes.rulebook.reading.written import grammar
from stakes.rulebook.reading.written.grammar import PATH
from stakes.rulebook.reading.written.schema import QUOTED
from stakes.rulebook.running import steps
from stakes.rulebook.running.book import MoveRule, RandomTable, Template
from stakes.rulebook.running.parts import Derived, Things
from stakes.rulebook.running.rolls import THEIR, Draw
from stakes.rulebook.running.secrecy import keeper_for, keeper_of_all
from stakes.rulebook.sheet import key_of
from stakes.rules import Malformed, listed, quoted, suggest

_SIGNS_IN_WORDS = {"+=": "+", "-=": "−", "=": "becomes "}


class StepReader(BlockReader):
    asking: Callable[[list[str]], None] | None = None
    rolling: Callable[[], None] | None = None

    def _step(self, text: str) -> None:
        if re.search(r"\belse\b[^\"“']*:", re.sub(QUOTED, "", text)):
            raise Malformed("Put “else” at the start of a line of its own, under its “if”.")
        is_a_slip = grammar.SLIP.search(text) or (
            self.reader.source.language > 1 and grammar.SLIP_SINCE_LANGUAGE_1.match(text)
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
                    [_as_a_sentence(in_words(text, self.scope))]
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

    def _words(self, written: str) -> Template:
        is_quoted = re.fullmatch(QUOTED, written)
        return compiling.template(written[1:-1] if is_quoted else f"{{{written}.name}}", self.scope)

    def _change(self, target: str, sign: str, amount: str) -> str | None:
        scope, path, sign = self.scope, target.casefold(), re.sub("[−–]", "-", sign)
        last = path.rpartition(".")[2].removeprefix(THEIR)
        if last == "max":
            fix = 'Make it a formula, as in max = "10 + toughness", and change that.'
            raise Malformed(f"A max cannot be changed by a step. {fix}")
        if scope.is_words(path):
            if sign != "=" or not re.fullmatch(f"{QUOTED}|{PATH}", amount):
                raise Malformed(f'{quoted(target)} holds words. Write {target} = "some words".')
            misreadings.require_among(amount, scope.known_labels(path), path)
            self.steps.append(steps.write_words(scope.places(path), self._words(amount)))
            return None
        if path in scope.names and scope.names[path].members != "things":
            if not self.routine:
                raise Malformed(f"{quoted(target)} is not on a sheet, so it cannot be paid with.")
            if scope.names[path].is_for_many and scope.names[path].labels:
                fix = f'To change what each chose, give the ask do = "this {sign} {amount}".'
                raise Malformed(f"{quoted(target)} is the sum of several answers. {fix}")
            self.only_changes = False
            self._let(path, amount if sign == "=" else f"{path} {sign[0]} ({amount})")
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
        is_a_group = last in scope.groups and last not in (*scope.parts, *scope.names)
        places = scope.members(path)[0] if is_a_group else scope.places(path)
        misreadings.require_an_amount_for_all(path, sign, amount, scope)
        change = self._amount(amount, kept_by=keeper_of_all(places) if sign == "=" else None)
        if self.routine and path in (f"opponent.{last}", THEIR + last) and last in scope.parts:
            self.steps.append(steps.change_if_had(places, sign, change, scope.parts[last][0].label))
        else:
            self.steps.append(steps.change(places, sign, change))
        what, how_much = (in_words(part, scope) for part in (target, amount))
        if path == "out" and how_much in ("0", "1"):
            return "Out of action" if how_much == "1" else "Back in action"
        is_a_sum = sign != "=" and re.search(r"[-+−]", re.sub(r"\(.*\)", "", how_much)[1:])
        how_much = f"({how_much})" if is_a_sum else how_much
        return f"{_as_a_sentence(what)} {_SIGNS_IN_WORDS[sign]}{how_much}"

    def _let(self, name: str, value: str) -> None:
        key, going_into = self._own_name(name), self.scope.going_into
        if binding := compiling.binding(value, self.scope):
            self.steps.append(steps.let_stand_for(key, going_into([key], binding)))
        else:
            self.steps.append(steps.let(key, going_into([key], self._amount(value))))

    def _reset(self, target: str) -> None:
        path = target.casefold()
        self.reader.book.names_reset.add(path.rpartition(".")[2].removeprefix(THEIR))
        self.steps.append(steps.reset(self.scope.places(path)))

    def _gain(self, target: str, name: str, values: str | None = None) -> str:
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
            self.reader.book.things_named.add(label := name[1:-1])
            grants = (part.options.get(label) for part in lists if isinstance(part, Things))
            if any(grant and grant.do for grant in grants) and not self.scope.picked:
                cause = f"“gain” does not take the “do” of {quoted(label)}."
                self.reader.book.doubts.append(f"{cause} Only a new sheet and “new” do.")
        is_a_thing = self.scope.stands_for(name.casefold()) == "things"
        like = self.scope.finder(name.casefold()) if is_a_thing else None
        self.steps.append(steps.gain(self.scope.places(path), self._words(name), numbers, like))
        having = f", with {in_words(values, self.scope)}" if values else ""
        return f"Add {in_words(name, self.scope)} to {in_words(target, self.scope)}{having}"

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
        number = None
        if written := at or table.roll:
            number = self._amount(written, lambda frame: keeper_for(frame.actor, table.seen_by))
            number = self.scope.going_into([table.key], number)
        elif table.is_banded:
            fix = 'Give it its dice, as in roll = "2d6".'
            raise Malformed(f"No one die spans the rows of {quoted(table.label)}. {fix}")
        self.steps.append(Draw(table, number))
        self.named.append(table.key)
        self.reader.book.uses_dice = True
        if into:
            misreadings.require_as_secret(into.casefold(), table, self.scope)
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
            misreadings.require_among(written, move.routine.asks[key].labels, key)
            given[key] = self._argument(written)
        scope.usage.made.add(move.key)
        scope.usage.unopposed |= set() if against else {move.key}
        for key, ask in move.routine.asks.items():
            if ask.is_given and key not in given and key in scope.names:
                given[key] = self._argument(key)
        actor, target = (scope.finder(path.casefold()) if path else None for path in (by, against))
        self.steps.append(steps.make(move, actor, target, given))
        return f"{_as_a_sentence(in_words(by, scope))}: {move.label}" if by else move.label

    def _argument(self, written: str) -> steps.Binding:
        if re.fullmatch(QUOTED, written):
            words = self._words(written)
            return lambda frame: (1, (words.filled(frame),), ())
        if binding := compiling.binding(written, self.scope):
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


def _as_a_sentence(words: str) -> str:
    return words[:1].upper() + words[1:]
