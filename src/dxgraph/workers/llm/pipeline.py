"""The stages that ask a language model, as the pipeline runs them."""

from collections.abc import Callable, Sequence
from functools import partial

from dxgraph.schema.inputs import RECORDS
from dxgraph.schema.tables import REJECTIONS, STATEMENTS, UNITS
from dxgraph.workers.dense.search import Indexes
from dxgraph.workers.execution.tasks import Output, Source
from dxgraph.workers.llm.cascade import review
from dxgraph.workers.llm.conversation import Conversation, Part
from dxgraph.workers.llm.sekad import decide
from dxgraph.workers.llm.sightings import SIGHTINGS, propose, sight
from dxgraph.workers.plan import Plan
from dxgraph.workers.resources import Resources

# What the rules' outcomes are called while a model has yet to review them.
BEFORE_REVIEW = {"units": "ruled_units", "rejections": "ruled_rejections"}


def read_records_by_model(plan: Plan, resources: Resources, conversation: Conversation) -> None:
    _read_records(plan, conversation, partial(propose, resources), "proposals")


def run_review(
    plan: Plan, resources: Resources, conversation: Conversation, statements: dict[int, Source]
) -> None:
    settings = plan.settings
    depends_on = (plan.version("ruled_units"), settings.model_keys, settings.min_yes, settings.reopen)
    parts = {
        bucket: Part(
            [
                statements.get(int(bucket), Source(STATEMENTS, [])),
                Source(UNITS, [units]),
                Source(REJECTIONS, [plan.shards("ruled_rejections")[bucket]]),
            ],
            depends_on,
        )
        for bucket, units in plan.shards("ruled_units").items()
    }
    conversation.run(plan, "review units", partial(review, resources), parts, ("units", "rejections"))


def run_sekad(
    plan: Plan, resources: Resources, conversation: Conversation, indexes: Indexes, gpu: bool
) -> None:
    settings = plan.settings
    _read_records(plan, conversation, partial(sight, resources), "sightings")
    version = plan.version("sightings", "index", "dense_index", "passages")
    depends_on = (version, plan.buckets["units"], settings.model_keys, settings.min_yes, settings.reranker)
    parts = {
        str(bucket): Part([source], depends_on)
        for bucket, source in plan.by_disease("sightings", SIGHTINGS).items()
    }
    stage = partial(decide, resources, indexes, gpu)
    conversation.run(plan, "explain and validate", stage, parts, ("units", "record_rejections"), gpu=gpu)


def _read_records(
    plan: Plan, conversation: Conversation, stage: Callable[..., Sequence[Output]], table: str
) -> None:
    reader = (table, plan.version("concepts"), plan.settings.llm_key)
    parts = {
        shard: Part([Source(RECORDS, [path])], (path.name, reader))
        for shard, path in plan.shards("records").items()
    }
    conversation.run(plan, "read records", stage, parts, [table])
