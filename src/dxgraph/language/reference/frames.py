"""The terms in which a sentence is read: whom it is about, what it says of a list, and what it claims."""

from collections.abc import Sequence
from dataclasses import dataclass

from dxgraph.language.lexicon import Concept
from dxgraph.language.matching import Span
from dxgraph.language.reference.atoms import Atom

# How plainly a claim is made: not at all, by where it stands, by a verb, or by a verb and the disease's name.
DISMISSED, IMPLIED, STATED, NAMED = range(4)

# Kinds of claim in which the finding leads to the disease. In all others it follows from it.
LEADS_TO = {"cause": "cause", "manifests": "cause", "risk": "risk_factor", "trigger": "risk_factor"}

# These values are shared and never changed. They are not frozen only because that makes them slow to create.


@dataclass(slots=True)
class Owner:
    """The concept that a claim is about.

    `span` is where this sentence names it, `reference` the "it" or "this condition" that stands for it,
    and `named_at` the offset of an earlier sentence that names it, if the title does not.
    `narrowed` marks one of which the text means only a subtype.
    """

    concept: Concept
    strength: int
    reference: Atom | None = None
    span: Span | None = None
    named_at: int | None = None
    narrowed: bool = False

    def at_most(self, strength: int) -> "Owner":
        strength = min(self.strength, strength)
        return Owner(self.concept, strength, self.reference, self.span, self.named_at, self.narrowed)

    def referred_to_by(self, reference: Atom | None) -> "Owner":
        return Owner(self.concept, self.strength, reference, self.span, self.named_at, self.narrowed)


@dataclass(slots=True)
class Frame:
    """What being listed here says of an item.

    `kind` is symptom, complication, effect, comorbidity ("patients have"), labelled (findings under a mere
    label) or passing, or one of `LEADS_TO`.
    """

    kind: str
    owners: Sequence[Owner]
    strength: int = NAMED
    denied: bool = False


@dataclass(slots=True)
class Claim:
    """Tokens `first` to `stop` name the finding. There are none if only the title or a pronoun does."""

    finding: Concept
    disease: Owner
    kind: str
    strength: int
    denied: bool
    first: int
    stop: int

    @property
    def relation(self) -> str:
        return LEADS_TO.get(self.kind, "symptom")


@dataclass(slots=True)
class Setting:
    """What surrounds a sentence.

    `focus` is what an unnamed subject means here, `antecedent` what "it" means, and `announced` what
    "these include" goes on to list. After a sentence on some `rival` disease, "this condition" may mean that.
    `title` holds the words of the article's title, in lower case.
    """

    section: str
    focus: Owner | None
    antecedent: Owner | None
    announced: Frame | None
    flags: frozenset[str]
    after_treatment: bool
    rival: bool
    title: frozenset[str]

    @property
    def is_clinical(self) -> bool:
        return self.section in ("symptoms", "complications")

    @property
    def is_descriptive(self) -> bool:
        """Whether the text is telling what one known disease looks like."""
        settled = self.focus is not None and self.focus.strength >= STATED and not self.after_treatment
        return settled and self.section in ("symptoms", "tests")

    @property
    def is_causal(self) -> bool:
        return self.section in ("causes", "risks")


def sure(owners: Sequence[Owner]) -> list[Owner]:
    return [owner for owner in owners if owner.strength >= STATED]
