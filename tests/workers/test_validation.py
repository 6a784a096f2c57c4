"""What is validated, what is not and why, and how a unit is explained."""

import pytest

import dxgraph

ARTICLES = [
    ("Atlas", "Hypothyroidism", "It causes constipation, fatigue and a dry cough. It may cause dizziness."),
    ("Beacon", "Underactive thyroid", "You may have tiredness. Patients often report being constipated."),
    ("Cairn", "Hypothyroidism", "Hypothyroidism does not cause constipation. A cough is a common symptom."),
    (
        "Atlas",
        "Scarlet fever",
        "Examination shows a sandpaper rash. Dizziness is a side effect of antibiotics.",
    ),
    ("Beacon", "Scarlet fever", "It is sometimes mistaken for measles. The main sign is a sandpaper rash."),
    ("Cairn", "Scarlet fever", "Complications include heart failure."),
    ("Delta", "Scarlet fever", "Patients have fears about heart failure."),
    ("Atlas", "Gout", "Symptoms include:\n- fever\n- joint pain\n- heel pain\nGout does not cause jaundice."),
    (
        "Beacon",
        "Gout",
        "Gouty arthritis (GA) is common. GA causes joint pain because crystals inflame the joint.",
    ),
    ("Cairn", "Gout", "Patients have a pain deep inside one heel. Some patients do not have fever."),
    ("Atlas", "Asthma", "Smoking is a risk factor. Asthma causes lung problems. It causes wheezing [3]."),
    (
        "Beacon",
        "Asthma",
        "Asthma can be caused by smoking. Patients have lung damage and organ damage. Asthma causes hiccups.",
    ),
    ("Cairn", "Asthma", "Asthma never causes hiccups."),
    ("Delta", "Asthma", "Hiccups are not a symptom."),
    ("Atlas", "Meningitis", "Patients present with headache and photophobia."),
    ("Beacon", "Viral meningitis", "Symptoms include headache. Meningitis causes photophobia."),
    ("Atlas", "Hemorrhagic shock", "Patients develop shock."),
    ("Atlas", "Cirrhosis", "Complications include portal hypertension."),
    ("Beacon", "Portal hypertension", "The commonest cause is cirrhosis."),
    ("Cairn", "Cirrhosis", "Patients often develop hypertension."),
    ("Atlas", "Nutrition", "Diets differ. Pellagra can lead to:\n- glossitis of any type"),
    ("Beacon", "Vitamins", "In time, and with no warning, pellagra results in glossitis of some form."),
    ("Cairn", "Pellagra", "It is rare today."),
    ("Atlas", "Sarcoidosis", "Symptoms include nausea and tinnitus."),
    ("Beacon", "Sarcoidosis", "Chronic sarcoidosis often brings on nausea."),
    ("Atlas", "Anemia", "Patients report vertigo, tremor and chills."),
    (
        "Atlas",
        "Malaria",
        "It presents with anemia accompanied by chills. Tremor is common in people with malaria and anemia.",
    ),
    ("Cairn", "Sarcoidosis", "Tinnitus is a feature of this type of illness, though not at first."),
    (
        "Delta",
        "Sarcoidosis",
        "Over the years many patients will report tinnitus, mostly in one ear and late in the evening.",
    ),
]
NOTES = [
    ("Gout", "A 70-year-old man has joint pain. He has a cough caused by lisinopril. No fever."),
    ("Gout", "His mother has joint pain. He has a tremor."),
    ("Hypothyroidism", "She has a barking cough."),
    ("", "She has joint pain. Gout was ruled out."),
    ("", "She has joint pain. Gout is suspected."),
]


@pytest.fixture(scope="module")
def graph(tmp_path_factory, jsonl):
    corpus = [{"source": source, "title": title, "text": text} for source, title, text in ARTICLES]
    records = [{"diagnoses": diagnoses, "text": text} for diagnoses, text in NOTES]
    folder = tmp_path_factory.mktemp("validation") / "kb"
    dxgraph.build(folder, corpus=jsonl(corpus), records=jsonl(records))
    with dxgraph.KnowledgeBase(folder) as kb:
        yield kb


