"""The usual classifier for lists of symptoms: a logistic regression on each finding with its state."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from dxgraph.schema.interviews import InterviewCase


def linear_diagnoses(
    taught: Sequence[InterviewCase], asked: Sequence[InterviewCase], *, all_findings: bool
) -> list[list[str]]:
    """For each case, all diagnoses, best first. It sees the opening's lists, or else `all_findings`."""
    lessons = [(_features(case, all_findings), name) for case in taught for name in case.diagnoses]
    labels = [name for _, name in lessons]
    if len(set(labels)) < 2 or not any(features for features, _ in lessons):
        return [[name for name, _ in Counter(labels).most_common()]] * len(asked)
    vectorizer = DictVectorizer()
    model = LogisticRegression(max_iter=1000).fit(
        vectorizer.fit_transform([one for one, _ in lessons]), labels
    )
    chances = model.predict_proba(vectorizer.transform([_features(case, all_findings) for case in asked]))
    ranked: list[list[str]] = model.classes_[np.argsort(-chances, kind="stable")].tolist()
    return ranked


def _features(case: InterviewCase, all_findings: bool) -> dict[str, int]:
    states = dict.fromkeys(case.opening.present, "present") | dict.fromkeys(case.opening.absent, "absent")
    return {
        f"{state} {name}": 1
        for name, state in [*states.items(), *(case.hidden.items() if all_findings else ())]
    }
