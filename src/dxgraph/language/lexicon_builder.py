"""Builds the lexicon from vocabularies and the corpus's own titles and synonyms."""

import functools
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from dxgraph.ingest.obo import builtin_hpo_path, read_obo
from dxgraph.language.abbreviations import common_abbreviations, looks_abbreviated
from dxgraph.language.casing import in_sentence_case, ordinary_words
from dxgraph.language.lexicon import CONCEPTS, NAMES, TOPICS, LexiconTables, is_vague
from dxgraph.language.titles import may_name_one_disease, parse_title
from dxgraph.language.tokens import name_words
from dxgraph.language.vocabulary import (
    CORPUS_SYNONYM,
    LABEL,
    TITLE,
    Draft,
    Drafts,
    key_and_form,
    merge_vocabularies,
    names_a_disease,
    nested,
)
from dxgraph.schema.ids import phrase_id


@dataclass(frozen=True)
class CorpusTitle:
    """`clinical` says that some passage under the title speaks of symptoms."""

    title: str
    synonyms: tuple[str, ...]
    clinical: bool


@functools.cache
def _built_in_hpo() -> pa.Table:
    return read_obo(builtin_hpo_path())


def build_lexicon(vocabularies: Sequence[pa.Table], titles: Sequence[CorpusTitle]) -> LexiconTables:
    """A vocabulary's term replaces the built-in HPO's term with the same id."""
    drafts = merge_vocabularies([_built_in_hpo(), *vocabularies])
    topics = _add_titles(drafts, sorted(titles, key=lambda title: title.title))
    current = {alias: draft.id for draft in drafts.by_id.values() for alias in sorted(draft.aliases)}
    current |= {id: id for id in drafts.by_id}
    concepts, names = [], set()
    ordinary = ordinary_words(
        name for draft in drafts.by_id.values() for name, rank in draft.names.items() if rank != TITLE
    )
    for id, draft in sorted(drafts.by_id.items()):
        usable = {
            name: rank for name, rank in draft.names.items() if not _lists_concepts(drafts, draft, name)
        }
        for name, rank in usable.items():
            names.update((*key_and_form(variant), id, rank) for variant in _variants(name))
        concepts.append(
            {
                "id": id,
                "name": draft.name if draft.built_in else in_sentence_case(draft.name, ordinary),
                "kind": draft.kind,
                "phenotype": draft.phenotype,
                "vague": not draft.built_in and _is_grouping(draft),
                "parents": sorted({current[parent] for parent in draft.parents if parent in current} - {id}),
                "aliases": sorted(draft.aliases - {id}),
                "synonyms": sorted(set(usable) - {draft.name}),
            }
        )
    ordered = sorted(names, key=lambda name: (name[0], name[3], name[1], name[2]))
    return LexiconTables(
        pa.Table.from_pylist(concepts, CONCEPTS),
        pa.table(list(zip(*ordered, strict=True)), schema=NAMES),
        pa.table([list(topics), [draft.id for draft in topics.values()]], schema=TOPICS),
    )


def _is_grouping(draft: Draft) -> bool:
    if draft.name.lower().startswith(("abnormality of", "aplasia/hypoplasia")) or draft.name.lower().endswith(
        (" morphology", " physiology")
    ):
        return True
    lone_words = [
        name for name in draft.names if " " not in name and draft.kind == "disease" and not draft.phenotype
    ]
    return any(is_vague(key_and_form(name)[0].split()) for name in (draft.name, *lone_words))


def _variants(name: str) -> set[str]:
    """Texts say "elevated ferritin" for HPO's "Elevated circulating ferritin concentration"."""
    return {name, name.removesuffix(" concentration")} if name.count(" ") > 1 else {name}


def _lists_concepts(drafts: Drafts, draft: Draft, name: str) -> bool:
    """True of "Nausea and vomiting", which must be read as two findings."""
    for joint in (" and ", " or ", "/"):
        if joint in name and draft.kind == "finding" and not draft.built_in:
            return all(drafts.claimants(part) for part in name.split(joint))
    return False


