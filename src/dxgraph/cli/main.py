"""Parses the command line, runs the command, and turns errors into messages."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import metadata

from dxgraph.cli import build, demo, display, export, extract, forget, query, status, why
from dxgraph.schema.errors import DxgraphError

_COMMANDS = (demo, build, status, why, extract, query, export, forget)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dxgraph",
        description="Builds a diagnostic knowledge graph in which two independent texts back every claim.",
        epilog="A research tool, not a medical device. Start with: dxgraph demo",
    )
    parser.add_argument("--version", action="version", version=f"dxgraph {metadata.version('dxgraph')}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for module in _COMMANDS:
        summary, _, example = (module.__doc__ or "").partition("\n\n")
        command = commands.add_parser(
            module.__name__.rpartition(".")[2],
            help=summary,
            description=summary,
            epilog=example,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except DxgraphError as error:
        print(display.one_line(f"dxgraph: {error}"), file=sys.stderr)
        return 2
    except BrokenPipeError:  # as in `dxgraph extract ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(
            f"dxgraph: {place}{error.strerror or error}. Check the path, its permissions and free space.",
            file=sys.stderr,
        )
        return 2
    except KeyboardInterrupt:
        print("dxgraph: interrupted. A build or a forget resumes if you run it again.", file=sys.stderr)
        return 130
    return 0


def run() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # In the C locale, only a new interpreter can make sense of arguments and paths outside ASCII.
        os.environ["PYTHONUTF8"] = "1"
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.exit(main())
