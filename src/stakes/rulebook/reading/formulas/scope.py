"""What a name, or a path of names with dots, stands for where it is written.

A designer's own names win over the built-in ones, so that a new built-in name breaks no rulebook.
"""

from collections.abc import Callable, Iterable
from copy import copy
from functools import partial
from itertools import pairwise
from typing import Self, TypeVar

from stakes.rulebook.reading.formulas.names import Members, Name
from stakes.rulebook.reading.formulas.usage import Usage
from stakes.rulebook.running import secrecy
from stakes.rulebook.running.book import Book
from stakes.rulebook.running.parts import Kind, Part, Things, Words
from stakes.rulebook.running.places import (
    CROWDS,
    HOLDERS,
    OF_ANY_HOLDER,
    Finder,
    Gatherer,
    members_of,
    placed,
    words_at,
)
from stakes.rulebook.running.rolls import OUTCOME, THEIR
from stakes.rulebook.running.thing_names import names_for
from stakes.rulebook.running.world import OUT, Frame, Getter, Holder, Place
from stakes.rulebook.sheet import key_of
from stakes.rules import Malformed, quoted, suggest

T = TypeVar("T")
_TRUTHS = {"true": 1, "false": 0}
Labels = Callable[[Frame], tuple[str, ...]]


class Scope:
    def __init__(self, book: Book) -> None:
        self.book, self.usage = book, Usage()
        self.names: dict[str, Name] = {}
        self.item: Members = ""
        self.acting: Kind | None = None
        """The kind of sheet of whoever acts, if there is only one that it can be."""
        self.picked = ""
        """The ask whose answer is being paid for or carried out."""
        self._picked_members: Members = ""
        self.rules = set(book.usual_rules)
        self.parts: dict[str, list[Part]] = {}
        for part in (part for kind in book.every_kind for part in kind.parts.values()):
            self.parts.setdefault(part.key, []).append(part)
        every = [part for parts in self.parts.values() for part in parts]
        self.groups = {key_of(part.group) for part in every if part.group}
        self.thing_keys = {key for part in every if isinstance(part, Things) for key in part.values}
        self.names_by_move: dict[str, dict[str, Name]] = {}
        self.moves = {move.key: move for move in book.moves.values()}

    def afresh(self, names: dict[str, Name] | None = None) -> Self:
        """Return a scope with the same sheets, for another routine or another value."""
        scope = copy(self)
        scope.usage, scope.names = Usage(), names or {}
        return scope

    def looking_at(self, item: Members) -> Self:
        scope = copy(self)
        scope.item = item
        return scope

    def paying_for(self, key: str, members: Members) -> Self:
        """Return a scope in which an ask's name, and `this`, mean the one answer at hand."""
        scope = copy(self)
        scope.picked, scope._picked_members = key, members
        return scope

    def is_picked(self, key: str) -> bool:
        return bool(self.picked) and (key == self.picked or (key == "this" and not self.item))

    @property
    def plain_names(self) -> list[str]:
        """Every name that stands for a number with no dot."""
        of_things = (*self.thing_keys, "rating") if self.item == "things" else ()
        of_holders = (*self.parts, "out", *OF_ANY_HOLDER)
        theirs = (THEIR + key for key in of_holders)
        this = ["this"] if self.picked or self.item else []
        return [
            *self.names,
            *self.rules,
            *of_holders,
            *theirs,
            *of_things,
            *CROWDS,
            *HOLDERS,
            *_TRUTHS,
            *this,
        ]

    def is_own_name(self, path: str) -> bool:
        """Return whether this is one of the move's names, which a spend could change."""
        return path in self.names and not self._is_of_the_item(path) and path != self.picked

    def number(self, path: str) -> Getter:
        first, _, rest = path.partition(".")
        if not rest:
            self.usage.keys.add(first)
            if self.is_picked(first) and not self._is_of_the_item(first):
                return self.of_name(self.picked, lambda frame: frame.pick[0])
            if self.is_own_name(first):
                return self.of_name(first, lambda frame: frame.names.get(first, 0))
            if first in self.rules and not self._is_of_the_item(first):
                return lambda frame: frame.world.rules[first]
            if first in self.parts and not self._is_of_the_item(first):
                self._note(first, is_own=True)
                self._require_the_actor_to_have(first)
                if not self.book.has_secrets:
                    return lambda frame: frame.actor.read(first)
            elif first in CROWDS and not self._is_of_the_item(first):
                return lambda frame: len(CROWDS[first](frame))
            elif first in _TRUTHS:
                return lambda frame: _TRUTHS[first]
        if exported := self._exported(path):
            return self.of_name(exported, lambda frame: frame.names.get(exported, 0))
        whose, last = self._split(path)
        deck = self.book.tables.get(whose) if last == "left" else None
        if deck and deck.gets_used_up and deck.seen_by == "everyone":
            return lambda frame: deck.left(frame.world.table)
        if last == "max" and whose:
            limited = self.finder(whose)
            return lambda frame: place[0].most(place[1]) if (place := limited(frame)) else 0
        if self.is_a_list(whose) or self._is_several(whose):
            fix = f"Write sum({whose}, {last}), or highest or lowest."
            raise Malformed(f"{quoted(path)} is many numbers. {fix}")
        if last in OF_ANY_HOLDER and last not in self.parts:
            return self._of_first(whose, lambda frame, holder: OF_ANY_HOLDER[last](holder))
        if self.names.get(last, Name()).is_for_many and whose:
            answer = self._of_first(
                whose, lambda frame, holder: frame.names.get(f"{last} {holder.ref}", 0)
            )
            return self.of_name(last, answer)
        find = self.finder(path)
        return lambda frame: (
            (place[0].read(place[1]) if place[1] else 1) if (place := find(frame)) else 0
        )

    def labels(self, path: str) -> Labels:
        """Return what gives the words that a path stands for: an option, a name or a text."""
        if self.is_picked(path):
            return self.of_name(self.picked, lambda frame: (frame.pick[1],))
        if path == "outcome" and path not in (*self.names, *self.parts):
            return lambda frame: frame.names.get(OUTCOME, ())
        if self.is_own_name(path) or (path := self._exported(path, ":") or path).endswith(":"):
            key = path.removesuffix(":") + ":"
            self.usage.keys.add(path)
            return self.of_name(key, lambda frame: frame.names.get(key, ()))
        whose, last = self._split(path)
        if self.names.get(last, Name()).is_for_many and whose:
            answerer = self.finder(whose)
            return self.of_name(
                last,
                lambda frame: (
                    frame.names.get(f"{last} {one[0].ref}:", ()) if (one := answerer(frame)) else ()
                ),
            )
        gather = self.places(path)
        return lambda frame: tuple(map(words_at, gather(frame)))

    def finder(self, path: str) -> Finder:
        if self._is_several(crowd := path.partition(".")[0]):
            fix = f"Take them one at a time, as in: for each one in {crowd}: …"
            raise Malformed(f"{quoted(crowd)} may be several, and this takes one. {fix}")
        gather = self.places(path)
        return lambda frame: places[0] if (places := gather(frame)) else None

    def holders(self, path: str) -> Callable[[Frame], list[Holder]]:
        gather = self.places(path)
        return lambda frame: [holder for holder, _ in gather(frame)]

    def places(self, path: str, sheet_first: bool = False) -> Gatherer:
        """Return what gives every holder, value or thing that a path leads to."""
        first, *rest = path.split(".")
        if rest and (left := self._exported(f"{first}.{rest[0]}", "@")):
            gather = self.of_name(left, lambda frame: placed(frame, frame.names.get(left, ())))
            first = f"{first}.{rest.pop(0)}"
        else:
            gather = self._start(first, sheet_first)
        if rest and self.names.get(first, Name()).is_a_number:
            fix = f"For whoever has the most, write let {first} = best(players, grit)."
            raise Malformed(f"{quoted(first)} is only a number. {fix}")
        is_shared = first in ("table", "gm") and first not in (*self.names, *self.parts)
        if is_shared and rest and rest[0] in self.parts and not self._is_on(rest[0], self.book.gm):
            raise Malformed(f"Neither the table nor the GM has {quoted(rest[0])}.")
        of_things = (*self.thing_keys, "rating", "holder")
        if rest and self.stands_for(first) == "things" and rest[0] not in of_things:
            whose = f" For its owner’s, write {first}.holder.{rest[0]}." * (rest[0] in self.parts)
            raise Malformed(
                f"A thing has no value {quoted(rest[0])}.{whose or suggest(rest[0], of_things)}"
            )
        for before, key in pairwise((first, *rest)):
            if self._has_no_values(before) and key not in of_things:
                raise Malformed(f"{quoted(before)} is a value, and has no {quoted(key)}.")
            if key in self.thing_keys and self.is_a_list(before):  # of every thing in it
                gather = partial(members_of, gather)
            gather = self._onward(gather, key, is_own=path.startswith("me."))
        return secrecy.noting_places(gather) if self.book.has_secrets else gather

    def of_name(self, key: str, read: Callable[[Frame], T]) -> Callable[[Frame], T]:
        """Return a formula that reads one of the move's names, and with it any secret."""
        self.usage.names |= {key.rstrip(":")} - {self.picked}
        return secrecy.noting_name(key, read) if self.book.has_secrets else read

    def going_into(self, keys: Iterable[str], read: Callable[[Frame], T]) -> Callable[[Frame], T]:
        """Return a formula whose secrets pass to these names."""
        return secrecy.going_into(keys, read) if self.book.has_secrets else read

    def members(self, path: str, sheet_first: bool = False) -> tuple[Gatherer, Members]:
        """Return what gives the members of a crowd, a list or a group, and which those are."""
        gather, last = self.places(path, sheet_first), path.rpartition(".")[2].removeprefix(THEIR)
        on_sheets = last in self.parts or last in self.groups
        if last in self.names and not (sheet_first and on_sheets):
            return gather, self.names[last].members or "things"
        if not on_sheets:
            return gather, "holders"
        self.usage.keys |= {
            key for key, parts in self.parts.items() if key_of(parts[0].group) == last
        }
        return partial(members_of, gather), "things"

    def is_a_collection(self, path: str) -> bool:
        last = path.rpartition(".")[2].removeprefix(THEIR)
        if last in self.names:
            return bool(self.names[last].members)
        if last in self.groups or isinstance(self.parts.get(last, [None])[0], Things):
            return True
        return self.is_a_crowd(last)

    def is_a_list(self, path: str) -> bool:
        last = path.rpartition(".")[2].removeprefix(THEIR)
        parts = self.parts.get(last, ()) if last not in self.names else ()
        return bool(parts) and all(isinstance(part, Things) for part in parts)

    def stands_for(self, path: str) -> Members:
        """Return whether a path leads to a holder or a thing, rather than just a number."""
        last = path.rpartition(".")[2]
        if self.is_picked(path):
            return self._picked_members
        if self.is_own_name(path):
            return self.names[path].members
        if self._is_a_move(move := path.rpartition(".")[0]):
            return self.names_by_move.get(move, {}).get(last, Name()).members
        if last in (*self.parts, *self.rules, *self.names):
            return ""
        return "holders" if last in (*HOLDERS, "holder") else self.item if last == "this" else ""

    def known_labels(self, path: str) -> tuple[str, ...] | None:
        last = path.rpartition(".")[2].removeprefix(THEIR)
        if last in self.names:
            return self.names[last].labels
        if (move := self.moves.get(path)) and last not in self.parts:
            return tuple(move.outcomes) or None
        picks = [part for part in self.parts.get(last, ()) if isinstance(part, Words)]
        if picks and not any(part.takes_own for part in picks):
            return tuple(label for part in picks for label in part.options)
        return None

    def naming_a_thing(self, label: str) -> Callable[[str], bool]:
        """Return a test of whether a thing's name is this one, or that of a numbered copy."""
        self.book.things_named.add(label)
        wanted, known = key_of(label) or label, {*self.parts, *self.book.things}
        return lambda name: any((key_of(one) or one) == wanted for one in names_for(name, known))

    def names_a_choice(self, path: str) -> bool:
        """Return whether a path is one of the move's names, or someone's answer under one."""
        last = path.rpartition(".")[2]
        return self.is_picked(path) or last in self.names

    def is_words(self, path: str) -> bool:
        last = path.rpartition(".")[2].removeprefix(THEIR)
        return last not in self.names and any(
            isinstance(part, Words) for part in self.parts.get(last, ())
        )

    def _require_the_actor_to_have(self, key: str) -> None:
        if self.acting is None or key == "out" or self._is_on(key, self.acting):
            return
        fix = f"Say whose it is, as in players.{key} or opponent.{key}."
        if self.acting in (self.book.table, self.book.gm):
            raise Malformed(f"No character is acting here, so {quoted(key)} is nobody’s. {fix}")
        self.book.doubts.append(f"Whoever makes this move has no {quoted(key)}. {fix}")

    def _is_on(self, key: str, kind: Kind) -> bool:
        kinds = kind, self.book.table, self.book.gm
        return any(key in one.parts or one.in_group(key) for one in kinds)

    def _has_no_values(self, key: str) -> bool:
        """Return whether a name is on the sheets, and so is nobody who could have values."""
        return key in (*self.parts, *self.groups) and key not in (*self.names, *HOLDERS, *CROWDS)

    def _is_several(self, key: str) -> bool:
        return self.names[key].is_several if self.is_own_name(key) else self.is_a_crowd(key)

    def is_a_crowd(self, key: str) -> bool:
        return key in CROWDS and key not in (*self.parts, *self.groups, *self.rules, *self.names)

    def _is_of_the_item(self, key: str) -> bool:
        if self.item == "things":
            return key in self.thing_keys or key in ("rating", "holder")
        is_an_answer = self.names.get(key, Name()).is_for_many
        return self.item == "holders" and (
            key in (*self.parts, "out", *OF_ANY_HOLDER) or is_an_answer
        )

    def _split(self, path: str) -> tuple[str, str]:
        """Return whose a path's last name is, and that name."""
        whose, _, last = path.rpartition(".")
        if not whose and last.startswith(THEIR) and last not in self.names:
            return "!opponent", last.removeprefix(THEIR)
        if not whose and (last in OF_ANY_HOLDER or self._is_of_the_item(last)):
            return "!this" if self._is_of_the_item(last) else "!me", last
        return whose, last

    def _of_first(self, whose: str, read: Callable[[Frame, Holder], int]) -> Getter:
        find = self.finder(whose)
        return lambda frame: read(frame, place[0]) if (place := find(frame)) else 0

    def _is_a_move(self, key: str) -> bool:
        return key in self.moves and key not in (*self.names, *self.parts, *HOLDERS, *CROWDS)

    def _exported(self, path: str, ending: str = "") -> str:
        """Return the key of a name that a move made within this one leaves behind, or ""."""
        first, _, name = path.partition(".")
        if not self._is_a_move(first) or "." in name or not (name or ending):
            return ""
        self.moves[first].exports.add(wanted := name + ending if name else OUTCOME)
        self.usage.left_by.add(first)
        return f"{first}.{wanted}"

    def _start(self, key: str, sheet_first: bool) -> Gatherer:
        """A name that starts with ! is the built-in one, whatever the designer has named."""
        on_sheets = key in self.parts or key in self.groups
        if self._is_of_the_item(key):
            return self._onward(lambda frame: [frame.item], key)
        if self.is_picked(key):
            return lambda frame: placed(frame, [frame.pick[2]] if frame.pick[2] else [])
        if key in self.names and not (sheet_first and on_sheets):
            self.usage.keys.add(key)
            return self.of_name(key, lambda frame: placed(frame, frame.names.get(f"{key}@", ())))
        if on_sheets or key == "out":
            self._note(key, is_own=True)
            if not sheet_first:
                self._require_the_actor_to_have(key)
            slot = key if on_sheets else OUT
            return lambda frame: [
                (frame.own if sheet_first and frame.own.id > 0 else frame.actor, slot)
            ]
        if key.startswith(THEIR):
            return self._onward(self._start("!opponent", False), key.removeprefix(THEIR))
        key = key.removeprefix("!")
        if key in CROWDS:
            return lambda frame: [(holder, "") for holder in CROWDS[key](frame)]
        if key in HOLDERS:
            self.usage.opponent |= key == "opponent"
            return lambda frame: [(holder, "")] if (holder := HOLDERS[key](frame)) else []
        if key == "this" and self.item:
            return lambda frame: [frame.item]
        raise Malformed(
            f"{quoted(key)} is not known.{suggest(key, [*self.plain_names, *self.groups])}"
        )

    def _onward(self, gather: Gatherer, key: str, is_own: bool = False) -> Gatherer:
        known = [*self.parts, *self.groups, *self.thing_keys, "rating", "holder", "out"]
        if key not in known and self.names.get(key, Name()).is_for_many:
            return lambda frame: [
                place
                for holder, _ in gather(frame)
                for place in placed(frame, frame.names.get(f"{key} {holder.ref}@", ()))
            ]
        chosen = key not in known and self.names.get(key, Name()).members == "things"
        if key not in known and not chosen:
            raise Malformed(f"Nothing has a value {quoted(key)}.{suggest(key, known)}")
        self._note(key, is_own)
        on_sheets = key in self.parts or key in self.groups
        slot_of_a_holder = key if on_sheets else {"out": OUT, "holder": ""}.get(key, key)

        def onward(frame: Frame, holder: Holder, slot: str) -> Place:
            if chosen:  # the same rating as was chosen, on another's sheet
                ref = next(iter(frame.names.get(f"{key}@", ())), "")
                return holder, ref.partition(" ")[2] or key
            if slot and key == "rating":
                return holder, slot
            if "/" in slot and key in self.thing_keys:
                return holder, f"{slot}\n{key}"
            return holder, slot_of_a_holder

        return lambda frame: [onward(frame, *place) for place in gather(frame)]

    def _note(self, key: str, is_own: bool) -> None:
        self.usage.keys.add(key)
        self.usage.parts.add((key, is_own))
