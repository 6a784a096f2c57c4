"""What is known about a word on its own. Each distinct word is analysed once."""

import functools
import re

from dxgraph.language.spelling import fold
from dxgraph.language.wordlists import equivalents, phrases

_SAME_MEANING = equivalents("spelling", "same meaning")
_APOSTROPHES = str.maketrans("’‘`´ʼ‐‑−", "'''''---")
_DISEASE_ENDING = re.compile(r"\w{2,}(itis|iasis|pathy)$|\w{3,}oma$")
_SIGN_ENDING = re.compile(
    r"\w{2,}(osis|emia|uria|penia|algia|dynia|megaly|plegia|paresis|rrhea|rrhagia|plasia|phagia|pnea|opia"
    r"|esthesia|kinesia|tonia|trophy|malacia|ectasia|ectasis|dactyly|cephaly|ptysis|phobia|gnathia|cele)$"
)
_DRUG_ENDING = re.compile(
    r"\w{2,}(pril|sartan|olol|dipine|statin|thiazide|cillin|mycin|micin|cycline|floxacin|azole|mab|tinib|ovir"
    r"|azepam|oxetine|triptan|gliptin|gliflozin|glutide|dronate|asone|platin|rubicin|parin|xaban|profen|semide"
    r"|terol|tidine|zosin|afil|thalidone|pentin|lukast|barbital|caine|ridone|apine|ipramine|triptyline|limus"
    r"|sporine|taxel|uracil|tecan|tropium|lactone|setron|fibrate|pidem|racetam|trigine|cillamine)$"
)
_NOT_CLINICAL = frozenset(
    {"diagnosis", "prognosis", "stroma", "diploma", "apoptosis", "sympathy", "empathy", "mitosis"}
)


def stem_of(word: str) -> str:
    form = fold(word)
    return _SAME_MEANING.get(form, form)


def _inflections(verb: str) -> set[str]:
    if verb.endswith("e"):
        return {verb, verb + "s", verb + "d", verb[:-1] + "ing", verb + "ing"}
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return {verb, verb[:-1] + "ies", verb[:-1] + "ied", verb + "ing"}
    return {verb, verb + ("es" if verb.endswith(("s", "sh")) else "s"), verb + "ed", verb + "ing"}


def _listed(section: str) -> frozenset[str]:
    return phrases("words", section)


@functools.cache
def forms_of(section: str) -> frozenset[str]:
    return frozenset(fold(word) for word in _listed(section))


@functools.cache
def stems_of(section: str) -> frozenset[str]:
    return frozenset(stem_of(word) for word in _listed(section))


_VERBS = {form for verb in _listed("verb") for form in _inflections(verb)}
_VERBS = (_VERBS | _listed("irregular verb")) - _listed("not verb")
_FILLERS = _listed("determiner") | _listed("joining preposition") | _listed("silent") | {"-", "'s", "'"}
_FUNCTION = (
    _listed("function") | _listed("determiner") | _listed("joining preposition") | _listed("auxiliary")
)


class Word:
    """A word, or an abbreviation standing for several.

    `form` is the folded spelling and `stems` the meaning; a filler such as "of" has no stems.
    `code` is the sum of the stems' hashes, so a phrase's code does not depend on word order.
    """

    __slots__ = (
        "adverb", "anatomy", "code", "content", "degree", "drug", "form", "function", "head", "lower",
        "number", "ordered", "punctuation", "stems", "text", "titlecase", "verb",
    )  # fmt: skip

    def __init__(self, text: str) -> None:
        self.text = text
        self.lower = lower = text.lower().translate(_APOSTROPHES)
        self.number = text[0].isdigit()
        self.function = lower in _FUNCTION
        self.punctuation = not (self.function or any(char.isalnum() for char in text))
        self.form = form = lower if self.function else fold(lower)
        self.stems: tuple[str, ...] = () if lower in _FILLERS else (_SAME_MEANING.get(form, form),)
        self.code = sum(map(hash, self.stems))
        self.ordered = bool(self.stems) and (self.function or self.punctuation)
        self.titlecase = text[0].isupper() and (len(text) == 1 or text[1:].islower())
        self.verb = lower in _VERBS
        self.adverb = lower in _listed("adverb") or (
            lower.endswith("ly")
            and not lower.endswith(("megaly", "dactyly", "cephaly", "spondyly"))
            and lower not in _listed("not adverb")
        )
        self.degree = lower in _listed("degree")
        self.content = not (self.function or self.punctuation or self.verb or self.adverb or lower == "'s")
        self.anatomy = not stems_of("anatomy").isdisjoint(self.stems)
        self.drug = form in forms_of("drug") or bool(_DRUG_ENDING.match(form))
        self.head = _head_kind(form, self.drug)

    def standing_for(self, words: list["Word"]) -> "Word":
        """This abbreviation, matching whatever its long form matches."""
        short = Word(self.text)
        short.form = " ".join(word.form for word in words if word.stems)
        short.stems = tuple(stem for word in words for stem in word.stems)
        short.code = sum(word.code for word in words)
        short.content, short.function, short.verb, short.adverb, short.ordered = (
            True,
            False,
            False,
            False,
            False,
        )
        short.head, short.drug, short.degree = words[-1].head, words[-1].drug, False
        return short

    def as_letter(self) -> "Word":
        """The "A" of "hepatitis A" or the "I" of "type I"."""
        letter = self.standing_for([word_for("1")])
        if self.lower != "i":
            letter.form, letter.stems, letter.code = self.lower, (self.lower,), hash(self.lower)
        letter.ordered = True
        return letter


def _head_kind(form: str, drug: bool) -> str:
    """What kind of phrase a word can be the head of. A "term" needs no modifier."""
    if form in forms_of("disease head"):
        return "disease"
    if form in forms_of("finding head"):
        return "finding"
    if form in forms_of("exposure head"):
        return "exposure"
    if form in _NOT_CLINICAL:
        return ""
    if _DISEASE_ENDING.match(form):
        return "disease term"
    if _SIGN_ENDING.match(form):
        return "finding term"
    return "exposure term" if drug or (form.endswith("virus") and len(form) > 7) else ""


@functools.lru_cache(maxsize=400_000)
def word_for(text: str) -> Word:
    return Word(text)
