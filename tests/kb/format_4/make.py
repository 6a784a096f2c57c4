"""Makes what is beside this file: `PYTHONPATH=tests/support python tests/kb/format_4/make.py`.

A scripted model has all three roles. Once workspace format 4 is released, running this again would hide
a break.
"""

import shutil
from pathlib import Path
from unittest import mock

from scripted_model import ScriptedModel
from scripted_server import ScriptedServer

import dxgraph
from dxgraph.ingest.obo import read_obo

HERE = Path(__file__).parent
INPUTS, BUILT, SNAPSHOT = HERE.with_name("format_1"), HERE / "built", HERE / "snapshot"

for folder in (BUILT, SNAPSHOT):
    shutil.rmtree(folder, ignore_errors=True)
with (
    mock.patch(
        "dxgraph.language.lexicon_builder._built_in_hpo", lambda: read_obo(HERE.parents[1] / "small_hp.obo")
    ),
    mock.patch("dxgraph.workers.pipeline.MOST_UNITS_STORED", 0),
    ScriptedServer(ScriptedModel()) as server,
):
    inputs = {
        "corpus": INPUTS / "corpus.jsonl",
        "records": INPUTS / "records.jsonl",
        "vocab": INPUTS / "diseases.obo",
    }
    dxgraph.build(
        BUILT, **inputs, llm=server.url, llm_model="scripted", roles="extractor,explainer,validator"
    )
with dxgraph.KnowledgeBase(BUILT) as kb:
    kb.export(SNAPSHOT, "snapshot", unconfirmed=True)
    kb.export_jsonl(HERE / "units.jsonl", unconfirmed=True)
# It is in another library's format, and is made again from the tables.
shutil.rmtree(BUILT / "public" / "index")
