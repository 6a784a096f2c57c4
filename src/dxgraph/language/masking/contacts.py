"""E-mail addresses, URLs, IP addresses, and phone, fax and pager numbers."""

import re
from collections.abc import Iterator

from dxgraph.language.masking.quantities import is_quantity
from dxgraph.language.masking.spans import Span, follows, matches

_ENDINGS = r"(?:com|org|net|edu|gov|info|io|health|uk|au|nz|ca|ie|za)"
_EMAIL = re.compile(
    r"(?<![\w.+%'’-])[\w.+%'’-]++(?:@| ?[\[(]at[\])] ?)(?=[\w-]{0,63}[^\W\d])[\w-]++"
    r"(?:(?:\.| ?[\[(]dot[\])] ?)[^\W\d][\w-]*+)+"
    rf"|(?<![\w.-])[\w.-]++(?: dot \w++){{0,2}} at [\w-]++(?: dot \w++){{0,2}} dot {_ENDINGS}\b"
)
_HANDLE = re.compile(r"@(?<![\w@]@)[A-Za-z_]{3}\w++(?:\.\w++)*")
_REST_OF_URL = r"[^\s<>\"]*[^\s<>\".,;:!?)\]'’”]"
_URL = re.compile(
    rf"\b(?i:(?:https?|s?ftp)://|www\.){_REST_OF_URL}"
    rf"|(?<![\w.-])(?:[\w-]{{2,63}}+\.){{1,6}}{_ENDINGS}\b(?:/{_REST_OF_URL})?"
)
_OCTET = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
_HEX = r"[0-9a-fA-F]{1,4}"
_IP = re.compile(
    rf"(?<![\w.])(?:{_OCTET}(?:\.{_OCTET}){{3}}(?::\d{{2,5}})?(?!\.?\d)|(?:{_HEX}:){{7}}{_HEX}"
    rf"|[0-9a-fA-F]{{4}}(?::{_HEX}){{0,5}}::{_HEX}(?::{_HEX}){{0,5}}\b)"
)

_GAP = r"[ \xa0.\-‐‑–]"
_EXTENSION = r"(?:,? ?(?i:x|ext\.?|extension) ?\d{1,6})?"
_PHONE = re.compile(
    rf"(?=[\d(+])(?<![\w+])(?<!\d[.,])(?:\(?\+ ?[1-9](?:[ \xa0()\-‐‑–]{{0,2}}\d){{8,14}}"
    rf"|(?:\+?1{_GAP}?)?(?:\(\d{{3}}\){_GAP}?|\d{{3}}(?:{_GAP}|/))\d{{3}}{_GAP}\d{{4}}|\(\d{{3}}\) ?\d{{7}}"
    rf"|\(?0[1-9]\d{{0,3}}\)?{_GAP}?\d{{3,4}}{_GAP}?\d{{3,4}}|1[38]00 \d{{3}} \d{{3}}|0[1-9]"
    rf"(?:{_GAP}\d\d){{4}}"
    r"|1-8\d\d-[A-Z\d-]{7,9}"
    # Seven digits can be a range, whose top is round.
    rf"|[2-9]\d\d-\d\d(?!00|50)\d\d(?!-)){_EXTENSION}(?!\d)"
)
_DIGITS = re.compile(rf"(?=[\d(+x])(?<![\w.])[x+]?\(?\d(?:(?:\) ?| ?\(|{_GAP})?\d){{2,14}}{_EXTENSION}(?!\w)")
_PHONE_LABEL = re.compile(
    r"(?i)\b(?:(?:tele)?phone|tel|ph(?= ?[#:.] ?\(?\d{3})|fax|mob(?:ile)?|cell|landline|pager|pgr|bleep"
    r"|beeper"
    r"|extn?|extension(?= \d{4})|call ?back|call|ring|contact|whatsapp|dect|office)"
    r"(?:[\s:.#\"|*-]|no|number|is|on|at|me|us|her|him){0,8}\Z"
)


def find_internet_addresses(text: str) -> Iterator[Span]:
    yield from matches(_EMAIL, text, "EMAIL")
    yield from matches(_URL, text, "URL")
    yield from matches(_IP, text, "URL")
    yield from matches(_HANDLE, text, "ID")


def find_phones(text: str) -> Iterator[Span]:
    for span in matches(_PHONE, text, "PHONE"):
        if span.end - span.start > len("555-0123") or not is_quantity(text, span.start, span.end):
            yield span
    for span in matches(_DIGITS, text, "PHONE"):
        if follows(_PHONE_LABEL, text, span.start) and not is_quantity(text, span.start, span.end):
            yield span
