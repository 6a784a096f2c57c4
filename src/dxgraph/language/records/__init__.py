"""Reads patient records: mentions, their context, and diagnoses."""

from dxgraph.language.records.context import RecordMention
from dxgraph.language.records.reader import RecordReader

__all__ = ["RecordMention", "RecordReader"]
