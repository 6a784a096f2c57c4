"""Measures what masking misses in marked notes, and what it destroys in ordinary records.

    python benchmarks/masking.py --notes benchmarks/masking_notes.jsonl
    python benchmarks/masking.py --records RECORDS [--vocab doid.obo]

The notes are model-written. The rules were tuned on `masking_notes_chinese_tuning.jsonl`, and not on
`masking_notes.jsonl` or `masking_notes_chinese.jsonl`.

Notes mark each identifier as {{kind|text}}. One counts as masked only if none of its letters or digits is
left. A mention counts as destroyed if any of its characters is masked.
"""

import argparse
import json
import random
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from dxgraph.ingest.obo import read_obo
from dxgraph.ingest.paths import find_files
from dxgraph.ingest.records import read_texts
from dxgraph.language.lexicon import Lexicon
from dxgraph.language.lexicon_builder import build_lexicon
from dxgraph.language.masking import Span, find_spans
from dxgraph.language.records import RecordReader

MARK = re.compile(r"\{\{(\w+)\|(.*?)\}\}", re.DOTALL)


def unmarked(marked: str) -> tuple[str, list[Span]]:
    text, marks, done = "", [], 0
    for mark in MARK.finditer(marked):
        text += marked[done : mark.start()]
        marks.append(Span(len(text), len(text) + len(mark[2]), mark[1]))
        text += mark[2]
        done = mark.end()
    return text + marked[done:], marks


def covered(spans: list[Span]) -> set[int]:
    return {at for span in spans for at in range(span.start, span.end)}


def judged(text: str, marks: list[Span], masked: set[int]) -> Iterator[tuple[Span, str]]:
    """Each mark, with the letters and digits that are left of it."""
    for mark in marks:
        yield (
            mark,
            "".join(
                text[at] for at in range(mark.start, mark.end) if at not in masked and text[at].isalnum()
            ),
        )


def share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / max(whole, 1):.2%})"


def report_misses(notes: Path, lexicon: Lexicon, show: bool) -> None:
    total, missed = Counter[str](), Counter[str]()
    texts = []
    for line in notes.read_text("utf-8").splitlines():
        text, marks = unmarked(json.loads(line)["text"])
        spans = find_spans(text, lexicon)
        texts.append((text, spans, covered(marks)))
        for mark, left in judged(text, marks, covered(spans)):
            total[mark.label] += 1
            missed[mark.label] += bool(left)
            if left and show:
                context = text[max(0, mark.start - 25) : mark.end + 15]
                print(f"missed {mark.label} {text[mark.start : mark.end]!r}, left {left!r}, in {context!r}")
    for kind in sorted(total):
        print(f"{kind}: missed {share(missed[kind], total[kind])}")
    print(f"all: missed {share(missed.total(), total.total())}")
    report_harm(texts, lexicon, show)


def report_harm(texts: list[tuple[str, list[Span], set[int]]], lexicon: Lexicon, show: bool) -> None:
    """Takes each text with its masked spans, and the characters that ought to be masked."""
    reader = RecordReader(lexicon)
    mentions = destroyed = characters = masked_characters = 0
    for text, spans, marked in texts:
        masked = covered(spans) - marked
        characters += len(text) - len(marked)
        masked_characters += len(masked)
        for mention in reader.mentions(text):
            mentions += 1
            if not masked.isdisjoint(range(mention.start, mention.end)):
                destroyed += 1
                if show:
                    print(f"destroyed {text[mention.start : mention.end]!r}")
    print(f"mentions destroyed: {share(destroyed, mentions)}")
    print(f"unmarked characters masked: {share(masked_characters, characters)}")


def report_records(records: str, size: int, seed: int, lexicon: Lexicon, show: bool) -> None:
    files = find_files([records], "records").files
    texts = [text for file in files for _, text in read_texts(file) if isinstance(text, str)]
    texts = random.Random(seed).sample(texts, min(size, len(texts)))
    find_spans("Mr. Smith", lexicon)  # loads the dictionary and the lexicon's index
    started = time.process_time()
    found = [(text, find_spans(text, lexicon), set[int]()) for text in texts]
    length = sum(map(len, texts)) // len(texts)
    speed = len(texts) / (time.process_time() - started)
    print(f"{len(texts):,} records of {length:,} characters, {speed:.0f} a CPU second")
    report_harm(found, lexicon, show)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--notes", type=Path, help="JSONL with marked identifiers in `text`")
    parser.add_argument("--records", help="a file, folder or glob")
    parser.add_argument("--vocab", type=Path, action="append", default=[], help="an OBO file, besides HPO")
    parser.add_argument("--sample", type=int, default=1500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="list each miss and each destroyed mention")
    arguments = parser.parse_args()
    if not (arguments.notes or arguments.records):
        parser.error("give --notes, --records or both")
    lexicon = Lexicon(build_lexicon([read_obo(path) for path in arguments.vocab], []))
    if arguments.notes:
        report_misses(arguments.notes, lexicon, arguments.show)
    if arguments.records:
        report_records(arguments.records, arguments.sample, arguments.seed, lexicon, arguments.show)
