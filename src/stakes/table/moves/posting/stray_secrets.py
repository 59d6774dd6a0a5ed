"""Secret marks that are typed where nothing would keep them secret: a post, an action, a sheet."""

import re
from collections.abc import Iterator

import msgspec

from stakes.core.events import Events
from stakes.core.refusal import Malformed
from stakes.core.seats import Seat
from stakes.core.text.names import folded
from stakes.core.text.secret_labels import CLAUSE_START, GM, HINT
from stakes.core.text.secret_parts import revealed, spans
from stakes.core.text.words import quoted

_MIGHT_BE_MARKED = re.compile(rf"%%|\|\||\[[!\[]|<|```|{HINT.pattern}", re.IGNORECASE)
_PLAIN_LINK = re.compile(r"!?\[[^\[]|!?\[\[[^|]*$")
_PROSE = re.compile(r"secrets? [-–—]", re.IGNORECASE)
_TO_THE_GM = re.compile(
    rf"{CLAUSE_START}\*{{0,2}}{GM}\*{{0,2}}:\*{{0,2}}|(?<=[(\[]){GM}:(?=[^()\[\]]*\?[)\]])",
    re.IGNORECASE,
)
"""“GM: I search the room”, or a question in brackets."""


def require_no_secret_part(request: object, decided: Events, sender: Seat) -> None:
    """Refuse a remark or the like that a move would store where it is not kept secret."""
    texts = [text for _, text in _open_texts(request)]
    typed = "\n".join(texts)
    # One word alone, such as a seat that is called GM, hides nothing.
    if not any(_MIGHT_BE_MARKED.search(text) for text in texts if not text.isalnum()):
        return
    letters = _letters(typed)
    for field, text in _open_texts(msgspec.to_builtins(decided)):
        for mark in _marks(text, is_talk=field == "text", by_a_player=not sender.is_gm):
            if _letters(mark)[:12] in letters:  # or else it is in the game's own words
                detail = (
                    f"{quoted(mark)} is marked as secret, but here it would not be, so nothing is "
                    "sent. Only pages and scenes keep secret parts. Take out the marks, or use a "
                    "whisper or a sheet’s secret notes."
                )
                raise Malformed(detail, "secret_part")


def _marks(text: str, is_talk: bool, by_a_player: bool) -> Iterator[str]:
    if is_talk and by_a_player:
        text = _TO_THE_GM.sub(lambda address: address[0].replace(":", ","), text)
    for span in spans(text):
        mark = text[span.start : span.end].strip()
        if span.kind == "link":
            is_harmless = bool(_PLAIN_LINK.match(mark))
        elif span.kind == "section":
            is_harmless = not revealed(mark)  # “*Spoilers!*” hides nothing
        else:
            is_harmless = bool(is_talk and _PROSE.match(mark) and not spans(revealed(mark)))
        if not is_harmless:
            yield mark


def _letters(text: str) -> str:
    return re.sub(r"[^a-z]", "", folded(text))


def _open_texts(stored: object, field: str = "") -> Iterator[tuple[str, str]]:
    """Yield each text that is not in a secret field, after the name of its field."""
    if isinstance(stored, str):
        yield field, stored
    elif isinstance(stored, dict):
        for key, value in stored.items():
            if not str(key).startswith(("secret", "rulebook")):
                yield from _open_texts(value, str(key))
    elif isinstance(stored, list | tuple):
        for value in stored:
            yield from _open_texts(value, field)
