import re
from pathlib import Path

import pytest
import yaml

from texture_perception.parameters.files import parse_assignment, read_params_file
from texture_perception.parameters.schema import ParameterError, Parameters

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("threads", "2", 2),
        ("max_delay_s", 5, 5.0),
        ("autostart", "False", False),
        ("background", 255, "255"),
        ("background", "#0000ff", "255"),
        ("ignore_classes", "[1, 0x10]", ("1", "16")),
        ("ignore_classes", [1, "2"], ("1", "2")),
        ("ignore_classes", [""], ()),
        ("ignore_classes", 3, ("3",)),
        ("ignore_classes", "1 5", ("1", "5")),
        ("ignore_classes", "[person, 'dining table', 3]", ("person", "dining table", "3")),
        ("materials", "[PET, 'clear film']", ("PET", "clear film")),
        ("materials", "glass,metal", ("glass", "metal")),
        ("materials", [""], ()),
        ("threshold", "0.3", 0.3),
        ("threshold", "Auto", None),
        ("grid_size", "[2, 1]", (2, 1)),
        ("grid_size", "2x1", (2, 1)),
        ("roi", "[0, 0.5, 1, 1]", (0, 0.5, 1, 1)),
        ("depth", None, ""),
        ("model", Path("models/mine.safetensors"), "models/mine.safetensors"),
        ("mask_ids", "Stable", "stable"),
        ("device", " CPU", "cpu"),
        ("background", "AUTO", "auto"),
        ("image", "Left/Image", "Left/Image"),
    ],
)
def test_spellings(name, given, expected):
    assert getattr(Parameters.from_values({name: given}), name) == expected


@pytest.mark.parametrize(
    ("values", "expected_text"),
    [
        ({"mask_id": "auto"}, "did you mean 'mask_ids'"),
        ({"zzz": 1}, "allowed: image, mask"),
        ({"mask_ids": "fixed"}, "'auto' or 'stable'"),
        ({"threads": -1}, "from 0 to 1024"),
        ({"threads": True}, "integers"),
        ({"max_delay_s": "nan"}, "from 0.1 to 60"),
        ({"autostart": "maybe"}, "true and false"),
        ({"device": "gpu"}, "cuda:N"),
        ({"background": "black"}, "integer or a color"),
        ({"background": None}, "in quotes"),
        ({"ignore_classes": ["#ff80"]}, "integer or a color"),
        ({"threshold": 80}, "from 0 to 1"),
        ({"depth_scale": 1000}, "and auto"),
        ({"grid_size": [0, 3]}, "each from 1 to 16"),
        ({"grid_size": "2.5,3"}, "[columns, rows]"),
        ({"roi": [0, 240, 640, 480]}, "fractions from 0 to 1"),
        ({"roi": [0.6, 0, 0.4, 1]}, "left < right"),
        ({"image": " "}, "'image'"),
    ],
)
def test_a_refusal_says_what_is_allowed(values, expected_text):
    with pytest.raises(ParameterError, match=re.escape(expected_text)):
        Parameters.from_values(values)


def test_the_parameters_that_ros_declares_are_let_through():
    values = {"use_sim_time": True, "qos_overrides./image.subscription.depth": 1, "threads": 1}
    assert Parameters.from_values(values).with_values({"device": "cpu"}) == Parameters(
        threads=1, device="cpu"
    )


def test_assignments():
    assert parse_assignment("background:='#ff0000'") == ("background", "#ff0000")
    assert (
        parse_assignment("model:=Bob's and Ann's.safetensors")[1] == "Bob's and Ann's.safetensors"
    )
    given = dict([parse_assignment("ignore_classes:=['#000001', \"2\"]")])
    assert Parameters.from_values(given).ignore_classes == ("1", "2")
    with pytest.raises(ParameterError, match="NAME:=VALUE"):
        parse_assignment("threads=2")


def read_parameters(tmp_path, text, **options):
    path = tmp_path / "params.yaml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return Parameters.from_values(read_params_file(path, **options))


