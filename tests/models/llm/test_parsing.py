import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dxgraph.models.llm.exchange import Fault
from dxgraph.models.llm.parsing import bare_verdict, chance_of_yes, parsed, without_size_limits

NAMES = {"type": "array", "maxItems": 1, "items": {"type": "string", "maxLength": 3}}
SCHEMA = {"type": "object", "properties": {"names": NAMES, "kind": {"enum": ["a"]}}, "required": ["names"]}
WRAPPINGS = ["{}", " {}\n", "```json\n{}\n```", "```{}```", "<think>[1]</think>\n```JSON\n{}\n```"]
VALUES = st.recursive(
    st.none() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["names", "kind", "x"]), inner),
)


@given(st.lists(st.text() | st.sampled_from(["```", "</think>"])), st.sampled_from(WRAPPINGS))
def test_an_object_is_read_whatever_its_size_and_wrapping(names, wrapping):
    assert parsed(wrapping.format(json.dumps({"names": names})), SCHEMA) == {"names": names}


@given(st.text() | VALUES.map(json.dumps) | VALUES.map(lambda x: json.dumps({"names": [], "x": x})))
def test_any_text_gives_a_fault_or_an_object_that_can_be_stored(text):
    if (reply := parsed(text, SCHEMA)) is not Fault.MALFORMED:
        assert all(isinstance(name, str) for name in reply["names"])
        json.dumps(reply, allow_nan=False, ensure_ascii=False).encode()


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "{}",
        '{"names": [1]}',
        '{"names": [], "kind": "b"}',
        '{"names": ["a"',
        '{"names": []} {"names": ["a"]}',
        'Not {"names": []}',
        '<think>{"names": []}',
        '{"names": ["a"], "names": []}',
        '{"names": ["\\ud800"]}',
        '{"names": [], "\\udc00": 1}',
        '{"names": [], "x": NaN}',
        '{"names": [], "x": 1e999}',
        '{"names": [], "x": ' + "[" * 50 + "]" * 50 + "}",
        pytest.param("[" * 100_000, id="bottomless"),
    ],
)
def test_malformed(text):
    assert parsed(text, SCHEMA) is Fault.MALFORMED


def test_a_property_may_be_named_like_a_size_limit():
    schema = {"anyOf": [{"maxItems": 2}], "properties": {"maxLength": {"type": "string", "maxLength": 2}}}
    assert without_size_limits(schema) == {"anyOf": [{}], "properties": {"maxLength": {"type": "string"}}}


@pytest.mark.parametrize(
    ("chances", "expected"),
    [
        ({"Yes": 0.4, " yes": 0.2, "NO": 0.2, "Not": 0.1}, 0.75),
        ({"no": 0.9}, 0.0),
        ({"The": 0.9, "Yes": 0.09}, None),
        ({"Yes": 1, "No": 1}, None),
        ({"Yes": 0.9, "No": math.nan}, None),
        ({"Yes": math.inf}, None),
        ({}, None),
    ],
)
def test_chance_of_yes(chances, expected):
    assert chance_of_yes((token, math.log(p)) for token, p in chances.items()) == pytest.approx(expected)


@given(st.lists(st.tuples(st.sampled_from(["yes", " No", "x"]), st.floats())))
def test_a_chance_is_between_0_and_1(logprobs):
    assert 0 <= (chance_of_yes(logprobs) or 0) <= 1


def test_only_a_lone_word_is_a_verdict():
    assert [bare_verdict(text) for text in ("Yes", " no.\n", "**YES**")] == [1, 0, 1]
    assert {bare_verdict(text) for text in ("", "yes?", "Yes and no", "No idea", "Not", "y")} == {None}
