"""The tasks that make triples. They follow the units, and no other stage depends on them but the graph."""

from functools import partial
from pathlib import Path

from dxgraph.schema.inputs import MAPPINGS, TRANSLATIONS
from dxgraph.schema.tables import NODES
from dxgraph.schema.triples import FACTS, TREATED_IN
from dxgraph.workers.execution.tasks import Source, Task
from dxgraph.workers.plan import Plan
from dxgraph.workers.resources import Resources
from dxgraph.workers.triples.departments import built_departments
from dxgraph.workers.triples.stage import TRIPLE_TABLES, link_tables


def run_triple_stages(plan: Plan, resources: Resources, nodes: Path) -> None:
    built = plan.outputs(["built_departments"], "all", plan.version("concepts", "passages", "nodes"))
    finding = partial(built_departments, resources, plan.paths("passages"), nodes)
    plan.run([Task("find departments", finding, [], built)])
    schemas = {
        "facts": FACTS,
        "translations": TRANSLATIONS,
        "mappings": MAPPINGS,
        "nodes": NODES,
        "built_departments": TREATED_IN,
    }
    sources = [Source(schema, plan.paths(table)) for table, schema in schemas.items()]
    outputs = plan.outputs(TRIPLE_TABLES, "all", plan.version("concepts", *schemas))
    name = "link tables" if plan.paths("facts") else ""
    plan.run([Task(name, partial(link_tables, resources), sources, outputs)])
