"""Turns the clauses of a reference sentence into claims, with one rule for each kind of linking verb."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from dxgraph.language.lexicon import Lexicon
from dxgraph.language.matching import Span
from dxgraph.language.phrases import unlisted_phrase
from dxgraph.language.reference.arguments import Argument, Item, before_comma, unlisted
from dxgraph.language.reference.atoms import Atom
from dxgraph.language.reference.clauses import Clause
from dxgraph.language.reference.descriptions import described
from dxgraph.language.reference.frames import IMPLIED, LEADS_TO, STATED, Frame, Owner, Setting, sure
from dxgraph.language.reference.ledger import Ledger
from dxgraph.language.reference.owners import Owners, describes_subject
from dxgraph.language.reference.passing import in_passing
from dxgraph.language.tokens import Tokens
from dxgraph.language.wordlists import equivalents, phrases

_GROUPS = equivalents("spelling", "group")
_SECTION_KINDS = {"symptoms": "symptom", "complications": "complication", "causes": "cause", "": "labelled"}
_LEADING_REASONS = frozenset({"due", "because", "owing", "as"})
_SYSTEMS = phrases("reference_words", "system")
_TELLS_OF_SUBJECT = frozenset({"is", "verb", "shows", "has", "causes", "associated"})
_RATES = frozenset({"incidence", "prevalence"})
_SOME = frozenset({"some", "many", "most", "few", "other", "of", "certain"})
_SETS_SUBJECT = frozenset({"shows", "is", "has", "causes", "caused by", "include", "verb"})


class ClaimReader:
    """Reads one sentence. Each rule makes the claims that run from a clause's subject, and returns the
    frame for its object's items.

    `open_frame` applies to a list that follows, `announced` to a later "these include", and `subject` holds
    the diseases that the sentence is about by name.
    """

    def __init__(self, lexicon: Lexicon, tokens: Tokens, setting: Setting) -> None:
        self._lexicon, self._tokens, self._setting = lexicon, tokens, setting
        self._owners = Owners(setting, tokens.words)
        self._frames: dict[int, Frame | None] = {}
        self._is_one_clause = False
        self.ledger = Ledger(setting)
        self._apply = self.ledger.apply
        self.open_frame: Frame | None = None
        self.announced: Frame | None = None
        self.subject: list[Owner] = []

    def read(self, clauses: Sequence[Clause]) -> None:
        self._is_one_clause = len(clauses) == 1 and not clauses[0].is_denial
        for clause, following in itertools.zip_longest(clauses, clauses[1:]):
            if following and _is_criterion(clause, following):
                continue
            frame = self._condition(clause) if clause.conditional else self._clause(clause)
            self._owners.leave(clause)
            self._frames[id(clause)] = frame
            if frame or not clause.parent:
                self.open_frame = frame

    def read_item(self, frame: Frame, clause: Clause) -> bool:
        """Reads a list item under its lead-in's frame. False if it is a sentence that says more."""
        if clause.link in ("absent", "rare") or clause.denied:
            return False
        predicate = clause.link in ("has", "is", "shows") and clause.subject.head in ("", "patient")
        argument = clause.object if predicate else clause.subject
        if frame.kind == "risk":
            self._apply(frame, [*map(Item, argument.conditions), *self._groups(argument)])
        self._apply(frame, argument.items, clause.object_atoms if predicate or not clause.link else ())
        if not clause.link:
            self._apply_unlisted(frame, argument)
            self._apply_described(frame, argument)
        return (predicate or not clause.link) and not clause.subject.header

    def read_in_passing(self, atoms: Sequence[Atom], clause: Clause) -> None:
        """Claims what a sentence only names. `clause` is its first."""
        focus = self._setting.focus
        if focus and (not self.subject or self._owners.is_focus([focus])):
            claimed = {claim.finding.id for claim in self.ledger.claims}
            items = [
                Item(span) for span in in_passing(self._setting, atoms) if span.concept.id not in claimed
            ]
            # In a section on symptoms, to make a finding the subject is to state it.
            if items and clause.link in _TELLS_OF_SUBJECT and self._owners.is_own_finding(clause):
                subjects = [item.span for item in clause.subject.items if not item.example]
                self._apply(
                    Frame("comorbidity", [focus], STATED), [one for one in items if one.span in subjects]
                )
                items = [item for item in items if item.span not in subjects]
            self._apply(Frame("passing", [focus], IMPLIED), items)

    def section_frame(self) -> Frame | None:
        """What a list says when only its section does."""
        kind = _SECTION_KINDS.get(self._setting.section)
        return Frame(kind, self._owners.focus, IMPLIED) if kind else None

    def _clause(self, clause: Clause) -> Frame | None:
        subject, target = clause.subject, clause.object
        if clause.is_denial and self._is_of_some_patients(subject):
            return None
        owners = self._owners.of_subject(clause)
        named = [owner for owner in owners if owner.span]
        if named and not clause.parent and clause.link in _SETS_SUBJECT:
            self.subject = self.subject or named
            if subject.header != "cause" and not (clause.link == "is" and target.header):
                self._owners.turn_to(named)
        if not clause.parent and clause.link not in ("absent", "rare") and not clause.denied:
            self._examples_of_subject(clause, owners)
        frame = _RULES.get(clause.link, ClaimReader._no_relation)(self, clause, owners)
        if frame is None and target.header and not clause.denied:
            frame = self._examples_of_object(target, owners)
        if frame is None:
            return None
        if (target.header or target.general) and not (clause.denied or target.denied):
            self.announced = frame
        if clause.is_denial:
            frame = replace(frame, denied=True)
        self._apply(frame, target.items, clause.object_atoms)
        if len(target.items) > 1:
            self._apply_unlisted(frame, target)
        if clause.link == "shows" or subject.header or (clause.link == "has" and owners == sure(owners)):
            self._apply_described(frame, target)
        return frame

    def _is_of_some_patients(self, subject: Argument) -> bool:
        """That some patients lack a finding denies nothing of the disease."""
        atom = subject.head_atom
        if atom is None or subject.head != "patient":
            return atom is None
        before = self._tokens.words[max(0, atom.first - 3) : atom.first]
        return not (subject.conditions or atom.text in ("you", "patients", "people")) or any(
            word.number or word.lower in _SOME for word in before
        )

    def _examples_of_subject(self, clause: Clause, owners: list[Owner]) -> None:
        """ "Symptoms such as fever may follow", whatever the verb."""
        if clause.subject.owners and any(atom.kind == "semicolon" for atom in clause.subject.atoms):
            return  # "signs of injury; rashes, such as ..." lists more than one thing's signs
        if frame := self._header_frame(clause.subject, owners):
            self.announced = frame
            items = [
                *clause.subject.items,
                *(clause.object.items if clause.link in ("occurs", "verb") else ()),
            ]
            self._apply(frame, [item for item in items if item.example])

    def _examples_of_object(self, target: Argument, owners: list[Owner]) -> Frame | None:
        """ "... distinctive features, including ...", whatever the verb."""
        if not all(item.example for item in target.items):
            return None
        default = sure(owners) or self._owners.implied_focus()
        return self._header_frame(target, self._owners.of_header(target, default))

    def _condition(self, clause: Clause) -> Frame | None:
        """ "If you have gout, ..." sets the disease; "see a doctor if you have:" opens a list of symptoms."""
        mentioned = [item.span for item in (*clause.subject.items, *clause.object.items)]
        diseases = self._owners.named(mentioned)
        if diseases or any(span.concept.kind == "exposure" for span in mentioned):
            self._owners.turn_to(diseases)
        if clause.object.header == "symptom":
            return Frame("symptom", self._owners.focus)
        opens_list = not mentioned and self._setting.section == "symptoms" and clause.link != "verb"
        return Frame("symptom", self._owners.focus, IMPLIED) if opens_list else None

    def _header_frame(self, argument: Argument, owners: list[Owner]) -> Frame | None:
        atom = argument.header_atom
        if atom is None:
            if not argument.general or self._setting.is_causal:
                return None
            return Frame("symptom", self._owners.named(argument.conditions) or self._owners.focus)
        lone_risk = argument.header == "risk" and atom.stop - atom.first == 1
        if lone_risk:  # "the risk is high", "risks include bleeding"
            return Frame("trigger", owners) if atom.text.startswith("trigger") else None
        return Frame(argument.header, owners)

    def _described(self, clause: Clause, owners: list[Owner]) -> Frame | None:
        """In a text on one disease, "the rash spreads to the trunk" and no more than that states a rash."""
        subject, words = clause.subject, self._tokens.words
        if not self._is_one_clause or subject.head != "mention" or subject.conditions:
            return None
        said = [
            atom
            for atom in clause.object_atoms
            if atom.kind != "preposition" and not words[atom.first].anatomy
        ]
        plain = len(said) <= 1 and all(atom.kind == "word" for atom in said)
        only_findings = _findings(subject.items) == subject.items
        if plain and only_findings and self._setting.section in ("symptoms", ""):
            self._occurs(clause, owners)
        return None

    def _no_relation(self, clause: Clause, owners: list[Owner]) -> Frame | None:
        return None

    def _verbless(self, clause: Clause, owners: list[Owner]) -> Frame | None:
        subject = clause.subject
        if subject.header:
            return self._header_frame(subject, owners)
        if self._sorts_findings(subject):
            return Frame("symptom", self._owners.focus)
        named = [owner for owner in owners if owner.span]
        label = subject.last and subject.last.kind == "colon" and len(named) == len(subject.items) == 1
        return Frame("labelled", named, IMPLIED) if label and not self._setting.is_causal else None

    def _sorts_findings(self, label: Argument) -> bool:
        """True of "Skin:" and "Cardiac:" where the text describes one disease."""
        setting, words = self._setting, self._tokens.words
        if len(label.atoms) < 2 or label.atoms[-1].kind != "colon" or setting.section != "symptoms":
            return False
        return setting.is_descriptive and all(
            atom.kind == "and"
            or (atom.kind == "word" and (words[atom.first].anatomy or atom.text in _SYSTEMS))
            for atom in label.atoms[:-1]
        )

    def _is(self, clause: Clause, owners: list[Owner]) -> Frame | None:
        subject, target, listing = clause.subject, clause.object, clause.link == "include"
        if subject.header or (subject.general and not clause.parent and (listing or len(target.items) > 1)):
            return self._header_frame(subject, owners)
        if target.header_atom and target.header_atom.text in _RATES:
            return None
        if target.header:
            frame = Frame(target.header, self._owners.of_header(target, self._owners.focus))
            agents = self._owners.agents(clause)
            self._apply(replace(frame, denied=clause.is_denial), agents)
            self._apply_described(replace(frame, denied=clause.is_denial), subject)
            return None if agents else frame
        if clause.parent:
            return self._frames.get(id(clause.parent)) if listing else None
        if subject.head == "patient" and not self._setting.after_treatment:
            self._apply(Frame("comorbidity", owners, denied=clause.is_denial), _findings(target.items))
            return Frame("comorbidity", owners, IMPLIED) if self._setting.is_clinical else None
        if not (listing or clause.is_denial or self._frames) and self._owners.is_part_of_focus(clause):
            self._apply(Frame("symptom", owners), _findings(target.items))
        announced = self.announced or self._setting.announced
        if announced and (not subject.head or (subject.head == "pronoun" and listing)):
            return announced
        if not listing and target.head in ("", "word") and len(clause.object_atoms) < 2:  # no definition
            return self._described(clause, owners)
        unnamed = listing and not self._setting.is_causal and not any(owner.span for owner in owners)
        return self.section_frame() if unnamed else None

    def _shows(self, clause: Clause, owners: list[Owner]) -> Frame | None:
        subject, target, setting = clause.subject, clause.object, self._setting
        if clause.verb.startswith("develop") and subject.head == "mention" and not target.items:
            return self._occurs(clause, owners)
        outer = self._frames.get(id(clause.parent)) if clause.parent else None
        if outer and outer.kind == "symptom" and clause.verb == "accompanied":
            return outer  # "presents with anemia accompanied by fever" gives anemia no fever
        affected = subject.conditions or subject.self_atom or subject.head_text == "affected"
        if setting.after_treatment and subject.head in ("patient", "") and not affected:
            return None
        known = sure(owners) or subject.head in ("patient", "exam", "self", "header")
        if not (known or setting.is_clinical or (clause.link == "shows" and not setting.section)):
            return None
        own = Frame("comorbidity" if clause.link == "has" else "symptom", owners, denied=clause.is_denial)
        theirs = self._owners.named(target.owners)
        if theirs or target.header in ("cause", "risk"):  # "show fever and signs of sepsis, such as ..."
            if target.header == "symptom":
                self._apply(own, [item for item in target.items if not item.example])
                self._apply(Frame("comorbidity", owners, IMPLIED), map(Item, target.owners))
            if frame := self._header_frame(target, theirs or self._owners.of_header(target, owners)):
                self._apply(frame, [item for item in target.items if item.example])
            return None
        self._apply(own, [*map(Item, target.owners), *_findings(map(Item, target.conditions))])
        return replace(own, kind=target.header) if target.header else own

    def _complicated_by(self, clause: Clause, owners: list[Owner]) -> Frame | None:
        return Frame("complication", owners)

    def _causes(self, clause: Clause, owners: list[Owner]) -> Frame | None:
        target, denied = clause.object, clause.is_denial
        if not target.header:
            kind = "cause" if clause.link == "causes" else "trigger"
            effects = self._owners.of_object(target)
            if clause.parent and clause.parent.link == "include":  # the outer list may go on after a comma
                effects = effects[: before_comma(target, [owner.span for owner in effects])]
            self._apply(Frame(kind, effects, denied=denied), self._owners.agents(clause))
        if not self._owners.named(target.owners):
            self._apply(Frame("effect", owners, denied=denied), map(Item, target.owners))
        outer = self._frames.get(id(clause.parent)) if clause.parent else None
        if outer and outer.kind not in LEADS_TO and not outer.denied:
            # What a disease's own manifestation causes follows from the disease too.
            chained = [owner.at_most(outer.strength) for owner in outer.owners]
            return Frame("effect", [*chained, *(owner.at_most(IMPLIED) for owner in owners if owner.span)])
        descriptive = self._setting.section in ("symptoms", "complications", "mechanism", "")
        unnamed_is_focus = descriptive and not outer and clause.link == "causes"
        return Frame("effect", owners) if sure(owners) or unnamed_is_focus else None

    def _caused_by(self, clause: Clause, owners: list[Owner]) -> Frame | None:
        subject = clause.subject
        if not subject.atoms and not clause.parent and clause.verb in _LEADING_REASONS:
            return None  # "Due to the leak, the heart enlarges" gives no cause of the disease
        if clause.link == "caused by":
            causes = self._owners.of_object(clause.object)
            # Inside a list, what follows the first cause may be the list's next item.
            if clause.parent:
                causes = causes[: before_comma(clause.object, [owner.span for owner in causes[:1]])]
            frame = Frame("effect", causes, denied=clause.is_denial)
            self._apply(frame, subject.items)
        # The subject must be the disease itself, not some part or effect of it.
        meant = (
            [] if subject.head == "exam" else owners if subject.head_text in ("it", "they") else sure(owners)
        )
        if subject.header == "symptom" or (clause.parent and not describes_subject(clause)):
            meant = [owner for owner in meant if owner.span and not subject.header]
        return Frame("cause" if clause.link == "caused by" else "trigger", meant)

    def _raises_risk(self, clause: Clause, owners: list[Owner]) -> Frame | None:
        subject, target, denied = clause.subject, clause.object, clause.is_denial
        unnamed = target.head in ("", "patient")
        at_risk = self._owners.focus if unnamed else self._owners.of_object(target)
        frame = Frame("risk", at_risk, denied=denied)
        factors = [*self._owners.agents(clause), *map(Item, subject.conditions), *self._groups(subject)]
        if factors:
            self._apply(frame, factors)
            self._apply(Frame("complication", sure(owners), IMPLIED, denied), target.items)
            return None
        self._apply(frame, map(Item, target.conditions))
        if (
            subject.head == "patient"
            and target.items
            and not (target.conditions or self._owners.is_focus(at_risk))
        ):
            return Frame("complication", self._owners.focus, IMPLIED)  # "patients are prone to infections"
        return frame if len(target.items) <= 1 else None

    def _more_common_in(self, clause: Clause, owners: list[Owner]) -> Frame | None:
        subject, target = clause.subject, clause.object
        if subject.header == "symptom" or (subject.head == "mention" and not any(one.span for one in owners)):
            return None
        frame = Frame("risk", sure(owners), denied=clause.is_denial)
        self._apply(frame, [*map(Item, target.conditions), *self._groups(target)])
        return frame

    def _associated(self, clause: Clause, owners: list[Owner]) -> Frame | None:
        """An association has no direction, so the section or the kind of item must give one."""
        outer = self._frames.get(id(clause.parent)) if clause.parent else None
        if outer and outer.kind == "symptom":  # "presents with pain associated with nausea"
            return replace(outer, kind="comorbidity")
        theirs = self._owners.of_object(clause.object)
        for diseases, items in ((sure(owners), clause.object.items), (theirs, clause.subject.items)):
            mine = self._owners.is_focus(diseases)
            for item in items:
                kind = item.span.concept.kind
                if kind == "exposure" or (mine and self._setting.is_causal):
                    self._apply(Frame("risk", diseases, IMPLIED, clause.is_denial), [item])
                elif kind == "finding" or (mine and self._setting.is_clinical):
                    plain = (
                        kind == "finding"
                        and mine
                        and diseases is not theirs
                        and self._setting.section == "symptoms"
                    )
                    self._apply(
                        Frame("comorbidity", diseases, STATED if plain else IMPLIED, clause.is_denial), [item]
                    )
        return None

    def _sign_of(self, clause: Clause, owners: list[Owner]) -> Frame | None:
        target = clause.object
        diseases = self._owners.of_conditions(target) or self._owners.of_object(target)
        if not diseases and clause.link == "sign of" and not target.conditions and not target.items:
            return self._occurs(clause, owners)
        focus = {owner.concept.id for owner in (*self._owners.outer_focus, *self._owners.focus)}
        # "Gout occurs in people with kidney disease" does not make gout a sign of it.
        items = [
            item
            for item in clause.subject.items
            if item.span.concept.kind == "finding" or item.span.concept.id not in focus
        ]
        kind = "comorbidity" if clause.link == "sign of" else "symptom"
        self._apply(Frame(kind, diseases, denied=clause.is_denial), items)
        return None

    def _occurs(self, clause: Clause, owners: list[Owner]) -> Frame | None:
        setting = self._setting
        conditions = [*clause.subject.conditions, *clause.object.conditions]
        placed = [*self._owners.of_conditions(clause.subject), *self._owners.of_conditions(clause.object)]
        exposed = any(span.concept.kind == "exposure" for span in conditions)
        if setting.is_causal or exposed or (setting.after_treatment and not placed):
            return None
        items = clause.subject.items if setting.is_clinical else _findings(clause.subject.items)
        if clause.subject.header in LEADS_TO:  # "causes of hoarseness, such as a polyp, may be seen"
            return None
        # Among tests "X is seen" gives a result, where "X may occur" may give a test's harm.
        seen = (
            setting.is_descriptive
            and clause.verb in ("is", "are", "be")
            and self._owners.is_unqualified(clause)
        )
        strength = STATED if setting.is_clinical or placed or seen or not setting.section else IMPLIED
        kind = "complication" if setting.section == "complications" else "symptom"
        denied = clause.is_denial or clause.link == "absent"
        frame = Frame(kind, placed or self._owners.focus, strength, denied)
        self._apply(frame, items)
        if seen and not clause.parent:
            self._apply_described(frame, clause.subject)
        return None

    def _groups(self, argument: Argument) -> list[Item]:
        """Reads "women" as the risk factor of being female, unless the text narrows it."""
        atom = argument.head_atom
        alone = atom is not None and atom is argument.last and argument.groups == [atom]
        concept = self._lexicon.link(_GROUPS[atom.text]) if atom and alone and atom.text in _GROUPS else None
        return [Item(Span(atom.first, atom.stop, concept))] if atom and concept else []

    def _apply_unlisted(self, frame: Frame, argument: Argument) -> None:
        """A short item in a list of findings is one too, though no vocabulary or head word says so."""
        if frame.strength >= STATED and not frame.denied and not argument.general:
            kind = "exposure" if frame.kind in LEADS_TO else "finding"
            spans = (unlisted_phrase(self._lexicon, self._tokens, *item, kind) for item in unlisted(argument))
            self._apply(frame, [Item(span) for span in spans if span])

    def _apply_described(self, frame: Frame, argument: Argument) -> None:
        plain = frame.kind in ("symptom", "comorbidity") and frame.strength >= STATED and not frame.denied
        if plain and argument.item_words and self._setting.section in ("symptoms", "tests", ""):
            spans = described(self._lexicon, self._tokens, argument)
            self._apply(replace(frame, owners=sure(frame.owners)), map(Item, spans))


