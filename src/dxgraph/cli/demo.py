"""Build a graph from bundled texts, and show a unit, a rejection, a query, a diagnosis and a guidance.

example:
  dxgraph demo --kb demo-kb
"""

import argparse
import shlex
import tempfile
from pathlib import Path

import dxgraph
from dxgraph.cli import differential, display, referrals
from dxgraph.cli.progress import showing_progress

_DATA = Path(__file__).parent / "demo_data"
_MARK = ".demo"
_QUERY = """\
MATCH (f:Finding {name: 'fever'})-[e:CAUSED_BY]->(d:Disease)
RETURN d.name AS disease, e.grade AS grade, e.confidence AS confidence
ORDER BY confidence DESC, disease"""
_CASE = "A 70-year-old man has a fever, a cough and chest pain, and is short of breath. No leg swelling."
_COMPLAINT = "I have fatigue, weight gain and constipation, and I always feel cold. No chest pain."
_DEPARTMENTS = ("Heart clinic", "Digestive diseases", "Diabetes and Endocrinology", "Gynaecology", "A&E")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--kb", metavar="DIR", help="keep the workspace in this folder (default: a temporary one)"
    )


def run(arguments: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory(prefix="dxgraph-demo-") as scratch:
        folder = Path(arguments.kb or scratch).expanduser()
        _claim(folder)
        with showing_progress() as progress:
            records = sorted(_DATA.glob("records_*"))
            report = dxgraph.build(folder, corpus=_DATA / "corpus.jsonl", records=records, progress=progress)
        with dxgraph.KnowledgeBase(folder) as kb:
            _show("A graph from model-written sample texts", display.funnel(report.status))
            _show("A validated unit", display.verdict(kb.why("shortness of breath", "pneumonia")))
            _show("A rejection", display.verdict(kb.why("dizziness", "hypertension")))
            _show("A query", f"{_QUERY}\n\n{display.table(kb.cypher(_QUERY))}")
            diagnosed = dxgraph.Diagnoser(kb.graph(unconfirmed=True)).diagnose(_CASE, top=2)
            _show("A diagnosis", f"{_CASE}\n\n{differential.shown(diagnosed)}")
        guided = dxgraph.Guide(folder, departments=_DEPARTMENTS).guide(_COMPLAINT)
        _show(
            "A guidance", f"{_COMPLAINT}\nDepartments: {', '.join(_DEPARTMENTS)}\n\n{referrals.shown(guided)}"
        )
    if arguments.kb:
        print(f"\nNext: dxgraph why fatigue hypothyroidism --kb {shlex.quote(arguments.kb)}")
    else:
        print("\nTo keep the workspace and explore it: dxgraph demo --kb demo-kb")


def _claim(folder: Path) -> None:
    """Made-up texts must not get into a real workspace, which would keep them."""
    if folder.is_dir() and any(folder.iterdir()) and not (folder / _MARK).exists():
        raise dxgraph.WorkspaceError(f"{folder} is not empty", "Give the demo a new folder")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARK).touch()


def _show(heading: str, body: str) -> None:
    print(f"\n== {heading} ==\n\n{body}")
