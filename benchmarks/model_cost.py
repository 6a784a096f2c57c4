"""Compares the calls of the cascade and of SEKAD's method by dry runs, or a dry run with a real one.

    python benchmarks/model_cost.py calls --kb kb
    python benchmarks/model_cost.py tokens --kb small --llm URL --llm-model NAME [--method sekad]

Both take a workspace built by rules. `tokens` builds it again with the model, and then once more.
"""

import argparse
import time

import dxgraph


def tokens_of(usage: dxgraph.Usage) -> int:
    return usage.prompt_tokens + usage.completion_tokens


def calls(arguments: argparse.Namespace) -> None:
    for options in ({}, {"method": "sekad"}):
        start = time.monotonic()
        usage = dxgraph.build(arguments.kb, llm="local", llm_model="any", dry_run=True, **options).usage
        print(
            f"{options or 'cascade'}: {usage.for_records:,} calls for records and their pairs, "
            f"{usage.calls - usage.for_records:,} for the corpus's own, {tokens_of(usage):,} tokens, "
            f"in {time.monotonic() - start:.0f} s\n  {usage.by_role}",
            flush=True,
        )


def tokens(arguments: argparse.Namespace) -> None:
    options = {name: getattr(arguments, name) for name in ("llm", "llm_model", "method")}
    estimate = dxgraph.build(arguments.kb, dry_run=True, **options).usage
    real = dxgraph.build(arguments.kb, **options).usage
    print(f"estimate: {estimate}\nreal: {real}\ntokens: {tokens_of(estimate) / tokens_of(real) - 1:+.1%}")
    print(f"a repeated build makes {dxgraph.build(arguments.kb, **options).usage.calls} calls")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for run, required in ((calls, ["--kb"]), (tokens, ["--kb", "--llm", "--llm-model"])):
        command = commands.add_parser(run.__name__)
        command.set_defaults(run=run)
        for option in required:
            command.add_argument(option, required=True)
    command.add_argument("--method", default="cascade")
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
