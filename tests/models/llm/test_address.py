import pytest

from dxgraph.models.llm.address import base_url, is_loopback
from dxgraph.schema.errors import InputError


@pytest.mark.parametrize("end", ["", "/", "/v1", "/v1/", "/v1/chat/completions", "/v1/chat/completions/\n"])
def test_spellings_of_one_url(end):
    assert base_url(f"HTTP://LocalHost:8000{end}") == "http://localhost:8000/v1"


def test_another_path_is_kept():
    assert base_url("https://a.example/v1beta/openai/") == "https://a.example/v1beta/openai"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "secret:8000",
        "ftp://secret",
        "http:///secret",
        "http://a:secret",
        "http://[secret",
        "http://a/sec ret",
        "http://a/sec\nret",
        "http://me:secret@a",
        "http://me:12/secret@a",
        "http://a/v1?key=secret",
        "http://a/v1#secret",
    ],
)
def test_a_bad_url_is_refused_and_not_echoed(text):
    with pytest.raises(InputError) as caught:
        base_url(text)
    assert "sec" not in repr(caught.value)


def test_loopback_is_told_by_name():
    assert all(
        is_loopback(f"http://{host}:1/v1") for host in ("localhost", "127.0.0.1", "127.9.9.9", "[::1]")
    )
    others = ("localhost.example", "127.0.0.1.example", "0.0.0.0", "192.0.2.1", "[::2]")
    assert not any(is_loopback(f"http://{host}/v1") for host in others)
