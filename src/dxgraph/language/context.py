"""Decides whether a mention in a record is present, whose it is, and whether it is past."""

from dataclasses import dataclass, field

from dxgraph.language.cues import Cue, cue_matcher
from dxgraph.language.matching import Span
from dxgraph.language.wordlists import phrases
from dxgraph.language.words import Word

_AUXILIARIES = phrases("words", "auxiliary")
_ASSERTIONS = ("absent", "possible", "hypothetical")
_ARTICLES = frozenset({"a", "an", "the", "his", "her"})
# How many words that are neither mentions nor list punctuation a cue reaches across.
_REACH = 9
_REACH_BACK = 5


@dataclass(slots=True)
class Context:
    """`other_cause` says that the text puts the finding down to something; `causes` are those it names."""

    assertion: str = "present"
    subject: str = "patient"
    historical: bool = False
    other_cause: bool = False
    causes: list[str] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)


class SentenceContext:
    """The cues of one sentence, and which mentions each governs."""

    def __init__(self, words: list[Word], first: int, stop: int, spans: list[Span]) -> None:
        self._words, self._first, self._stop = words, first, stop
        self._inside = {index for span in spans for index in range(span.first, span.stop)}
        self._spans = spans
        self.cues = cue_matcher("record_cues").find(words, first, stop, self._inside)

    def of(self, span: Span, inherited: Context) -> Context:
        """`inherited` is what the section or the list's lead-in says."""
        context = Context(
            inherited.assertion, inherited.subject, inherited.historical, cues=list(inherited.cues)
        )
        before = [cue for cue in self.cues if cue.stop <= span.first]
        after = [cue for cue in self.cues if cue.first >= span.stop]
        self._set_subject(context, span, before, after)
        self._set_time(context, span, before, after)
        self._set_cause(context, span, before, after)
        cue = self._answer(span, after) or self._preceding(span, before) or self._following(span, after)
        if cue:
            context.assertion = next((kind for kind in _ASSERTIONS if cue.kind.startswith(kind)), "present")
            context.cues.append(cue)
        return context

    def _answer(self, span: Span, after: list[Cue]) -> Cue | None:
        """The reply in "Fever: denied", "Cough - no" and "Rash (-)"."""
        words, index = self._words, span.stop
        while index < self._stop and (index in self._inside or words[index].lower in ("/", "or", "and")):
            index += 1
        mark = index
        while index < self._stop and words[index].text in (":", "?", "=", "(", "[", "–", "—", "|"):
            index += 1
        if index >= self._stop:
            return None
        index += index == mark and words[index].text == "-" and index + 1 < self._stop
        if index == mark:
            return None
        for length in (3, 2, 1):
            end = index + length
            reply = " ".join(word.lower for word in words[index:end])
            for kind in ("absent", "possible", "present"):
                if end <= self._stop and reply in phrases("answers", kind) and self._ends_field(end):
                    return Cue(kind, index, end)
        return None

    def _ends_field(self, index: int) -> bool:
        """False where the reply goes on, as in "Chest pain: no radiation"."""
        words = self._words
        if index >= self._stop or words[index].punctuation:
            return True
        label_end = index
        while label_end < self._stop and words[label_end].content:
            label_end += 1
        return label_end < self._stop and words[label_end].text == ":"

    def _preceding(self, span: Span, before: list[Cue]) -> Cue | None:
        for cue in reversed(before):
            if cue.kind in ("turn", "affirm", "cause", "turn to now"):
                if cue.kind != "affirm" or not self._is_negated_verb(cue, before):
                    return self._condition(before, cue)
            elif cue.kind.split(" ")[0] in _ASSERTIONS and not cue.kind.endswith("after"):
                if self._is_reply(cue):
                    return None
                if cue.kind == "absent next" and self._distance(cue.stop, span.first, count_all=True) > 1:
                    continue
                if cue.kind.endswith("either side") and self._follows_its_subject(cue):
                    return None
                if self._reaches(cue, span):
                    return cue if cue.kind.startswith("absent") else self._condition(before, cue) or cue
        return None

    def _condition(self, before: list[Cue], last: Cue) -> Cue | None:
        """An "if" reaches past the verb of "if he develops fever"."""
        if last.kind.startswith("turn"):
            return None
        for cue in reversed([cue for cue in before if cue.stop <= last.first]):
            if cue.kind == "hypothetical" and self._distance(cue.stop, last.first) <= 4:
                return cue
            if cue.kind.startswith("turn"):
                break
        return None

    def _is_negated_verb(self, verb: Cue, before: list[Cue]) -> bool:
        """True of "have" in "does not have" and of "showed" in "never showed"."""
        return any(
            cue.kind.startswith(_ASSERTIONS) and 0 <= verb.first - cue.stop <= 1
            and not any(word.punctuation or word.lower == "and" for word in self._words[cue.stop : verb.first])
            and cue.stop not in self._inside
            for cue in before
        )  # fmt: skip

    def _is_reply(self, cue: Cue) -> bool:
        """The "no" of "Fever: no, cough: yes" looks back, not ahead."""
        labelled = cue.first > self._first and self._words[cue.first - 1].text in ":?-"
        return (
            labelled and self._ends_field(cue.stop) and self._words[min(cue.stop, self._stop - 1)].text != ":"
        )

    def _follows_its_subject(self, cue: Cue) -> bool:
        """Tells "pneumonia was ruled out" from "imaging ruled out pneumonia"."""
        index = cue.first - 1
        while index > self._first and self._words[index].adverb:
            index -= 1
        return index >= self._first and (
            self._words[index].lower in ("was", "were", "is", "are", "been", "be") or index in self._inside
        )

    def _reaches(self, cue: Cue, span: Span) -> bool:
        words, depth, commas = self._words, 0, 0
        for index in range(cue.stop, span.first):
            word = words[index]
            depth += (word.text == "(") - (word.text == ")")
            if depth < 0 or word.text == ";" or (word.text == ":" and index > cue.stop + 2):
                return False
            commas += word.text == ","
            # An article starts a new item, where a denied list would go on with "or".
            opens_item = word.lower in _ARTICLES and words[index - 1].lower in ("and", ",")
            if opens_item and cue.kind.startswith("absent") and not self._or_follows(index):
                return False
        if cue.kind != "hypothetical" and self._starts_clause(cue, span):
            return False
        return self._distance(cue.stop, span.first) <= _REACH + commas

    def _or_follows(self, index: int) -> bool:
        return any(word.lower in ("or", "nor") for word in self._words[index : self._stop])

    def _starts_clause(self, cue: Cue, span: Span) -> bool:
        """In "there was no rash, and fever persisted" the fever has a verb of its own."""
        words = self._words
        if not any(word.lower in (",", "and") for word in words[cue.stop : span.first]):
            return False
        has_verb = any(word.lower in _AUXILIARIES or word.verb for word in words[self._first : cue.stop])
        following = words[span.stop] if span.stop < self._stop else None
        own_verb = following is not None and (
            following.lower in _AUXILIARIES or following.lower in phrases("answers", "own verb")
        )
        alternatives = any(word.lower in ("or", "nor") for word in words[cue.stop : span.first][-3:])
        earlier_verb = any(word.lower in _AUXILIARIES for word in words[cue.stop : span.first])
        return own_verb and (has_verb or earlier_verb) and not alternatives

    def _following(self, span: Span, after: list[Cue]) -> Cue | None:
        for cue in after:
            if cue.kind.startswith(("turn", "affirm", "cause")) or cue.kind in ("absent", "possible"):
                if cue.kind != "affirm" or not any(other.first == cue.stop for other in after):
                    return None
            elif cue.kind.startswith(_ASSERTIONS) and cue.kind.endswith(("after", "either side")):
                if cue.kind.endswith("either side") and not self._follows_its_subject(cue):
                    return None
                return cue if self._reaches_back(span, cue) else None
        return None

    def _reaches_back(self, span: Span, cue: Cue) -> bool:
        between = self._words[span.stop : cue.first]
        if any(word.text in ";:" for word in between):
            return False
        if cue.kind == "absent next after":
            return all(word.text == "-" for word in between)
        listed = any(word.lower in (",", "and") for word in between[:-1] or between)
        # "She had fever and pneumonia was excluded": the fever already has its verb.
        if listed and self._governed_by_verb(span):
            return False
        return self._distance(span.stop, cue.first) <= _REACH_BACK

    def _governed_by_verb(self, span: Span) -> bool:
        for word in reversed(self._words[self._first : span.first]):
            if word.text == ";" or word.lower in ("but", "although", "while", "whereas", "however", "that"):
                return False
            if word.lower in _AUXILIARIES or (word.verb and word.lower != "including"):
                return True
        return False

    def _distance(self, first: int, stop: int, *, count_all: bool = False) -> int:
        words = self._words
        return sum(
            not words[index].punctuation
            and (count_all or (index not in self._inside and words[index].lower not in ("or", "and", "nor")))
            for index in range(first, stop)
        )

    def _set_subject(self, context: Context, span: Span, before: list[Cue], after: list[Cue]) -> None:
        for cue in reversed(before):
            if cue.kind == "patient" and not self._refers_to_relative(cue, before):
                break
            if cue.kind in ("family", "other"):
                if not self._only_reports(cue, span) and not self._new_clause_between(cue, span):
                    context.subject = cue.kind
                    context.cues.append(cue)
                return
        for cue in after[:2]:
            between = [word.lower for word in self._words[span.stop : cue.first]]
            placed = (
                between[-2:-1] == ["in"] or between[-1:] == ["in"] or self._words[cue.first].lower == "runs"
            )
            if cue.kind in ("family", "other") and placed and self._distance(span.stop, cue.first) <= 3:
                context.subject = cue.kind
                context.cues.append(cue)
                return

    def _refers_to_relative(self, pronoun: Cue, before: list[Cue]) -> bool:
        """True of "she" in "her mother died when she had a stroke"."""
        return self._words[pronoun.first - 1].lower in ("when", "after") and any(
            cue.kind == "family" and cue.stop < pronoun.first for cue in before
        )

    def _only_reports(self, relative: Cue, span: Span) -> bool:
        """True of "his mother noticed a rash" and "brought in by his wife with confusion"."""
        words = self._words
        if any(
            word.lower in ("by", "per", "to")
            for word in words[max(self._first, relative.first - 2) : relative.first]
        ):
            return True
        told = [word.lower for word in words[relative.stop : span.first]]
        own = any(word in ("own", "herself", "himself") for word in told)
        return not own and any(word in phrases("answers", "reporting") for word in told[:4])

    def _new_clause_between(self, cue: Cue, span: Span) -> bool:
        """ "With a family history of gout, presented with fever": the verb returns to the patient."""
        between = [word.lower for word in self._words[cue.stop : span.first]]
        return any(
            word in ("presents", "presented", "admitted", "comes", "came", ";") for word in between
        ) and (self._words[cue.first].lower == "family" or ";" in between)

    def _set_time(self, context: Context, span: Span, before: list[Cue], after: list[Cue]) -> None:
        for cue in reversed(before):
            if cue.kind in ("turn", "turn to now", "now") or self._words[cue.first].lower.startswith(
                "present"
            ):
                context.historical = context.historical and cue.kind == "turn"
                break
            if cue.kind in ("past", "past either side") and not self._is_duration(cue):
                if self._distance(cue.stop, span.first) <= _REACH and (
                    cue.kind == "past" or self._opens(cue)
                ):
                    context.historical = True
                    context.cues.append(cue)
                return
        for cue in after:
            if cue.kind in ("turn", "turn to now", "now", "affirm", "patient"):
                break
            if cue.kind == "past either side":
                began = any(
                    word.lower in phrases("answers", "onset") for word in self._words[self._first : cue.first]
                )
                if not began and self._distance(span.stop, cue.first) <= _REACH_BACK:
                    context.historical = True
                    context.cues.append(cue)
                break

    def _opens(self, cue: Cue) -> bool:
        return not any(span.stop <= cue.first for span in self._spans)

    def _is_duration(self, cue: Cue) -> bool:
        """ "A 3-day history of" and "a history of fever for 3 days" are the present illness."""
        nearby = self._words[max(self._first, cue.first - 3) : cue.first]
        following = self._words[cue.stop : min(self._stop, cue.stop + 8)]
        return (
            any(word.form in ("day", "week", "month", "hour", "year", "recent") for word in nearby)
            and not any(word.lower == "old" for word in nearby)
        ) or any(word.form in ("day", "week", "hour") for word in following)

    def _set_cause(self, context: Context, span: Span, before: list[Cue], after: list[Cue]) -> None:
        words = self._words
        cue = next((cue for cue in after if cue.kind in ("cause", "after treatment")), None)
        if cue and self._distance(span.stop, cue.first) <= 3 and not any(
            other.kind.startswith(("turn", "absent")) for other in after if other.first < cue.first
        ):  # fmt: skip
            named = next((other for other in self._spans if 0 <= other.first - cue.stop <= 4), None)
            treated = any(
                word.drug or word.form in phrases("answers", "treatment")
                for word in words[cue.stop : self._stop][:6]
            )
            if cue.kind == "cause" or treated:
                context.other_cause = True
                context.causes = [named.concept.id, *named.concept.parents] if named and not treated else []
        elif any(word.lower == "induced" for word in words[max(self._first, span.first - 1) : span.stop]):
            context.other_cause = True
        else:
            cause = next((cue for cue in reversed(before) if cue.kind == "caused"), None)
            if cause and self._distance(cause.stop, span.first) <= 3:
                context.other_cause = any(word.drug for word in words[self._first : cause.first][-5:])
