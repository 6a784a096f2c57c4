"""Where a language model's server is."""

import ipaddress
import re
from urllib.parse import urlsplit

from dxgraph.schema.errors import InputError


def base_url(text: str) -> str:
    """What /chat/completions is appended to. No error quotes `text`, which may hold a secret."""
    text = text.strip()
    if re.search("[@?#]", text):
        raise InputError(
            "The model server's URL has a user, a password, a query or a fragment, and would be stored",
            "Leave that part out, and put the key in an environment variable",
        )
    try:
        parts = urlsplit(text)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not text.isprintable() or re.search(r"[ \\]", text):
        raise InputError(
            "The model server's URL is not a valid http:// or https:// address",
            "Write it like http://localhost:8000/v1",
        )
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return f"{parts.scheme}://{parts.netloc.lower()}{path or '/v1'}"


def is_loopback(url: str) -> bool:
    """By the name alone: what DNS says now, it may not say at the next call."""
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
