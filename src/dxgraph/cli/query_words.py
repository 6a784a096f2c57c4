"""From the words of `dxgraph query` to the arguments of a typed query function."""

import inspect
import json
import typing
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from dxgraph.ingest.decoding import is_unicode
from dxgraph.queries.graph import QUERIES, Graph, Names
from dxgraph.queries.runners import module_text
from dxgraph.schema.errors import QueryError

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def _parameters(name: str) -> dict[str, inspect.Parameter]:
    if name not in QUERIES:
        raise QueryError(f"There is no query named {name!r}", f"Give one of: {', '.join(QUERIES)}")
    return dict(list(inspect.signature(getattr(Graph, name)).parameters.items())[1:])


def _is_number(parameter: inspect.Parameter) -> bool:
    return int in (parameter.annotation, *typing.get_args(parameter.annotation))


def _usage(name: str) -> str:
    words = [name]
    for key, parameter in _parameters(name).items():
        if parameter.annotation == Names:
            value = "NAME,..."
        elif parameter.annotation is bool:
            value = "false" if parameter.default else "true"
        else:
            value = str(parameter.default or "N") if _is_number(parameter) else key.upper()
        words.append(f"{key}={value}" if parameter.default is parameter.empty else f"[{key}={value}]")
    return " ".join(words)


def catalogue() -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "parameters": [*_parameters(name)],
            "usage": _usage(name),
            "summary": getattr(Graph, name).__doc__,
        }
        for name in QUERIES
    ]


def cypher_of(name: str) -> str:
    _parameters(name)
    return module_text(name)


def _pairs(words: Sequence[str], usage: str) -> Iterator[tuple[str, str]]:
    for word in words:
        key, equals, value = word.partition("=")
        if not is_unicode(word):
            raise QueryError("A parameter is not valid text in this locale", "Give it as UTF-8")
        if not equals:
            raise QueryError(
                f"{word!r} is not KEY=VALUE", f"Put quotes round a value with spaces. Usage: {usage}"
            )
        yield key, value


def keywords_for(name: str, words: Sequence[str]) -> dict[str, Any]:
    parameters, remedy = _parameters(name), f"Usage: {_usage(name)}"
    keywords: dict[str, Any] = {}
    for key, value in _pairs(words, _usage(name)):
        if key not in parameters:
            raise QueryError(f"{name} has no parameter {key!r}", remedy)
        if parameters[key].annotation == Names:
            listed = _json_or_text(value)
            keywords.setdefault(key, []).extend(map(str, listed) if isinstance(listed, list) else [value])
        elif key in keywords:
            raise QueryError(f"{key} is given twice", remedy)
        else:
            keywords[key] = _value(parameters[key], value)
    for key, parameter in parameters.items():
        if parameter.default is parameter.empty and key not in keywords:
            raise QueryError(f"{name} needs {key}", remedy)
    return keywords


def _value(parameter: inspect.Parameter, text: str) -> object:
    try:
        if parameter.annotation is bool:
            return _TRUTHS[text.lower()]
        return int(text) if _is_number(parameter) else text
    except (KeyError, ValueError):
        wanted = "true or false" if parameter.annotation is bool else "a whole number"
        raise QueryError(f"{parameter.name} cannot be {text!r}", f"Give {wanted}") from None


def cypher_parameters(words: Sequence[str]) -> dict[str, Any]:
    return {key: _json_or_text(value) for key, value in _pairs(words, "--cypher TEXT [KEY=VALUE ...]")}


def _json_or_text(text: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return text
