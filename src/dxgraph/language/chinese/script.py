"""Tells Chinese text from other text, and folds its variant characters."""

import functools
import re

from dxgraph.language.chinese.lists import words

HAN = "\u3400-\u9fff"
_CHARACTER = re.compile(f"[{HAN}]")
_OTHER_WORD = re.compile(r"[A-Za-z]{2,}|[\u3041-\u30fa\uac00-\ud7a3]")  # Latin, kana and hangul
_FULL_WIDTH = range(0xFF01, 0xFF5F)
_TO_ASCII = 0xFF01 - ord("!")


def is_chinese(text: str) -> bool:
    """True if Chinese characters are no fewer than the words of other scripts."""
    characters = len(_CHARACTER.findall(text))
    return characters > 0 and characters >= len(_OTHER_WORD.findall(text))


def fold(text: str) -> str:
    """Simplified, half-width and in lower case. Each character gives one, so offsets stay true."""
    return text.translate(_folding())


@functools.cache
def _folding() -> dict[int, str]:
    table = {code: chr(code - _TO_ASCII).lower() for code in _FULL_WIDTH}
    table |= {code: chr(code).lower() for code in range(ord("A"), ord("Z") + 1)}
    table |= {0x3000: " ", 0xA0: " ", ord("｡"): "。", ord("､"): "、", ord("﹐"): ",", ord("︰"): ":"}
    return table | {ord(pair[0]): pair[1] for pair in words("script", "traditional and simplified")}