def _is_criterion(clause: Clause, following: Clause) -> bool:
    """ "You may have anemia if ..." tells how to know a disease, and gives it to no other."""
    diseases = [item.span.concept.kind == "disease" for item in clause.object.items]
    tested = following.conditional and not clause.conditional and clause.link == "has"
    return (
        tested and clause.subject.head == "patient" and not clause.subject.conditions and diseases == [True]
    )


def _findings(items: Iterable[Item]) -> list[Item]:
    return [item for item in items if item.span.concept.kind == "finding"]


_RULES: dict[str, Callable[[ClaimReader, Clause, list[Owner]], Frame | None]] = {
    "": ClaimReader._verbless,
    "verb": ClaimReader._described,
    "is": ClaimReader._is,
    "include": ClaimReader._is,
    "shows": ClaimReader._shows,
    "has": ClaimReader._shows,
    "complicated by": ClaimReader._complicated_by,
    "causes": ClaimReader._causes,
    "triggers": ClaimReader._causes,
    "caused by": ClaimReader._caused_by,
    "triggered by": ClaimReader._caused_by,
    "raises risk": ClaimReader._raises_risk,
    "more common in": ClaimReader._more_common_in,
    "associated": ClaimReader._associated,
    "sign of": ClaimReader._sign_of,
    "points to": ClaimReader._sign_of,
    "occurs": ClaimReader._occurs,
    "absent": ClaimReader._occurs,
}
