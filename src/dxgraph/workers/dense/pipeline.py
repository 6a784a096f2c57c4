"""The stages of dense retrieval, in order. They follow those that every build has."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from dxgraph.kb.workspace import Generation
from dxgraph.retrieval.dense_layout import Layout
from dxgraph.retrieval.embeddings import Embeddings
from dxgraph.retrieval.medrag import in_groups
from dxgraph.schema.ids import BUCKETS
from dxgraph.schema.inputs import PASSAGES
from dxgraph.schema.tables import QUERIES, REJECTIONS, RETRIEVED, STATEMENTS, UNITS
from dxgraph.workers.dense.embed import embed_passages, index_part, read_published, train_quantiser
from dxgraph.workers.dense.options import DenseOptions
from dxgraph.workers.dense.reopen import add_retrieved, ask
from dxgraph.workers.dense.search import Indexes, search
from dxgraph.workers.execution.tasks import Source, Task
from dxgraph.workers.plan import Plan
from dxgraph.workers.resources import Resources

# What a build's outcomes are called while dense retrieval has yet to add to them.
BEFORE_DENSE = {"units": "joined_units", "record_rejections": "joined_record_rejections"}


def dense_index(plan: Plan, options: DenseOptions) -> dict[Path, Sequence[Path]]:
    _embed(plan, options)
    return _index(plan, options.gpu)


def indexes_of(generation: Generation) -> Indexes:
    """Those of a finished build."""
    embeddings = [
        path for _, path in sorted(generation.shards("embeddings").items(), key=lambda one: int(one[0]))
    ]
    made = generation.shards("dense_index")
    parts: dict[Path, Sequence[Path]] = {
        made[str(number)]: members for number, members in enumerate(_layout(embeddings)[1] if made else ())
    }
    return Indexes(parts, generation.shards("index")["bm25"], list(generation.shards("passages").values()))


def _layout(embeddings: Sequence[Path]) -> tuple[Layout, list[list[Path]]]:
    """With the embeddings of each part."""
    sizes = [len(Embeddings(path)) for path in embeddings]
    layout = Layout.suiting(sum(sizes), Embeddings(embeddings[0]).vectors.shape[1])
    return layout, [[embeddings[at] for at in members] for members in layout.parts(sizes)]


def run_dense_stages(
    plan: Plan, resources: Resources, statements: dict[int, Source], options: DenseOptions, units_table: str
) -> None:
    parts = dense_index(plan, options)
    outcomes = {
        int(bucket): [
            statements.get(int(bucket), Source(STATEMENTS, [])),
            Source(UNITS, [units]),
            Source(REJECTIONS, [plan.shards("joined_record_rejections")[bucket]]),
        ]
        for bucket, units in plan.shards("joined_units").items()
    }
    joined = plan.version("joined_units")
    plan.run(
        [
            Task(
                "list open pairs",
                partial(ask, resources, bucket),
                sources,
                plan.outputs(["queries"], str(bucket), joined),
            )
            for bucket, sources in outcomes.items()
        ]
    )
    assert resources.index_path
    _search(plan, Indexes(parts, resources.index_path, plan.paths("passages")), options.gpu)
    retrieved = plan.version("retrieved")
    plan.run(
        [
            Task(
                "add retrieved passages",
                partial(add_retrieved, resources),
                [Source(RETRIEVED, [plan.shards("retrieved")[str(bucket % BUCKETS)]], bucket), *sources],
                plan.outputs((units_table, "record_rejections"), str(bucket), retrieved),
            )
            for bucket, sources in outcomes.items()
        ]
    )


def _embed(plan: Plan, options: DenseOptions) -> None:
    model, gpu = plan.settings.dense, options.gpu
    outputs = {
        shard: plan.outputs(["embeddings"], shard, path.name, model, suffix="")
        for shard, path in plan.shards("passages").items()
    }
    if all(path.exists() for [path] in outputs.values()):
        return
    # In the spill, which goes when the build ends: they may hold passages that were forgotten or never given.
    copies = [
        Task(
            "read embeddings",
            partial(read_published, model, gpu, files),
            [],
            [plan.place("spill", str(number), suffix="")],
            gpu=gpu,
        )
        for number, files in enumerate(in_groups(options.published))
    ]
    plan.run(copies)
    earlier = {shard: path for shard, path in plan.previous.shards("embeddings").items() if path.exists()}
    tasks = []
    for shard, path in plan.shards("passages").items():
        parent = str(int(shard) % plan.previous.manifest.buckets_of("passages"))
        # The shard that it comes from has nearly all that it needs.
        known = [earlier[name] for name in sorted(earlier, key=lambda name: name != parent)]
        stage = partial(embed_passages, model, gpu, [*known, *(task.outputs[0] for task in copies)])
        tasks.append(Task("embed passages", stage, [Source(PASSAGES, [path])], outputs[shard], gpu=gpu))
    plan.run(tasks)


def _index(plan: Plan, gpu: bool) -> dict[Path, Sequence[Path]]:
    """Each part, with the embeddings that it holds."""
    shards = sorted(plan.shards("embeddings"), key=int)
    embeddings, passages = (
        [plan.shards(table)[shard] for shard in shards] for table in ("embeddings", "passages")
    )
    if not any(len(Embeddings(path)) for path in embeddings):
        return {}
    layout, groups = _layout(embeddings)
    version = [path.name for path in embeddings]
    [quantiser] = plan.outputs(["dense_index"], "quantiser", version, suffix="")
    train = partial(train_quantiser, plan.settings.dense, gpu, layout, embeddings, passages)
    plan.run([Task("train dense index", train, [], [quantiser], gpu=gpu)])
    parts: dict[Path, Sequence[Path]] = {
        plan.outputs(["dense_index"], str(number), quantiser.name, suffix="")[0]: members
        for number, members in enumerate(groups)
    }
    plan.run(
        [
            Task("fill dense index", partial(index_part, gpu, quantiser, members), [], [part], gpu=gpu)
            for part, members in parts.items()
        ]
    )
    return parts


def _search(plan: Plan, indexes: Indexes, gpu: bool) -> None:
    """In few tasks however many buckets there are, as each opens the index and may copy it to a GPU."""
    groups: dict[int, list[Path]] = {}
    for bucket, path in plan.shards("queries").items():
        groups.setdefault(int(bucket) % BUCKETS, []).append(path)
    depends_on = (plan.version("queries", "dense_index", "index"), plan.settings.reranker)
    plan.run(
        [
            Task(
                "search",
                partial(search, plan.settings, gpu, indexes),
                [Source(QUERIES, paths)],
                plan.outputs(["retrieved"], str(group), depends_on),
                gpu=gpu,
            )
            for group, paths in groups.items()
        ]
    )
