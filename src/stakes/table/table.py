"""One table: it turns a seat's request into a log entry, and the log into each seat's view.

Making an entry changes nothing. Whoever holds the table stores the entry, and only then appends
it to the log, so nobody ever hears of a move that is not on disk.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from hashlib import sha256
from random import Random
from typing import Annotated, Any, Generic

import msgspec
from msgspec.structs import asdict

from stakes.core.consequences import follow
from stakes.core.data import Data, Name, Phrase, replace
from stakes.core.events import Events
from stakes.core.forms.house_rules import (
    HouseRules,
    amend,
    changed,
    in_words,
    recorded,
    settings,
    under,
    unusual,
)
from stakes.core.forms.prompts import Preview, Prompt
from stakes.core.forms.validation import key_name, read
from stakes.core.game import Cover, Game
from stakes.core.moves import Move, PromptSource
from stakes.core.refusal import Forbidden, Malformed, Refusal
from stakes.core.seats import DiceSource, Seat, SeatId
from stakes.core.state import S, everyone
from stakes.core.table_events import Joined
from stakes.core.text.names import suggest
from stakes.core.text.words import quoted
from stakes.table import preconditions, questions
from stakes.table.context import MoveContext
from stakes.table.entry import Entry, Link
from stakes.table.log import Entries, Log, Snapshot
from stakes.table.moves import undo
from stakes.table.moves.naming import table_name
from stakes.table.moves.posting.commands import require_no_private_command
from stakes.table.moves.posting.stray_secrets import require_no_secret_part
from stakes.table.moves.posting.talk import Say
from stakes.table.moves.seating.invitations import Guests, arrival
from stakes.table.notebook.sharing import NotebookMove
from stakes.table.opening import Imported, Opened
from stakes.table.preconditions import Preconditions
from stakes.table.prompting import moves_of, sources_at, usable
from stakes.table.view import Outline, View, outline


class Opening(Data):
    """What it takes to open a table."""

    game: Name
    name: Name
    host: Name
    rules: dict[str, Any] = {}
    dice: DiceSource = "server"
    rule_set: Phrase = ""
    """A set of house rules that the game names. `rules` go on top of it."""
    rulebook: Annotated[str, msgspec.Meta(max_length=1_000_000)] = ""
    """A rulebook's text, for the game `rulebook`."""


class Joining(Data):
    name: Name


