"""Makes what is beside this file: `PYTHONPATH=tests/support python tests/kb/format_5/make.py`.

It has tables, departments and learnt visits and interviews. Once workspace format 5 is released, running
this again would hide a break.
"""

import json
import shutil
import tempfile
from pathlib import Path
from unittest import mock

from table_workspace import PASSAGES, write_tables

import dxgraph
from dxgraph.ingest.obo import read_obo

HERE = Path(__file__).parent
INPUTS, BUILT, SNAPSHOT = HERE.with_name("format_1"), HERE / "built", HERE / "snapshot"
LESSONS = [
    {"id": "v1", "text": "I need my parking ticket stamped.", "department": "Front Office"},
    {"id": "v2", "text": "My knee is hot and swollen.", "department": "Joint Clinic"},
    {"id": "v3", "text": "I have an itchy rash.", "department": "Skin Clinic"},
]
INTERVIEWS = [
    {"id": f"{disease} {number}", "disease": disease, "explicit_symptoms": {symptom: "present"}}
    for disease, symptom in (("Varn disease", "hiccups"), ("Tolk fever", "sneezing"))
    for number in range(20)
]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


for folder in (BUILT, SNAPSHOT):
    shutil.rmtree(folder, ignore_errors=True)
with (
    mock.patch(
        "dxgraph.language.lexicon_builder._built_in_hpo", lambda: read_obo(HERE.parents[1] / "small_hp.obo")
    ),
    mock.patch("dxgraph.workers.pipeline.MOST_UNITS_STORED", 0),
    tempfile.TemporaryDirectory() as scratch,
):
    dxgraph.build(
        BUILT,
        corpus=[INPUTS / "corpus.jsonl", write_rows(Path(scratch, "referrals.jsonl"), PASSAGES)],
        records=INPUTS / "records.jsonl",
        vocab=INPUTS / "diseases.obo",
        triples=write_tables(Path(scratch, "tables")),
    )
    dxgraph.learn_guidance(BUILT, write_rows(Path(scratch, "lessons.jsonl"), LESSONS), source="desk")
    dxgraph.learn_interviews(BUILT, write_rows(Path(scratch, "interviews.jsonl"), INTERVIEWS))
with dxgraph.KnowledgeBase(BUILT) as kb:
    kb.export(SNAPSHOT, "snapshot", unconfirmed=True)
    kb.export_jsonl(HERE / "units.jsonl", unconfirmed=True)
    kb.export(HERE / "triples.jsonl", "triples", unconfirmed=True)
# These are in another library's format, and are made again from the tables.
shutil.rmtree(BUILT / "public" / "index")
for graph in BUILT.glob("public/graph*"):
    shutil.rmtree(graph)
