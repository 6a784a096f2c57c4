"""JSON Lines as dxgraph writes it."""

import json

_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def json_line(value: object) -> str:
    """JSON that no reader takes for more than one line."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if text.isascii() else text.translate(_LINE_BREAKS)
