"""Makes the workspace and export beside this file: `python tests/kb/format_1/make.py`.

Once format 1 is released, running this again would hide a break in compatibility.
"""

import shutil
from pathlib import Path
from unittest import mock

import dxgraph
from dxgraph.ingest.obo import read_obo

HERE = Path(__file__).parent
KB = HERE / "workspace"

shutil.rmtree(KB, ignore_errors=True)
small_hpo = read_obo(HERE.parents[1] / "small_hp.obo")
with mock.patch("dxgraph.language.lexicon_builder._built_in_hpo", return_value=small_hpo):
    dxgraph.build(
        KB, corpus=HERE / "corpus.jsonl", records=HERE / "records.jsonl", vocab=HERE / "diseases.obo"
    )
with dxgraph.KnowledgeBase(KB) as kb:
    kb.export_jsonl(HERE / "units.jsonl", unconfirmed=True)
# These are large or in other libraries' formats, and are made again from the tables.
for table in ("graph", "index"):
    shutil.rmtree(KB / "public" / table)
