"""A handful of dice, as a table's story shows it."""

from stakes.core.display import Dice
from stakes.dice.rolling import Handful


def drawn(handful: Handful) -> Dice:
    faces = tuple(die.value for die in handful.dice)
    dropped = tuple(place for place, die in enumerate(handful.dice) if not die.kept)
    has_history = any(die.rerolled or die.rolls != (die.value,) for die in handful.dice)
    spelt = handful.spelt if has_history else ""
    return Dice(
        handful.label, handful.sides, faces, handful.counted, spelt, dropped, handful.is_fudge
    )
