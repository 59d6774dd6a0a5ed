"""E-mail, through the server that the operator names in a URL."""

import logging
from email.message import EmailMessage
from email.utils import formataddr, formatdate, make_msgid, parseaddr
from typing import Literal
from urllib.parse import unquote, urlsplit

import aiosmtplib

from stakes.core.data import Data
from stakes.core.forms.validation import read
from stakes.core.refusal import Malformed

logger = logging.getLogger("stakes")

_IMPLICIT_TLS = 465
_PORTS = {"insecure": 25, "starttls": 587, "ssl": _IMPLICIT_TLS}
_PROVIDERS = {
    "gmail.com": ("smtp.gmail.com", 587),
    **dict.fromkeys(("outlook.com", "hotmail.com", "live.com"), ("smtp-mail.outlook.com", 587)),
    "yahoo.com": ("smtp.mail.yahoo.com", 465),
    "fastmail.com": ("smtp.fastmail.com", 465),
    "zoho.com": ("smtp.zoho.com", 587),
    **dict.fromkeys(("gmx.com", "gmx.net", "gmx.de"), ("mail.gmx.com", 587)),
}
"""Well-known mail servers, by domain. Each wants TLS, and the whole address as the login."""
_RECIPIENTS = ("to", "cc", "bcc")
"""Options of the URL that are ignored, since a notice goes to its own reader alone."""


class _Options(Data, rename={"sender": "from", "password": "pass"}):
    smtp: str = ""
    user: str = ""
    password: str = ""
    sender: str = ""
    name: str = ""
    reply: str = ""
    mode: Literal["insecure", "starttls", "ssl"] | None = None
    verify: bool = True


class MailAccount(Data):
    host: str
    port: int
    mode: str
    verify: bool
    login: str
    password: str
    sender: tuple[str, str]
    """A name and an address."""
    reply_to: str


def account(url: str) -> MailAccount:
    """Return the account that a URL such as `mailtos://name:password@example.org` names."""
    try:
        return _parse_account(url)
    except (ValueError, Malformed) as error:
        why = f" {error}" if isinstance(error, Malformed) else ""
        raise Malformed(
            "--mail must be a URL with a server and a sender, such as "
            f"mailtos://name:password@example.org. Write an @ in a name or a password as %40.{why}"
        ) from error


def mailbox(address: str) -> str:
    """Return an address as a mail server takes it. Raise `Malformed` if it cannot be one."""
    from email_validator import EmailNotValidError, validate_email  # slow to import

    try:
        checked = validate_email(
            address, allow_smtputf8=False, allow_display_name=True, test_environment=True
        )
    except EmailNotValidError as error:
        raise Malformed(f"That is not an e-mail address. {error}", "target") from error
    return str(checked.ascii_email)


async def post(account: MailAccount, to: str, title: str, text: str) -> int | None:
    """Return the server's answer about this letter, such as 250 or 550, or None if it gave none."""
    letter = EmailMessage()
    letter["From"], letter["To"], letter["Subject"] = formataddr(account.sender), to, title
    letter["Date"] = formatdate()
    letter["Message-ID"] = make_msgid(domain=account.sender[1].rpartition("@")[2])
    if account.reply_to:
        letter["Reply-To"] = account.reply_to
    letter.set_content(text, cte="quoted-printable")
    try:
        await aiosmtplib.send(
            letter,
            hostname=account.host,
            port=account.port,
            username=account.login if account.password else None,
            password=account.password or None,
            use_tls=account.mode == "ssl",
            start_tls=account.mode == "starttls",
            validate_certs=account.verify,
            timeout=20,
        )
    except aiosmtplib.SMTPRecipientsRefused as refused:
        return refused.recipients[0].code
    except aiosmtplib.SMTPDataError as refused:
        return refused.code
    except (aiosmtplib.SMTPException, OSError) as error:  # the operator's to mend
        logger.warning("The mail server cannot be used: %s", error)
        return None
    return 250


def _parse_account(url: str) -> MailAccount:
    parts = urlsplit(url)
    # Not by `parse_qsl`, which would read the + in an address as a space.
    pairs = (map(unquote, pair.partition("=")[::2]) for pair in parts.query.split("&") if pair)
    query = {key: value for key, value in pairs if key not in _RECIPIENTS}
    options = read(_Options, query, loose=True)
    domain, user = parts.hostname or "", options.user or unquote(parts.username or "")
    own_address = user if "@" in user or not user else f"{user}@{domain}"
    name, sender = parseaddr(options.sender or own_address)
    if parts.scheme not in ("mailto", "mailtos") or not domain or "@" not in sender:
        raise ValueError(url)
    provider = None if options.smtp else _PROVIDERS.get(domain)
    host, port = provider or (options.smtp or domain, None)
    mode = options.mode or ("starttls" if provider or parts.scheme == "mailtos" else "insecure")
    port = parts.port or port or _PORTS[mode]
    return MailAccount(
        host,
        port,
        "ssl" if port == _IMPLICIT_TLS else mode,
        options.verify,
        own_address if provider else user,
        options.password or unquote(parts.password or ""),
        (options.name or name or "Stakes", sender),
        options.reply,
    )
