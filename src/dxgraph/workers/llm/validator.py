"""The validator's questions. Each is about one text, so that no text can sway the verdict on another."""

from collections.abc import Sequence
from dataclasses import replace

from dxgraph.models.llm.exchange import Request
from dxgraph.schema.settings import Role
from dxgraph.workers.llm.asking import Asker, Question
from dxgraph.workers.llm.claims import Pair, excerpt
from dxgraph.workers.llm.explainer import Explanation
from dxgraph.workers.llm.prompts import as_data, messages, wording
from dxgraph.workers.support import Support

_LONGEST_QUOTE = 500
_TIE = 0.5
# To call two findings one loses a unit and corrects none, so the model must be sure.
_LEAST_CHANCE_OF_DIFFERING = 0.1


class ModelValidator:
    def __init__(self, asker: Asker, min_yes: float) -> None:
        self._asker, self._min_yes = asker, min_yes

    def accepts(self, pair: Pair, relation: str, quotes: Sequence[Support], least: float = 0) -> list[bool]:
        """Triangulation: whether each quote says so. `least` can raise the chance that a yes must have."""
        chances = self._asker.ask_all([_about_quote(pair, relation, one) for one in quotes])
        return [self._is_yes(chance) and chance >= least for chance in chances]

    def restates(self, pair: Pair, explained: Explanation, judge: Role = "validator") -> bool:
        """Consistency of a sentence with its quote, since the same words can make the opposite claim."""
        support, sentence = explained.support, explained.sentence
        fields = {"title": support.title, "text": excerpt(support.quote, pair, _LONGEST_QUOTE)}
        question = _question("restates", support.passage, sentence=sentence, **fields)
        return self._is_yes(self._asker.ask(replace(question, role=judge)))

    def fits(self, pair: Pair, sentence: str, records: Sequence[tuple[str, str]]) -> list[bool]:
        """Consistency with each record, which is given as its key and its masked text."""
        questions = [
            _question("fits_record", key, record=text, sentence=sentence, finding=pair.name)
            for key, text in records
        ]
        return list(map(self._is_yes, self._asker.ask_all(questions)))

    def repeats(self, name: str, other: str, passage: str) -> bool:
        """Duplicates: whether two names are one finding."""
        chance: float = self._asker.ask(_question("differs", passage, finding=name, other=other))
        return chance < _LEAST_CHANCE_OF_DIFFERING

    def _is_yes(self, chance: float) -> bool:
        return chance >= self._min_yes and chance > _TIE


def _about_quote(pair: Pair, relation: str, quote: Support) -> Question:
    claim = wording("validator", "claims", relation).format(finding=pair.name, disease=pair.disease.name)
    text = excerpt(quote.quote, pair, _LONGEST_QUOTE)
    return _question("supports", quote.passage, title=quote.title, text=text, claim=claim)


def _question(task: str, row: str, **fields: str) -> Question:
    request = Request(messages("validator", task, **{name: as_data(text) for name, text in fields.items()}))
    return Question("validator", request, [row], lambda: 1.0)
