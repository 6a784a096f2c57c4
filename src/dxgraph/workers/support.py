"""A statement as the later stages see it: one passage's support for, or denial of, a pair."""

from dataclasses import dataclass

import pyarrow as pa


@dataclass(slots=True, eq=False)
class Support:
    """A row of `STATEMENTS`."""

    disease: str
    finding: str
    name: str
    finding_kind: str
    vague: bool
    inner: str
    relation: str
    kind: str
    strength: int
    denied: bool
    words: str
    wording: str
    insight: bool
    on_topic: bool
    article: str
    located: bool
    sketch: bytes
    passage: str
    ref: str
    source: str
    title: str
    start: int
    end: int
    quote: str

    @property
    def publisher(self) -> str:
        return self.source.casefold()

    @property
    def position(self) -> tuple[str, str, int, int, str, str, str]:
        """Breaks every tie, so that no choice depends on the order of the rows."""
        return self.publisher, self.ref, self.start, self.end, self.finding, self.kind, self.words

    def as_evidence(self, role: str) -> dict[str, object]:
        names = ("passage", "ref", "source", "title", "start", "end", "quote")
        return {"role": role, **{name: getattr(self, name) for name in names}}


def supports_in(statements: pa.Table) -> list[Support]:
    return list(map(Support, *(statements[name].to_pylist() for name in Support.__slots__)))
