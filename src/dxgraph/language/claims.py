"""Turns the clauses of a reference sentence into claims about findings and diseases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from dxgraph.language.arguments import Argument, Item
from dxgraph.language.atoms import Atom
from dxgraph.language.clauses import Clause
from dxgraph.language.lexicon import Concept, Lexicon
from dxgraph.language.matching import Span
from dxgraph.language.spelling import fold
from dxgraph.language.wordlists import equivalents
from dxgraph.language.words import forms_of

# How plainly a claim is made: not at all, by where it stands, by a verb, or by a verb and the disease's name.
DISMISSED, IMPLIED, STATED, NAMED = range(4)

_CLINICAL_SECTIONS = frozenset({"symptoms", "complications"})
_CAUSAL_SECTIONS = frozenset({"causes", "risks"})
_GROUPS = equivalents("spelling", "group")
_CONVERSE = {
    "cause": ("effect", NAMED),
    "effect": ("cause", NAMED),
    "complication": ("cause", NAMED),
    "symptom": ("manifests", IMPLIED),
}
_RELATIONS = {"cause": "cause", "manifests": "cause", "risk": "risk_factor"}


@dataclass(frozen=True, slots=True)
class Owner:
    """The concept that a claim is about. `reference` is the "it" or "this condition" that stands for it."""

    concept: Concept
    strength: int
    reference: Atom | None = None
    span: Span | None = None
    named_at: int | None = None  # where an earlier sentence names it, if the title does not


@dataclass(frozen=True, slots=True)
class Frame:
    """What being listed here says of an item.

    `kind` is symptom, complication, effect or comorbidity if the item follows from the owners, and cause
    or risk if it leads to them.
    """

    kind: str
    owners: Sequence[Owner]
    strength: int = NAMED
    denied: bool = False


@dataclass(frozen=True, slots=True)
class Claim:
    finding: Concept
    disease: Owner
    kind: str
    strength: int
    denied: bool
    first: int
    stop: int

    @property
    def relation(self) -> str:
        return _RELATIONS.get(self.kind, "symptom")


@dataclass(frozen=True, slots=True)
class Setting:
    """`focus` is what an unnamed subject means here, `antecedent` what "it" means, and `announced`
    what "these include" goes on to list."""

    section: str
    focus: Owner | None
    antecedent: Owner | None
    flags: frozenset[str]
    announced: Frame | None


@dataclass(slots=True)
class Reading:
    """`open_frame` applies to a list that follows. `stretches` are words under a frame, linked or not."""

    claims: list[Claim] = field(default_factory=list)
    stretches: list[tuple[Frame, list[Atom]]] = field(default_factory=list)
    open_frame: Frame | None = None
    announced: Frame | None = None
    subject: list[Owner] = field(default_factory=list)


class ClaimReader:
    def __init__(self, lexicon: Lexicon, setting: Setting) -> None:
        self._lexicon, self._setting = lexicon, setting
        self._section, self._flags = setting.section, setting.flags
        self._focus = [setting.focus] if setting.focus else []
        self._frames: dict[int, Frame | None] = {}
        self._owners: dict[int, list[Owner]] = {}
        self.reading = Reading()

    def read(self, clauses: Sequence[Clause]) -> Reading:
        for number, clause in enumerate(clauses):
            frame = self._read_clause(clause, last=number + 1 == len(clauses))
            self._frames[id(clause)] = frame
            if frame or not clause.parent:
                self.reading.open_frame = frame
        return self.reading

    def list_item(self, frame: Frame, clauses: Sequence[Clause]) -> bool:
        """Reads an item under its lead-in's frame. False if it is a sentence that says more."""
        clause = clauses[0]
        predicate = clause.link in ("has", "is", "shows") and clause.subject.head in ("", "patient")
        argument = clause.object if predicate else clause.subject
        if clause.link in ("absent", "rare") or (clause.denied and not clause.parent):
            return False
        if frame.kind == "risk":
            self._apply(frame, [*map(Item, argument.conditions), *self._groups(argument)])
        self._apply(frame, argument.items, clause.object_atoms if predicate or not clause.link else [])
        return predicate or not clause.link

    def _read_clause(self, clause: Clause, *, last: bool) -> Frame | None:
        if clause.conditional:
            return self._read_condition(clause, last=last)
        owners = self._owners[id(clause)] = self._subject_owners(clause)
        named = [owner for owner in owners if owner.span]
        if (
            named
            and not clause.parent
            and clause.link in ("shows", "is", "has", "causes", "caused by", "include")
        ):
            self.reading.subject = self.reading.subject or named
            if clause.subject.header != "cause":
                self._focus = [replace(owner, strength=STATED) for owner in named]
        subject = clause.subject
        if not clause.parent and (frame := self._header_frame(subject, owners)):
            self.reading.announced = frame
            examples = [*subject.items, *(clause.object.items if clause.link in ("occurs", "verb") else ())]
            if clause.link not in ("absent", "rare") and not clause.denied:
                self._apply(frame, [item for item in examples if item.example])
        frame = self._frame(clause, owners)
        if frame:
            if (clause.object.header or clause.object.general) and not (
                clause.denied or clause.object.denied
            ):
                self.reading.announced = frame
            frame = replace(frame, denied=frame.denied or clause.denied or subject.denied)
            self._apply(frame, clause.object.items, clause.object_atoms)
        return frame

    def _read_condition(self, clause: Clause, *, last: bool) -> Frame | None:
        """ "If you have gout, ..." sets the disease; "see a doctor if you have:" opens a list of symptoms."""
        mentioned = [item.span for item in (*clause.subject.items, *clause.object.items)]
        diseases = self._named(mentioned)
        if diseases or any(span.concept.kind == "exposure" for span in mentioned):
            self._focus = [replace(owner, strength=STATED) for owner in diseases]
        opens_list = last and not mentioned and self._section == "symptoms" and clause.link != "verb"
        return Frame("symptom", self._focus, IMPLIED) if opens_list else None

    def _frame(self, clause: Clause, owners: list[Owner]) -> Frame | None:
        """Makes the claims that run from the subject, and returns the frame for the object's items."""
        subject, target, link = clause.subject, clause.object, clause.link
        denied = clause.denied or target.denied or subject.denied
        if link in ("is", "include"):
            return self._equated(clause, owners, denied)
        if link in ("shows", "has"):
            affected = (
                subject.conditions
                or subject.self_atom
                or (subject.head_atom and subject.head_atom.text == "affected")
            )
            if "after treatment" in self._flags and subject.head in ("patient", "") and not affected:
                return None
            kind = target.header if target.header in ("risk", "complication") else "symptom"
            if target.owners and self._named(target.owners):  # "show signs of heart failure, such as ..."
                self._apply(Frame("comorbidity", owners, IMPLIED), map(Item, target.owners))
                return Frame("symptom", self._named(target.owners))
            frame = Frame(
                "comorbidity" if link == "has" and not target.header else kind, owners, denied=denied
            )
            self._apply(frame, map(Item, target.owners))
            return frame if self._may_show(clause) else None
        if link == "complicated by":
            return Frame("complication", owners)
        if link in ("causes", "triggers"):
            kind = "cause" if link == "causes" else "risk"
            if not target.header:
                self._apply(Frame(kind, self._object_owners(target), denied=denied), self._agents(clause))
            if link == "triggers" and not any(owner.strength >= STATED for owner in owners):
                return None
            if target.owners and not self._named(target.owners):
                self._apply(Frame("effect", owners, denied=denied), map(Item, target.owners))
            return Frame("effect", self._causing(clause, owners))
        if link in ("caused by", "triggered by"):
            effects = [item for item in subject.items if item.span.concept.kind != "exposure"]
            if link == "caused by":
                self._apply(Frame("effect", self._object_owners(target), denied=denied), effects)
            sure = [owner for owner in owners if _is_meant(owner, subject) and subject.head != "exam"]
            if subject.header == "symptom" or (clause.parent and not self._describes_subject(clause)):
                sure = [owner for owner in sure if owner.span and not subject.header]
            return Frame("cause" if link == "caused by" else "risk", sure)
        if link == "raises risk":
            return self._raises_risk(clause, owners, denied)
        if link == "more common in":
            if subject.head == "mention" and not any(owner.span for owner in owners):
                return None
            frame = Frame("risk", [owner for owner in owners if owner.strength >= STATED], denied=denied)
            if subject.header != "symptom":
                self._apply(frame, [*map(Item, target.conditions), *self._groups(target)])
            return frame if subject.header != "symptom" else None
        if link == "associated":
            return self._associated(clause, owners, denied)
        if link in ("sign of", "points to"):
            self._sign_of(clause, denied)
        elif link in ("occurs", "absent"):
            self._occurs(clause, denied or link == "absent")
        elif not link and subject.header:
            return self._header_frame(subject, owners)
        elif link != "rare" and not denied:
            self._in_passing(clause)
        return None

    def _equated(self, clause: Clause, owners: list[Owner], denied: bool) -> Frame | None:
        subject, target = clause.subject, clause.object
        if subject.header or (
            subject.general and not clause.parent and (clause.link == "include" or len(target.items) > 1)
        ):
            return self._header_frame(subject, owners)
        if target.header:
            theirs = self._header_owners(target, self._focus)
            items = self._agents(clause)
            self._apply(Frame(target.header, theirs, denied=denied), items)
            return Frame(target.header, theirs) if not items else None
        if clause.parent and clause.link == "include":
            return self._frames.get(id(clause.parent))
        if subject.head == "patient" and "after treatment" not in self._flags:
            states = [item for item in target.items if item.span.concept.kind == "finding"]
            self._apply(Frame("comorbidity", owners, denied=denied), states)
            return Frame("comorbidity", owners, IMPLIED) if self._section in _CLINICAL_SECTIONS else None
        if subject.head in ("pronoun", "") and not clause.parent and self._setting.announced:
            return self._setting.announced if clause.link == "include" or not subject.head else None
        if clause.link == "include" and subject.head in ("word", "pronoun", "exam", "mention"):
            return self.section_frame() if not any(owner.span for owner in owners) else None
        if not denied:
            self._in_passing(clause)
        return None

    def section_frame(self) -> Frame | None:
        """What a list says when only its section does."""
        kinds = {"symptoms": "symptom", "complications": "complication", "causes": "cause"}
        return Frame(kinds[self._section], self._focus, IMPLIED) if self._section in kinds else None

    def _header_frame(self, subject: Argument, owners: list[Owner]) -> Frame | None:
        atom = subject.header_atom
        if not subject.header:
            if not subject.general or self._section in _CAUSAL_SECTIONS:
                return None
            return Frame("symptom", self._named(subject.conditions) or self._focus)
        if (
            atom
            and subject.header == "risk"
            and atom.stop - atom.first == 1
            and not atom.text.startswith("trigger")
        ):
            return None  # "the risk is high", "risks include bleeding"
        return Frame(subject.header, owners)

    def _raises_risk(self, clause: Clause, owners: list[Owner], denied: bool) -> Frame | None:
        subject, target = clause.subject, clause.object
        at_risk = self._object_owners(target)
        if not target.head or target.head == "patient":
            at_risk = self._focus
        factors = [*self._agents(clause), *map(Item, subject.conditions), *self._groups(subject)]
        frame = Frame("risk", at_risk, denied=denied)
        self._apply(frame, factors)
        if factors:
            sure = [owner for owner in owners if owner.strength >= STATED]
            self._apply(
                Frame("complication", sure, IMPLIED, denied), [i for i in target.items if not i.example]
            )
            return None
        self._apply(frame, map(Item, target.conditions))
        if subject.head == "patient" and not target.conditions and target.items and not any(
            owner.concept is mine.concept for owner in at_risk for mine in self._focus
        ):  # fmt: skip
            return Frame("complication", self._focus, IMPLIED)
        self.reading.open_frame = frame
        return frame if not target.items or len(target.items) == 1 else None

    def _associated(self, clause: Clause, owners: list[Owner], denied: bool) -> Frame | None:
        """An association has no direction, so the section or the kind of item must give one."""
        sure = [owner for owner in owners if owner.strength >= STATED]
        theirs = self._object_owners(clause.object)
        for diseases, items in ((sure, clause.object.items), (theirs, clause.subject.items)):
            for item in items:
                kind = item.span.concept.kind
                mine = any(owner.concept is focus.concept for owner in diseases for focus in self._focus)
                if kind == "exposure" or (self._section in _CAUSAL_SECTIONS and mine):
                    self._apply(Frame("risk", diseases, IMPLIED, denied), [item])
                elif kind == "finding" or (self._section in _CLINICAL_SECTIONS and mine):
                    self._apply(Frame("comorbidity", diseases, IMPLIED, denied), [item])
        if clause.subject.head == "mention" and not sure and not denied:
            self._in_passing(clause)
        return None

    def _sign_of(self, clause: Clause, denied: bool) -> None:
        subject, target = clause.subject, clause.object
        owners = self._named(target.conditions) or self._object_owners(target)
        if not owners and clause.link == "sign of" and not target.conditions and not target.items:
            self._occurs(clause, denied)
            return
        focus = {owner.concept.id for owner in (self._setting.focus, *self._focus) if owner}
        # "Gout occurs in people with kidney disease" does not make gout a sign of it.
        items = [
            item
            for item in subject.items
            if item.span.concept.kind == "finding" or item.span.concept.id not in focus
        ]
        self._apply(
            Frame("comorbidity" if clause.link == "sign of" else "symptom", owners, denied=denied), items
        )

    def _occurs(self, clause: Clause, denied: bool) -> None:
        subject = clause.subject
        conditions = [*subject.conditions, *clause.object.conditions]
        placed = self._named(conditions)
        exposed = any(span.concept.kind == "exposure" for span in conditions)
        if self._section in _CAUSAL_SECTIONS or exposed or ("after treatment" in self._flags and not placed):
            return
        clinical = self._section in _CLINICAL_SECTIONS
        accompanying = [Item(span) for span in clause.object.conditions if span.concept.kind == "finding"]
        items = [item for item in subject.items if clinical or item.span.concept.kind == "finding"]
        strength = STATED if clinical or placed or self._section == "" else IMPLIED
        kind = "complication" if self._section == "complications" else "symptom"
        self._apply(Frame(kind, placed or self._focus, strength, denied), items)
        if items and not denied:
            self._apply(Frame(kind, placed or self._focus, IMPLIED), accompanying)

    def _in_passing(self, clause: Clause) -> None:
        """In a section on symptoms, "the rash spreads to the trunk" says that there is a rash."""
        subject, target = clause.subject, clause.object
        if subject.conditions or target.conditions or clause.parent or "after treatment" in self._flags:
            return
        owners = [owner for owner in self._owners[id(clause)] if owner.strength >= STATED]
        items = target.items if owners and clause.link == "verb" and self._section in ("symptoms", "") else []
        if self._section == "symptoms" and not any(owner.span for owner in owners):
            owners, items = self._focus, [*subject.items, *items]
        findings = [item for item in items if item.span.concept.kind == "finding" and not item.denied]
        self._apply(Frame("symptom", owners, IMPLIED), findings)

    def _subject_owners(self, clause: Clause) -> list[Owner]:
        subject = clause.subject
        if clause.parent and self._describes_subject(clause):
            return self._owners.get(id(clause.parent), [])
        if subject.header:
            return self._header_owners(subject, self._focus)
        heads = [item.span for item in subject.items if not item.example]
        if subject.head == "mention" and (named := self._named(heads)):
            return named
        if subject.conditions and not clause.parent:
            if named := self._named(subject.conditions):
                plain = subject.head in ("patient", "exam", "", "self")
                return named if plain else [replace(owner, strength=IMPLIED) for owner in named]
            if any(span.concept.kind == "exposure" for span in subject.conditions):
                return []
        if subject.head == "pronoun":
            antecedent = self._focus[0] if clause.after_turn and self._focus else self._setting.antecedent
            if antecedent and subject.head_atom and subject.head_atom.text in ("it", "they"):
                return [replace(antecedent, reference=subject.head_atom)]
        elif subject.head in ("self", "patient", "exam") or (not subject.head and not clause.parent):
            return [replace(owner, reference=subject.self_atom) for owner in self._focus]
        if any(span.concept.kind == "exposure" for span in heads):
            return []
        return [replace(owner, strength=IMPLIED) for owner in self._focus]

    def _describes_subject(self, clause: Clause) -> bool:
        """True of "that causes" in "gout is a form of arthritis that causes pain"."""
        parent = clause.parent
        while parent is not None and parent.link != "is" and parent.parent is not None:
            if parent.link in ("causes", "shows") and parent.object.items:
                return False
            parent = parent.parent
        return (
            parent is not None and parent.link == "is" and not (parent.subject.header or parent.object.header)
        )

    def _causing(self, clause: Clause, owners: list[Owner]) -> list[Owner]:
        """What a disease's own manifestation causes follows from the disease too."""
        outer = self._frames.get(id(clause.parent)) if clause.parent else None
        if outer and outer.kind in ("symptom", "effect", "complication", "comorbidity") and not outer.denied:
            chained = [replace(owner, strength=min(owner.strength, outer.strength)) for owner in outer.owners]
            return [*chained, *(owner for owner in owners if owner.span)]
        if any(owner.strength >= STATED for owner in owners):
            return owners
        describes_the_disease = self._section in ("symptoms", "complications", "mechanism", "")
        return owners if describes_the_disease and not outer else []

    def _may_show(self, clause: Clause) -> bool:
        known = clause.subject.head in ("patient", "exam", "self", "header") or any(
            owner.strength >= STATED for owner in self._owners[id(clause)]
        )
        return known or self._section in _CLINICAL_SECTIONS or (clause.link == "shows" and not self._section)

    def _header_owners(self, argument: Argument, default: list[Owner]) -> list[Owner]:
        causal = argument.header in ("cause", "risk")
        named = self._named(argument.owners, findings_too=causal)
        if named or (argument.owners and causal):
            return named
        if not argument.owners and (named := self._named(argument.conditions)):
            return [] if causal else named
        if argument.foreign_owner:
            return [] if causal else [replace(owner, strength=IMPLIED) for owner in default]
        return [replace(owner, reference=argument.self_atom) for owner in default]

    def _object_owners(self, target: Argument) -> list[Owner]:
        text = target.head_atom.text if target.head_atom else ""
        if target.head == "self" or text in ("it", "this") or fold(text) in forms_of("recurrence"):
            return [replace(owner, reference=target.head_atom) for owner in self._focus_for_reference()]
        return self._named(item.span for item in target.items if not item.denied)

    def _focus_for_reference(self) -> list[Owner]:
        return [self._setting.focus] if self._setting.focus else []

    def _agents(self, clause: Clause) -> list[Item]:
        """The subject as things that act, with "it" read as the disease in focus."""
        subject = clause.subject
        if (clause.parent and self._describes_subject(clause)) or subject.head in ("self", "pronoun"):
            atom = subject.head_atom or clause.link_atom
            owners = [owner for owner in self._owners[id(clause)] if owner.strength >= STATED]
            return [
                Item(owner.span or Span(atom.first, atom.stop, owner.concept)) for owner in owners if atom
            ]
        return subject.items if not subject.header else [item for item in subject.items if item.example]

    def _groups(self, argument: Argument) -> list[Item]:
        """Reads "women" as the risk factor of being female, unless the text narrows it."""
        if (
            argument.conditions
            or argument.items
            or len(argument.groups) != 1
            or argument.head_atom is not argument.groups[0]
        ):
            return []
        atom = argument.groups[0]
        if argument.last is not atom:
            return []
        concept = self._lexicon.link(_GROUPS[atom.text]) if atom.text in _GROUPS else None
        return [Item(Span(atom.first, atom.stop, concept))] if concept else []

    @staticmethod
    def _named(spans: Iterable[Span], *, findings_too: bool = False) -> list[Owner]:
        kinds = ("disease", "finding") if findings_too else ("disease",)
        return [
            Owner(span.concept, NAMED, span=span)
            for span in spans
            if span.concept.kind in kinds and not _is_generic(span)
        ]

    def _apply(self, frame: Frame, items: Iterable[Item], atoms: Sequence[Atom] = ()) -> None:
        if self._flags & {"doubt", "protective"}:
            return
        follows = frame.kind not in _RELATIONS
        if follows and "treatment" in self._flags and not frame.denied:
            return
        owners = [owner for owner in frame.owners if self._may_own(owner, frame)]
        if follows and atoms and owners and not frame.denied:
            self.reading.stretches.append((replace(frame, owners=owners), list(atoms)))
        for item in items:
            for owner in owners:
                self._claim(frame, owner, item)

    def _may_own(self, owner: Owner, frame: Frame) -> bool:
        if "differential" in self._flags:
            return False
        if self._section in ("differential", "treatment") or "search" in self._flags:
            return owner.span is not None and frame.strength > IMPLIED
        return True

    def _claim(self, frame: Frame, owner: Owner, item: Item) -> None:
        concept, span, kind = item.span.concept, item.span, frame.kind
        strength, denied = min(frame.strength, owner.strength), frame.denied or item.denied
        if kind not in _RELATIONS:
            if item.history and concept.kind != "finding":
                kind, strength = "risk", IMPLIED
            elif concept.kind == "exposure" or (
                kind == "comorbidity" and self._section in _CAUSAL_SECTIONS and concept.kind == "disease"
            ):
                return
            elif kind == "comorbidity" and concept.kind == "disease" and not concept.phenotype:
                strength = IMPLIED
        claims = self.reading.claims
        claims.append(Claim(concept, owner, kind, strength, denied, span.first, span.stop))
        # Between two diseases, a causal claim says something of each.
        if concept.kind == "disease" and not denied and strength >= STATED and kind in _CONVERSE:
            converse, at_most = _CONVERSE[kind]
            other = Owner(concept, NAMED, span=span, named_at=owner.named_at)
            claims.append(
                Claim(owner.concept, other, converse, min(strength, at_most), False, span.first, span.stop)
            )


def _is_generic(span: Span) -> bool:
    """True of a bare "infection" or "tumor", which names no other disease than the one in focus."""
    return span.concept.vague and span.stop - span.first == 1


def _is_meant(owner: Owner, subject: Argument) -> bool:
    """Whether the subject is the owner itself, or may be, rather than some part or effect of it."""
    return owner.strength >= STATED or (subject.head_atom is not None and subject.head_atom.text == "it")
