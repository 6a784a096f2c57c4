"""Names that vocabularies and publishers take for one thing, and titles that differ only in wording."""

import pytest

import dxgraph
from dxgraph.language.casing import as_written
from dxgraph.language.titles import may_name_one_disease, parse_title

TERMS = [
    ("primary lornism", ["lornism", "Marn disease"]),
    ("tarn gland cancer", ["tarn gland tumor", "malignant tarn gland tumor"]),
    ("Varn disease type 1", ["Varn disease", "Varn disease I"]),
    ("hereditary quorrosis", ["familial quorrosis"]),
    ("Blet syndrome", ["dysostosis multiplex"]),
    ("urticaria", ["hives"]),
    ("impotence", []),
    ("anemia", []),
]
OSTER = "[Term]\nid: DOID:90\nname: Oster anemia\nis_a: DOID:7\n"
ARTICLES = [
    ("Atlas", "Primary lornism", "It causes fever."),
    ("Beacon", "Lornism", "Patients often have a fever."),
    ("Atlas", "Tarn gland tumors", "They cause fever."),
    ("Atlas", "Varn disease", "It causes fever."),
    ("Atlas", "Hives", "It causes fever."),
    ("Atlas", "Zorbitis", "It causes nausea. Patients have weak and brittle bones."),
    ("Beacon", "Zorbitis in children", "Symptoms include feeling sick."),
    ("Atlas", "Hume disease (Archive)", "It causes fever."),
    ("Atlas", "Pell disease (Archive)", "It causes fever."),
    ("Atlas", "Pell disease, ocular type", "Pell disease causes vertigo."),
    ("Atlas", "Dorn disease", "Risk factors include Oster anemia. It causes pulmonary hypertension."),
    ("Beacon", "Dorn disease", "Anemia raises the risk of Dorn disease. Patients often have hypertension."),
    ("Atlas", "Fenn disease", "It causes Horner syndrome. Symptoms include fever, night, and cough."),
    ("Beacon", "Fenn disease", "Patients often have ptosis."),
]


@pytest.fixture(scope="module")
def vocabulary(tmp_path_factory):
    stanzas = [
        f"[Term]\nid: DOID:{number}\nname: {name}\n"
        + "".join(f'synonym: "{one}" EXACT []\n' for one in others)
        for number, (name, others) in enumerate(TERMS)
    ]
    path = tmp_path_factory.mktemp("vocabulary") / "diseases.obo"
    path.write_text("\n".join([*stanzas, OSTER]), "utf-8")
    return path


@pytest.fixture(scope="module")
def kb(tmp_path_factory, jsonl, vocabulary):
    rows = [dict(zip(("source", "title", "text"), row, strict=True)) for row in ARTICLES]
    folder = tmp_path_factory.mktemp("look_alikes") / "kb"
    dxgraph.build(folder, corpus=jsonl(rows), vocab=vocabulary)
    with dxgraph.KnowledgeBase(folder) as opened:
        yield opened


@pytest.fixture(scope="module")
def names(vocabulary):
    extractor = dxgraph.Extractor(vocabulary)
    return lambda text: [mention.concept.name for mention in extractor.mentions(text)]


def disease(kb, name):
    return kb.why("fever", name).disease


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("primary lornism", "lornism"),
        ("tarn gland cancer", "tarn gland tumor"),
        ("Varn disease type 1", "Varn disease"),
        ("Hume disease", "Pell disease"),
    ],
)
def test_a_wider_name_is_another_disease(kb, one, other):
    assert disease(kb, one).id != disease(kb, other).id


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("primary lornism", "Marn disease"),
        ("tarn gland cancer", "malignant tarn gland tumor"),
        ("hereditary quorrosis", "familial quorrosis"),
        ("impotence", "erectile dysfunction"),
    ],
)
def test_an_exact_name_is_the_same_disease(kb, one, other):
    assert disease(kb, one).id == disease(kb, other).id


def test_a_title_that_says_who_has_a_disease_confirms_it(kb):
    assert kb.why("nausea", "zorbitis").status == "validated"


def test_a_disease_is_shown_under_its_clinical_name(kb):
    assert (disease(kb, "hives").id, disease(kb, "hives").name) == ("DOID:5", "urticaria")


@pytest.mark.parametrize(
    ("finding", "name"),
    [
        ("fever", "primary lornism"),
        ("anemia", "Dorn disease"),
        ("hypertension", "Dorn disease"),
        ("ptosis", "Fenn disease"),
    ],
)
def test_a_look_alike_confirms_nothing(kb, finding, name):
    assert kb.why(finding, name).status == "unconfirmed"


@pytest.mark.parametrize(
    ("finding", "name"), [("weakness", "zorbitis"), ("night", "Fenn disease"), ("vertigo", "Pell disease")]
)
def test_these_make_no_unit(kb, finding, name):
    assert kb.why(finding, name).status not in ("validated", "unconfirmed")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("He has dysostosis multiplex.", "Blet syndrome"),
        ("He has enlarged breasts.", "gigantomastia"),
        ("He has cramps.", "muscle cramps"),
        ("He passes red or brown urine.", "erythema"),
        ("There is a faint murmur.", "syncope"),
        ("His bones are thin and weak.", "weakness"),
    ],
)
def test_a_loose_word_does_not_name_the_term(names, text, name):
    assert name not in names(text)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("She feels weak, tired and cold.", "weakness"),
        ("The skin is hot and red.", "erythema"),
        ("She has a sunken chest.", "pectus excavatum"),
        ("She has Henoch-Schnlein purpura.", "IgA vasculitis"),
    ],
)
def test_a_lay_word_names_the_term(names, text, name):
    assert name in names(text)


@pytest.mark.parametrize("title", ["Cesarean section", "Toddler development", "Diuretics", "Dating violence"])
def test_a_subject_is_no_disease(title):
    assert not may_name_one_disease(title)


def test_a_disease_may_end_in_a_subject():
    assert may_name_one_disease("Neuropathy from chemotherapy")


def test_a_title_s_own_initials_are_no_part_of_its_name():
    assert parse_title("AZF-Acute Zorb Fever").name == "Acute Zorb Fever"
    assert parse_title("HIV-Associated Fever").name == "HIV-Associated Fever"


def test_a_title_is_cased_as_its_text_writes_it():
    assert as_written("Down Valley Burns", "In Down valley, burns come down.") == "Down valley burns"
