"""The entry point: parses arguments, runs one subcommand and turns errors into exit codes."""

from __future__ import annotations

import argparse
import importlib
import logging
import re
import sys
from collections.abc import Sequence
from itertools import pairwise

from texture_perception.core.errors import TexturePerceptionError

# Each has a module of its name here, with `add_arguments(parser)` and `run(arguments) -> int`.
# The module's docstring is its --help text.
SUBCOMMANDS = {
    "demo": "label a small bag of real photos",
    "replay": "label the objects in recorded bags",
    "classify": "label images or directories of views",
    "collect": "save each object's views from a bag, ready to sort into materials",
    "train": "fit a model to directories of photos",
    "evaluate": "score a model or cross-validate a method",
    "download": "fetch the pretrained weights for a robot with no network",
    "doctor": "check the install and the live topics",
}
FAILED, INTERRUPTED = 1, 130
_SUBCOMMANDS_WITH_PARAMETERS = ("demo", "replay", "collect", "doctor")
_ASSIGNMENT = re.compile(r"\w+:=")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the subcommand in `argv` (default: `sys.argv[1:]`), and return its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    logging.basicConfig(format="%(message)s")
    logging.getLogger("texture_perception").setLevel(logging.INFO)
    try:
        arguments = _parse_arguments(argv)
        return int(arguments.run(arguments))
    except BrokenPipeError:
        sys.stdout = None  # The pipe is closed, so the flush at exit would fail too.
        return FAILED
    except (TexturePerceptionError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return FAILED
    except KeyboardInterrupt:
        return INTERRUPTED


def _parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    """Refuse a bare `NAME:=VALUE`, as `ros2 launch` takes it, which would be read as a path."""
    parser = _create_parser(argv[0] if argv else "")
    for previous, argument in pairwise(argv):
        if _ASSIGNMENT.match(argument) and previous not in ("-p", "--param", "-s", "--setting"):
            has_parameters = argv[0] in _SUBCOMMANDS_WITH_PARAMETERS
            fix = f"write -p {argument}" if has_parameters else f"see {argv[0]} --help"
            parser.error(f"{argument} needs an option before it: {fix}")
    return parser.parse_args(argv)


def _create_parser(subcommand: str) -> argparse.ArgumentParser:
    """Import only the module of `subcommand`, since the others' libraries are slow to load."""
    parser = argparse.ArgumentParser(
        prog="texture-perception", description="Tells a robot what things are made of."
    )
    subparsers = parser.add_subparsers(required=True, metavar="SUBCOMMAND")
    for name, summary in SUBCOMMANDS.items():
        subparser = subparsers.add_parser(
            name, help=summary, formatter_class=argparse.RawDescriptionHelpFormatter
        )
        if name == subcommand:
            module = importlib.import_module(f"texture_perception.cli.{name}")
            subparser.description = module.__doc__
            subparser.set_defaults(run=module.run)
            module.add_arguments(subparser)
    return parser
