"""Remarks in a preview that a player should not miss."""

from collections.abc import Iterable

CAREFUL = "Careful: "


def warnings_among(lines: Iterable[str]) -> tuple[str, ...]:
    return tuple(line for line in lines if line.startswith(CAREFUL))
