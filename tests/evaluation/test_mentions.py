import csv
import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from dxgraph.evaluation import score_mentions

ROWS = [
    {
        "text": "She has fever and a productive cough.",
        "entities": [
            {"start": 8, "end": 13, "hpo": "HP:0001945"},
            {"start": 31, "end": 36, "hpo": "HP:0012735"},
        ],
    },
    {"text": "He has nausea and headaches.", "entities": [{"start": 18, "end": 27, "hpo": "HP:0002315"}]},
]


def test_spans_and_concepts(jsonl, values):
    result = score_mentions(jsonl(ROWS))
    # dxgraph finds four spans. The look-up misses the plural, and finds three.
    assert values(result, "exact precision") == [2 / 4, 1 / 3]
    assert values(result, "exact recall") == [2 / 3, 1 / 3]
    assert values(result, "exact F1") == [4 / 7, 2 / 6]
    assert values(result, "overlap F1") == [6 / 7, 4 / 6]
    assert values(result, "concept recall") == [2 / 3, 1 / 3]  # a productive cough is another concept


def test_one_span_cannot_claim_two_gold_ones(jsonl, values):
    row = {"text": "A productive cough.", "entities": [{"start": 2, "end": 18}, {"start": 13, "end": 18}]}
    assert values(score_mentions(jsonl([row])), "overlap recall") == [1 / 2, 1 / 2]


def test_it_says_what_it_cannot_score(jsonl):
    entity = {"start": 2, "end": 7, "text": "fevers", "cui": "C0015967"}
    result = score_mentions(jsonl([{"text": "A fever.", "entities": [entity]}]))
    assert not any(measure.name.startswith("concept") for measure in result.measures)
    assert "1 gold spans are not the `text`" in result.notes[0]
    assert "C0015967" in result.notes[1]


def test_every_format_gives_the_same(jsonl, tmp_path):
    with gzip.open(tmp_path / "rows.csv.gz", "wt", encoding="utf-8-sig", newline="") as file:
        rows = [(row["text"], json.dumps(row["entities"])) for row in ROWS]
        csv.writer(file, delimiter=";").writerows([("Text", "Entities"), *rows])
    pq.write_table(pa.Table.from_pylist(ROWS), tmp_path / "rows.parquet")
    expected = score_mentions(jsonl(ROWS))
    assert score_mentions(tmp_path / "rows.csv.gz") == expected == score_mentions(tmp_path / "rows.parquet")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"text": "Fever."}, "`entities` is missing"),
        ({"text": "Fever.", "entities": [{"start": 0, "end": 7}]}, "does not lie in the text"),
        ({"text": "Fever.", "entities": [{"start": "0", "end": 5}]}, "whole numbers"),
        ({"text": "Fever.", "entities": "[{"}, "not valid JSON"),
        ('{"text": ', "not valid JSON"),
    ],
)
def test_a_bad_row_stops_it(jsonl, evaluate, row, cause):
    message = evaluate("mentions", jsonl([ROWS[0], row]), code=2)
    assert "rows.jsonl has a bad row at line 2" in message
    assert cause in message
