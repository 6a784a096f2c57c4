"""Finds findings and diseases in a sentence: the lexicon's names, and open phrases built on them."""

from dxgraph.language.lexicon import Concept, Lexicon
from dxgraph.language.matching import Span, match_names
from dxgraph.language.tokens import Tokens
from dxgraph.language.wordlists import phrases
from dxgraph.language.words import Word, forms_of, word_for

_MAX_MODIFIERS = 3
_ADJECTIVE_ENDINGS = ("ous", "ive", "ing", "ed", "ic", "ful", "less", "ish", "like")
_DETERMINERS = phrases("words", "determiner")
_PLACE = phrases("words", "place preposition")
_APPEARANCE = phrases("words", "appearance")
_POSTMODIFIERS = phrases("words", "postmodifier")
_REVERSING = phrases("words", "reversing")
_NO_NAME_OF_A_SIGN = ("ent", "ant", "al", "ic", "ble", "ive", "ous", "ed", "ful", "st", "ary")
_GENERA = phrases("words", "genus")
_SILENT = phrases("words", "silent")
_LEADS = {tuple(lead.split()) for lead in phrases("words", "lead")}
_LEAD_OPENERS = {lead[0] for lead in _LEADS}
_EXPOSURE_LEADS = frozenset({"exposure", "contact", "use"})
_NO_MODIFIER = forms_of("no modifier")
_CHANGED = forms_of("changed by a modifier")
_VAGUE_HEADS = forms_of("vague head")
_NOT_A_HEAD = _VAGUE_HEADS | _NO_MODIFIER | forms_of("broad") | forms_of("no head")
_NOT_A_NOUN = (
    "al",
    "ic",
    "ous",
    "ive",
    "ed",
    "ar",
    "ary",
    "ory",
    "ble",
    "ful",
    "less",
    "ish",
    "ent",
    "ant",
    "ile",
)
_GENE_CHANGES = forms_of("gene change")


