"""Options that several subcommands share."""

from __future__ import annotations

import argparse

from texture_perception.inference.devices import DEVICES
from texture_perception.parameters.schema import parse_list


def add_device_options(parser: argparse.ArgumentParser) -> None:
    """Add --device and --threads."""
    parser.add_argument("--device", default="auto", help=f"{DEVICES} (default: auto)")
    parser.add_argument(
        "--threads",
        type=_parse_count,
        default=0,
        help="CPU threads for the model (default: every core)",
    )


def add_selection_options(parser: argparse.ArgumentParser) -> None:
    """Add --materials, --vocabulary and --threshold, which are keywords of `load_model`."""
    parser.add_argument(
        "--materials",
        type=parse_list,
        default=[],
        metavar="A,B,C",
        help="the only materials to report; others are unknown (default: the model's own)",
    )
    parser.add_argument(
        "--vocabulary", default="", metavar="FILE", help="a YAML file of phrases for each material"
    )
    parser.add_argument(
        "--threshold",
        type=float,
        metavar="T",
        help="the score below which the result is unknown (default: the model's own)",
    )


def add_setting_option(parser: argparse.ArgumentParser) -> None:
    """Add the repeatable -s NAME=VALUE, parsed to a list of pairs."""
    parser.add_argument(
        "-s",
        "--setting",
        type=_parse_setting,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="an option of the method; repeatable",
    )


def _parse_count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 0 or more")
    return int(text)


def _parse_setting(text: str) -> tuple[str, str]:
    name, equals, value = text.replace(":=", "=", 1).partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name.strip(), value.strip()
