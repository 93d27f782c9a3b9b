"""Every parameter, declared once for the nodes, for replay and for the checks on docs."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from texture_perception.core.errors import TexturePerceptionError

MAX_GRID_SIDE = 16
# ROS declares these on every node, so a parameter file may set them too.
_ROS_PARAMETERS = ("use_sim_time", "start_type_description_service", "qos_overrides")
_CASE_INSENSITIVE = ("device", "mask_ids", "mask_kind", "mask_fit", "background", "segmenter")
_BOOLEAN_TYPES = (bool, bool | None)
_MASK_VALUE = re.compile(r"#[0-9a-fA-F]{6}|0x[0-9a-fA-F]+|[+-]?\d+")


class ParameterError(TexturePerceptionError):
    """A parameter's name or value is invalid, or its file is unreadable."""


class Parameters(BaseModel):
    """The settings of both nodes, of replay and of `Scene`. None stands for `auto`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    image: str = Field(
        default="camera/color/image_raw", min_length=1, description="The camera's topic."
    )
    mask: str = Field(
        default="segmentation/mask",
        min_length=1,
        description="The topic of a segmenter or a box detector.",
    )
    depth: str = Field(default="", description="The topic of depth aligned with the image, if any.")
    camera_info: str = Field(
        default="", description="The topic of the camera's calibration, for depth."
    )
    depth_scale: float | None = Field(
        default=None,
        ge=1e-6,
        le=10,
        description="Meters in one unit of depth; auto goes by the encoding.",
    )
    rectified: bool | None = Field(
        default=None, description="Whether image is rectified; auto reads it from the topic's name."
    )
    fixed_frame: str = Field(
        default="",
        description="The frame that depth views are fused in; empty takes the tf tree's root.",
    )
    material_table: str = Field(
        default="", description="A YAML file that extends the table of physical properties."
    )

    model: str = Field(
        default="materials", min_length=1, description="The main model: a file or a shipped name."
    )
    fallback_model: str = Field(
        default="materials-gabor",
        min_length=1,
        description="The model that answers at first sight.",
    )
    materials: tuple[str, ...] = Field(
        default=(), description="The only materials to answer with; empty takes the model's own."
    )
    vocabulary: str = Field(
        default="", description="A YAML file that maps material names to phrases."
    )
    threshold: float | None = Field(
        default=None,
        ge=0,
        le=1,
        description="The score below which the answer is unknown; auto takes the model's own.",
    )
    lbcnin: bool = Field(default=True, description="Whether replay runs the main model.")
    fallback: bool = Field(default=True, description="Whether replay runs the fallback model.")
    device: str = Field(default="auto", description="auto, cpu, torch-cpu, cuda or cuda:N.")
    threads: int = Field(
        default=0, ge=0, le=1024, description="CPU threads for a model; 0 lets it choose."
    )
    autostart: bool = Field(
        default=True, description="Whether a node configures and activates itself."
    )

    segmenter: Literal["none", "depth", "grid"] = Field(
        default="none",
        description="none reads mask; depth finds objects on a plane; grid labels fixed cells.",
    )
    grid_size: tuple[int, int] = Field(default=(4, 3), description="The grid's columns and rows.")
    roi: tuple[float, float, float, float] = Field(
        default=(0.0, 0.0, 1.0, 1.0),
        description="Left, top, right and bottom of what is labelled, as fractions.",
    )
    mask_ids: Literal["auto", "stable"] = Field(
        default="auto",
        description="auto matches by position and appearance; stable trusts the mask's ids.",
    )
    mask_kind: Literal["instance", "semantic"] = Field(
        default="instance", description="Whether a mask's values are objects or classes."
    )
    background: str = Field(
        default="auto",
        description="The mask value that marks no object: auto, an integer or '#rrggbb'.",
    )
    ignore_classes: tuple[str, ...] = Field(
        default=(),
        description="Mask values or colors, or detections' class ids or names, to leave out.",
    )
    mask_fit: Literal["auto", "stretch", "letterbox", "top_left"] = Field(
        default="auto", description="How the image lies in a mask of another shape."
    )
    min_object_pixels: int = Field(
        default=32,
        ge=1,
        le=1_000_000,
        description="Smaller components of a binary or semantic mask are noise.",
    )

    pair_tolerance_ms: float = Field(
        default=20.0,
        ge=0,
        le=1000,
        description="How far the stamps of an image and its mask may differ.",
    )
    max_delay_s: float = Field(
        default=3.0,
        ge=0.1,
        le=60,
        description="How long an image waits for its mask, or the reverse.",
    )
    memory_s: float = Field(
        default=10.0,
        ge=0,
        le=3600,
        description="How long mask_ids auto looks for an object that is hidden.",
    )
    views_per_frame: int = Field(
        default=4,
        ge=1,
        le=1024,
        description="The most views that replay gives the main model in a frame.",
    )

    max_image_pixels: int = Field(
        default=40_000_000,
        ge=1,
        le=1_000_000_000,
        description="Larger images and masks are refused.",
    )
    max_objects: int = Field(
        default=256,
        ge=1,
        le=4096,
        description="Objects in a frame; past it the smallest are dropped.",
    )
    max_remembered: int = Field(
        default=1024,
        ge=1,
        le=65536,
        description="Hidden objects remembered; past it the oldest are dropped.",
    )
    max_waiting_mb: int = Field(
        default=512,
        ge=1,
        le=65536,
        description="Megabytes of each topic that may wait to be paired.",
    )
    evidence_mb: int = Field(
        default=128, ge=1, le=65536, description="Megabytes of kept views, shared by all objects."
    )

    @classmethod
    def from_values(cls, values: Mapping[str, Any]) -> Parameters:
        """Validate `values`, by parameter name. Text is parsed as on a command line.

        Raises:
            ParameterError: It names every invalid value, with what is allowed.
        """
        own_values = {
            name: value
            for name, value in values.items()
            if name.split(".")[0] not in _ROS_PARAMETERS
        }
        try:
            return cls.model_validate(own_values)
        except ValidationError as error:
            raise ParameterError("; ".join(map(_format_error, error.errors()))) from error

    def with_values(self, values: Mapping[str, Any]) -> Parameters:
        """Return a copy in which `values` are set, validated as by `from_values`."""
        return self.from_values({**self.model_dump(exclude_unset=True), **values})

    def to_ros_values(self) -> dict[str, Any]:
        """Return each value in a type that ROS accepts: it has no None and no empty list."""
        lists = {name: list(value) or [""] for name, value in self if isinstance(value, tuple)}
        return {name: "auto" if value is None else value for name, value in self} | lists

    @property
    def ignored_mask_values(self) -> set[int]:
        """The items of `ignore_classes` that are integers or colors."""
        return {int(item) for item in self.ignore_classes if _MASK_VALUE.fullmatch(item)}

    @field_validator("*", mode="before")
    @classmethod
    def _normalize_value(cls, value: Any, info: ValidationInfo) -> Any:
        field = cls.model_fields[str(info.field_name)]
        if isinstance(value, bool) and field.annotation not in _BOOLEAN_TYPES:
            raise ValueError("it is not a boolean")
        if value is None and field.default == "":
            return ""
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if not isinstance(value, str):
            return value
        if field.default is None and value.strip().lower() in ("", "auto"):
            return None
        return value.strip().lower() if info.field_name in _CASE_INSENSITIVE else value.strip()

    @field_validator("device")
    @classmethod
    def _validate_device(cls, value: str) -> str:
        if not re.fullmatch(r"auto|cpu|torch-cpu|cuda(:\d+)?", value):
            raise ValueError("allowed are auto, cpu, torch-cpu, cuda and cuda:N")
        return value

    @field_validator("background", mode="before")
    @classmethod
    def _parse_background(cls, value: Any) -> str:
        return "auto" if str(value).strip().lower() == "auto" else _parse_mask_value(str(value))

    @field_validator("materials", mode="before")
    @classmethod
    def _parse_materials(cls, value: Any) -> list[str]:
        return parse_list(value)

    @field_validator("ignore_classes", mode="before")
    @classmethod
    def _parse_ignore_classes(cls, value: Any) -> list[str]:
        classes: list[str] = []
        for item in filter(None, parse_list(value)):
            is_name = item[0].isalpha()
            classes += [item] if is_name else map(_parse_mask_value, item.split())
        return classes

    @field_validator("grid_size", mode="before")
    @classmethod
    def _parse_grid_size(cls, value: Any) -> list[float]:
        sides = _parse_numbers(value)
        if len(sides) != 2 or not all(side in range(1, MAX_GRID_SIDE + 1) for side in sides):
            raise ValueError(f"it requires [columns, rows], each from 1 to {MAX_GRID_SIDE}")
        return sides

    @field_validator("roi", mode="before")
    @classmethod
    def _parse_roi(cls, value: Any) -> list[float]:
        edges = _parse_numbers(value)
        if len(edges) != 4 or not (0 <= edges[0] < edges[2] <= 1 and 0 <= edges[1] < edges[3] <= 1):
            raise ValueError(
                "it requires [left, top, right, bottom] as fractions from 0 to 1, with "
                "left < right and top < bottom, such as [0.0, 0.5, 1.0, 1.0]"
            )
        return edges


def parse_list(value: Any) -> list[str]:
    """Parse a sequence, or text such as `[a, 'b']` or `a,b`. ROS writes no items as "" or [""]."""
    if isinstance(value, str):
        value = [item.strip().strip("\"'") for item in value.strip().strip("[]").split(",")]
    elif value is None or isinstance(value, int | float):
        value = [value]
    items = ["" if item is None else str(item).strip() for item in value]
    return [] if items == [""] else items


def _parse_numbers(value: Any) -> list[float]:
    """Return no numbers for invalid text, so that the caller's message names the format."""
    try:
        return [float(part) for part in re.split(r"[x\s]+", " ".join(parse_list(value)))]
    except ValueError:
        return []


