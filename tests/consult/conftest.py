"""A small graph of made-up texts, in which two publishers agree on most things."""

import pytest

import dxgraph

_SYMPTOMS = {
    "pneumonia": ("fever", "productive cough", "chest pain"),
    "influenza": ("fever", "cough", "headache", "fatigue"),
    "measles": ("fever", "rash", "cough"),
    "gout": ("joint pain", "fever"),
    "migraine": ("headache", "nausea"),
    "ovarian cancer": ("abdominal pain", "bloating"),
    "colon cancer": ("abdominal pain", "bloating", "constipation"),
    "neonatal hepatitis": ("jaundice", "vomiting"),
    "hepatitis": ("jaundice", "vomiting"),
    "porphyria type 1": ("blisters", "seizures"),
    "porphyria type 2": ("blisters", "seizures"),
    "porphyria type 3": ("blisters", "seizures"),
    "Varn disease": ("hiccups", "tremor"),
    "Varn syndrome": ("hiccups", "tremor"),
}
_SAID_ONCE = [
    ("gout", "Gout causes swelling that is worst in the metatarsophalangeal joint."),
    ("gout", "Risk factors for gout include male sex."),
    ("migraine", "Migraine causes dizziness."),
    ("hepatitis", "Hepatitis causes dark urine."),
    ("scurvy", "Scurvy causes bleeding gums and bruising."),
]


@pytest.fixture(scope="session")
def clinic(tmp_path_factory, jsonl, build):
    """Its workspace, which no test may change."""
    folder = tmp_path_factory.mktemp("clinic")
    rows = [("Atlas", *one) for one in _SAID_ONCE]
    for disease, findings in _SYMPTOMS.items():
        rows.append(("Atlas", disease, " ".join(f"{disease} causes {one}.".capitalize() for one in findings)))
        rows.append(("Beacon", disease, f"Common symptoms include {', '.join(findings)}."))
    terms = (f"[Term]\nid: DOID:{at}\nname: {name}\n" for at, name in enumerate([*_SYMPTOMS, "scurvy"], 1))
    (folder / "diseases.obo").write_text("\n".join(terms))
    passages = [dict(zip(("source", "title", "text"), row, strict=True)) for row in rows]
    build(folder / "kb", corpus=jsonl(passages), vocab=folder / "diseases.obo")
    return folder / "kb"


@pytest.fixture(scope="session")
def diagnoser(clinic):
    with dxgraph.KnowledgeBase(clinic) as kb:
        return dxgraph.Diagnoser(kb.graph(unconfirmed=True))
