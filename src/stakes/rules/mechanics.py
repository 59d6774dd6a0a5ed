"""What a game imports to write its rolls as text, in the language of `stakes odds`."""

from stakes.dice.effort import Work
from stakes.dice.mechanics.mechanic import Mechanic, Result
from stakes.dice.reading.lines import Unsound, why_no_name

__all__ = ["Mechanic", "Result", "Unsound", "Work", "why_no_name"]
