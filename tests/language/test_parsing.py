"""Properties of the parsers that hold for any text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dxgraph.language.lexicon import Lexicon
from dxgraph.language.lexicon_builder import build_lexicon
from dxgraph.language.reference.statements import ArticleReader, Passage
from dxgraph.language.sentences import split_sentences
from dxgraph.language.titles import parse_title
from dxgraph.language.tokens import tokenize
from dxgraph.language.topics import CorpusTitle

WORDS = (
    "Gout|gout|fever|joint pain|asthma|Symptoms|causes|cause of|include|is|a|the|not|no|and|or|which|that|if"
    "|whereas|unlike|such as|patients with|it|These|risk factor|due to|more likely|type|form|GA|mutations in"
)
MARKS = "E.|elevated|90%|.|,|;|:|(|)|-|?|/|#|[1]|\n|\n\n|\n- |\r\n|’s|😀|\x00|\u2028"
PIECES = f"{WORDS}|{MARKS}".split("|")
texts = st.one_of(st.lists(st.sampled_from(PIECES), max_size=30).map(" ".join), st.text(max_size=60))


@pytest.fixture(scope="module")
def reader():
    return ArticleReader(Lexicon(build_lexicon([], [CorpusTitle("Gout", (), True, True, (), ())])))


@given(texts, st.booleans())
@settings(max_examples=300)
def test_sentences_are_ordered_and_keep_every_word(text, flattened):
    tokens = tokenize(text)
    assert all(
        text[start:].startswith(word.text) for start, word in zip(tokens.starts, tokens.words, strict=True)
    )
    covered = [
        index
        for sentence in split_sentences(tokens, flattened_lists=flattened)
        for index in range(sentence.first, sentence.stop)
    ]
    assert covered == sorted(set(covered))
    assert {index for index, word in enumerate(tokens.words) if word.text.isalpha()} <= set(covered)


@given(text=texts, section=st.sampled_from(["", "Symptoms", "Causes", "Differential diagnosis"]))
@settings(max_examples=1500)
def test_any_text_gives_quotes_inside_itself(reader, text, section):
    [(_, statements)] = reader.read([Passage("Gout", section, [], text)])
    assert all(0 <= statement.start < statement.end <= len(text) for statement in statements)


@given(texts)
def test_a_title_s_name_holds_only_its_own_words(title):
    assert all(char in title for char in parse_title(title).name.replace(" ", ""))


def test_the_quotes_of_a_huge_list_do_not_grow_with_it(reader):
    [(_, statements)] = reader.read([Passage("Gout", "", [], "Symptoms include:" + "\n- fever" * 5000)])
    assert len(statements) > 100
    assert max(statement.end - statement.start for statement in statements) <= 4000
