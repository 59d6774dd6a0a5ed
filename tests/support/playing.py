"""Shorthand for tests that play a table in memory."""

import pytest

from stakes import Refusal, Table
from stakes.table.story.paragraphs import paragraphs
from stakes.table.story.recap import briefly


class Play(Table):
    def __call__(self, seat, move, /, **fields):
        """Make a move, and return the state as its seat sees it."""
        return self.move(seat, move, **fields)["state"]

    def in_short(self, seat):
        """The saved story in its short form, as one text."""
        story = briefly(paragraphs(self._table.log, self._seat(seat)))
        return " ".join(paragraph[0].line.text for paragraph in story)

    def refuses(self, why, seat, move, /, **fields):
        before = self.view(seat)
        with pytest.raises(Refusal) as refusal:
            self.move(seat, move, **fields)
        assert why in refusal.value.detail
        assert self.view(seat) == before

    def state(self, seat="GM"):
        return self.view(seat)["state"]

    def prompts(self, seat, move):
        return [prompt for prompt in self.view(seat)["prompts"] if prompt["move"] == move]

    def card(self, seat, title):
        """All that a character's card shows this seat, as text."""
        table = self._table
        sitter = next(each for each in table.seats.values() if each.name == seat)
        cards = table.game.cards(table.log.knowledge.of(sitter.id), sitter)
        return next(str(each) for each in cards if each.title == title)

    def story(self, seat="GM"):
        return [told["line"]["text"] for entry in self.log(seat) for told in entry["lines"]]
