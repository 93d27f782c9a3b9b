"""Command lines as users type them after `ros2 launch`."""

import argparse

import pytest

from texture_perception.cli.main import main
from texture_perception.cli.options import add_selection_options


@pytest.mark.parametrize(
    ("argv", "expected_fix"),
    [
        (["replay", "bag", "segmenter:=grid", "--out", "labels"], "write -p segmenter:=grid"),
        (["collect", "bag", "--out", "views", "mask:=/masks"], "write -p mask:=/masks"),
        (["classify", "mug.jpg", "materials:=metal"], "see classify --help"),
    ],
)
def test_bare_assignment_is_a_usage_error(capsys, argv, expected_fix):
    with pytest.raises(SystemExit, match="2"):
        main(argv)
    assert expected_fix in capsys.readouterr().err


@pytest.mark.parametrize(
    "text", ["PET,clear glass", "PET, clear glass", "[PET, clear glass]", "['PET', 'clear glass']"]
)
def test_materials_option_parses_like_the_parameter(text):
    parser = argparse.ArgumentParser()
    add_selection_options(parser)
    assert parser.parse_args(["--materials", text]).materials == ["PET", "clear glass"]
