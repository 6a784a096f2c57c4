"""Cuts the articles on some records' diagnoses into one-sentence passages, whose prompts a CPU can read.

python benchmarks/sentence_corpus.py --records records.csv corpus/* > sentences.jsonl
"""

import argparse
import csv
import gzip
import json
import re
from pathlib import Path

SENTENCE_END = re.compile(r"(?<=[a-z)]\.)\s+(?=[A-Z])")
SHORTEST, LONGEST = 30, 250


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, nargs="+")
    parser.add_argument("--records", type=Path, required=True)
    arguments = parser.parse_args()
    with arguments.records.open(encoding="utf-8", newline="") as table:
        diagnoses = {row["diagnoses"] for row in csv.DictReader(table)}
    for path in arguments.corpus:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
            for row in map(json.loads, lines):
                if any(name in row["title"].lower() for name in diagnoses):
                    for number, sentence in enumerate(SENTENCE_END.split(row["text"])):
                        if SHORTEST <= len(sentence) <= LONGEST:
                            print(json.dumps(row | {"id": f"{row['id']}:{number}", "text": sentence}))


if __name__ == "__main__":
    main()