class PhraseFinder:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def find(self, tokens: Tokens, first: int, stop: int) -> list[Span]:
        """Spans in order. They do not overlap."""
        words = tokens.words
        named = match_names(self._lexicon, words, first, stop)
        by_first = {span.first: span for span in named}
        spans: list[Span] = []
        floor = first
        for index in [index for index in range(first, stop) if words[index].seed or index in by_first]:
            word, name = words[index], by_first.get(index)
            if index < floor or (name is None and not word.content and word.lower not in _LEAD_OPENERS):
                continue
            span = self._gene(tokens, index, floor, stop) if word.form in _GENE_CHANGES else None
            if span is None and name:
                span = self._extended(tokens, name, floor, stop, by_first)
            elif span is None:
                span = self._unnamed(tokens, index, floor, stop, by_first)
            if span:
                if spans and floor == span.first:
                    self._absorb_modifier(tokens, spans, span)
                spans.append(span)
                if words[span.first].form in _GENE_CHANGES and span.concept.name.endswith(" mutation"):
                    spans += self._more_genes(tokens, span, stop)
                floor = spans[-1].stop
        return self._with_shared_heads(words, spans, first) if spans else spans

    def _unnamed(
        self, tokens: Tokens, index: int, floor: int, stop: int, named: dict[int, Span]
    ) -> Span | None:
        words = tokens.words
        word = words[index]
        if word.lower in _GENERA or (len(word.text) == 1 and word.titlecase):
            return self._organism(tokens, index, stop)
        if word.lower in _LEAD_OPENERS and (span := self._led(tokens, index, stop, named)):
            return span
        if word.verb or (index + 1 < stop and _is_head(words[index + 1])):
            return None
        if word.form == "sign" and (index == floor or words[index - 1].lower.endswith(_NO_NAME_OF_A_SIGN)):
            return None  # "the most consistent sign"
        if word.head:
            first = _modifiers_start(words, index, floor)
            if (
                word.head == "exposure"
                and index - first > 1
                and all(one.content for one in words[first:index])
            ):
                first = index - 1 - words[index - 2].anatomy
            end = _place_stop(words, index + 1, stop, named) if first == index else index + 1
            if end - first > 1 or word.head.endswith("term") or len(word.stems) > 1:
                return self._open(tokens, first, end, word.head.removesuffix(" term"))
        elif word.anatomy and not (index + 1 < stop and words[index + 1].content):
            first = _modifiers_start(words, index, floor)
            described = [at for at in range(first, index) if words[at].lower in _APPEARANCE]
            if described:
                hyphenated = described[0] - 2 >= first and words[described[0] - 1].text == "-"
                return self._open(tokens, described[0] - 2 * hyphenated, index + 1, "finding")
        return None

    def _extended(self, tokens: Tokens, name: Span, floor: int, stop: int, named: dict[int, Span]) -> Span:
        """The name with the words that narrow it: "sandpaper rash", "pain in the left heel"."""
        words, concept = tokens.words, name.concept
        if concept.kind == "exposure" or not words[name.first].content:
            return name
        if name.stop < stop and words[name.stop].lower in _POSTMODIFIERS:
            return self._open(tokens, name.first, name.stop + 1, concept.kind)
        first = _modifiers_start(words, name.first, floor)
        end = name.stop
        if (
            name.stop - name.first == 1
            and first == name.first
            and (concept.kind != "disease" or concept.vague)
        ):
            end = _place_stop(words, name.stop, stop, named)
        elif concept.kind == "disease":
            end = _type_stop(words, name.stop, stop)
        if (first, end) == (name.first, name.stop):
            return name
        changed = name.stop - name.first == 1 and first < name.first and words[name.first].form in _CHANGED
        reverses = concept.kind == "finding" and any(
            word.lower in _REVERSING for word in words[first : name.first]
        )
        return self._open(tokens, first, end, concept.kind, None if changed or reverses else concept)

    def _absorb_modifier(self, tokens: Tokens, spans: list[Span], span: Span) -> None:
        """In "gout pain" and "lupus nephritis" the first name only describes the second."""
        if span.stop - span.first > 1:
            return
        words, before = tokens.words, spans[-1]
        if before.concept.kind == "finding" and words[before.stop - 1].text[-1] != "s" and span.concept.open:
            merged = self._open(tokens, before.first, span.stop, span.concept.kind)
            span.first, span.concept = merged.first, merged.concept
            spans.pop()

    def _led(self, tokens: Tokens, index: int, stop: int, named: dict[int, Span]) -> Span | None:
        words = tokens.words
        lead = words[index].lower
        start = index + 1
        if start < stop and (lead, words[start].lower) in _LEADS:
            start += 1
        elif (lead,) not in _LEADS:
            return None
        end = start
        while end < stop and not words[end].stems and words[end].text != "-":
            end += 1
        opening = end
        if end < stop and words[end].verb and lead in ("difficulty", "trouble", "inability"):
            end += 1
        while end < stop and end - opening < 5 and (words[end].content or _joins(words, end, stop)):
            if end in named and lead in _REVERSING and named[end].concept.kind == "finding":
                return self._open(tokens, index, named[end].stop, "finding")
            if end in named or words[end].form in _NO_MODIFIER:
                return None
            end += 1
        rest = [word for word in words[opening:end] if word.stems]
        if not rest or rest[-1].form in _VAGUE_HEADS or rest[0].number or _is_unfinished(rest[-1]):
            return None
        if end < stop and words[end].lower in _DETERMINERS:  # "difficulty emptying the bladder" goes on
            return None
        measured = any(word.lower in _SILENT for word in words[start:end]) or rest[-1].form in forms_of(
            "analyte"
        )
        if lead in ("high", "low") and not measured:
            return None
        return self._open(tokens, index, end, "exposure" if lead in _EXPOSURE_LEADS else "finding")

    def _gene(self, tokens: Tokens, index: int, floor: int, stop: int) -> Span | None:
        """ "FBN1 mutations" and "changes in the FBN1 gene" are one finding."""
        words = tokens.words
        before = index - 1 - (words[index - 1].form == "gene")
        after = index + 1
        while after < stop and (
            not words[after].stems or words[after].lower in ("gene", "(", ")", "mutations")
        ):
            after += 1
        if before >= floor and _is_gene(words[before]) and words[index].form != "change":
            symbol, first, end = words[before], before, index + 1
        elif index + 1 < after < stop and _is_gene(words[after]):
            named_gene = after + 1 < stop and words[after + 1].form == "gene"
            if not named_gene and words[index].form == "change":
                return None
            symbol, first, end = words[after], index, after + 1 + named_gene
        else:
            return None
        return Span(first, end, self._mutation(symbol))

    def _more_genes(self, tokens: Tokens, span: Span, stop: int) -> list[Span]:
        """The rest of "mutations in the COL1A1, COL1A2, or CRTAP gene"."""
        words, found = tokens.words, []
        for index in range(span.stop, stop):
            if _is_gene(words[index]):
                end = index + 1 + (index + 1 < stop and words[index + 1].form == "gene")
                found.append(Span(index, end, self._mutation(words[index])))
            elif words[index].form not in (",", "or", "and", "the", "gene"):
                break
        return found

    def _mutation(self, gene: Word) -> Concept:
        key = [word_for(gene.text), word_for("mutation")]
        return self._lexicon.open_concept(key, f"{gene.text} mutation", "exposure", None)

    def _organism(self, tokens: Tokens, index: int, stop: int) -> Span | None:
        """ "Staphylococcus aureus", or "S. aureus" where the species tells the genus."""
        words = tokens.words
        species = index + 1 + (index + 1 < stop and words[index + 1].text == ".")
        if species >= stop or not (words[species].content and words[species].text.islower()):
            return None
        genus = words[index].lower if words[index].lower in _GENERA else None
        name = (
            f"{genus} {words[species].lower}"
            if genus
            else _ORGANISMS.get((words[index].lower, words[species].lower))
        )
        if name is None or words[species].head or words[species].form in ("species", "spp", "bacteria"):
            return None
        key = [word_for(part) for part in name.split()]
        concept = self._lexicon.lookup(key) or self._lexicon.open_concept(
            key, name.capitalize(), "exposure", None
        )
        return Span(index, species + 1, concept)

    def _open(self, tokens: Tokens, first: int, stop: int, kind: str, inner: Concept | None = None) -> Span:
        words = tokens.words[first:stop]
        kept = [word for word in words if not word.degree and not word.adverb and word.lower not in _PLACE]
        in_blood = [*kept, word_for("blood")] if kept and kept[0].stems in (("high",), ("low",)) else kept
        if known := self._lexicon.lookup(kept) or self._lexicon.lookup(in_blood):
            return Span(first, stop, known)
        content = [word for word in kept if word.stems]
        if inner is not None and len(content) > 2:  # "pain in the lower abdomen" is an abdominal pain
            inner = self._lexicon.lookup([content[0], content[-1]]) or inner
        return Span(
            first, stop, self._lexicon.open_concept(kept, display_name(tokens, first, stop), kind, inner)
        )

    def _with_shared_heads(self, words: list[Word], spans: list[Span], first: int) -> list[Span]:
        """Adds the first half of "muscle and joint pain" and "pericardial or pleural effusion"."""
        result: list[Span] = []
        for span in spans:
            other = span.first - 2
            floor = result[-1].stop if result else first
            joined = other >= floor and words[other + 1].lower in ("and", "or") and words[other].content
            if joined and span.stop - span.first > 1:
                concept = self._lexicon.lookup([words[other], *words[span.first + 1 : span.stop]])
                if concept and concept is not span.concept:
                    result.append(Span(other, other + 1, concept))
            result.append(span)
        return result


