import pytest

from dxgraph.language.lexicon import Lexicon
from dxgraph.language.lexicon_builder import build_lexicon
from dxgraph.language.records import RecordReader


@pytest.fixture(scope="module")
def reader() -> RecordReader:
    return RecordReader(Lexicon(build_lexicon([], [])))


def diagnoses(reader: RecordReader, text: str, column: tuple[str, ...] = ()) -> list[str]:
    return [disease.name for disease in reader.diagnoses(reader.mentions(text), column)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("She has a cough. Diagnosis: asthma.", ["asthma"]),
        ("Gout was suspected.", []),
        ("Gout was suspected and later confirmed.", ["gout"]),
        ("Gout was suspected. Aspiration confirmed gout.", ["gout"]),
        ("Malaria was suspected. He was treated for malaria.", []),
        (
            "He was diagnosed with malaria. Later, malaria was ruled out and influenza was found.",
            ["influenza"],
        ),
        ("He came with asthma. The diagnosis was revised from asthma to heart failure.", ["heart failure"]),
        ("Tuberculosis had been misdiagnosed as asthma.", ["tuberculosis"]),
        ("Psoriasis was diagnosed. The psoriasis resolved.", ["psoriasis"]),
        ("Psoriasis was diagnosed. There was no psoriasis at follow-up.", ["psoriasis"]),
        ("History of gout. Her father has asthma. She has measles.", ["measles"]),
        ("He has diabetes. Tests showed type 2 diabetes.", ["type 2 diabetes mellitus"]),
        ("She has malaria. Malaria can mimic influenza.", ["malaria"]),
        ("BP 170/100. The liver is normal.", []),
    ],
)
def test_diagnoses_in_text(reader: RecordReader, text: str, names: list[str]) -> None:
    assert diagnoses(reader, text) == names


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Gout", ["gout"]),
        ('Acute gout "', ["gout"]),
        ("copd", ["chronic obstructive pulmonary disease"]),
        ("NSTEMI", ["myocardial infarction"]),
        ("Atrial fibrillation (AF)", ["atrial fibrillation"]),
        ("J45.9 Asthma, unspecified", ["asthma"]),
        ("Gout and asthma", ["gout", "asthma"]),
        ("Asthma (suspected)", []),
        ("Asthma, ruled out", []),
        ("Asthma - excluded", []),
        ("Asthma, probable", []),
        ("r/o malaria", []),
        ("?gout", []),
        ("Gout?", []),
        ("Family history of gout", []),
        ("unknown", []),
    ],
)
def test_a_column_replaces_the_text(reader: RecordReader, cell: str, names: list[str]) -> None:
    assert diagnoses(reader, "She has measles.", (cell,)) == names


@pytest.mark.parametrize(
    ("text", "explained"),
    [
        ("She has a cough due to lisinopril, and fever.", ["cough"]),
        ("Nausea and vomiting were attributed to chemotherapy.", ["Nausea", "vomiting"]),
        ("He has fever and a rash that is due to amoxicillin.", ["rash"]),
        ("The headache is a side effect of his tablets.", ["headache"]),
        ("His ankle swelling is from his amlodipine.", ["ankle swelling"]),
        ("After starting metformin she developed diarrhea.", ["diarrhea"]),
        ("Diarrhea began two days after starting metformin.", ["Diarrhea"]),
        ("Codeine gave her constipation.", ["constipation"]),
        ("Gout was the cause of his fever.", ["fever"]),
        ("She has myalgia induced by a statin.", ["myalgia"]),
        ("The cough is not due to lisinopril.", []),
        ("No other cause of fever was found.", []),
        ("A man with dyspnea was admitted because of fever.", []),
        ("He has palpitations on metoprolol.", []),
        ("The fever settled after treatment.", []),
        ("Wheezing since infancy treated with steroids.", []),
        ("Fever due to an unknown cause.", []),
    ],
)
def test_findings_put_down_to_a_cause(reader: RecordReader, text: str, explained: list[str]) -> None:
    found = [text[m.start : m.end] for m in reader.mentions(text) if m.context.other_cause]
    assert found == explained


def test_a_drug_in_a_compound_is_a_cause_but_a_trigger_is_not(reader: RecordReader) -> None:
    assert reader.mentions("Statin-induced myalgia")[-1].context.other_cause
    assert not reader.mentions("Exercise-induced myalgia")[-1].context.other_cause


def test_a_named_cause_is_kept(reader: RecordReader) -> None:
    wheeze, asthma = reader.mentions("Wheezing secondary to asthma.")
    assert asthma.concept.id in wheeze.context.causes


def test_normal_findings_are_vague(reader: RecordReader) -> None:
    mentions = reader.mentions("Alert, neck supple, normal reflexes. The mitral valve is normal.")
    assert [mention.concept.vague for mention in mentions] == [True] * 4
