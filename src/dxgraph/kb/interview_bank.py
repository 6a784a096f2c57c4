"""A site's own interviews, in the private folder, on a shelf for each language."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import pyarrow as pa

from dxgraph.ingest.identity import row_key
from dxgraph.kb import bank_files
from dxgraph.kb.files import remove
from dxgraph.kb.shelves import Intake, Shelves, merged, uncovered
from dxgraph.kb.tombstones import Tombstones
from dxgraph.kb.workspace import Workspace
from dxgraph.schema.ids import digest
from dxgraph.schema.interviews import Answer, InterviewCase
from dxgraph.schema.visits import Visit

_TEXT, _TEXTS = pa.string(), pa.list_(pa.string())
_COLUMNS = pa.schema(
    [
        *((name, _TEXT) for name in ("id", "source", "patient", "text", "sex", "report")),
        *((name, _TEXTS) for name in ("present", "absent", "facts", "diagnoses")),
        ("turns", pa.list_(pa.list_(pa.int64()))),
        ("age", pa.float64()),
        ("hidden", pa.map_(_TEXT, _TEXT)),
    ]
)


@dataclass(frozen=True)
class _Kept:
    """A case whose lists are in order, so that the same case is always stored alike."""

    id: str
    source: str
    patient: str
    text: str
    sex: Any
    report: str
    present: list[str]
    absent: list[str]
    facts: list[str]
    diagnoses: list[str]
    turns: list[list[int]]
    age: float | None
    hidden: list[tuple[str, Answer]]

    @classmethod
    def of(cls, case: InterviewCase) -> "_Kept":
        told = case.opening
        return cls(
            *(case.case, case.source, case.patient, told.text, told.sex, case.text),
            *(sorted(told.present), sorted(told.absent), list(case.facts), sorted(set(case.diagnoses))),
            turns=[list(turn) for turn in told.turns],
            age=None if told.age is None else float(told.age),
            hidden=sorted(case.hidden.items()),
        )

    def case(self) -> InterviewCase:
        turns = tuple((start, end) for start, end in self.turns)
        return InterviewCase(
            Visit(self.text, turns, tuple(self.present), tuple(self.absent), self.age, self.sex),
            dict(self.hidden),
            tuple(self.facts),
            tuple(self.diagnoses),
            case=self.id,
            source=self.source,
            patient=self.patient,
            text=self.report,
        )


def content_of(case: InterviewCase) -> str:
    """A hash of all that it teaches, whatever the order of its lists."""
    return _taught(_Kept.of(case))


class InterviewBank:
    def __init__(self, workspace: Workspace) -> None:
        self.shelves = Shelves(workspace, workspace.interviews)

    def edition(self, language: str) -> tuple[list[InterviewCase], str]:
        """The cases, and a hash of them that a fit is kept under."""
        held, edition = self._read(language)
        return [one.case() for one in held.values()], edition

    def add(self, by_language: Mapping[str, Iterable[InterviewCase]]) -> dict[str, Intake]:
        """The cases with one source and id replace all those of their language that had them."""
        intakes = {}
        with self.shelves.writing():
            tombstones = self.shelves.tombstones()
            for language, cases in sorted(by_language.items()):
                held, _ = self._read(language)
                given = _by_key(map(_Kept.of, cases))
                ids = {row_key(one.source, one.id) for one in given.values()}
                current = {
                    key: one
                    for key, one in held.items()
                    if key in given or row_key(one.source, one.id) not in ids
                }
                kept, _, intakes[language] = merged(current, given, tombstones, _taught)
                if kept != held:
                    self._replace(language, kept)
        return intakes

    def purge(self, tombstones: Tombstones) -> int:
        """Deletes and counts the cases that tombstones cover, with all that was made from them."""
        if not self.shelves.folder.exists():
            return 0
        removed = 0
        with self.shelves.writing():
            for language in self.shelves.names():
                held, _ = self._read(language)
                if gone := len(held) - len(kept := uncovered(held, tombstones)):
                    self._replace(language, kept)
                    removed += gone
        return removed

    def _read(self, language: str) -> tuple[dict[str, _Kept], str]:
        table, heading = bank_files.read_marked(self.shelves.lessons(language), _COLUMNS.names)
        return _by_key(_Kept(**row) for row in table.to_pylist()), heading.get("edition", "")

    def _replace(self, language: str, kept: dict[str, _Kept]) -> None:
        """The cases go last, so that a run that is killed leaves the next one something to find."""
        self.shelves.remove_fits(language)
        path = self.shelves.lessons(language)
        if rows := [asdict(kept[key]) for key in sorted(kept)]:
            bank_files.write_marked(path, rows, _COLUMNS, edition=digest(rows))
        else:
            remove(path.parent)


def _by_key(cases: Iterable[_Kept]) -> dict[str, _Kept]:
    """Different cases with one source and id are numbered."""
    groups: dict[str, list[_Kept]] = defaultdict(list)
    for one in cases:
        groups[row_key(one.source, one.id)].append(one)
    found: dict[str, _Kept] = {}
    for key, group in groups.items():
        distinct = {_taught(one): one for one in group}
        found |= {f"{key}/{number}": distinct[content] for number, content in enumerate(sorted(distinct))}
    return found


def _taught(kept: _Kept) -> str:
    return digest(vars(kept) | {"id": "", "source": ""})
