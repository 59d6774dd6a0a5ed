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
        html = drawn[key] = drawn.pop(key) if key in drawn else part(macro, *values)
        if len(drawn) > self.most:
            del drawn[next(iter(drawn))]
        return html