@pytest.mark.parametrize(
    "text",
    [
        "/**:\n  ros__parameters:\n    threads: 2\n",
        "\ufeff---\r\n'/**':\r\n  ros__parameters: {threads: '2', use_sim_time: yes}\r\n",
        "/**: {ros__parameters: {threads: 2}}".encode("utf-16"),
        "threads: 2",
        "threads:\N{NO-BREAK SPACE}2",
        "lbcnin_node: {ros__parameters: {threads: 2}}\n/**: {ros__parameters: {threads: 1}}",
        "/left/lbcnin_node: {ros__parameters: {threads: 2}}",
        "lbcnin_node2: {ros__parameters: {threads: 2}}",
        "robot_parameters: {ros__parameters: {mass: 3}}\n/**: {ros__parameters: {threads: 2}}",
        "left: {lbcnin_node: {ros__parameters: {threads: 2}}}",
        "/**/lbcnin_node: {ros__parameters: {threads: 2}}",
        "/left/*: {ros__parameters: {threads: 2}}",
        "camera: {ros__parameters: {fps: 30}}\ngabor_node: {ros__parameters: {threads: 2}}",
        "a: {ros__parameters: &both {threads: 2}}\n/**: {ros__parameters: {<<: *both}}",
    ],
)
def test_files_as_people_write_them(tmp_path, text):
    assert read_parameters(tmp_path, text) == Parameters(threads=2)


@pytest.mark.parametrize(
    ("text", "expected_text"),
    [
        ("/**:\n  ros_parameters:\n    threads: 2", "two underscores"),
        ("/**:\n  ros__parameters:\n  threads: 2", "indent"),
        ("/**:\n  ros__parameters:\nthreads: 2", "indent"),
        ("/**:\n  ros__parameters: [threads]", "indent"),
        ("lbcnin: {ros__parameters: {threads: 2}}", "no section"),
        ("threads: 1\nthreads: 2", "twice"),
        ("/**:\n\tros__parameters: {}", "line 2"),
        ("- threads", "mapping"),
        ("# threads: 2", "is empty"),
        ("/a/**: {ros__parameters: {}}\n/b/**: {ros__parameters: {}}", "/a and /b"),
    ],
)
def test_mistakes_in_files_are_named(tmp_path, text, expected_text):
    with pytest.raises(ParameterError, match=expected_text):
        read_parameters(tmp_path, text)


def test_a_similar_node_name_is_reported_and_not_refused(tmp_path, caplog):
    text = "/**: {ros__parameters: {threads: 1}}\nlbcnn_node: {ros__parameters: {threads: 2}}"
    assert read_parameters(tmp_path, text).threads == 1
    assert "did you mean 'lbcnin_node'" in caplog.text


def test_ros_values_round_trip():
    values = Parameters().to_ros_values()
    assert None not in values.values()
    assert [] not in values.values()
    assert Parameters.from_values(values) == Parameters()


def test_the_config_file_holds_each_parameter_at_its_default():
    path = ROOT / "config" / "material.yaml"
    values = read_params_file(path)
    assert values.keys() == Parameters.model_fields.keys()
    assert Parameters.from_values(values) == Parameters()
    # The launch file reads each description from the line above its parameter.
    for name, field in Parameters.model_fields.items():
        assert f"# {field.description}\n    {name}: " in path.read_text()


def test_the_docs_list_each_parameter_with_its_default_and_meaning():
    text = (ROOT / "docs" / "parameters.md").read_text()
    rows = re.findall(r"^\| `(\w+)` \| `(.*?)` \| (.*?) \| (.*?) \|$", text, flags=re.MULTILINE)
    assert [row[0] for row in rows] == list(Parameters.model_fields)
    assert Parameters.from_values({row[0]: yaml.safe_load(row[1]) for row in rows}) == Parameters()
    for name, _, allowed, meaning in rows:
        schema = Parameters.model_json_schema()["properties"][name]
        schema = schema.get("anyOf", [schema])[0] | schema
        limits = [schema[end] for end in ("minimum", "maximum") if end in schema]
        if limits:
            assert list(map(float, allowed.split(" to "))) == limits
        else:
            assert allowed == ", ".join(schema.get("enum", []))
        assert meaning == schema["description"]
