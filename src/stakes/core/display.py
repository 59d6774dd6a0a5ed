"""What a game has to show, as plain data. The pages draw it, so a game needs no templates."""

from typing import Any, Literal

from stakes.core.data import Data
from stakes.core.seats import SeatId

Tone = Literal[
    "plain", "note", "business", "talk", "aside", "heading", "opening", "win", "loss", "roll",
    "lesson",
]  # fmt: skip
"""A "win" or a "loss" is a result, which settles its thread. A "note" is small print, and
"business" is news of the table that is no part of the story. A transcript leaves both out."""


Look = Literal["felt", "court", "ember", "soot", "sky", "iron", "neon", "rose"]
"""A game's colours, type and ornament."""


Recall = Literal["", "entrance", "fall", "blow", "handout"]
"""What a recap makes of a line. The threads that open with a "blow" are told as one fight."""


def colour_for(character_id: int) -> int:
    """Return which of eight colours a character has. Those who enter together never share one."""
    return (character_id - 1) % 8 + 1 if character_id > 0 else 0


class Dice(Data, omit_defaults=True):
    """One side's throw, with its sum spelled out."""

    who: str
    sides: int
    faces: tuple[int, ...]
    deciding: tuple[int, ...] = ()
    """The places of the faces that decided the throw."""
    sum: str = ""
    dropped: tuple[int, ...] = ()
    is_fudge: bool = False
    """Whether its faces are drawn as −, blank and +."""


class Line(Data, omit_defaults=True):
    """One step of the story."""

    text: str
    quote: str = ""
    """Somebody's own words, set apart from ours."""
    tone: Tone = "plain"
    facts: tuple[tuple[str, str], ...] = ()
    dice: tuple[Dice, ...] = ()
    good_for: tuple[SeatId, ...] = ()
    bad_for: tuple[SeatId, ...] = ()
    """A result's colour follows its reader. If it names no seat, a win is good for all."""
    gist: str = ""
    """A short form. A settled thread folds to its opening, its results and what follows."""
    interim: bool = False
    """Whether the line is shown only until the result, which says it again."""
    who: str = ""
    """The character that it is about. Their portrait goes beside what they say and do."""
    recall: Recall = ""
    stake: str = ""
    """What hangs on the thread that it opens."""
    picture: str = ""
    page: str = ""
    """The title of a page of the notebook, whose Markdown the quote then is."""
    session: int = 0
    """The game session that it opens, with a recap of the one before."""
    partial: bool = False
    """Whether the line is a result that leaves more of its thread open."""
    page_id: str = ""
    scene: int = 0
    """The scene that it heads."""
    lasting: bool = False
    """Whether the line stays in view when its thread folds."""
    closes: bool = False
    """Whether its thread is settled, though the line is no result."""
    sentence: str = ""
    """A result as a recap tells it, without the sums."""

    @property
    def is_a_post(self) -> bool:
        """Whether it has someone's own words, which can be answered and starred."""
        return bool(self.quote) and self.tone in ("talk", "aside", "opening")

    @property
    def is_result(self) -> bool:
        return self.tone in ("win", "loss")


class Gauge(Data):
    """A number drawn as tokens or as a clock. A badge or a count shows the label instead."""

    kind: Literal["coins", "boxes", "dots", "stars", "clock", "badge", "count"]
    value: int
    label: str
    """The gauge in words, for those who cannot see the drawing."""
    spare: int = 0
    """Tokens drawn hollow: coins that are held, or boxes still empty."""
    per_box: int = 1
    """How many ticks fill a box."""


class Shortcut(Data):
    """A button that opens this seat's prompt for `move`, filled in with `values`.

    It is shown only while such a prompt admits them.
    """

    label: str
    move: str
    values: dict[str, Any] = {}


class Figure(Data):
    """A character at a glance."""

    name: str
    gauges: tuple[Gauge, ...] = ()
    note: str = ""
    active: bool = False
    """Whether this character has the turn."""
    out: bool = False


class Section(Data):
    title: str
    rows: tuple[tuple[str, str], ...]
    """A name, and what there is to say of it, if anything."""
    layout: Literal["list", "scores", "columns", "ticks", "prose"] = "list"
    gauges: dict[str, Gauge] = {}
    """By a row's name, what is drawn beside it."""
    shortcuts: dict[str, tuple[Shortcut, ...]] = {}
    """By a row's name, the moves that a tap on it offers. The first opens at once."""


class Card(Data):
    """A character's sheet, or anything else that stays in view beside the story."""

    title: str
    subtitle: str = ""
    gauges: tuple[Gauge, ...] = ()
    sections: tuple[Section, ...] = ()
    shortcuts: tuple[Shortcut, ...] = ()
    mine: bool = False
    secret: bool = False
    sheet: Any = None
    """The sheet to save in a file, if this seat may read it."""
    group: str = ""
    """The heading that it stands under, with the cards beside it that share it."""
    portrait: str = ""
    folded: bool = False
    """Whether the card starts closed, however short it is."""
    hidden: bool = False
    """Whether the players know nothing of the card."""
    id: int = 0
    """The character's id, by which a page knows the card under a new title."""


class Track(Data):
    """The steps that play moves along, and which of them it has reached."""

    steps: tuple[str, ...]
    at: int
    note: str = ""


class Board(Data):
    """The top of the page."""

    gauges: dict[SeatId, tuple[Gauge, ...]] = {}
    track: Track | None = None
    figures: tuple[Figure, ...] = ()
    notes: tuple[str, ...] = ()
    always_shown: tuple[Figure, ...] = ()
    """What the table holds, which stays in view for all."""
