"""Makes the workspaces, snapshot and exports beside this file: `python tests/kb/format_2/make.py`.

Once workspace format 2 and snapshot format 1 are released, running this again would hide a break.
"""

import shutil
from pathlib import Path
from unittest import mock

import dxgraph
from dxgraph.ingest.obo import read_obo

HERE = Path(__file__).parent
INPUTS = HERE.with_name("format_1")
BUILT, SNAPSHOT, IMPORTED = (HERE / name for name in ("built", "snapshot", "imported"))

for folder in (BUILT, SNAPSHOT, IMPORTED):
    shutil.rmtree(folder, ignore_errors=True)
small_hpo = read_obo(HERE.parents[1] / "small_hp.obo")
with mock.patch("dxgraph.language.lexicon_builder._built_in_hpo", return_value=small_hpo):
    records = [INPUTS / "records.jsonl", HERE / "forgotten.jsonl"]
    dxgraph.build(BUILT, corpus=INPUTS / "corpus.jsonl", records=records, vocab=INPUTS / "diseases.obo")
    dxgraph.forget(BUILT, patients="p9")
with dxgraph.KnowledgeBase(BUILT) as kb:
    kb.export(SNAPSHOT, "snapshot", unconfirmed=True, min_count=1, withhold="Beacon")
dxgraph.import_snapshot(SNAPSHOT, IMPORTED)
with dxgraph.KnowledgeBase(IMPORTED) as kb:
    kb.export_jsonl(HERE / "imported_units.jsonl", unconfirmed=True)
# These are large or in other libraries' formats, and are made again from the tables.
for folder in (BUILT / "public" / "graph", BUILT / "public" / "index", IMPORTED / "public" / "graph"):
    shutil.rmtree(folder)
