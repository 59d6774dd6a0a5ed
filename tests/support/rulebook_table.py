"""Shorthand for playing a rulebook with real dice, so that each result is known."""

from fractions import Fraction

from playing import Play

from stakes.rulebook.house_rules import EXAMPLES, Rules, example
from stakes.rulebook.lab.trying import EveryThrow, staged
from stakes.rulebook.running.machine import Listener, Waiting
from stakes.rulebook.sheet import key_of
from stakes.rulebook.writing import sheet_from


def text_of(book):
    return example(book) if book in EXAMPLES else book


class RulebookTable(Play):
    def __init__(self, book, host="GM", rules=None, **sheets):
        """Each seat has a character of its own name, whose sheet the GM can set past any limit."""
        seats = dict.fromkeys((host, *sheets))
        super().__init__(
            "rulebook", *seats, rulebook=text_of(book), dice="typed", rules=rules or {}
        )
        self.host, self.seats = host, [*seats]
        ready = Rules(text_of(book)).book.characters
        for seat, sheet in sheets.items():
            if ready:
                self(seat, "pick", name=ready[0].name)
                was = self.state(host)["characters"][ready[0].name]["sheet"]
                kept = {"words": was.get("words", {}), "name": seat}
                self(host, "edit", name=ready[0].name, sheet=kept | {"ratings": sheet})
            else:
                self(seat, "character", sheet={"name": seat, "ratings": sheet})

    def make(self, seat, move, /, **choices):
        self(seat, "attempt", name=move, choices=choices)

    def answer(self, seat, /, **choices):
        self(seat, "answer", choices=choices)

    def spend(self, seat, name=None, choice=None):
        self(seat, "spend", name=name, choice=choice)

    def throw(self, *throws):
        """Each of these is one handful, thrown by whoever is asked for it."""
        for faces in throws:
            (seat,) = (seat for seat in self.seats if self.prompts(seat, "faces"))
            self(seat, "faces", faces=[faces] if isinstance(faces, int) else faces)

    def set(self, name, lists=None, **now):
        self(self.host, "adjust", name=name, now=now, lists=lists or {})

    def of(self, name, *keys, seat=None):
        """One or several values of a character, the "table" or the "gm", by key."""
        state = self.state(seat or self.host)
        held = state[name] if name in ("table", "gm") else state["characters"][name]
        sections = ("ratings", "resources", "derived", "words", "lists")
        values = {key_of(label): value for part in sections for label, value in held[part].items()}
        values |= {"flags": held["flags"], "out": held.get("out")}
        return values[keys[0]] if len(keys) == 1 else tuple(values[key] for key in keys)

    def told(self, seat=None):
        return " ".join(self.story(seat or self.host))

    def buttons(self, seat, move="answer"):
        return [prompt["label"] for prompt in self.prompts(seat, move) if not prompt.get("blocked")]

    @property
    def is_quiet(self):
        return not self.state(self.host)["attempts"]


class _UpToItsResult(Listener):
    def settled(self, move, frame, outcome):
        self.frame = frame
        raise Waiting


def odds(book, move, sheet, read=None, now=None, foe=None, **answers):
    """The exact chance of each outcome, or of what `read` finds among the move's names."""
    rules = Rules(text_of(book))
    book, heard = rules.book, _UpToItsResult()

    def start():
        written = sheet_from(book, {"name": "A"} | sheet)
        machine = staged(book, rules.numbers, book.moves[move], written, None, heard)
        for holder, slots in ((1, now), (3, foe)):
            for slot, value in (slots or {}).items():
                machine.world.holders[holder].owner_of(slot.partition("/")[0]).put(slot, value)
        return machine

    def result(machine):
        return read(heard.frame.names) if read else heard.frame.names["outcome:"][0]

    return EveryThrow(answers).chances(start, result)


def chances(labels, fractions):
    pairs = zip(labels, map(Fraction, fractions.split()), strict=True)
    return {label: chance for label, chance in pairs if chance}
