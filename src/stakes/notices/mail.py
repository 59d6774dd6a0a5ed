"""E-mail. Apprise reads the operator's URL, but does not say why a letter was refused."""

import logging
import re
from typing import Any

import aiosmtplib

from stakes.core.refusal import Malformed

logger = logging.getLogger("stakes")

_IMPLICIT_TLS = 465
_PASSED_ON = ("cc", "bcc", "reply_to", "names", "headers", "smtp_host", "pgp", "pgp_mode")


def account(url: str) -> Any:
    """The server, the sender and the recipient that an Apprise URL names."""
    import apprise

    logging.getLogger("apprise").disabled = True  # its lines can hold an address
    found = re.match(r"mailtos?://", url) and apprise.Apprise.instantiate(
        url, asset=apprise.AppriseAsset(app_id="Stakes")
    )
    if not found:
        raise Malformed(
            "--mail must be an Apprise URL with a server and a sender, such as "
            "mailtos://name:password@example.org. Write an @ in a name or a password as %40."
        )
    return found


async def post(url: str, title: str, text: str) -> int | None:
    """The server's answer about this letter, such as 250 or 550, or None if it gave none."""
    it = account(url)
    extras = {name: getattr(it, name) for name in _PASSED_ON}
    (letter, *_) = it.prepare_emails(
        title, text, it.from_addr, it.targets, notify_format="text", **extras
    )
    wrapped = it.secure_mode == "ssl" or it.port == _IMPLICIT_TLS
    try:
        await aiosmtplib.send(
            letter.body,
            sender=it.from_addr[1],
            recipients=letter.to_addrs,
            hostname=it.smtp_host,
            port=it.port,
            username=it.user if it.password else None,
            password=it.password,
            use_tls=wrapped,
            start_tls=not wrapped and it.secure_mode == "starttls",
            validate_certs=it.verify_certificate,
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
