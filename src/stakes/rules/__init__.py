"""All that a game may import: ours like anyone's.

This module has what every game needs. `cast` adds characters, `purses` adds points, `mechanics`
adds rolls that are written as text, and `lab` adds studies and charts.
docs/programmers/add-a-game.md shows how they fit together. docs/programmers/rules-reference.md
gives each name.
"""

from msgspec import Meta

from stakes.core.data import Data, Name, Phrase, Text, replace, without
from stakes.core.dependency_cache import remembered
from stakes.core.display import Board, Card, Dice, Figure, Gauge, Line, Section, Shortcut, Track
from stakes.core.events import Event, Events, InConflict, Opens, thread_of
from stakes.core.forms.fields import about, form
from stakes.core.forms.house_rules import HouseRules, RuleSet, WrittenRules
from stakes.core.forms.prompts import Field, Option, Preview, Prompt, choice, choices
from stakes.core.game import Cover, Cue, Game, StandingAnswers, Throw
from stakes.core.moves import Candidates, Move, Offered
from stakes.core.refusal import Forbidden, Malformed, Refusal, TooLarge
from stakes.core.seats import EVERYONE, THE_GM, Audience, Seat, SeatId, Seats, only
from stakes.core.state import State
from stakes.core.table_events import (
    HandedOver,
    Joined,
    RulebookKept,
    RulesChanged,
    SceneEnded,
    SceneStarted,
    SessionStarted,
)
from stakes.core.text.names import distinct, find, match, suggest
from stakes.core.text.parting import secrets_apart
from stakes.core.text.words import count, listed, quoted, signed
from stakes.simulation.evening import Evening
from stakes.simulation.playtests import Measure, Playtest

__all__ = [
    "EVERYONE", "THE_GM", "Audience", "Board", "Candidates", "Card", "Cover", "Cue", "Data", "Dice",
    "Evening", "Event", "Events", "Field", "Figure", "Forbidden", "Game", "Gauge", "HandedOver",
    "HouseRules", "InConflict", "Joined", "Line", "Malformed", "Measure", "Meta", "Move", "Name",
    "Offered", "Opens", "Option", "Phrase", "Playtest", "Preview", "Prompt", "Refusal", "RuleSet",
    "RulebookKept", "RulesChanged", "SceneEnded", "SceneStarted", "Seat", "SeatId", "Seats",
    "Section", "SessionStarted", "Shortcut", "StandingAnswers", "State", "Text", "Throw",
    "TooLarge", "Track", "WrittenRules", "about", "choice", "choices", "count", "distinct", "find",
    "form", "listed", "match", "only", "quoted", "remembered", "replace", "secrets_apart", "signed",
    "suggest", "thread_of", "without",
]  # fmt: skip