def _add_titles(drafts: Drafts, titles: Sequence[CorpusTitle]) -> dict[str, Draft]:
    """Links each title to a concept, making a disease of it where the vocabularies have none."""
    by_key: dict[str, list[CorpusTitle]] = defaultdict(list)
    for title in titles:
        by_key[key_and_form(_title_name(title))[0]].append(title)
    by_key.pop("", None)
    other_names = {key: _other_names(group) for key, group in by_key.items()}
    linked = {key: drafts.owner(_title_name(group[0])) for key, group in by_key.items()}
    through_synonyms = {
        key: _only_disease_among(drafts, _title_name(by_key[key][0]), other_names[key])
        for key, draft in linked.items()
        if draft is None
    }
    topics: dict[str, Draft] = {}
    for key, group in by_key.items():
        name = min(map(_title_name, group), key=lambda name: (sum(map(str.isupper, name)), name))
        draft = linked[key] or through_synonyms[key]
        clinical = any(title.clinical for title in group)
        if draft is None and may_name_one_disease(name) and (clinical or names_a_disease(name)):
            draft = drafts.new(phrase_id(key), name, "disease")
        if draft is None:
            continue
        if draft.kind == "finding" and not draft.built_in and clinical and may_name_one_disease(draft.name):
            draft.kind = "disease"
        draft.aliases.add(phrase_id(key))
        if linked[key] is None and _is_specific(name):
            drafts.add_name(draft, name, TITLE)
        topics.update({title.title: draft for title in group})
    claims = Counter(key_and_form(name)[0] for names in other_names.values() for name in names)
    for key, group in by_key.items():
        for name in other_names[key] if group[0].title in topics else ():
            unclaimed = claims[key_and_form(name)[0]] == 1 and not drafts.claimants(name)
            if unclaimed and _is_specific(name) and not nested(name, _title_name(group[0])):
                drafts.add_name(topics[group[0].title], name, CORPUS_SYNONYM)
    _name_as_titled(topics)
    return topics


def _title_name(title: CorpusTitle) -> str:
    name = parse_title(title.title).name
    return common_abbreviations()[name].long_form if name in common_abbreviations() else name


def _other_names(group: Sequence[CorpusTitle]) -> list[str]:
    names = (name for title in group for name in (*parse_title(title.title).other_names, *title.synonyms))
    return sorted(
        {key_and_form(name)[0]: name for name in sorted(names) if not looks_abbreviated(name)}.values()
    )


def _is_specific(name: str) -> bool:
    """Publishers list related topics among their synonyms; a lone everyday word is usually one."""
    words = name_words(name)
    medical = bool(words) and words[-1].head.endswith("term")
    return (
        medical or names_a_disease(name) or (len(words) > 1 and not is_vague(key_and_form(name)[0].split()))
    )


def _only_disease_among(drafts: Drafts, name: str, synonyms: Sequence[str]) -> Draft | None:
    """The disease that a title's synonyms name, if they agree and it is no parent or subtype."""
    owners = {owner for synonym in synonyms if (owner := drafts.owner(synonym))}
    if len(owners) != 1:
        return None
    owner = owners.pop()
    if owner.kind != "disease" or any(nested(name, other) for other in owner.names):
        return None
    return owner


def _name_as_titled(topics: dict[str, Draft]) -> None:
    """Shows a concept under the name that articles use, where none uses the vocabulary's label."""
    keys: dict[Draft, Counter[str]] = defaultdict(Counter)
    for title, draft in topics.items():
        keys[draft][key_and_form(parse_title(title).name)[0]] += 1
    for draft, used in keys.items():
        titled = [name for name in sorted(draft.names) if key_and_form(name)[0] in used]
        if titled and not draft.built_in and key_and_form(draft.name)[0] not in used:
            draft.name = min(
                titled,
                key=lambda name: (draft.names[name] != LABEL, -used[key_and_form(name)[0]], "," in name),
            )
