"""Splits records into those to build from and cases to tune the diagnoser on.

    python benchmarks/tuning_split.py --kb kb --vignettes medqa.jsonl --reports e3c.jsonl.gz --out DIR

Two vignettes in three become cases. So does each case report that says what was diagnosed, cut before the
sentence that first names it. The workspace only lends its lexicon. Build another from DIR/records.jsonl.
"""

import argparse
import gzip
import json
import re
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from dxgraph.kb.workspace import Workspace
from dxgraph.language.records import RecordReader
from dxgraph.workers.resources import LEXICON_TABLES, load_lexicon

ANNOUNCES = re.compile(r"(?i)(?:diagnosis of|diagnosed (?:her |him )?(?:as|with)(?: having)?) (?:an? )?$")
SHORTEST, LONGEST = 400, 2000


def read_rows(path: Path) -> list[dict]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def write_rows(path: Path, rows: Iterable[dict]) -> None:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")


def as_case(reader: RecordReader, report: dict) -> dict | None:
    text = report["text"]
    mentions = reader.mentions(text)
    announced = {
        one.concept.id: one.concept
        for one in mentions
        if one.concept.is_diagnosis
        and one.is_patients_own
        and ANNOUNCES.search(text[max(0, one.start - 40) : one.start])
    }
    if len(announced) != 1:
        return None
    [disease] = announced.values()
    named = min(one.start for one in mentions if disease.id in (one.concept.id, *one.concept.parents))
    end = text.rfind(". ", 0, named) + 1
    is_usable = SHORTEST <= end <= LONGEST
    return {"id": report["id"], "text": text[:end], "diagnoses": [disease.name]} if is_usable else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for option in ("--kb", "--vignettes", "--reports", "--out"):
        parser.add_argument(option, type=Path, required=True)
    arguments = parser.parse_args()
    with closing(Workspace(arguments.kb).pin()) as generation:
        reader = RecordReader(load_lexicon(tuple(generation.shards(name)["all"] for name in LEXICON_TABLES)))
    vignettes, reports = read_rows(arguments.vignettes), read_rows(arguments.reports)
    cases = [as_case(reader, report) for report in reports]
    arguments.out.mkdir(parents=True, exist_ok=True)
    write_rows(arguments.out / "vignettes.jsonl", (row for at, row in enumerate(vignettes, 1) if at % 3))
    write_rows(arguments.out / "reports.jsonl", filter(None, cases))
    kept = [report for report, case in zip(reports, cases, strict=True) if case is None]
    write_rows(arguments.out / "records.jsonl", [*vignettes[2::3], *kept])


if __name__ == "__main__":
    main()