_ORGANISMS = {(name[0], name.split()[1]): name for name in phrases("words", "organism")}


def unlisted_phrase(lexicon: Lexicon, tokens: Tokens, first: int, stop: int, kind: str) -> Span | None:
    """An open phrase from words that only their place in a list marks as a finding."""
    words = [word for word in tokens.words[first:stop] if not word.degree and not word.adverb]
    last = words[-1]
    if last.anatomy or last.form in _NOT_A_HEAD or last.lower.endswith(_NOT_A_NOUN) or len(last.text) < 4:
        return None
    if last.lower in _APPEARANCE or any(word.number or word.function for word in words):
        return None
    return Span(first, stop, lexicon.open_concept(words, display_name(tokens, first, stop), kind, None))


def _is_unfinished(last: Word) -> bool:
    """True of the last word of "decreased facial" and "difficulty keeping"."""
    return last.degree or last.verb or (last.lower.endswith(("al", "ous", "ic")) and not last.head)


def _is_head(word: Word) -> bool:
    return bool(word.head) and not word.verb


def _is_gene(word: Word) -> bool:
    return 3 <= len(word.text) <= 10 and word.text.isupper() and word.text[0].isalpha() and word.text != "DNA"


def _joins(words: list[Word], index: int, stop: int) -> bool:
    return words[index].text == "-" and index + 1 < stop and words[index + 1].content


