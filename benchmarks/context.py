"""Scores how records are read, on the ConText annotations or on sentences with expected contexts.

    python benchmarks/context.py FILE [FILE ...] [--vocab PATH] [--errors]

A ConText row has `concept`, `text`, `negation`, `temporality` and `experiencer`. It is covered when its
concept, located in the text regardless of case and white space, overlaps a mention. A row whose concept
is not in its text counts as not covered. Even rows (counting from 1) are for tuning and odd rows are held
out, so `--errors` lists even rows only.

A sentence row has `text` and `expect`: spans, each with the values that an overlapping mention must have.
"""

import argparse
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dxgraph import Extractor
from dxgraph.schema.results import Mention

Row = dict[str, Any]


@dataclass(frozen=True)
class Label:
    name: str
    gold: Callable[[Row], bool]
    predicted: Callable[[Mention], bool]


LABELS = [
    Label("negation", lambda row: row["negation"] == "Negated", lambda m: m.assertion == "absent"),
    Label("not the patient", lambda row: row["experiencer"] != "Patient", lambda m: m.subject != "patient"),
    Label("historical", lambda row: row["temporality"] == "Historical", lambda m: m.historical),
    Label(
        "hypothetical",
        lambda row: row["temporality"] not in ("Recent", "Historical"),
        lambda m: m.assertion == "hypothetical",
    ),
]


def places_of_concept(row: Row) -> list[tuple[int, int]]:
    """Where the concept stands. The annotations mark the meant occurrence with capitals."""
    pattern = r"\s*".join(map(re.escape, "".join(row["concept"].split())))
    matches = list(re.finditer(pattern, row["text"], re.IGNORECASE))
    return [match.span() for match in [match for match in matches if match[0].isupper()] or matches]


def best_overlap(mentions: Sequence[Mention], places: Sequence[tuple[int, int]]) -> Mention | None:
    def shared(mention: Mention) -> int:
        return max((min(end, mention.end) - max(start, mention.start) for start, end in places), default=0)

    return max((mention for mention in mentions if shared(mention) > 0), key=shared, default=None)


def print_scores(title: str, read: Sequence[tuple[Row, Mention | None]]) -> None:
    covered = [(row, mention) for row, mention in read if mention]
    missing = sum(not places_of_concept(row) for row, _ in read)
    print(
        f"{title}: {len(covered)} of {len(read)} covered ({len(covered) / max(1, len(read)):.1%}); "
        f"{missing} concepts are not in their text and count as not covered"
    )
    for label in LABELS:
        pairs = [(label.gold(row), label.predicted(mention)) for row, mention in covered]
        hits = pairs.count((True, True))
        gold, predicted = hits + pairs.count((True, False)), hits + pairs.count((False, True))
        print(
            f"  {label.name:16} precision {100 * hits / max(1, predicted):5.1f}"
            f"  recall {100 * hits / max(1, gold):5.1f}"
            f"  F1 {200 * hits / max(1, gold + predicted):5.1f}  ({gold} in gold)"
        )


def score_context(extractor: Extractor, rows: Sequence[Row], list_errors: bool) -> None:
    read = [(row, best_overlap(extractor.mentions(row["text"]), places_of_concept(row))) for row in rows]
    tuning, held_out = read[1::2], read[::2]
    for row, mention in tuning if list_errors else []:
        if mention is None:
            print(f"not covered: {row['concept']}")
        elif wrong := [label.name for label in LABELS if label.gold(row) != label.predicted(mention)]:
            gold = f"{row['negation']}, {row['temporality']}, {row['experiencer']}"
            print(f"{', '.join(wrong)}: {mention.text!r} is {gold} in {' '.join(row['text'].split())}")
    for title, part in (("all rows", read), ("even rows", tuning), ("odd rows, held out", held_out)):
        print_scores(title, part)


def failures(extractor: Extractor, row: Row) -> Iterator[str]:
    mentions = extractor.mentions(row["text"])
    for expected in row["expect"]:
        mention = best_overlap(mentions, [(expected["start"], expected["end"])])
        if mention is None:
            yield f"{expected['text']!r} is not found"
            continue
        wrong = [
            f"{key} {getattr(mention, key)}"
            for key in ("assertion", "subject", "historical")
            if key in expected and expected[key] != getattr(mention, key)
        ]
        if expected.get("name_has", "").lower() not in mention.concept.name.lower():
            wrong.append(f"name {mention.concept.name}")
        if wrong:
            yield f"{expected['text']!r} has {', '.join(wrong)}"


def score_sentences(extractor: Extractor, rows: Sequence[Row], list_errors: bool) -> None:
    failed = [f"{failure} in {row['text']!r}" for row in rows for failure in failures(extractor, row)]
    for failure in failed if list_errors else []:
        print(failure)
    total = sum(len(row["expect"]) for row in rows)
    print(f"{total - len(failed)} of {total} expectations hold")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="JSON Lines, in either format")
    parser.add_argument("--vocab", action="append", default=[], help="an OBO vocabulary besides HPO")
    parser.add_argument("--errors", action="store_true", help="list what is read wrongly")
    options = parser.parse_args()
    extractor = Extractor(options.vocab)
    for path in options.files:
        rows = [json.loads(line) for line in path.read_text("utf-8").split("\n") if line.strip()]
        print(path)
        score = score_sentences if rows and "expect" in rows[0] else score_context
        score(extractor, rows, options.errors)


if __name__ == "__main__":
    main()
