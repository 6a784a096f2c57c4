"""What a build is told about dense retrieval, and the checks that fail it before any work is done."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dxgraph.kb.workspace import Generation
from dxgraph.models.encoder import MEDCPT, load_encoder
from dxgraph.models.extras import library
from dxgraph.models.hub import canonical
from dxgraph.models.reranker import load_reranker
from dxgraph.retrieval.dense import require_gpu
from dxgraph.retrieval.embeddings import Embeddings
from dxgraph.retrieval.medrag import Published
from dxgraph.schema.errors import InputError
from dxgraph.schema.settings import LOCAL, Settings

Model = bool | str | Path | None


@dataclass(frozen=True)
class DenseOptions:
    """These only make a build faster, so unlike `Settings` they are not kept for the next."""

    gpu: bool = False
    published: Sequence[Published] = ()


def with_models(settings: Settings, dense: Model, reranker: Model, options: DenseOptions) -> Settings:
    """True stands for MedCPT. Turning the encoder off turns the reranker off too."""
    settings = settings.changed(dense=_name(dense), reranker=_name(reranker))
    if settings.dense:
        return settings
    for option, given in (
        ("--reranker", reranker),
        ("--gpu", options.gpu and LOCAL not in (settings.llm, settings.validator)),
        ("--embeddings", options.published),
    ):
        if given:
            raise InputError(f"{option} has no use without dense retrieval", "Add --dense, or leave it out")
    return settings.changed(reranker="")


def _name(model: Model) -> str | None:
    return None if model is None else MEDCPT if model is True else canonical(str(model or ""))


def check_models(settings: Settings, previous: Generation, *, gpu_here: bool) -> None:
    """Loading them here also downloads them once, before workers would each do so."""
    if not settings.dense:
        return
    library("faiss")
    if gpu_here:
        require_gpu()
    signature = load_encoder(settings.dense, gpu_here).signature
    if made := next(filter(previous.is_whole, previous.shards("embeddings").values()), None):
        Embeddings(made).signature.require(signature)
    if settings.reranker:
        load_reranker(settings.reranker, gpu_here)
