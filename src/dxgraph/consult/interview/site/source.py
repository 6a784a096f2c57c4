"""Fits a site's interviews, or opens what a workspace has learnt of them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from dxgraph.consult.interview.history import History
from dxgraph.consult.interview.knowledge import View
from dxgraph.consult.interview.site.model import METHOD, Model, fitted, is_usable
from dxgraph.consult.interview.site.view import SiteView
from dxgraph.kb.bank_files import Arrays
from dxgraph.kb.interview_bank import InterviewBank
from dxgraph.kb.workspace import Workspace
from dxgraph.language.chinese import is_chinese
from dxgraph.schema.errors import InputError
from dxgraph.schema.interviews import InterviewCase

_CHINESE, _ENGLISH = "chinese", "english"


class Site:
    """It has a model for each language, and a patient meets another only for want of their own."""

    def __init__(self, fits: Mapping[str, Arrays]) -> None:
        self._models = [Model(arrays, in_chinese=name == _CHINESE) for name, arrays in sorted(fits.items())]

    @property
    def in_chinese(self) -> bool:
        """Whether most of its interviews are."""
        return max(self._models, key=lambda one: len(one.charts.labels)).in_chinese

    def view(self, history: History) -> View:
        return SiteView(max(self._models, key=lambda one: one.in_chinese == history.in_chinese), history)


def fit(cases: Iterable[InterviewCase]) -> Site:
    """In memory: what `learn interviews` would make of them."""
    if site := _site_of({language: fitted(own) for language, own in by_language(cases).items()}):
        return site
    raise InputError("Too few patients share a diagnosis and a finding to learn from", "Give more interviews")


def open_site(workspace: Workspace) -> Site | None:
    """None if it has learnt too little."""
    bank = InterviewBank(workspace)
    return _site_of({language: stored_fit(bank, language) for language in bank.shelves.names()})


def stored_fit(bank: InterviewBank, language: str) -> Arrays:
    """Fits again if the interviews have changed since the last fit. Empty if there are none."""
    if arrays := bank.shelves.fit(language, bank.shelves.edition(language), METHOD):
        return arrays
    cases, edition = bank.edition(language)
    if not cases:
        return {}
    arrays = fitted(cases)
    bank.shelves.keep_fit(language, edition, METHOD, arrays)
    return arrays


def by_language(cases: Iterable[InterviewCase]) -> dict[str, list[InterviewCase]]:
    found = defaultdict(list)
    for case in cases:
        found[language_of(case)].append(case)
    return dict(found)


def language_of(case: InterviewCase) -> str:
    told = case.opening
    words = (told.text, *told.present, *told.absent, *case.hidden, *case.facts, case.text, *case.diagnoses)
    return _CHINESE if is_chinese(" ".join(words)) else _ENGLISH


def _site_of(fits: Mapping[str, Arrays]) -> Site | None:
    usable = {language: arrays for language, arrays in fits.items() if is_usable(arrays)}
    return Site(usable) if usable else None
