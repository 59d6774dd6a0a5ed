"""`stakes serve`."""

import os
from argparse import SUPPRESS

from stakes.cli.data_folder import add_data_flag, data_folder
from stakes.cli.parser import Parser
from stakes.core.forms.validation import read
from stakes.core.refusal import Malformed
from stakes.web.hosting.settings import Settings


def run(parser: Parser, words: list[str]) -> int:
    parser.epilog = "Each flag is also a variable, such as STAKES_PORT or STAKES_NO_BROWSER=1."
    parser.add_argument("--host", help="the address to listen on (127.0.0.1)")
    parser.add_argument("--port", help="the port to listen on (8740)")
    add_data_flag(parser)
    parser.add_argument("--lan", action="store_true", help="let phones on your network in")
    parser.add_argument("--share", action="store_true", help="let friends anywhere in, by a tunnel")
    parser.add_argument("--funnel", action="store_true", help="the same, by Tailscale Funnel")
    parser.add_argument("--public-url", metavar="URL", help="the address for invitations")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--notices", metavar="LIST", help="where notices may go (push,discord,slack,ntfy)"
    )
    parser.add_argument(
        "--mail", metavar="URL", help="your mail server, to allow notices by e-mail"
    )
    parser.add_argument("--rate-limit", metavar="0", help="0 lifts the rate limits")
    parser.add_argument("--app", action="store_true", help=SUPPRESS)
    flags = parser.parse_args(words)
    values = {
        name: getattr(flags, name) or os.environ.get(f"STAKES_{name.upper()}")
        for name in Settings.__struct_fields__
    }
    settings = read(Settings, {name: value for name, value in values.items() if value}, loose=True)
    if settings.share + settings.funnel + bool(settings.public_url) > 1:
        raise Malformed("Use one of --share, --funnel and --public-url: each gives the address.")

    from stakes.web.hosting.server import serve

    serve(settings, data_folder(flags))
    return 0
