"""What `stakes serve` can be told. Each is a flag, and a variable."""

from typing import Annotated

from msgspec import Meta

from stakes.core.data import Data, Name, Text
from stakes.notices.services import USUAL


class Settings(Data):
    host: Name | None = None
    port: Annotated[int, Meta(ge=0, le=65535)] = 8740
    lan: bool = False
    share: bool = False
    funnel: bool = False
    public_url: Name | None = None
    no_browser: bool = False
    notices: Text = USUAL
    mail: Text = ""
    rate_limit: bool = True
    app: bool = False
    """Whether it has no terminal. Then the page has Quit, and any port will do."""
