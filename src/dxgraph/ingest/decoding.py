"""Bytes to lines of text: gzip, encodings and line ends."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, suppress

from dxgraph.ingest.rows import MAX_ROW, TOO_LONG, RowError, access_error, file_error
from dxgraph.ingest.uris import Location

Line = tuple[int, str]

UNDECODABLE = "the text is not UTF-8, UTF-16 or Windows-1252. Save the file as UTF-8"

_PIECE = MAX_ROW + len("\r\n") + 1
_SAMPLE = 1 << 20
_ESCAPED = re.compile("[\udc80-\udcff]")
_ASCII = re.compile("[\0-\x7f]+")
_MARKS = {  # UTF-32 comes first, as its little-endian mark starts with UTF-16's
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_FOREIGN = {
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"%PDF-": "a PDF document",
    b"PAR1\x15": "a Parquet file",
    b"\x1f\x8b": "compressed twice",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard",
    b"\xfd7zXZ": "compressed with xz",
    b"version https://git-lfs": "a Git LFS pointer",
}
# Valid UTF-8 beside the bad bytes means damage. Long runs of them mean another script, such as GB18030.
_NOT_WESTERN = re.compile("[^\0-\x7f\udc80-\udcff]|[\udc80-\udc9f\udca1-\udcff]{4}|[\udcfe\udcff]{2}")


def read_pieces(path: Location, *, chinese: bool = False) -> Iterator[Line]:
    """Numbered lines with their ends. A line beyond the row limit comes as several, under one number.

    Bytes that cannot be decoded stay as lone surrogates, so that only their row is lost. With `chinese`, the
    file may also be GB18030.
    """
    try:
        with ExitStack() as stack:
            stream = _open(path, stack, chinese)
            number, previous = 1, ""
            while piece := stream.readline(_PIECE):
                if piece != "\n" or not previous.endswith("\r"):  # else a CRLF cut in two
                    yield number, piece if is_unicode(piece) else _as_windows_1252(piece)
                    number += piece[-1] in "\r\n"
                previous = piece
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise file_error(path, "is a truncated or damaged gzip file", "Copy or compress it again") from None
    except UnicodeError:
        raise file_error(path, "is truncated or damaged UTF-16 or UTF-32", "Save it again as UTF-8") from None
    except OSError as error:
        raise access_error(path, error) from None


def first_pieces(pieces: Iterator[Line]) -> Iterator[Line]:
    """One piece per line: enough to see that a line is too long, without holding it."""
    last = 0
    for number, piece in pieces:
        if number != last:
            yield number, piece
        last = number


def read_document(path: Location) -> str:
    """A whole file with its line ends as LF, cut soon after the row limit."""
    text = io.StringIO()
    for _, piece in read_pieces(path):
        line = piece.rstrip("\r\n")
        text.write(piece if line == piece else line + "\n")
        if text.tell() > MAX_ROW:
            break
    return text.getvalue()


def check_raw(raw: str) -> None:
    if len(raw) > MAX_ROW:
        raise RowError(TOO_LONG)
    if not is_unicode(raw):
        raise RowError(UNDECODABLE)


def is_unicode(text: str) -> bool:
    """Whether the text is free of lone surrogates, which UTF-8 and Arrow cannot hold."""
    if text.isascii():
        return True
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def _open(path: Location, stack: ExitStack, chinese: bool) -> io.TextIOWrapper:
    binary: io.BufferedReader | gzip.GzipFile = stack.enter_context(path.open("rb"))
    if binary.peek(2).startswith(b"\x1f\x8b"):
        binary = stack.enter_context(gzip.GzipFile(fileobj=binary))
    head = binary.read(256)
    binary.seek(0)
    for magic, what in _FOREIGN.items():
        if head.startswith(magic):
            raise file_error(path, f"is {what}, whatever its name says", "Give its content as UTF-8 text")
    encoding = _encoding(head)
    if chinese and encoding == "utf-8":
        encoding = "gb18030" if _is_gb18030(binary.read(_SAMPLE)) else encoding
        binary.seek(0)
    errors = "surrogatepass" if encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"
    return stack.enter_context(io.TextIOWrapper(binary, encoding, errors, newline=""))


def _encoding(head: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if abs(even - odd) > len(head) / 4:  # UTF-16 without a mark: every other byte of ASCII is zero
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def _is_gb18030(sample: bytes) -> bool:
    """Most bytes decode as something in it, so what counts is whether that is everyday Chinese."""
    as_utf_8 = _ASCII.sub("", sample.decode(errors="surrogateescape"))
    if len(_ESCAPED.findall(as_utf_8)) <= len(as_utf_8) / 4:
        return False
    text = _ASCII.sub("", sample.decode("gb18030", "replace"))
    everyday = sum(0xB0 <= lead <= 0xD7 or lead <= 0xA3 for lead in text.encode("gb2312", "ignore")[::2])
    return everyday > 0.6 * len(text) and text.count("\ufffd") <= 1 + len(text) / 100


def _as_windows_1252(piece: str) -> str:
    if not _NOT_WESTERN.search(piece):
        with suppress(UnicodeError):
            return piece.encode("ascii", "surrogateescape").decode("cp1252")
    return piece
