from hypothesis import given
from hypothesis import strategies as st

from dxgraph.schema.ids import BUCKETS, bucket_of, digest, phrase_id, unit_id
from dxgraph.schema.jsonl import json_line

TRIPLES = st.tuples(*[st.text('a:,"\\', max_size=2)] * 3)


def test_ids_never_change():
    assert phrase_id("rash sandpaper") == "DX:c1796b6238d45b98"
    assert unit_id("HP:0001945", "DOID:552", "symptom") == "unit:9208aed64e738d31042a"
    assert bucket_of("DOID:552") == 15


@given(TRIPLES, TRIPLES)
def test_units_share_an_id_only_if_they_are_the_same(one, other):
    assert (unit_id(*one) == unit_id(*other)) == (one == other)


@given(st.text(min_size=1), st.text())
def test_parts_do_not_run_together(one, other):
    assert digest(one, other) != digest(one[:-1], one[-1] + other)


@given(st.dictionaries(st.text(), st.integers()))
def test_the_order_of_keys_does_not_matter(row):
    assert digest(row) == digest(dict(reversed(row.items())))


@given(st.text())
def test_every_key_has_a_bucket(key):
    assert bucket_of(key) in range(BUCKETS)


@given(st.text("a\n\r\x0b\x0c\x1c\x85\u2028\u2029é"))
def test_json_stays_on_one_line(text):
    assert len(json_line({"text": text}).splitlines()) == 1
