"""Reads training files, in TRL's conversational formats, as tokens."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dxgraph.models.llm.chat import Chat, Messages
from dxgraph.schema.errors import InputError

SUPERVISED = ("completion",)
PREFERENCE = ("chosen", "rejected")

Conversation = tuple[Messages, list[str]]


@dataclass(frozen=True)
class Row:
    """A prompt with its completion, or with the chosen and the rejected one."""

    prompt: list[int]
    completions: list[list[int]]

    @property
    def length(self) -> int:
        return len(self.prompt) + max(map(len, self.completions))


def read_conversations(paths: Sequence[Path], fields: Sequence[str]) -> list[Conversation]:
    conversations = []
    for path in paths:
        try:
            lines = path.read_bytes().splitlines()
        except OSError as error:
            raise InputError(f"{path} cannot be read ({error.strerror})", "Check the path") from None
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    conversations.append(_conversation(json.loads(line), fields))
            except (ValueError, KeyError, TypeError):  # their messages may quote a patient's record
                raise InputError(
                    f"Line {number} of {path} is no training row",
                    f"Give JSON with messages in `prompt`, and one assistant message in {_listed(fields)}",
                ) from None
    return conversations


def tokenized(conversations: Sequence[Conversation], chat: Chat, limit: int) -> list[Row]:
    """Leaves out the rows of more than `limit` tokens: a cut one would teach something else."""
    rows = (Row(chat.prompt(prompt), list(map(chat.completion, texts))) for prompt, texts in conversations)
    return [row for row in rows if row.length <= limit]


def _conversation(row: Any, fields: Sequence[str]) -> Conversation:
    texts = []
    for field in fields:
        [(role, text)] = _messages(row[field])
        if role != "assistant":
            raise ValueError
        texts.append(text)
    return _messages(row["prompt"]), texts


def _messages(value: Any) -> Messages:
    messages = [(message["role"], message["content"]) for message in value]
    if not (messages and all(isinstance(part, str) for message in messages for part in message)):
        raise ValueError
    return messages


def _listed(fields: Sequence[str]) -> str:
    return " and in ".join(f"`{field}`" for field in fields)
