"""Small pieces of a table's page, each drawn once for all its seats and kept while in use."""

from stakes.service.presenter import encode
from stakes.web.templating import part


class Pieces:
    def __init__(self) -> None:
        self.most = 64
        self._drawn: dict[bytes, str] = {}
        """The most recently used is last."""

    def draw(self, macro: str, *values: object) -> str:
        key, drawn = encode((macro, values)), self._drawn
        # In one step, since a crowded table draws in a thread as well.
        if (html := drawn.pop(key, None)) is None:
            html = part(macro, *values)
        drawn[key] = html
        if len(drawn) > self.most:
            drawn.pop(next(iter(drawn)), None)
        return html