class Table(Generic[S]):
    def __init__(
        self,
        game: Game[S],
        entries: Entries,
        clock: Callable[[], float],
        random: Random,
        snapshot: Snapshot[S] | None = None,
    ) -> None:
        self.game = game
        self.log = Log(game, entries, snapshot)
        self.clock = clock
        self.random = random
        self._moves = moves_of(game)

    def context(self, state: S) -> MoveContext:
        return MoveContext(state, self.game, self.log, self.random, self._moves)

    @cached_property
    def sources(self) -> list[PromptSource]:
        return sources_at(self.context(self.game.start))

    @property
    def name(self) -> str:
        return table_name(self.log)

    @property
    def cover(self) -> Cover:
        return self.game.cover(self.log.knowledge.public.rules)

    @property
    def is_practice(self) -> bool:
        return self.log.knowledge.public.arrangements.cue is not None

    @property
    def seats(self) -> Mapping[SeatId, Seat]:
        """Every seat, with the spectators and those who were removed."""
        return everyone(self.log.knowledge.public)

    def open(self, opening: Opening) -> Entry[Any]:
        usual = under(self.game.rules_named(opening.rule_set), opening.rulebook)
        rules = amend(usual, opening.rules)
        opened = Opened(
            opening.name,
            recorded(rules),
            opening.dice,
            unusual=tuple(changed(rules)),
            in_words=in_words(rules, unusual(rules)),
        )
        host = Seat(1, opening.host, "gm", opening.dice)
        return self.entry([*opened.parted_under(rules), Joined(host)], host.id)

    def open_practice(self, name: str, rules: HouseRules | None = None) -> Entry[Any]:
        """Return the opening of a practice table.

        It has a bot for a GM, who gives the game's lesson, and another for company.
        """
        guide, company = Seat(1, "Guide", "gm", bot=True), Seat(2, "Robin", bot=True)
        rules = rules or self.game.start.rules
        opened = Opened(name, recorded(rules), "server", practice=True)
        return self.entry([*opened.parted_under(rules), Joined(guide), Joined(company)], guide.id)

    def join(self, name: str, guests: Guests = "players") -> Entry[Any]:
        arrived = arrival(self.log.knowledge.public, name, guests)
        return self.entry([arrived], arrived.seat.id)

    def add_picture(self, seat: Seat, picture: str, size: int, name: str) -> Entry[Any] | None:
        """Return the entry that gives a seat this picture, unless it can see that already."""
        if seat.role == "spectator":
            raise Forbidden("You are watching, so you cannot add a picture.")
        album = self.log.index.album
        if not (added := album.adding(seat, picture, size)):
            return None
        size = 0 if picture in album.sizes else size
        dropped = album.drop_events(size, self.clock(), self._pictures_in_use, name)
        return self.entry([*added, *dropped], seat.id)

    def _pictures_in_use(self) -> set[str]:
        """Return the ids in the game's state, the notebook and the scenes of the story."""
        log = self.log
        scenes = [
            log.entries[number].events
            for number in log.index.landmarks
            if number not in log.index.undone
        ]
        held = msgspec.json.encode([log.knowledge.truth, log.index.notebook, scenes], enc_hook=repr)
        return {picture for picture in log.index.album.sizes if picture.encode() in held}

    def imported(self, whole: bool) -> Entry[Any] | None:
        """Return the entry to add to a table from a file, if it cannot just go on as it was."""
        arranged = self.log.knowledge.truth.arrangements
        if whole and not (arranged.deadline or arranged.returning):
            return None
        return self.entry(
            [Imported(whole, bool(arranged.deadline)), Link(restarts_clocks=True)], None
        )

    def move(self, sender: SeatId, request: object, key: str = "") -> Entry[Any] | None:
        """Return the entry for this request, or None if there is nothing to add."""
        body, expected = _unwrapped(request)
        digest = sha256(msgspec.json.encode(body, order="sorted")).hexdigest()[:32] if key else ""
        if key and (earlier := self.log.digest_of(sender, key)):
            if earlier != digest:
                detail = "That request key was already used for a different move."
                raise Refusal("key_reused", detail)
            return None
        move, state, seat = self._parse(sender, body)
        decided = self.context(state).decide(seat, move)
        if not decided:
            return None
        if not move.keeps_secret_parts:
            require_no_secret_part(body, decided, self.seats[sender])
        self.log.index.require_seen(self.seats[sender], decided)
        fields = {name: value for name, value in body.items() if name != "move"}
        expected.require_current(self.log, self.seats[sender], move, fields)
        if expected.cautions is not None:
            expected.require_warned(self._cautions(state, sender, move, decided))
        if move.anonymous:
            return self.entry(decided, None)
        behalf = seat.id if seat.id != sender else None
        return replace(self.entry(decided, sender, move), behalf=behalf, key=key, digest=digest)

    def is_slow(self, request: object) -> bool:
        """Return whether this request is for a move that can take long to decide."""
        if not isinstance(request, dict):
            return False
        if str(request.get("text")).lstrip()[:1] in ("/", "!"):  # a command may roll dice
            return True
        name = request.get("move")
        return isinstance(name, str) and self._moves.get(key_name(name), Move).slow

    def make(self, seat: Seat, move: Move[S]) -> Entry[Any] | None:
        """Return the entry for one of the game's moves that is made for a seat, with no request."""
        decided = self.context(self.log.knowledge.of(seat.id)).decide(seat, move)
        return self.entry(decided, seat.id, move) if decided else None

    def preview(self, sender: SeatId, request: object) -> Preview:
        """Return what would come of a request, or why it would be refused. Nothing is rolled."""
        preview = Preview()
        try:
            move, state, seat = self._parse(sender, _unwrapped(request)[0])
            context = replace(self.context(state), random=Random(0))  # the table's dice stay unused
            preview = context.preview(seat, move)
            decided = context.decide(seat, move)
            preview = replace(preview, cautions=self._cautions(state, sender, move, decided))
        except Refusal as refusal:
            return replace(preview, refusal=refusal.detail)
        return preview

    def view(self, viewer: SeatId) -> View:
        state, seat = self.log.knowledge.of(viewer), self.seats[viewer]
        parts = outline(self.game, self.log, state), self.game.view(state), self.prompts(seat)
        return self.view_of(seat, *parts)

    def view_of(self, seat: Seat, outline: Outline, game_view: Any, prompts: Any) -> View:
        """Return a seat's view, from parts that are at hand and may be encoded already."""
        state = self.log.knowledge.of(seat.id)
        return View(
            **asdict(outline),
            name=self.name,
            game=self.game.name,
            seat=seat,
            keep_out=state.arrangements.keep_out,
            rules=settings(state.rules),
            session=state.session,
            scene=state.scene,
            deadline=state.arrangements.deadline,
            position=len(self.log.seen_by(seat)),
            state=game_view,
            prompts=prompts,
        )

    def prompts(self, seat: Seat) -> list[Prompt]:
        state = self.log.knowledge.of(seat.id)
        cautions = self.game.cautions(state)
        return [
            prompt
            for source in self.sources
            for prompt in usable(self.game, source, cautions, state, seat)
        ]

    def _cautions(
        self, state: S, sender: SeatId, move: Move[Any], decided: Events
    ) -> tuple[str, ...]:
        return preconditions.cautions(self.game, state, self.seats[sender], move, decided)

    def entry(
        self, decided: Events, seat: SeatId | None, move: Move[Any] | None = None
    ) -> Entry[Any]:
        """Return the entry of these events and of all that follows from them."""
        link = Link()
        if isinstance(decided[-1], Link):
            link, decided = decided[-1], decided[:-1]
        happened, after = follow(self.game, self.log.knowledge, decided, self.random)
        for lapsed in undo.lapsed_requests(self.log.knowledge.public, decided):
            happened = [*happened, lapsed]
            after = after.after(lapsed)
        at = round(self.clock(), 3)
        waited = (
            {}
            if link.restarts_clocks
            else questions.waited(self.game, self.log, at, seat, happened)
        )
        asked = msgspec.to_builtins(move) if move and not decided[0].survives_undo else {}
        entry = Entry(
            at,
            tuple(happened),
            seat,
            undoes=link.undoes,
            amends=link.amends,
            refers_to=link.refers_to,
            waited=waited,
            move=asked,
        )
        self.log.prepare(entry, after)
        return entry

    def _parse(self, sender: SeatId, body: dict[str, Any]) -> tuple[Move[Any], S, Seat]:
        """Return the move, the state as its sender knows it, and the seat that it is made for."""
        if self.seats[sender].role == "spectator":
            raise Forbidden("You are watching, so you cannot make a move.")
        if not isinstance(body.get("move"), str):
            raise Malformed('A move is an object that names it, such as {"move": "say", …}.')
        fields = dict(body)
        name, behalf = key_name(fields.pop("move")), fields.pop("for", None)
        if name not in self._moves:
            detail = f"There is no move {quoted(name)} in this game.{suggest(name, self._moves)}"
            raise Malformed(detail, "unknown_move")
        if not isinstance(behalf, str | None):
            raise Malformed("“for” must be the name of a seat.")
        move = read(self._moves[name], fields)
        if not isinstance(move, Say | NotebookMove):  # a whisper may be typed in the wrong box
            require_no_private_command(str(fields.get("text") or fields.get("what")))
        state = self.log.knowledge.of(sender)
        return move, state, self._acting_seat(state, state.seats[sender], name, fields, behalf)

    def _acting_seat(
        self, state: S, sender: Seat, name: str, fields: dict[str, Any], behalf: str | None
    ) -> Seat:
        """Return the sender's own seat, unless the GM is answering for one that is away."""

        def fitting(prompts: Iterable[Prompt]) -> list[Prompt]:
            return [prompt for prompt in prompts if prompt.move == name and prompt.is_about(fields)]

        away = sender.is_gm and {
            prompt.given["for"]
            for prompt in fitting(questions.answers_for_others(self.game, state, sender))
        }
        if behalf is None:
            if not away or fitting(questions.answers(self.game, state, sender)):
                return sender
            if len(away) > 1:
                raise Refusal("ambiguous", "Several away seats could answer so. Say “for” which.")
            return state.seat_named(away.pop(), removed_too=True)
        seat = state.seat_named(behalf, removed_too=True)
        if seat.id != sender.id and not sender.is_gm:
            raise Forbidden(f"Only the {self.game.gm_title} can answer for another seat.")
        if seat.id != sender.id and seat.name not in (away or ()):
            detail = f"You can answer for {seat.name} only while they are away and waited for."
            raise Refusal("not_awaited", detail)
        return seat


def _unwrapped(request: object) -> tuple[dict[str, Any], Preconditions]:
    """Return the move, apart from its `if`: that may differ when the same move is sent again."""
    body = dict(request) if isinstance(request, Mapping) else {}
    expected = body.pop("if", None)
    return body, Preconditions() if expected is None else read(Preconditions, expected)