@pytest.mark.parametrize(
    ("finding", "disease", "status", "code"),
    [
        ("tiredness", "underactive thyroid", "validated", "confirmed"),
        ("sandpaper rash", "scarlet fever", "validated", "confirmed"),
        ("rash", "scarlet fever", "rejected", "duplicate"),
        ("dizziness", "hypothyroidism", "unconfirmed", "one_article"),
        ("dizziness", "scarlet fever", "rejected", "side_effect"),
        ("measles", "scarlet fever", "rejected", "differential"),
        ("jaundice", "gout", "rejected", "denied"),
        ("hiccups", "asthma", "rejected", "contradicted"),
        ("organ damage", "asthma", "rejected", "vague"),
        ("shock", "hemorrhagic shock", "rejected", "same_disease"),
        ("tremor", "gout", "rejected", "no_passage"),
        ("cough", "gout", "rejected", "inconsistent_with_record"),
        ("glossitis", "pellagra", "unconfirmed", "doubtful"),
        ("nausea", "sarcoidosis", "unconfirmed", "doubtful"),
        ("chills", "anemia", "unconfirmed", "one_article"),
        ("tremor", "anemia", "unconfirmed", "one_article"),
        ("syncope", "gout", "unknown", "never_proposed"),
    ],
)
def test_each_pair_has_its_verdict_and_reason(graph, finding, disease, status, code):
    verdict = graph.why(finding, disease)
    assert (verdict.status, verdict.code) == (status, code)


def test_a_narrower_finding_confirms_a_broader_one_but_not_the_reverse(graph):
    assert graph.why("cough", "hypothyroidism").status == "validated"
    assert graph.why("dry cough", "hypothyroidism").status == "unconfirmed"


@pytest.mark.parametrize("finding", ["headache", "photophobia"])
def test_an_article_on_a_subtype_confirms_nothing_of_the_parent(graph, finding):
    assert graph.why(finding, "meningitis").status == "unconfirmed"


def test_a_cause_confirms_a_risk_factor_and_makes_no_second_unit(graph):
    assert [(unit.relation, unit.status) for unit in graph.why("smoking", "asthma").units] == [
        ("risk_factor", "validated")
    ]


def test_a_complication_and_a_cause_confirm_each_other(graph):
    assert graph.why("portal hypertension", "cirrhosis").units[0].status == "validated"
    assert graph.why("cirrhosis", "portal hypertension").units[0].relation == "cause"


def test_portal_hypertension_does_not_confirm_hypertension(graph):
    assert graph.why("hypertension", "cirrhosis").status == "unconfirmed"


def test_retrieval_finds_a_finding_in_other_words(graph):
    [unit] = graph.why("heel pain", "gout").units
    assert unit.evidence[1].quote == "Patients have a pain deep inside one heel."


def test_search_takes_no_disease_from_among_other_words(graph):
    assert graph.why("heart failure", "scarlet fever").status == "unconfirmed"


def test_the_plainer_of_two_confirmations_comes_first(graph):
    [unit] = graph.why("tinnitus", "sarcoidosis").units
    assert "Cairn" not in [one.source for one in unit.evidence[:2]]


def test_a_contradiction_is_kept_and_does_not_undo_a_unit(graph):
    [contested] = graph.why("constipation", "hypothyroidism").units
    assert [one.role for one in contested.evidence] == ["explains", "confirms", "contradicts"]
    assert contested.status == "validated"


def test_what_some_patients_lack_contradicts_nothing(graph):
    [unit] = graph.why("fever", "gout").units
    assert [one.role for one in unit.evidence] == ["explains"]


@pytest.mark.parametrize(
    ("finding", "disease", "explanation"),
    [
        ("joint pain", "gout", "Gouty arthritis causes joint pain because crystals inflame the joint."),
        ("wheezing", "asthma", "Asthma causes wheezing."),
        ("headache", "meningitis", "In meningitis, patients present with headache and photophobia."),
        ("fever", "gout", "Fever can be a manifestation of gout."),
    ],
)
def test_an_explanation_stands_alone_and_prefers_a_mechanism(graph, finding, disease, explanation):
    assert graph.why(finding, disease).units[0].explanation == explanation


def test_a_list_item_is_quoted_with_its_lead_in(graph):
    assert graph.why("fever", "gout").units[0].evidence[0].quote == "Symptoms include:\n- fever"


@pytest.mark.parametrize(
    ("finding", "disease", "records"),
    [
        ("joint pain", "gout", 1),
        ("fever", "gout", 0),
        ("cough", "hypothyroidism", 1),
        ("male sex", "gout", 1),
    ],
)
def test_only_records_that_show_a_pair_count(graph, finding, disease, records):
    assert graph.why(finding, disease).records == records
