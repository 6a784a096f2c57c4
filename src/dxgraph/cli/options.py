"""Options that several commands share."""

import argparse


def text(argument: str) -> str:
    try:
        argument.encode()
    except UnicodeEncodeError:
        raise argparse.ArgumentTypeError("not valid text in this locale. Give it as UTF-8") from None
    return argument


def add_kb(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--kb", required=True, metavar="DIR", help="the workspace folder")


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print only JSON on standard output")


def add_unconfirmed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--unconfirmed", action="store_true", help="also include units that no second article confirms"
    )


def add_input(parser: argparse.ArgumentParser, name: str, what: str) -> None:
    parser.add_argument(
        name,
        action="extend",
        nargs="+",
        default=[],
        metavar="PATH",
        help=f"{what}: a file, folder or glob; repeatable",
    )
