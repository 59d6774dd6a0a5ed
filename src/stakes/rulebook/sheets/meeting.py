"""The players learn a hidden foe's kind of sheet, and its moves, when the first one enters."""

from stakes.rulebook.playing.state import State
from stakes.rulebook.reading.public import public_text
from stakes.rulebook.sheet import key_of
from stakes.rules import EVERYONE, Event, Events, replace


class KindsMet(Event[State], tag="kinds_met/1"):
    audience, is_incidental = EVERYONE, True
    kinds: tuple[str, ...]
    rulebook: str
    """As the players now have it."""

    def apply(self, state: State) -> State:
        is_whole = bool(state.book.hidden_kinds)
        rules = state.rules if is_whole else replace(state.rules, rulebook=self.rulebook)
        return replace(state, kinds_met=self.kinds, rules=rules)


def unmet(state: State) -> list[str]:
    return [kind for kind in state.book.hidden_kinds if kind not in state.kinds_met]


def due(state: State) -> Events:
    entered = (key_of(person.sheet.kind) for person in state.characters.values())
    if not ((hidden := unmet(state)) and (new := {*entered}.intersection(hidden))):
        return ()
    kinds = (*state.kinds_met, *sorted(new))
    return [KindsMet(kinds, public_text(state.rules.rulebook, state.rules.language, kinds))]
