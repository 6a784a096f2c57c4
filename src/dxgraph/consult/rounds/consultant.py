"""Sets up a language model and an index of units, and starts a consultation for each case."""

import os
from collections.abc import Sequence

from dxgraph.consult.ranker import Ranker
from dxgraph.consult.rounds.candidates import LEADERS, Candidates
from dxgraph.consult.rounds.consultation import Consultation
from dxgraph.consult.rounds.dialogue import Dialogue, Talk
from dxgraph.consult.rounds.outcome import Outcome, concluded
from dxgraph.consult.rounds.unit_index import UnitIndex
from dxgraph.kb.vectors import VectorStore
from dxgraph.language.masking import mask
from dxgraph.models.encoder import MEDCPT, load_encoder
from dxgraph.models.extras import library
from dxgraph.models.hub import canonical
from dxgraph.schema.diagnosis import Differential
from dxgraph.schema.errors import InputError
from dxgraph.schema.settings import Settings
from dxgraph.workers.dense.options import Model
from dxgraph.workers.execution.tasks import Progress
from dxgraph.workers.llm.options import CallOptions, check_destination


class Consultant:
    """All that the user named is checked before any unit is embedded, which can take long."""

    def __init__(
        self,
        ranker: Ranker,
        settings: Settings,
        options: CallOptions,
        dense: Model,
        store: VectorStore | None,
        progress: Progress,
    ) -> None:
        if not options.send_records:
            check_destination("diagnoser", settings.llm)
        if dense is False or dense == "":
            raise InputError("A language model needs an encoder to find units", "Name one with --dense")
        library("faiss")
        self.dialogue = Dialogue(settings.llm, settings.llm_model, options.limits)
        encoder = load_encoder(
            MEDCPT if dense is None or dense is True else canonical(os.fspath(dense)), False
        )
        self._ranker, self._index = ranker, UnitIndex(ranker.atlas, encoder, store, progress)

    def talk(self, text: str, top: int, options: Sequence[str], known: Sequence[str]) -> Talk[Differential]:
        """`known` are identifiers to mask, beside those that the rules find."""
        ranker = self._ranker
        reading = ranker.read(text)
        ruled = (
            ranker.choice(reading, options) if options else ranker.differential(reading, max(top, LEADERS))
        )
        candidates = Candidates(ranker, reading, ruled.diagnoses, are_options=bool(options))
        outcome = Outcome()
        # Or else no reply could be kept.
        if text.strip() and (candidates.labels or not options):
            masked = mask(text, ranker.atlas.lexicon, known)
            outcome = yield from Consultation(ranker, self._index, reading, masked, candidates).talk()
        return concluded(ranker, reading, ruled, outcome, len(options) or top)
