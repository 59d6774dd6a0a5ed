"""Reads a move's asks: who is asked, what is on offer, and what an answer costs and does."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from stakes.rulebook.reading.dependencies import parts_meant, unseen_by_players
from stakes.rulebook.reading.formulas.misreadings import require_the_fallen_to_be_meant
from stakes.rulebook.reading.formulas.names import Members, Name
from stakes.rulebook.reading.formulas.scope import Scope
from stakes.rulebook.reading.formulas.usage import Reads
from stakes.rulebook.reading.reader import Reader
from stakes.rulebook.reading.steps import StepReader
from stakes.rulebook.reading.written.schema import Formula, WrittenAsk, WrittenOption
from stakes.rulebook.reading.written.source import Path
from stakes.rulebook.running import sources
from stakes.rulebook.running.book import MADE_BY_PLAYERS, MoveRule, Routine, Step
from stakes.rulebook.running.offers import Option, Source
from stakes.rulebook.running.parts import Things
from stakes.rulebook.running.places import CROWDS
from stakes.rulebook.running.questions import Ask, AskKind, choice_key
from stakes.rulebook.running.steps import mean_what_was_gained
from stakes.rulebook.running.world import Frame, Holder
from stakes.rulebook.sheet import key_of
from stakes.rules import Malformed, listed, match, quoted, replace, suggest

Stepping = Callable[[Scope, Routine], StepReader]
MOST_OPTIONS, _MOST_AFTER = 50, 10
_A_NUMBER = re.compile(r"(?:1?[dD])?([-+−]?[0-9]{1,4})")
_SOME_DICE = re.compile(r"\d*d\d+( *[-+] *\d+)?", re.IGNORECASE)
_VOLUNTEERS = {"anyone": "others", "any_friend": "friends"}
_ROLES = (
    "player",
    "gm",
    "opponent",
    "anyone",
    "any friend",
    "everyone",
    "players",
    "friends",
    "others",
)


def path_of(label: str) -> str:
    """Return the path that a label stands for, such as `table.clocks` for "table.Clocks"."""
    return ".".join(map(key_of, re.split(r"\.(?=\w)", label)))


class AskReader:
    """Declares an ask when it is made, and reads the rest once every name is known."""

    def __init__(
        self, reader: Reader, scope: Scope, label: str, written: WrittenAsk, at: Path
    ) -> None:
        self.reader, self.scope, self.written, self.at = reader, scope, written, at
        who = path_of(written.who)
        is_an_outcomes, is_a_question = at[-2] == "outcome", written.label.endswith("?")
        self.ask = ask = Ask(
            choice_key(label) if is_an_outcomes else key_of(label),
            label if is_a_question else written.label or label,
            _kind_of(written),
            "anyone" if who in _VOLUNTEERS else who,
            question=written.label if is_a_question else "",
            about=written.about,
            is_given=written.given,
            is_an_outcomes=is_an_outcomes,
        )
        ask.is_for_many = (
            who in _VOLUNTEERS or who in CROWDS or scope.names.get(who, Name()).is_for_many
        )
        ask.several, ask.takers, ask.is_optional = written.several, written.takers, written.optional
        ask.is_sealed, ask.is_secret, ask.is_on_trust = (
            written.sealed,
            written.secret,
            written.on_trust,
        )
        ask.is_after, ask.rerolls, ask.once_each = written.after, written.reroll, written.once_each
        ask.reads_opponent = bool(re.search(r"their_|opponent\b", repr(written), re.IGNORECASE))
        ask.cost_turns_on_the_choice = bool({"this", ask.key} & self.cost_turns_on)
        self.options = [*self._options()]
        self.needs: set[str] = set()
        """The move's names that must have their values before it is asked."""

    @property
    def name(self) -> Name:
        ask, written = self.ask, self.written
        among = [path_of(label) for label in written.among]
        are_holders = [
            self.scope.is_a_crowd(path) or self.scope.names.get(path, Name()).members == "holders"
            for path in among
        ]
        members: Members = (
            "holders" if any(are_holders) else "things" if among or written.new else ""
        )
        has_numbers = any(option.value is not None for _, option, _ in self.options) or any(
            map(self._is_rated, among)
        )
        if ask.kind == "choice" and self.scope.groups.issuperset(among):
            kinds = self.scope.book.every_kind
            parts = (part for kind in kinds for path in among for part in kind.in_group(path))
            labels = (*(part.label for part in parts), *(label for label, _, _ in self.options))
            ask.labels = tuple(dict.fromkeys(labels))
        ask.shows_label = ask.kind == "words" or (ask.kind == "choice" and not has_numbers)
        if ask.is_for_many and not ask.is_after:
            is_several = ask.who != "anyone" or ask.takers > 1
            shows_label = ask.shows_label or ask.kind == "flag"
            return Name("holders", True, shows_label, ask.labels, is_several)
        name = Name(members, False, ask.shows_label, ask.labels, ask.several > 1)
        are_dice = any(_SOME_DICE.fullmatch(label) for label, _, _ in self.options)
        return name._replace(names_dice=are_dice and not has_numbers)

    @property
    def steps_written(self) -> list[str]:
        return [self.written.do, *(option.do for _, option, _ in self.options)]

    @property
    def offers_turn_on(self) -> set[str]:
        """The names that decide what it offers."""
        written = self.written
        texts = [written.where, written.min, written.max, written.only_if, written.usual]
        for _, option, _ in self.options:
            texts += option.only_if, option.cost, *map(str, option.when.values())
        return _names_in(*texts, *map(path_of, (written.who, *written.among)))

    @property
    def cost_turns_on(self) -> set[str]:
        return _names_in(self.written.cost)

    @property
    def when_turns_on(self) -> set[str]:
        return _names_in(*map(str, self.written.when.values()))

    def read(self, routine: Routine, stepping: Stepping) -> None:
        self.ask.beside = routine.asks
        with self.scope.usage.apart() as usage:
            members = self._read_the_question(routine.move)
        self.needs = usage.names
        self._read_the_answers(routine, members, stepping)
        for cause in self._faults():
            self.reader.fault(self.at, cause)
        self._doubt_whose_values()

    def _doubt_whose_values(self) -> None:
        """A bare name is the actor's, even where someone else answers."""
        written, parts = self.written, self.scope.book.main.parts
        texts = f"{written.cost} {written.max}".casefold()
        bare = [key for key in re.findall(r"(?<![\w.])\w+", texts) if key in parts]
        is_anothers = self.ask.who not in ("player", "gm")
        if is_anothers and bare and not re.search(r"\b(own\.|me\.|opponent\.|their_)", texts):
            cause = f"{quoted(bare[0])} here belongs to whoever makes the move."
            fix = f"Write own.{bare[0]} for whoever answers, or me.{bare[0]} if that is meant."
            self.reader.source.warn(self.at, f"{cause} {fix}")

    def _read_the_question(self, move: MoveRule | None) -> Members:
        """Read who is asked and what is offered. Return what an answer stands for."""
        reader, scope, ask, written, at = self.reader, self.scope, self.ask, self.written, self.at
        with reader.noting_faults([*at, "who"], written.who):
            ask.answerers = self._answerers()
        members: Members = ""
        with scope.usage.apart() as offered:
            for label in written.among:
                with reader.noting_faults([*at, "from"], ""):
                    source, members = self._source(path_of(label), label)
                    ask.sources.append(source)
                    if len(written.among) == 1:
                        require_the_fallen_to_be_meant(path_of(label), written.where, scope)
        parts = (part for key, _ in offered.parts for part in parts_meant(scope.book, key))
        ask.offers_secrets = any(part.seen_by != "everyone" for part in parts)
        ask.is_secret |= ask.offers_secrets and ask.is_for_many and not ask.is_sealed
        if written.among and not (written.where or written.once_each or self.options):
            ask.is_steady = all(map(self._is_steady, written.among))
        if written.new:
            with reader.noting_faults([*at, "new"], ""):
                ask.gained_by, members = scope.finder(path_of(written.new)), "things"
        with scope.usage.apart() as reads:
            testing = scope.paying_for(ask.key, members).looking_at(members)
            ask.where = reader.formula(written.where, testing, [*at, "where"])
        self._require_players_to_see(reads.parts, move)
        ask.only_if = reader.formula(written.only_if, scope, [*at, "only_if"])
        ask.when = reader.conditions(written.when, scope, [*at, "when"])
        ask.least = reader.formula(written.min, scope, [*at, "min"])
        ask.most = reader.formula(written.max, scope, [*at, "max"])
        if ask.kind in ("choice", "words"):
            ask.usual_label = written.usual
        else:
            usual = reader.value(Formula, written.usual, at)
            ask.usual_number = reader.formula(usual, scope, [*at, "usual"])
        return members

    def _read_the_answers(self, routine: Routine, members: Members, stepping: Stepping) -> None:
        """Read what an answer costs and does."""
        reader, scope, ask, written, at = self.reader, self.scope, self.ask, self.written, self.at
        ask.bot = reader.formula(written.bot, scope, [*at, "bot"])
        paying = scope.paying_for(ask.key, members) if ask.kind in ("choice", "words") else scope

        def carried_out(
            cost: str, do: str, at: Path, *name: str
        ) -> tuple[list[Step], Routine | None, str]:
            costs = StepReader(reader, paying)
            with scope.usage.apart() as usage:
                words = costs.read(cost, [*at, "cost"])
            self.needs |= usage.names - {ask.key}
            own = None
            if do:
                own = reader.routine(routine.name, ask.key, *name)
                own.shares_names, own.move, own.asks = True, routine.move, routine.asks
                doing = stepping(paying, own)
                if name and written.new:
                    gaining, _, do = do.partition("\n")
                    words += doing.read(gaining, at)
                    own.steps.append(mean_what_was_gained(ask.key))
                words += doing.read(do, [*at, "do"])
                own.only_changes = doing.only_changes
            return costs.steps, own, "; ".join(line.strip() for line in words)

        ask.cost, ask.routine, ask.in_words = carried_out(written.cost, written.do, at)
        are_numbered = all(option.value is None for _, option, _ in self.options)
        for place, (label, option, here) in enumerate(self.options, 1):
            with scope.usage.apart() as usage:
                only_if = reader.formula(option.only_if, scope, here)
                when = reader.conditions(option.when, scope, here)
            self.needs |= usage.names
            value = place if are_numbered else option.value or 0
            doing = carried_out(option.cost, option.do, here, label)
            ask.options[label] = Option(label, value, option.about, only_if, when, *doing)

    def _require_players_to_see(self, reads: Reads, move: MoveRule | None) -> None:
        """A player's form is made from what they know, so its `where` cannot read a secret."""
        if not move or self.ask.who == "gm" or move.by not in MADE_BY_PLAYERS:
            return
        offers_foes = not {"foes", "characters"}.isdisjoint(map(path_of, self.written.among))
        if secret := unseen_by_players(self.reader.book, reads, offers_foes):
            cause = f"Players cannot see {secret.label}, so it cannot decide what they are offered."
            fix = f"Test it in a step, as in: if {self.ask.key}.{secret.key} > 4: stop."
            self.reader.fault([*self.at, "where"], f"{cause} {fix}")

    def _options(self) -> Iterator[tuple[str, WrittenOption, Path]]:
        reader, new = self.reader, path_of(self.written.new)
        entries = [*reader.entries(self.written.options, [*self.at, "options"], MOST_OPTIONS)]
        numbers = [_A_NUMBER.fullmatch(label) for label, _, _ in entries]
        for (label, raw, at), number in zip(entries, numbers, strict=True):
            is_a_number = not isinstance(raw, str) or re.fullmatch(r" *[-+−]?\d+ *", raw)
            option = reader.record(WrittenOption, raw, at, "value" if is_a_number else "do")
            if number and all(numbers) and option.value is None and reader.source.language > 1:
                option = replace(option, value=int(number[1].replace("−", "-")))
            yield label, option, at
        if not new:
            return
        lists = [
            part
            for part in self.scope.parts.get(new.rpartition(".")[2], ())
            if isinstance(part, Things)
        ]
        if not (lists and lists[0].options):
            reader.fault([*self.at, "new"], f"{quoted(self.written.new)} is no list with options.")
        for label, grant in lists[0].options.items() if lists else ():
            name = label.replace('"', "")
            do = f'gain {new} "{name}"\n{grant.do}'
            unless_held = "" if self.written.again else f'not {new} has "{name}"'
            yield (
                label,
                WrittenOption(None, grant.about, unless_held, do=do),
                [*self.at, "new"],
            )

    def _is_rated(self, path: str) -> bool:
        last = path.rpartition(".")[2].removeprefix("their_")
        parts = self.scope.parts.get(last, ())
        return last in self.scope.groups or any(
            not isinstance(part, Things) or part.scale.max is not None for part in parts
        )

    def _is_steady(self, label: str) -> bool:
        scope, path = self.scope, path_of(label)
        parts = [
            part
            for kind in scope.book.every_kind
            for part in (*kind.in_group(path), *filter(None, [kind.parts.get(path)]))
        ]
        is_of_sheets = parts and path not in scope.book.tables
        return bool(is_of_sheets) and all(part.is_from_ratings for part in parts)

    def _answerers(self) -> Callable[[Frame], Sequence[Holder]]:
        who = path_of(self.written.who)
        if who == "player":
            return lambda frame: (frame.actor,)
        if who in ("gm", "opponent", *_VOLUNTEERS):
            return self.scope.holders(f"!{_VOLUNTEERS.get(who, who)}")
        if self.scope.stands_for(who) != "holders" and not self.scope.is_a_collection(who):
            roles = listed([*_ROLES, "an earlier ask that chose someone"], "or")
            raise Malformed(f"“who” must be {roles}.")
        return self.scope.holders(who)

    def _source(self, path: str, label: str) -> tuple[Source, Members]:
        scope = self.scope
        if path not in scope.parts and (table := scope.book.tables.get(path)):
            scope.usage.keys.add(f"!{path}")
            self.ask.is_secret |= table.seen_by != "everyone"
            return partial(sources.rows_of, table), ""
        if "." not in path and path.removeprefix("their_") not in (
            *scope.parts,
            *scope.groups,
            *scope.names,
            *CROWDS,
        ):
            known = [part.group or part.label for parts in scope.parts.values() for part in parts]
            raise Malformed(
                f"{quoted(label)} is not on the sheet.{suggest(label, [*known, *CROWDS])}"
            )
        gather, members = scope.members(path, sheet_first=True)
        parts = scope.parts.get(path, ())
        ask = self.ask
        must_choose = not (
            self.written.where or ask.is_optional or ask.is_after or ask.who == "anyone"
        )
        if must_choose and parts and isinstance(parts[0], Things) and parts[0].is_written:
            least = parts[0].scale.steps[0]
            self.ask.when_empty = (
                least if self.ask.when_empty is None else min(least, self.ask.when_empty)
            )
        groups = {kind: kind.in_group(path) for kind in scope.book.every_kind}
        return sources.places_from(self.ask, gather, groups), members

    def _faults(self) -> Iterator[str]:
        ask, written = self.ask, self.written
        ends: list[Any] = [
            _number(written.min or "0"),
            _number(written.usual or written.min or "0"),
            _number(written.max or "1"),
        ]
        if (
            ask.kind == "choice"
            and written.usual
            and not (written.among or match(written.usual, ask.options))
        ):
            yield f"Its usual answer is not among its options.{suggest(written.usual, ask.options)}"
        if ask.kind in ("number", "flag") and None not in ends and sorted(ends) != ends:
            yield f"Its usual answer must be a number from its min to its max, {ends[2]}."
        if ask.cost and ask.kind in ("number", "flag") and (ends[0] or 0) < 0:
            yield "A cost is for each one taken, so its min cannot be below 0."
        if ask.is_after and (ask.kind == "words" or written.min or (ends[2] or 0) > _MOST_AFTER):
            yield f"After a roll, ask for a yes or a choice, at most {_MOST_AFTER} times."
        if ask.rerolls and not ask.is_after:
            yield "There is nothing to reroll before the roll. Add after = true."
        if ask.is_sealed and (ask.who == "anyone" or not ask.is_for_many):
            yield 'Only an ask of several is sealed. Add who = "everyone", or write secret = true.'
        if written.where and not (written.among or written.new):
            yield "“where” narrows what “from” or “new” offers. For an option, write only_if."
        if self.reader.source.language == 1:
            return
        if ask.kind == "number" and ask.cost_turns_on_the_choice and not ask.is_after:
            yield "A cost is paid for each one taken, so write what one costs, as in gold -= 1."
        if ask.kind == "choice" and written.max and not ask.is_after:
            yield "To let several be chosen, write “several” in place of “max”."
        if ask.takers > 1 and ask.who != "anyone":
            yield '“takers” is for volunteers. Add who = "any friend".'
        if ask.kind == "flag" and written.min:
            yield "With no max, this is a yes or no. To ask for a number, give it one."


def _names_in(*texts: str) -> set[str]:
    return {*re.findall(r"\w+", " ".join(texts).casefold())}


def _kind_of(written: WrittenAsk) -> AskKind:
    if written.among or written.options or written.new:
        return "choice"
    return "words" if written.words else "number" if written.max else "flag"


def _number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"-?[0-9]{1,6}", text.strip()) else None
