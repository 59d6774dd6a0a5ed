"""Who knows what. This is the one place where secrets are filtered."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any, Generic

from stakes.core.data import Data
from stakes.core.events import Event, Events
from stakes.core.seats import Audience, SeatId
from stakes.core.state import S


class Knowledge(Data, Generic[S]):
    """The true state, and the state as each seat knows it from the events that it heard.

    Those who have heard the same share one object, so a game without secrets pays for one state.
    """

    truth: S
    public: S
    gm: SeatId = 1
    """The seat that has the GM's role now, and so knows all that any GM was told."""
    private: dict[SeatId, S] = {}

    def of(self, seat: SeatId) -> S:
        return self.private.get(seat, self.public)

    def after(self, event: Event[Any], undone: bool = False) -> "Knowledge[S]":
        step = event.undone if undone else event.apply
        truth = step(self.truth)
        if self.public is self.truth and not self.private and event.audience is None:
            return Knowledge(truth, truth, self.gm, self.private)
        return self._apply_to_audience(step, truth, event.audience)

    def after_events(self, events: Events, truth: S) -> "Knowledge[S]":
        """Return the knowledge after these events, which are known to lead to `truth`."""
        for event in events:
            if event.audience is not None:
                return reduce(Knowledge.after, events, self)
        if self.public is self.truth and not self.private:
            return Knowledge(truth, truth, self.gm, self.private)
        return self._apply_to_audience(partial(_apply_all, events), truth, None)

    def _apply_to_audience(
        self, step: Callable[[S], S], truth: S, audience: Audience
    ) -> "Knowledge[S]":
        old_truth = self.truth

        def learn(state: S) -> S:
            return truth if state is old_truth else step(state)

        if audience is None:
            public = learn(self.public)
            private = {seat: learn(state) for seat, state in self.private.items()}
            return Knowledge(truth, public, self.gm, private)
        hearers = {self.gm if hearer == "gm" else hearer for hearer in audience}
        learned = {seat: learn(self.of(seat)) for seat in hearers}
        private_states = {
            seat: state for seat, state in learned.items() if state is not self.public
        }
        return Knowledge(truth, self.public, self.gm, self.private | private_states)

    def regrouped(self) -> "Knowledge[S]":
        """Return the knowledge with one shared state again, if no secret is left."""
        if self.public == self.truth and all(
            state == self.truth for state in self.private.values()
        ):
            return Knowledge(self.truth, self.truth, self.gm)
        return self


def _apply_all(events: Events, state: S) -> S:
    for event in events:
        state = event.apply(state)
    return state
