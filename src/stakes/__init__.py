"""Stakes: an online table and a lab for small tabletop roleplaying games."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stakes.core.refusal import Refusal
    from stakes.dice.distribution import Distribution, odds, odds_of_each
    from stakes.scripting.lab import exploits, playtest, report, study, tune
    from stakes.scripting.table import Table

__all__ = [
    "Distribution",
    "Refusal",
    "Table",
    "exploits",
    "odds",
    "odds_of_each",
    "playtest",
    "report",
    "study",
    "tune",
]

# Each name loads when it is first used, so that a command pays only for what it needs.
_MODULE_OF = {
    **dict.fromkeys(("Distribution", "odds", "odds_of_each"), "stakes.dice.distribution"),
    "Refusal": "stakes.core.refusal",
    "Table": "stakes.scripting.table",
    **dict.fromkeys(("exploits", "playtest", "report", "study", "tune"), "stakes.scripting.lab"),
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'stakes' has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)
