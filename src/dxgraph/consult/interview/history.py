"""All that an interviewer has heard, which is all that it may use."""

from dataclasses import dataclass, replace

from dxgraph.schema.interviews import Answer, Question
from dxgraph.schema.visits import Visit


@dataclass(frozen=True)
class Reply:
    """`answer` is what the `words` say of the finding asked about, and `more` follows their yes or no."""

    question: Question
    words: str
    answer: Answer
    more: str


@dataclass(frozen=True)
class History:
    """The opening has the patient's age and sex, if they have been told at any time."""

    opening: Visit
    replies: tuple[Reply, ...]
    in_chinese: bool

    def findings(self, answer: Answer) -> list[str]:
        """The names of those that were asked about, and got this answer."""
        return [
            one.question.finding.name for one in self.replies if one.question.finding and one.answer == answer
        ]

    def as_visit(self) -> Visit:
        """The patient's own words, and the symptoms that they admitted or denied. A risk factor is past."""
        opening, text = self.opening, self.opening.text
        turns = list(opening.turns or [(0, len(text))])
        listed = {"present": [*opening.present], "absent": [*opening.absent], "unsure": []}
        for reply in self.replies:
            if reply.question.finding and reply.question.relation == "symptom":
                listed[reply.answer].append(reply.question.finding.name)
            if reply.more:
                text += f"\n{reply.more}"
                turns.append((len(text) - len(reply.more), len(text)))
        return replace(
            opening,
            text=text,
            turns=tuple(turns) if opening.turns else (),
            present=tuple(listed["present"]),
            absent=tuple(listed["absent"]),
        )
