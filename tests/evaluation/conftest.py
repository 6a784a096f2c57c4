import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from dxgraph.cli.main import main
from dxgraph.evaluation import Evaluation


@pytest.fixture(autouse=True)
def few_terms(small_hpo: None, environment: dict[str, str], monkeypatch: pytest.MonkeyPatch) -> None:
    """For the look-up baseline too, which reads HPO's file."""
    monkeypatch.syspath_prepend(environment["PYTHONPATH"].split(os.pathsep)[0])


@pytest.fixture(scope="session")
def values() -> Callable[..., tuple[Any, ...]]:
    """A measure's score and baseline, to compare with fractions."""

    def values(result: Evaluation, name: str, group: str = "all") -> Any:
        measure = result.measure(name, group)
        return pytest.approx([one and one.value for one in (measure.score, measure.baseline)], abs=1e-6)

    return values


@pytest.fixture
def evaluate(capsys: pytest.CaptureFixture[str]) -> Callable[..., str]:
    """Runs `dxgraph evaluate` in this process, and returns its output, or its message if it is to fail."""

    def evaluate(*arguments: object, code: int = 0) -> str:
        assert main(["evaluate", *map(str, arguments)]) == code
        printed = capsys.readouterr()
        return printed.err if code else printed.out

    return evaluate


@pytest.fixture(scope="session")
def clinic(tmp_path_factory: pytest.TempPathFactory, jsonl: Any, build: Any) -> Path:
    """Validated: gout's joint pain, and pneumonia's productive cough and fever.

    Unconfirmed: gout's fatigue, and the rash of measles. Rejected: the headache of measles.
    """
    folder = tmp_path_factory.mktemp("clinic")
    texts = [
        ("Atlas", "Gout", "Gout causes joint pain."),
        ("Beacon", "Gout", "Symptoms of gout include joint pain and fatigue."),
        ("Atlas", "Pneumonia", "Pneumonia causes a productive cough. Pneumonia causes fever."),
        ("Beacon", "Pneumonia", "Symptoms of pneumonia include fever and productive cough."),
        ("Atlas", "Measles", "Measles causes a rash. Measles does not cause headache."),
        ("Atlas", "Hand washing", "Soap removes germs."),
    ]
    (folder / "terms.obo").write_text(
        '[Term]\nid: DOID:13189\nname: gout\nsynonym: "podagra" EXACT []\nsynonym: "rich ail" RELATED []\n\n'
        "[Term]\nid: DOID:552\nname: pneumonia\n\n"
        "[Term]\nid: DOID:8622\nname: measles\n"
        'synonym: "morbilli" EXACT []\nsynonym: "red spots" EXACT []\n\n'
        '[Term]\nid: DOID:8781\nname: rubella\nsynonym: "red spots" EXACT []\n'
    )
    corpus = jsonl([dict(zip(("source", "title", "text"), row, strict=True)) for row in texts])
    records = jsonl([{"diagnoses": "gout", "text": "He has nausea and a quillish swelling of the toe."}])
    status = build(folder / "kb", corpus=corpus, records=records, vocab=folder / "terms.obo").status
    assert (status.units, status.unconfirmed) == (3, 2)
    return folder / "kb"
