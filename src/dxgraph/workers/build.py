"""Builds a workspace, or brings one up to date."""

import os
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from dxgraph.ingest.paths import Kind
from dxgraph.ingest.rows import printable
from dxgraph.kb.files import remove
from dxgraph.kb.manifest import Manifest
from dxgraph.kb.workspace import Generation, Workspace
from dxgraph.schema.errors import InputError
from dxgraph.schema.inputs import SET_ASIDE
from dxgraph.schema.results import BuildReport, SetAside, Status
from dxgraph.workers.executor import LocalExecutor, Progress
from dxgraph.workers.intake import Inputs, Intake, Paths, find_inputs
from dxgraph.workers.pipeline import Pipeline, rules_hash
from dxgraph.workers.summary import counts

OnePathOrMore = str | os.PathLike[str] | Paths


def build(
    kb: str | os.PathLike[str],
    *,
    corpus: OnePathOrMore = (),
    records: OnePathOrMore = (),
    vocab: OnePathOrMore = (),
    source: str | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> BuildReport:
    """Adds inputs to the workspace at `kb`, making it if need be, and brings its graph up to date.

    Each input is a file, folder or glob, or a list of them. `source` is the publisher of rows that name
    none. `workers` defaults to every core. `progress` is called with a stage's name, steps done and steps
    in all. A build that fails or is killed leaves the last finished one in place, and the same call
    resumes it.
    """
    check_workers(workers)
    workspace = Workspace(kb)
    patterns: dict[Kind, Paths] = {
        "corpus": as_list(corpus),
        "records": as_list(records),
        "vocab": as_list(vocab),
    }
    inputs = find_inputs(patterns, source, workspace.root)
    if not inputs.all_files and not workspace.current().generation:
        raise InputError(f"There is nothing to build in {kb}", "Give a corpus, records or both")
    is_new = not workspace.root.exists()
    with workspace.building():
        previous = workspace.current()
        try:
            manifest = _updated(workspace, previous, inputs, workers, progress or ignore_progress)
        except InputError:
            if is_new and not previous.generation:
                remove(workspace.root)
            raise
        workspace.publish(manifest)
        workspace.collect(manifest)
        given = inputs.places
        rows = Generation(workspace, manifest).read("set_aside", SET_ASIDE).to_pylist()
    return BuildReport(
        Status(**manifest.counts, generation=manifest.generation),
        manifest.generation != previous.generation,
        [SetAside(row["file"], row["line"], row["cause"]) for row in rows if row["file"] in given],
        [printable(path) for path in inputs.skipped],
        manifest.last_left_out if inputs.all_files else 0,
    )


def check_workers(workers: int | None) -> None:
    if workers is not None and workers < 1:
        raise InputError(f"A build cannot run on {workers} workers", "Give 1 or more")


def as_list(paths: OnePathOrMore) -> Paths:
    return [paths] if isinstance(paths, str | os.PathLike) else paths


def ignore_progress(stage: str, done: int, total: int) -> None:
    pass


def _updated(
    workspace: Workspace, previous: Manifest, inputs: Inputs, workers: int | None, progress: Progress
) -> Manifest:
    fingerprint = inputs.fingerprint() if inputs.all_files else previous.last_inputs
    damaged = workspace.discard_damaged(previous)
    if (previous.rules, previous.last_inputs) == (rules_hash(), fingerprint) and not damaged:
        return previous
    intake = Intake(workspace, Generation(workspace, previous), inputs, progress)
    manifest = derived(workspace, previous, intake.run(), workers, progress, damaged)
    left_out = intake.sieve.left_out if inputs.all_files else previous.last_left_out
    return replace(manifest, last_inputs=fingerprint, last_left_out=left_out)


def derived(
    workspace: Workspace,
    previous: Manifest,
    shards: dict[str, dict[str, Path]],
    workers: int | None,
    progress: Progress,
    damaged: set[str],
) -> Manifest:
    """The generation that these input shards give, which is `previous` if they change nothing."""
    with closing(LocalExecutor(workers, progress)) as executor:
        tables = Pipeline(workspace, shards, executor, progress).run()
    if tables == previous.tables and not damaged:
        return previous
    manifest = Manifest(previous.workspace, previous.generation + 1, rules_hash(), tables=tables)
    kept = {path: checksum for path, checksum in previous.checksums.items() if path not in damaged}
    return replace(workspace.measured(manifest, kept), counts=counts(Generation(workspace, manifest)))