def _parse_mask_value(text: str) -> str:
    """Convert a color to the integer 0xRRGGBB, which is also how color-coded masks are read."""
    text = text.strip()
    if not _MASK_VALUE.fullmatch(text):
        raise ValueError("a mask value is an integer or a color in quotes, such as '#ff8000'")
    return str(int(text.removeprefix("#"), 16 if text.startswith(("#", "0x")) else 10))


def _format_error(error: Any) -> str:
    name = str(error["loc"][0])
    field = Parameters.model_fields.get(name)
    if field is None:
        nearest = difflib.get_close_matches(name.lower(), Parameters.model_fields, n=1)
        hint = f" (did you mean '{nearest[0]}'?)" if nearest else ""
        return (
            f"no parameter is named '{name}'{hint}; allowed: {', '.join(Parameters.model_fields)}"
        )
    limits = [
        getattr(rule, end) for rule in field.metadata for end in ("ge", "le") if hasattr(rule, end)
    ]
    if limits:
        kind = "integers" if field.annotation is int else "numbers"
        reason = f"allowed are {kind} from {limits[0]} to {limits[1]}"
        reason += ", and auto" if field.default is None else ""
    elif field.annotation in _BOOLEAN_TYPES:
        reason = "allowed are true and false"
    else:
        reason = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    return f"parameter '{name}' cannot be {error['input']!r}: {reason}"
