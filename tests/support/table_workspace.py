"""Model-written tables, and passages that refer patients, to build beside the sample corpus."""

REFERRAL = "Patients with gout should be referred to a rheumatologist."
PASSAGES = [
    {"id": "c1", "source": "Compass", "title": "Gout", "text": REFERRAL},
    {"id": "c2", "source": "Compass", "title": "Psoriasis", "text": "Symptoms of psoriasis include a rash."},
    {"id": "c3", "source": "Compass", "title": "Cystitis", "text": "Symptoms of cystitis include fever."},
    {"id": "c4", "source": "Compass", "title": "Glaucoma", "text": "Symptoms of glaucoma include headache."},
]
TABLES = {
    # Against the corpus, these are validated, unconfirmed, denied, and unheard of.
    "signs.csv": "disease,symptom\ngout,joint pain\ngout,fatigue\nmeasles,joint pain\ngout,hot toe\n",
    "site.csv": "疾病,别名,症状,科室\n夜啼,小儿夜哭,哭闹、拒奶,哄睡室\n积食,,拒奶,消化内科\n",
    "more.csv": "disease,symptom\nGout,Joint Pain\npneumonia,cough\n",
    "doctors.csv": "disease,department\nbunion,Orthopedics\ngout,Rheumatology\n",
    "tree.csv": "department,parent\n哄睡室,儿科\nMole Clinic,Dermatology\nUrology,Surgery\n",
}


def write_tables(folder):
    folder.mkdir()
    for name, text in TABLES.items():
        (folder / name).write_text(text, "utf-8")
    return folder
