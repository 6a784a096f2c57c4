"""The stage that gives the graph's diseases their departments, without any imported table."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from dxgraph.kb.workspace import read_shard
from dxgraph.language.departments.classes import Classifier
from dxgraph.language.departments.clues import FAIR, Clue, chosen, strongest
from dxgraph.language.departments.definitions import OPENING_CHARS, OPENS_WITH_DEFINITION, defined_as
from dxgraph.language.departments.referrals import MENTIONS_SPECIALIST, referred_to
from dxgraph.language.departments.tree import department
from dxgraph.language.lexicon import Concept, Lexicon
from dxgraph.language.sections import reference_section
from dxgraph.schema.triples import TREATED_IN
from dxgraph.workers.resources import Resources

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\bDr\.)(?<!\bSt\.)\s+(?:\[\d+\]\s*)*(?=[A-Z-])|\n\s*")
_LONGEST_QUOTE = 600
_OPENING_SENTENCES = 2


def built_departments(resources: Resources, passage_shards: Sequence[Path], nodes: Path) -> tuple[pa.Table]:
    """`TREATED_IN` for the diseases among `nodes`, each one's best department first."""
    lexicon = resources.lexicon
    named = read_shard(nodes, ["label", "id"])
    ids = sorted(named.filter(pc.equal(named["label"], "Disease"))["id"].to_pylist())
    said: dict[str, list[Clue]] = {}
    for path in passage_shards:
        for disease, clues in _corpus_clues(lexicon, path):
            said[disease] = strongest([*said.get(disease, ()), *clues])
    return (departments_of(lexicon, ids, said),)


def departments_of(lexicon: Lexicon, ids: Iterable[str], said: Mapping[str, Sequence[Clue]]) -> pa.Table:
    """`TREATED_IN` for those of these diseases that the lexicon has. `said` are the corpus's clues, by id."""
    classifier = Classifier(lexicon)

    def own_clues(disease: Concept) -> list[Clue]:
        return [*said.get(disease.id, ()), *classifier.clues(disease)]

    def departments(disease: Concept) -> dict[str, list[Clue]]:
        clues = own_clues(disease)
        if found := chosen(clues):
            return found
        for parent in classifier.inside(disease.name):
            if inherited := chosen(own_clues(parent)):
                return chosen([*clues, Clue(next(iter(inherited)), FAIR, "name", parent.name)])
        return {}

    rows = [
        {"disease": id, "department": department(specialty).id, "origins": list(map(_origin, clues))}
        for id in ids
        if id in lexicon.concepts
        for specialty, clues in departments(lexicon.concepts[id]).items()
    ]
    return pa.Table.from_pylist(rows, TREATED_IN)


def _corpus_clues(lexicon: Lexicon, shard: Path) -> Iterator[tuple[str, list[Clue]]]:
    passages = read_shard(shard, ["id", "source", "title", "section", "text"])
    refers = pc.match_substring_regex(passages["text"], MENTIONS_SPECIALIST)
    defines = pc.match_substring_regex(
        pc.utf8_slice_codeunits(passages["text"], 0, OPENING_CHARS), OPENS_WITH_DEFINITION
    )
    marked = passages.append_column("refers", refers).append_column("defines", defines)
    for row in marked.filter(pc.or_(refers, defines)).to_pylist():
        disease = lexicon.topic(row["title"])
        if disease and (clues := list(_passage_clues(lexicon, disease, row))):
            yield disease.id, clues


def _passage_clues(lexicon: Lexicon, disease: Concept, passage: Mapping[str, Any]) -> Iterator[Clue]:
    section = reference_section(passage["section"])
    if section in ("differential", "complications"):
        return
    sentences = _SENTENCE_END.split(passage["text"], 0 if passage["refers"] else _OPENING_SENTENCES)
    for at, quote in enumerate(map(str.strip, sentences)):
        if len(quote) > _LONGEST_QUOTE:
            continue
        found = list(referred_to(quote, disease.name)) if passage["refers"] else []
        if at < _OPENING_SENTENCES and passage["defines"]:
            found += defined_as(quote, passage["title"], disease, lexicon)
        for specialty, weight in found:
            yield Clue(
                specialty, weight, "corpus", "", passage["source"], passage["title"], passage["id"], quote
            )


def _origin(clue: Clue) -> dict[str, Any]:
    fields = {name: value for name, value in vars(clue).items() if name not in ("specialty", "weight")}
    return {**fields, "file": "", "rows": []}
