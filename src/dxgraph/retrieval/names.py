"""Finds concepts by name, synonym, id or misspelling, by rules that Neo4j's full-text index can follow."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc
import tantivy
from rapidfuzz.distance import OSA

# How many matching concepts, those with the shortest names, are compared with the query name by name.
SHORTLIST = 200

_HAN = "\u3400-\u9fff"
_WORD = re.compile(rf"[{_HAN}]|[^\W_{_HAN}]{{1,60}}")
_POSSESSIVE = re.compile(r"['’]s\b")
_ONE_EDIT_FROM, _TWO_EDITS_FROM = 4, 8
_LONGEST_WHOLE = 100  # Lucene splits a word of more than 255
_HEAP_BYTES = 64_000_000


def words_of(text: str) -> list[str]:
    """Without case, accents, punctuation and "'s". Each Chinese character is a word."""
    if not text.isascii():
        text = "".join(one for one in unicodedata.normalize("NFKD", text) if not unicodedata.combining(one))
    text = text.casefold()
    return _WORD.findall(_POSSESSIVE.sub("", text) if "'" in text or "’" in text else text)


def as_one_word(words: list[str]) -> str:
    """A whole name or id, to look it up by. No other word has an underscore."""
    return ("_" + "_".join(words))[:_LONGEST_WHOLE]


def indexed_words(names: Iterable[str], ids: Iterable[str]) -> str:
    found = {as_one_word(words_of(id)) for id in ids}
    for words in map(words_of, names):
        found.update(words, [as_one_word(words)])
    return " ".join(sorted(found))


def allowed_edits(word: str) -> int:
    """Short words and codes must be typed right, as one edit makes another of them."""
    return (len(word) >= _ONE_EDIT_FROM) + (len(word) >= _TWO_EDITS_FROM) if word.isalpha() else 0


@dataclass(frozen=True)
class NameQuery:
    """Matches a concept that has this whole name or id, or each of these words within its allowed edits."""

    whole: str
    words: list[str]

    @classmethod
    def of(cls, text: str) -> "NameQuery":
        return cls(as_one_word(words_of(text)), words_of(text))

    def whole_only(self) -> "NameQuery":
        return NameQuery(self.whole, [])

    def as_lucene(self) -> str:
        terms = (f"+{word}~{edits}" if (edits := allowed_edits(word)) else f"+{word}" for word in self.words)
        return f"{self.whole} ({' '.join(terms)})" if self.words else self.whole

    def edits_to(self, name: Sequence[str]) -> int | None:
        """The edits that turn the query's words into some of a name's. None if one needs too many."""
        total = 0
        for word in self.words:
            allowed = allowed_edits(word)
            edits = min((OSA.distance(word, other, score_cutoff=allowed) for other in name), default=3)
            if edits > allowed:
                return None
            total += edits
        return total


class NameIndex:
    """In memory, for a store with no full-text index."""

    def __init__(self, concepts: pa.Table) -> None:
        keys = pa.table(
            {
                "of_tables": pc.invert(concepts["has_units"]),  # so that these cannot crowd out the others
                "size": pc.utf8_length(concepts["name"]),
                "id": concepts["id"],
                "kind": concepts["kind"],
            }
        )
        concepts = concepts.take(pc.sort_indices(keys, [(name, "ascending") for name in keys.column_names]))
        builder = tantivy.SchemaBuilder()
        builder.add_text_field("words", tokenizer_name="whitespace", index_option="basic")
        builder.add_text_field("kind", tokenizer_name="raw", index_option="basic")
        builder.add_unsigned_field("row", fast=True)
        self._schema, self._concepts = builder.build(), concepts.drop_columns("words").combine_chunks()
        index = tantivy.Index(self._schema)
        writer = index.writer(_HEAP_BYTES, num_threads=1)
        for row, (words, kind) in enumerate(
            zip(*concepts.select(["words", "kind"]).to_pydict().values(), strict=True)
        ):
            document = tantivy.Document(words=words, kind=kind)
            document.add_unsigned("row", row)
            writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        self._searcher = index.searcher()

    def shortlist(self, query: NameQuery, kinds: Sequence[str]) -> pa.Table:
        must, should, make = tantivy.Occur.Must, tantivy.Occur.Should, tantivy.Query
        named = make.boolean_query([(must, self._word(word)) for word in query.words])
        either = make.boolean_query([(should, named), (should, self._word(query.whole))])
        wanted = make.boolean_query(
            [(must, either), (must, make.term_set_query(self._schema, "kind", list(kinds)))]
        )
        hits = self._searcher.search(
            wanted, SHORTLIST, count=False, order_by_field="row", order=tantivy.Order.Asc
        ).hits
        return self._concepts.take(pa.array([row for row, _ in hits], pa.int64()))

    def _word(self, word: str) -> tantivy.Query:
        if edits := allowed_edits(word):
            return tantivy.Query.fuzzy_term_query(
                self._schema, "words", word, edits, transposition_cost_one=True
            )
        return tantivy.Query.term_query(self._schema, "words", word, index_option="basic")
