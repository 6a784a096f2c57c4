"""Takes the visit and the hospital's departments out of a prompt such as PG-Bench's."""

import re

_LIST = re.compile(
    r"^[ \t]*+(?:候选科室|可选科室|科室列表|(?:the )?(?:list of )?(?:candidate|available) departments)"
    r"[^:：\n]{0,20}+[:：]\s*+(.+)",
    re.MULTILINE | re.IGNORECASE,
)
_LEAD_IN = re.compile(
    r"^[ \t]*+(?:(?:已知)?医患(?:之间的)?对话|(?:the )?(?:doctor.patient )?(?:dialogue|conversation))"
    r"[^:：\n]{0,20}+[:：]",
    re.MULTILINE | re.IGNORECASE,
)
_TASK = re.compile(r"\s*+(?:任务|task)[:：].*", re.IGNORECASE)
_CLOSING = re.compile(r"^[ \t]*+(?:(?:推荐科室|recommended departments?)[:：]?|[:：])\Z", re.M | re.I)
_QUOTED = re.compile(r"""'([^']++)'|"([^"]++)"|[‘“]([^‘“’”]++)[’”]""")
_SEPARATOR = re.compile(r"[,，、|;；]")


def unwrapped(text: str) -> tuple[int, int, list[str]]:
    """Where the visit starts and ends, and the names listed. The list comes before the visit or after it."""
    start, end = 0, len(text)
    listing = _LIST.search(text)
    if not listing:
        return *_trimmed(text, start, end), []
    if lead := _LEAD_IN.search(text) or _TASK.match(text):
        start = lead.end()
    if start <= listing.start():
        is_before = bool(text[start : listing.start()].strip())
        start, end = (start, listing.start()) if is_before else (listing.end(), end)
    start, end = _trimmed(text, start, end)
    if closing := _CLOSING.search(text, start, end):
        end = closing.start()
    return *_trimmed(text, start, end), _names(listing[1].strip())


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    start = end - len(text[start:end].lstrip())
    return start, start + len(text[start:end].rstrip())


def _names(listing: str) -> list[str]:
    if listing[:1] in "([（【":
        listing = listing[1:].rstrip("。.")[:-1].strip()
    if listing[:1] in "'\"‘“":
        return ["".join(groups) for groups in _QUOTED.findall(listing)]
    return _SEPARATOR.split(listing.rstrip("。."))
