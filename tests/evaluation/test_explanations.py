import json
from types import SimpleNamespace

import pytest

from dxgraph.evaluation import score_diagnosis, score_explanations
from dxgraph.schema.diagnosis import Diagnosis, Differential

CASE = {
    "text": "He has joint pain, a fever and nausea. His skin is pale. He reports a headache.",
    "differential": {
        "gout": ["joint pain", "A fever"],
        "pneumonia": ["a fever", "pale skin"],
        "mumps": ["swelling"],
    },
}


def scripted(ranking, cited):
    """A diagnoser that ranks so, and cites these words for each option."""

    def diagnose(text, *, top=10, options=()):
        names = sorted(options, key=lambda name: name not in ranking) or ranking
        spans = {name: [(text.find(words), words) for words in cited.get(name, ())] for name in names}
        reasons = {
            name: [SimpleNamespace(start=at, end=at + len(words), text=words, unit="") for at, words in found]
            for name, found in spans.items()
        }
        return Differential([Diagnosis(None, name, 0, reasons[name]) for name in names[:top]])

    return diagnose


def test_observations_and_their_diagnoses(clinic, jsonl, values):
    cited = {"gout": ["joint pain", "nausea"], "pneumonia": ["fever", "skin is pale"]}
    result = score_explanations(jsonl([CASE]), clinic, diagnose=scripted(["podagra", "flu"], cited))
    assert values(result, "differential recall, top 5") == [1 / 3, 2 / 3]
    # Of four observations, three are found, with the nausea as an extra. The fever has one of its two
    # diagnoses. The baseline finds the same three, cites them for all, and has the headache as an extra too.
    assert values(result, "observation precision") == [3 / 4, 3 / 5]
    assert values(result, "observation recall") == [3 / 4, 3 / 4]
    assert values(result, "Obs-comp") == [3 / 5, 3 / 6]
    assert values(result, "Exp-com") == [2.5 / 3, (1 / 3 + 2 / 3 + 1 / 3) / 3]
    assert values(result, "Exp-all") == [2.5 / 5, (1 / 3 + 2 / 3 + 1 / 3) / 6]
    assert result.notes == ["1 gold observations are not in their case, and count as missed"]


def test_citing_the_whole_case_gains_nothing(clinic, jsonl):
    result = score_explanations(jsonl([CASE]), clinic, diagnose=scripted([], {"gout": [CASE["text"]]}))
    assert result.measure("Obs-comp").score.value == result.measure("Exp-com").score.value == 0


@pytest.mark.parametrize("differential", [None, ["gout"], {"gout": []}, {"gout": [["fever"]]}])
def test_a_bad_differential(clinic, jsonl, evaluate, differential):
    rows = jsonl([CASE, CASE | {"differential": differential}])
    assert "line 2: `differential`" in evaluate("explanations", rows, "--kb", clinic, code=2)


def note(final, category):
    """Model-written, in the shape of DiReCT's files."""
    suspicion = {"An infection raises the temperature$Cause_1": {"fever$Input1": {}}}
    steps = {"Sputum points to the lungs$Cause_1": {"productive cough$Input2": {}}}
    tree = {f"{final}$Intermedia_3": steps | {f"Suspected {category}$Intermedia_2": suspicion}}
    return tree | {"input1": "fever\n", "input2": "\ufeffShe has a productive cough.\n", "input3": ""}


@pytest.fixture
def notes(tmp_path):
    steps = [("Bacterial Pneumonia", "Pneumonia"), ("Viral Pneumonia", "Pneumonia"), ("Acute Gout", "Gout")]
    for final, category in steps:
        (folder := tmp_path / category / final).mkdir(parents=True)
        (folder / "1.json").write_text(json.dumps(note(final, category), indent=4))
    return tmp_path


def test_direct_notes_have_category_and_diagnosis_accuracy(clinic, notes):
    def accuracies(result):
        return [result.measure(f"{name} accuracy").score.value for name in ("category", "diagnosis")]

    cited = {"Pneumonia": ["fever", "productive cough"], "Gout": ["fever"]}
    viral = scripted(["Viral Pneumonia"], cited)
    explained = score_explanations(notes, clinic, diagnose=viral)
    assert accuracies(explained) == pytest.approx([2 / 3, 1 / 3], abs=1e-6)
    assert explained.measure("Exp-all").score.value == 1 / 2  # the cough belongs to the final diagnosis
    assert accuracies(score_diagnosis(notes, clinic, diagnose=viral, options=True)) == accuracies(explained)
    broad = score_diagnosis(notes, clinic, diagnose=scripted(["pneumonia"], {}))
    assert accuracies(broad) == pytest.approx([2 / 3, 0], abs=1e-6)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"input1": "fever"}', "one final diagnosis"),
        ('{"input1": "fever", "Flu$Intermedia_2": {}}', "no observation"),
        ('{"input1": "fever", "Flu$Intermedia_2": []}', "other than objects"),
        ('{"Flu$Intermedia_2": {}}', "are not its text"),
        ('{"input1": "fev', "not valid JSON"),
    ],
)
def test_a_bad_note(clinic, notes, evaluate, text, cause):
    (notes / "bad.json").write_text(text)
    message = evaluate("diagnosis", notes, "--kb", clinic, code=2)
    assert "bad.json is a bad DiReCT note" in message
    assert cause in message


def test_the_graphs_diagnoser_explains_each_option(clinic, jsonl, values):
    case = {
        "text": "He has joint pain and a fever.",
        "differential": {"podagra": ["joint pain"], "pneumonia": ["fever"]},
    }
    assert values(score_explanations(jsonl([case]), clinic), "Exp-all") == [1, 1 / 2]