def _modifiers_start(words: list[Word], head: int, floor: int) -> int:
    """Where the words that narrow a head begin. Degree words such as "severe" narrow nothing."""
    first, index, count = head, head - 1, 0
    while index >= floor and count < _MAX_MODIFIERS:
        word = words[index]
        if word.text == "-" or word.lower == "'s":
            index -= 1
            continue
        hyphenated = words[index + 1].text == "-" or (index > floor and words[index - 1].text == "-")
        compound = (
            hyphenated and index > floor and words[index - 1].text == "-" and word.lower in _COMPOUND_ENDS
        )
        typed = index > floor and words[index - 1].lower == "type"
        if not (compound or typed):
            if word.number and index > floor + 1 and words[index - 1].text == "-":  # "HSV-1 encephalitis"
                index -= 1
                continue
            if not word.content or word.number or word.form in _NO_MODIFIER or _is_plural_noun(word):
                break
            if word.degree:
                index -= 1
                continue
        first, count, index = index, count + (not compound and not typed), index - 1
        if count and words[index].text != "-" and _stands_alone(word):
            break
    return first


_COMPOUND_ENDS = frozenset({"like", "induced", "related", "associated", "linked", "acquired", "type"})


def _stands_alone(modifier: Word) -> bool:
    """After an adjective or an eponym, more modifiers only make a phrase that no second text repeats."""
    return not modifier.anatomy and (modifier.titlecase or modifier.lower.endswith(_ADJECTIVE_ENDINGS))


def _is_plural_noun(word: Word) -> bool:
    return word.lower[-1] == "s" and word.form[-1] != "s" and word.text.islower()


def _place_stop(words: list[Word], start: int, stop: int, named: dict[int, Span]) -> int:
    """The end of "in the left heel" if it starts at `start`, else `start`."""
    if start >= stop or words[start].lower not in _PLACE:
        return start
    index = start + 1
    index += index < stop and words[index].lower in _DETERMINERS
    end = index
    while end < stop and words[end].content and end not in named and end - index < 4:
        end += 1
    return end if end > index and words[end - 1].anatomy else start


def _type_stop(words: list[Word], start: int, stop: int) -> int:
    """The end of "type 2", or of the "C" of "hepatitis C", if it starts at `start`. Else `start`."""
    if start < stop and words[start].stems and words[start].text in ("A", "B", "C", "D", "E"):
        return start + 1
    typed = start + 1 < stop and words[start].lower == "type"
    return (
        start + 2
        if typed and (words[start + 1].form[0].isdigit() or len(words[start + 1].text) == 1)
        else start
    )


def display_name(tokens: Tokens, first: int, stop: int) -> str:
    parts = []
    for index in range(first, stop):
        word = tokens.words[index]
        if word.degree or word.adverb:
            continue
        text = "the" if word.lower in ("your", "his", "her", "their") else word.text
        spaced = index > first and tokens.gap_before(index)
        parts.append(" " * bool(spaced) + (word.form if len(word.stems) > 1 else text))
    return "".join(parts).strip(" -")
