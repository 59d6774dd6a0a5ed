"""Reads `is`, `is not` and `has`, which compare people, things and words rather than numbers."""

import re

from stakes.rulebook.reading.formulas.scope import Scope
from stakes.rulebook.reading.written.grammar import PATH
from stakes.rulebook.reading.written.schema import QUOTED
from stakes.rulebook.running.parts import Flag
from stakes.rulebook.running.places import Gatherer, label_of
from stakes.rulebook.running.world import Frame, Getter, Place
from stakes.rulebook.sheet import key_of
from stakes.rules import Malformed, match, quoted, suggest

TEST = re.compile(rf"(?<![\w.])({PATH}) +(is not|is|has) +({QUOTED}|{PATH})", re.IGNORECASE)
_WITH_A_SIGN = re.compile(rf"(?<![\w.])({PATH}) *(==?|!=|<>) *({QUOTED}|{PATH})")
_ANY_OF = re.compile(
    rf"(?<![\w.])({PATH} +(?:is|has)) +({QUOTED}(?: +or +{QUOTED})+)", re.IGNORECASE
)


def spelt_out(formula: str, scope: Scope) -> str:
    """Return a formula with `is` for each sign between people or words, and each test in full."""

    def with_is(written: re.Match[str]) -> str:
        one, sign, other = written.groups()
        sides = one.casefold(), other.casefold()
        are_people = all(scope.stands_for(side) == "holders" for side in sides)
        are_people &= not any(
            side in scope.names and scope.names[side].is_for_many for side in sides
        )
        if are_people or re.fullmatch(QUOTED, other) or all(map(scope.is_words, sides)):
            return f"{one} is {'not ' * (sign[0] != '=')}{other}"
        return written[0]

    def in_full(written: re.Match[str]) -> str:
        tests = (f"{written[1]} {label}" for label in re.findall(QUOTED, written[2]))
        return f"({' or '.join(tests)})"

    return _ANY_OF.sub(in_full, _WITH_A_SIGN.sub(with_is, formula))


def getter_of(written: re.Match[str], scope: Scope) -> Getter:
    """Return what works out a match of `TEST`."""
    path, verb, other = map(str.casefold, written.groups())
    if other == "this" and not (scope.item or scope.picked):
        raise Malformed("“this” means something only in a where, a cost or a do.")
    is_a_path = re.fullmatch(PATH, other)
    if is_a_path and scope.stands_for(other) and (verb == "has" or scope.stands_for(path)):
        holds = _has_place(scope, path, other, verb == "has")
    elif is_a_path and (scope.is_words(other) or scope.names_a_choice(other)):
        holds = _has_the_words(scope, path, other, verb == "has")
    else:
        holds = _has_label(scope, path, written[3].strip("\"“”'"), verb == "has")
    return (lambda frame: not holds(frame)) if verb == "is not" else holds


def _has_place(scope: Scope, path: str, other: str, among_members: bool) -> Getter:
    ours = _held(scope, path) if among_members else scope.places(path)
    theirs = scope.finder(other)

    def holds(frame: Frame) -> bool:
        place = theirs(frame)
        return place is not None and any(_is_the_same(place, own) for own in ours(frame))

    return holds


def _has_the_words(scope: Scope, path: str, other: str, among_members: bool) -> Getter:
    theirs = scope.labels(other)
    if among_members:
        gather = _held(scope, path)
        return lambda frame: any(match(label_of(place), theirs(frame)) for place in gather(frame))
    ours = scope.labels(path)
    return lambda frame: any(match(label, theirs(frame)) for label in ours(frame))


def _has_label(scope: Scope, path: str, label: str, among_members: bool) -> Getter:
    known, wanted = scope.known_labels(path), key_of(label) or label
    if (
        known is not None
        and not among_members
        and wanted not in (key_of(one) or one for one in known)
    ):
        raise Malformed(f"{quoted(path)} is never {quoted(label)}.{suggest(label, known)}")
    is_a_list = among_members and scope.is_a_list(path)
    of_things = is_a_list or scope.stands_for(path) == "things"
    fits = scope.naming_a_thing(label) if of_things else lambda one: (key_of(one) or one) == wanted
    if is_a_list:
        lists = scope.places(path)
        return lambda frame: any(
            any(map(fits, holder.owner_of(slot).values.get(slot, ())))
            for holder, slot in lists(frame)
        )
    if among_members and not scope.is_own_name(path):
        gather = _held(scope, path)
        return lambda frame: any(key_of(label_of(place)) == wanted for place in gather(frame))
    labels = scope.labels(path)
    return lambda frame: any(map(fits, labels(frame)))


def _held(scope: Scope, path: str) -> Gatherer:
    """Return what gives the members of a collection. A group of flags holds those marked."""
    gather = scope.members(path)[0]
    return lambda frame: [
        (holder, slot)
        for holder, slot in gather(frame)
        if not isinstance(holder.parts.get(slot), Flag) or holder.read(slot)
    ]


def _is_the_same(one: Place, other: Place) -> bool:
    """Things of two different lists are the same if their names are."""
    (its_list, _, name), (other_list, _, other_name) = (
        one[1].partition("/"),
        other[1].partition("/"),
    )
    return one == other or (its_list != other_list and bool(name) and name == other_name)
