"""Finds the sentences that say which specialist sees an article's disease."""

import re
from collections.abc import Iterator

from dxgraph.language.departments.clues import FAIR, STRONG, WEAK
from dxgraph.language.departments.names import meaning
from dxgraph.language.departments.tree import (
    EMERGENCY,
    GENERAL_PRACTICE,
    MEDICINE,
    OTHER,
    SURGERY,
    specialties,
)
from dxgraph.language.wordlists import phrases

# What a passage or sentence must hold to be worth reading. Arrow's engine runs this too.
MENTIONS_SPECIALIST = (
    r"ologist|iatrist|trician|ntist|urgeon|pecialist|llergist|eneticist|edist|clinics?\b|eferral|onsult"
)

_MENTION = re.compile(MENTIONS_SPECIALIST)
_WORD = re.compile(r"[^\W\d_]+")
_TITLE = re.compile(
    r"(?i)(?:ists?|icians?|surgeons?|clinics?|physicians?|doctors?|team|consult(?:ation)?|referral)$"
)
_FIELD = re.compile(r"(?i)(?:ology|iatry|surgery|pa?edics)$")
_LONGEST_TITLE = 5
_MOST_SPECIALISTS = 2
_REFERS = re.compile(r"(?i)\brefer")
_YEAR = re.compile(r"\b1[6-9]\d\d\b")
# They see every disease, or help with its effects.
_GENERAL = {EMERGENCY, GENERAL_PRACTICE, MEDICINE, SURGERY, OTHER, "Nutrition", "Rehabilitation", "Optometry"}


def _cue(section: str) -> re.Pattern[str]:
    longest_first = sorted(phrases("department_words", section), key=lambda one: (-len(one), one))
    return re.compile(rf"(?i)\b(?:{'|'.join(map(re.escape, longest_first))})\b")


_CARE, _NO_REFERRAL, _PROVISO, _NO_PROVISO = map(_cue, ("care", "no referral", "proviso", "no proviso"))


def referred_to(sentence: str, disease: str) -> Iterator[tuple[str, int]]:
    """Each specialty that a sentence sends patients to, and the weight of its word."""
    if not _MENTION.search(sentence) or not _CARE.search(sentence):
        return
    named = dict.fromkeys(_specialists(sentence))
    # A list of the whole team does not say whose disease it is.
    if len(named) > _MOST_SPECIALISTS or _YEAR.search(sentence) or _NO_REFERRAL.search(sentence):
        return
    about_disease = re.compile(rf"(?i)\b(?:with|have|has) (?:suspected |an? )?{re.escape(disease)}")
    has_proviso = _PROVISO.search(_NO_PROVISO.sub("", about_disease.sub("", sentence)))
    weight = WEAK if has_proviso else STRONG if len(named) == 1 and _REFERS.search(sentence) else FAIR
    yield from ((specialty, weight) for specialty in named)


def _specialists(sentence: str) -> Iterator[str]:
    words = _WORD.findall(sentence)
    for stop, word in enumerate(words, 1):
        is_title = _TITLE.search(word)
        # "Neurology" is a department only where patients are sent to it.
        is_field = _FIELD.search(word) and {"to", "with"} & {one.lower() for one in words[:stop][-3:-1]}
        if not (is_title or is_field):
            continue
        end = stop - (word.lower() in ("consult", "consultation", "referral"))
        for first in range(max(0, end - _LONGEST_TITLE), end):
            if (meant := meaning(" ".join(words[first:end]))).exact:
                specialty = meant.clinics[0].specialty
                if specialty not in _GENERAL and not specialties()[specialty].support:
                    yield specialty
                break
