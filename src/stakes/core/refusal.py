"""The ways in which Stakes says no. Each carries a sentence that a player understands."""

from typing import Any


class Refusal(Exception):
    """The rules do not allow this now. Nothing has changed."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail

    def __reduce__(self) -> tuple[Any, ...]:
        """Let a refusal cross between processes, whatever a subclass's arguments."""
        return type(self).__new__, (type(self),), vars(self)

    def __str__(self) -> str:
        return self.detail


class Forbidden(Refusal):
    """Another seat could do this, but not this one."""

    def __init__(self, detail: str, code: str = "forbidden") -> None:
        super().__init__(code, detail)


class Unknown(Refusal):
    """The request does not show who sends it."""


class Malformed(Refusal):
    """The input could not be understood, whatever the state of play."""

    def __init__(self, detail: str, code: str = "malformed") -> None:
        super().__init__(code, detail)


class TooLarge(Refusal):
    """The input is past a stated limit."""

    def __init__(self, detail: str, code: str = "too_large") -> None:
        super().__init__(code, detail)


class Busy(Refusal):
    """The request cannot be served now, but may work a little later."""

    def __init__(self, detail: str, code: str = "busy", seconds: float = 1) -> None:
        super().__init__(code, detail)
        self.seconds = seconds
