"""The usual text classifier for guidance: character TF-IDF and a logistic regression for each label."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from dxgraph.schema.visits import Lesson, Visit

_THRESHOLD = 0.35


def linear_guidance(lessons: Sequence[Lesson], visits: Sequence[Visit]) -> list[tuple[str, ...]]:
    """For each visit, the labels whose chance reaches the threshold, or else the likeliest."""
    labels = sorted({name for lesson in lessons for name in lesson.answer})
    if not labels or not visits:
        return [()] * len(visits)
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 2), sublinear_tf=True)
    taught = vectorizer.fit_transform([_text(lesson.visit) for lesson in lessons])
    asked = vectorizer.transform([_text(visit) for visit in visits])
    chances = np.ones((len(visits), len(labels)))
    for column, label in enumerate(labels):
        has_label = [label in lesson.answer for lesson in lessons]
        if not all(has_label):
            model = LogisticRegression(C=10, solver="liblinear", dual=True, random_state=0, max_iter=1000)
            chances[:, column] = model.fit(taught, has_label).predict_proba(asked)[:, 1]
    return [
        tuple(
            label for label, chance in zip(labels, row, strict=True) if chance >= min(_THRESHOLD, row.max())
        )
        for row in chances
    ]


def _text(visit: Visit) -> str:
    """Never empty, as the vectoriser refuses to have no terms."""
    return " ".join([visit.text, *visit.present, ""])
