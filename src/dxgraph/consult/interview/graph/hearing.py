"""Reads an interview in English as one case, a remark at a time."""

import bisect
import functools
import itertools
from dataclasses import dataclass, replace

import numpy as np

from dxgraph.consult.atlas import Atlas
from dxgraph.consult.case import Case, Clue, read_case
from dxgraph.consult.differential import Evidence
from dxgraph.consult.interview.graph.inquiry import Heard
from dxgraph.consult.interview.graph.network import asked_by
from dxgraph.consult.interview.graph.remarks import REMARKS_KEPT, Remark, remarks_in
from dxgraph.consult.interview.graph.repertoire import Repertoire
from dxgraph.consult.interview.graph.topics import finely, meant_by
from dxgraph.consult.interview.history import History
from dxgraph.consult.symptoms.complaint import Told, told_in
from dxgraph.consult.terms import terms_in
from dxgraph.language.complaints.glossary import Dictionary
from dxgraph.language.records.demographics import OLDER_FROM, Patient
from dxgraph.schema.results import Concept
from dxgraph.schema.visits import Visit


@dataclass(frozen=True)
class Transcript:
    """The `case` has a line for each remark. `told` is the same in the glossary's notions."""

    remarks: list[Remark]
    starts: list[int]
    case: Case
    told: list[Told]

    def remark_at(self, offset: int) -> Remark:
        return self.remarks[bisect.bisect_right(self.starts, offset) - 1]


class Hearing:
    def __init__(self, atlas: Atlas, repertoire: Repertoire) -> None:
        self._atlas, self._network = atlas, repertoire.network
        network = self._network
        support = np.bincount(network.finding, network.strength, len(network.ids))
        best_last = np.argsort(support, kind="stable").tolist()
        best_last += [one.finding for one in reversed(repertoire.topics) if one.finding is not None]
        plain = ((network.meanings[one], one) for one in best_last)
        self._by_meaning = {asked_by(meaning): one for meaning, one in plain if meaning.signs}
        self._read = functools.lru_cache(REMARKS_KEPT)(self._read_anew)

    def transcript(self, history: History) -> Transcript:
        remarks = list(remarks_in(history))
        starts = list(itertools.accumulate((len(one.text) + 1 for one in remarks), initial=0))
        whole, told = Case("\n".join(one.text for one in remarks), _patient(history.opening)), []
        for remark, by in zip(remarks, starts, strict=False):
            case, own = self._read(remark.text, remark.is_present, remark.finding)
            told += own
            whole.present.extend(replace(one, start=one.start + by, end=one.end + by) for one in case.present)
            whole.denied.extend(replace(one, start=one.start + by, end=one.end + by) for one in case.denied)
            whole.phrases.extend(
                [replace(one, start=one.start + by, end=one.end + by) for one in phrase]
                for phrase in case.phrases
            )
        return Transcript(remarks, starts, whole, told)

    def heard(self, transcript: Transcript, evidence: list[Evidence]) -> tuple[Heard, Heard]:
        """What is present, and what is denied."""
        case, told, number = transcript.case, transcript.told, self._network.number
        present = {number[id] for clue in case.present for id in clue.concepts if id in number}
        present |= {one.finding for one in evidence if one.kind == "paraphrases" and one.finding is not None}
        denied = {number[id] for clue in case.denied for id in clue.concepts[:1] if id in number}
        named = (case.text[one.start : one.end] for one in case.present if one.concepts)
        return (
            Heard(present, {one.meaning for one in told if one.weight > 0} | set(map(meant_by, named))),
            Heard(
                denied,
                {one.meaning for one in told if one.weight < 0}
                | {self._network.meanings[one] for one in denied},
            ),
        )

    def _read_anew(
        self, text: str, is_present: bool | None, finding: Concept | None
    ) -> tuple[Case, list[Told]]:
        if finding and finding.id in self._network.number:
            case = Case(text, Patient(None, None, {}), [Clue(0, len(text), (finding.id,), terms_in(text))])
            told = [Told(text, 0, len(text), meant_by(text), 1, None)]
        else:
            case, told = read_case(self._atlas.lexicon, text), told_in(Visit(text), Dictionary())
            told = [replace(one, meaning=finely(one.meaning, one.text)) for one in told]
            self._add_lay_words(case, told)
        if is_present is False:
            return Case(text, case.patient, denied=case.present), [replace(one, weight=-1) for one in told]
        return case, told

    def _add_lay_words(self, case: Case, told: list[Told]) -> None:
        """Words such as "my tummy hurts" name no finding, but mean one."""
        findings = self._atlas.findings
        clues = (*case.present, *case.denied)
        named = [one for one in clues if one.concepts and one.concepts[0] in findings.number]
        for one in told:
            finding = self._by_meaning.get(asked_by(one.meaning))
            if finding is None and one.weight > 0:
                finding = self._by_meaning.get(one.meaning.core)
            start, end = one.start or 0, one.end or 0
            is_named = any(clue.start <= start and end <= clue.end for clue in named)
            if finding is not None and abs(one.weight) == 1 and not is_named:
                clue = Clue(start, end, (findings.ids[finding],), terms_in(findings[finding].name))
                (case.present if one.weight > 0 else case.denied).append(clue)


def _patient(opening: Visit) -> Patient:
    age = None if opening.age is None else int(opening.age)
    traits = [f"{opening.sex} sex"] * bool(opening.sex) + ["older age"] * ((age or 0) >= OLDER_FROM)
    return Patient(age, opening.sex, dict.fromkeys(traits, (0, 0)))
