from dxgraph.evaluation import score_assertion


def row(concept, text, **labels):
    usual = {"negation": "Affirmed", "temporality": "Recent", "experiencer": "Patient"}
    return {"concept": concept, "text": text} | usual | labels


ROWS = [
    row("fever", "She denies fever.", negation="Negated"),
    row("cough", "Cough is absent.", negation="Negated"),  # the baseline looks only back
    row("headache", "Her mother has a headache.", experiencer="Family member"),
    row("nausea", "She has nausea.", negation="Negated"),  # a wrong label, which both must miss
    row("rash", "She is well.", negation="Negated"),
]


def test_labels_are_scored_on_the_concepts_found(jsonl, values):
    result = score_assertion(jsonl(ROWS), errors=True)
    assert values(result, "concepts found") == [4 / 5, None]
    assert values(result, "negated precision") == [1, 1]
    assert values(result, "negated recall") == [2 / 3, 1 / 3]
    assert values(result, "negated F1") == [4 / 5, 2 / 4]
    assert values(result, "negated F1", "odd rows") == [1, 1]
    assert values(result, "not the patient F1") == [1, 1]
    assert values(result, "all labels right") == [3 / 4, 2 / 4]
    assert result.measure("historical F1").score is None
    assert [one["row"] for one in result.tables["misread even rows"]] == [4]
    assert result.notes == ["1 concepts are not in their text, and count as not found"]


def test_capitals_mark_the_occurrence(jsonl, values):
    rows = [row("fever", "She had a fever at home. Now she has no FEVER.", negation="negated")]
    assert values(score_assertion(jsonl(rows)), "negated recall") == [1, 1]


def test_spans_with_expected_keys(jsonl, values):
    expect = [
        {"start": 3, "end": 8, "assertion": "absent"},
        {"start": 22, "end": 27, "assertion": "present", "subject": "family"},
    ]
    result = score_assertion(jsonl([{"text": "No fever, but she has cough.", "expect": expect}]))
    assert values(result, "all labels right") == [1 / 2, 1 / 2]


def test_an_unknown_label_is_not_taken_for_another(jsonl, evaluate):
    message = evaluate("assertion", jsonl([row("fever", "No fever.", negation="Negative")]), code=2)
    assert "line 1: `negation` is unknown. Give one of: Affirmed, Negated" in message
