import pytest

from dxgraph.schema.ids import digest


def test_a_passage_has_every_column(passages):
    given = {
        "ID": 7,
        " Publisher ": " The  Atlas ",
        "Title": "Gout",
        "body": " A hot toe.\r\n",
        "license": "CC0",
    }
    [row] = passages("c.jsonl", [given | {"synonyms": "Podagra", "section": None}], "Other").rows
    assert len(row.pop("article")) == 32
    assert row == {
        "key": digest("the atlas", "7"),
        "id": "7",
        "source": "The Atlas",
        "located": False,
        "title": "Gout",
        "section": "",
        "synonyms": ["Podagra"],
        "url": "",
        "licence": "CC0",
        "text": " A hot toe.\r\n",
    }


@pytest.mark.parametrize(
    ("given", "source"), [(" An  Atlas", "An Atlas"), (None, "unknown"), (" ", "unknown")]
)
def test_the_source_never_comes_from_the_file_name(passages, given, source):
    assert passages("handbook.jsonl", [{"text": "x"}], given)["source"] == [source]


@pytest.mark.parametrize(
    ("first", "second", "same", "located"),
    [
        ({"article": 7, "url": "a.org/1"}, {"article_id": "7", "url": "a.org/2"}, True, True),
        ({"article": 7, "source": "A"}, {"article": 7, "source": "B"}, False, True),
        (
            {"url": "HTTP://WWW.A.org/x/?utm_source=m#top"},
            {"url": "https://a.org/x", "source": "B"},
            True,
            True,
        ),
        ({"url": "a.org/x?p=1&q=2"}, {"url": "https://a.org:443/x?q=2&p=1"}, True, True),
        ({"url": "a.org/x?p=1", "title": "T"}, {"url": "a.org/x?p=2", "title": "T"}, False, True),
        ({"url": "a.org/x"}, {"url": "a.org/X"}, False, True),
        ({"url": "http://[a.org"}, {"url": "http://[b.org"}, False, True),
        ({"title": "Gout", "source": "A"}, {"title": "GOUT", "source": "a"}, True, False),
        ({"title": "Gout", "source": "A"}, {"title": "Gout", "source": "B"}, False, False),
        ({"title": "Gout", "url": "n/a"}, {"title": "Flu", "url": "n/a"}, False, False),
        ({"title": "Gout -- Causes"}, {"title": "Gout -- Signs -- Early"}, True, False),
    ],
)
def test_article_identity(passages, first, second, same, located):
    result = passages("c.jsonl", [first | {"text": "x"}, second | {"text": "y"}])
    assert (len(set(result["article"])) == 1) == same
    assert result["located"] == [located, located]


def test_a_medrag_chunk(passages):
    chunk = {"title": "Gout -- Signs -- Early", "content": "A hot toe.", "contents": "Gout. A hot toe."}
    result = passages("c.jsonl", [chunk, chunk | {"section": "Own"}])
    assert result["title"] == ["Gout", "Gout -- Signs -- Early"]
    assert result["section"] == ["Signs > Early", "Own"]
    assert result["text"] == ["A hot toe."] * 2


def test_one_text_under_two_titles_is_two_rows(passages):
    result = passages(
        "c.jsonl", [{"title": title, "text": "Rest helps."} for title in ("Gout", "Flu", "Gout")]
    )
    assert result["id"][0] == result["id"][2] != result["id"][1]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("---\ntitle: No\n---\n# Heading\n", "No"),
        ("---\n# a comment\nid: a\n---\n# **Gout** #\n", "Gout"),
        ("```sh\n# code\n```\n## Lower\n# [Gout](x) {#g}\n", "Gout"),
        ("Gout\n====\nA hot toe.", "Gout"),
        ("---\nProse: between, rules: here\n---\n", "hot toe pain"),
        ("#tag\nA hot toe.", "hot toe pain"),
    ],
)
def test_the_title_of_a_text_file(passages, text, title):
    result = passages("hot_toe-pain.md", text)
    assert (result["title"], result["text"]) == ([title], [text])


def test_a_text_file_is_one_row_and_its_own_article(passages):
    [one] = passages("a/gout.txt", "\ufeffOne.\r\n\r\nTwo.\r").rows
    [other] = passages("b/gout.txt", "Three.").rows
    assert (one["id"], one["text"], one["located"]) == ("a/gout.txt", "One.\n\nTwo.\n", True)
    assert one["article"] != other["article"]


def test_front_matter(passages, records):
    text = "---\nid: 007\nSource: Atlas\nurl: https://a.org\nsynonyms: [A, B]\n"
    text += "patient: 9\ndiagnoses:\n- Gout\ntext: x\n---\nHi"
    [row] = passages("a.md", text, "Other").rows
    assert [row[name] for name in ("id", "source", "url", "synonyms")] == [
        "007",
        "Atlas",
        "https://a.org",
        ["A", "B"],
    ]
    [row] = records("a.md", text).rows
    assert (row["patient"], row["diagnoses"], row["text"]) == ("9", ["Gout"], text)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("\0" * 99, "binary"),
        ("---\ntitle: a: b\n---\nx", "not valid YAML"),
        ("---\ntitle: " + "[" * 900 + "\n---\nx", "not valid YAML"),
        ("word\n" * 1_000_001, "longer than"),
    ],
    ids=["empty", "binary", "colon", "deep", "long"],
)
def test_a_bad_text_file_is_only_a_bad_row(passages, content, cause):
    result = passages("a.md", content)
    assert not result.rows
    assert cause in result.bad[0].cause
