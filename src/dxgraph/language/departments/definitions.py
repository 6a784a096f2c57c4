"""Reads what kind of disease an article's opening says that its own is."""

import re
from collections.abc import Iterator

from dxgraph.language.departments.clues import FAIR, WEAK
from dxgraph.language.departments.disease_words import named_by, organs_in
from dxgraph.language.departments.tree import GENETICS, INFECTIONS
from dxgraph.language.lexicon import Concept, Lexicon

# Arrow's engine runs this too, to pick the passages that may open with a definition.
OPENS_WITH_DEFINITION = r" (?:is|are|refers to) (?:an?|the|one of|rare|inherited) "
OPENING_CHARS = 400

_DEFINITION = re.compile(
    r"(?:An? |The )?(?P<subject>[^(,]{3,120}?)(?:,| \(| or | also |(?= (?:is|are|refers to) )).{0,200}?"
    r"\b(?:is|are|refers to) (?=(?:an?|the|one of|rare|inherited) )(?P<rest>.+)"
)
_INHERITED = re.compile(r"This (?:condition|disorder|disease) is inherited in an (?:autosomal|X-linked)")
_NO_NAME = ("This ", "These ", "In ", "If ", "When ", "Although ", "However")
# Where the kind of disease ends and its description starts.
_DESCRIPTION = re.compile(
    r"[;:(]| (?:that|which|in which|where|when|whose|characteri[sz]ed|caused|marked|with|due|resulting"
    r"|causing|affecting|involving|associated|occurring|seen|found|first|named|described|defined|used"
    r"|and (?:is|the|an?)|but|among|after|following|from|to|for|by|in (?!the )|on|as|at)\b"
)
_AFFECTS = re.compile(
    r"(?:that |which )?(?:\w+ly )?(?:affects?|affecting|involves|involving) (?P<sites>[^.;]{3,120})"
)
_MANY_SITES = re.compile(r"\b(?:many|several|multiple|various)\b|,.+,")
_CAUSED_BY = re.compile(r"(?:(?:that|which) is )?caused by (?P<cause>[^,.;]{3,60})")
# "X is a cause of stroke" does not make X a stroke.
_RELATION = re.compile(
    r"\b(?:not|causes?|complications?|risk|reasons?|consequences?|sequela|manifestations?|signs?|symptoms?"
    r"|features?|findings?|mimic|precursor|side effect|procedure|test)\b"
)


def defined_as(sentence: str, title: str, disease: Concept, lexicon: Lexicon) -> Iterator[tuple[str, int]]:
    """Each specialty that "X is a rare skin disorder" points to, and its weight, if X is the disease."""
    if _INHERITED.match(sentence):
        yield GENETICS, WEAK
    found = _DEFINITION.match(sentence)
    if not found:
        return
    subject, rest = found["subject"].strip(), found["rest"]
    if subject.casefold() not in (title.casefold(), disease.name.casefold()):
        concept = None if subject.startswith(_NO_NAME) else lexicon.link(subject)
        if concept is None or concept.id != disease.id:
            return
    end = _DESCRIPTION.search(rest)
    kind, description = (rest[: end.start()], rest[end.start() :].strip()) if end else (rest, "")
    if _RELATION.search(kind):
        return
    pointers = named_by(kind)
    yield from ((one.specialty, min(one.weight, FAIR)) for one in pointers)
    if not any(one.is_organ for one in pointers):
        affected = _AFFECTS.match(description)
        organs = organs_in(affected["sites"] if affected else description)
        if len(organs) == 1:
            yield organs.pop(), FAIR if affected and not _MANY_SITES.search(affected["sites"]) else WEAK
    if not pointers and (cause := _CAUSED_BY.match(description)):
        yield from ((INFECTIONS, FAIR) for one in named_by(cause["cause"]) if one.specialty == INFECTIONS)
