"""Runs the nodes' pipeline on one recorded bag."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from threadpoolctl import threadpool_limits

from texture_perception.bags.recording import PairedFrame, Recording
from texture_perception.bags.storage import Record
from texture_perception.core.objects import NO_MASK, FinishedObject
from texture_perception.parameters.schema import Parameters
from texture_perception.pipeline.offline import Models, OfflinePipeline, load_models_for
from texture_perception.replay.csv_writer import write_objects_csv
from texture_perception.replay.depth_reader import create_depth_reader
from texture_perception.replay.ply_writer import open_ply_writer
from texture_perception.replay.prefetch import prefetch_items
from texture_perception.replay.writers import FrameResult, ResultWriter, open_json_lines_writer

BAG_SUFFIX = ".labels"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class OutputOptions:
    """The files to write in addition to the JSON lines."""

    video: bool = False
    bag: bool = False
    bag_overlay: bool = False
    ply: bool = False
    csv: bool = False


@dataclass(frozen=True)
class ReplaySummary:
    """The totals of one bag.

    Attributes:
        frame_count: The number of labelled frames.
        material_counts: The number of objects by final material: one for each row of the CSV
            file if that is written, otherwise one for each id.
    """

    frame_count: int
    material_counts: Counter[str]


load_models = lru_cache(maxsize=1)(load_models_for)
"""Cached for the next bag: a model holds no per-object state."""


def read_frames(recording: Recording, parameters: Parameters) -> Iterator[PairedFrame | Record]:
    """Return the frames of `recording`, with their depth and pose where the bag has them.

    Open3D is imported here and not by the thread that iterates: its import fails if another thread
    imports a module meanwhile.
    """
    if depth_reader := create_depth_reader(recording, parameters):
        return depth_reader.attach_depth(recording.iter_inputs(depth_reader.topics))
    return recording.iter_inputs()


def label_frames(
    recording: Recording,
    items: Iterable[PairedFrame | Record],
    parameters: Parameters,
    models: Models,
) -> Iterator[FrameResult]:
    """Yield the result of each frame in `items`, which are read from `recording`.

    Results lag by one frame, so that the last one can carry the objects that never left.
    """
    pipeline = OfflinePipeline(parameters, *models)
    result = None
    for paired, objects in recording.process_frames(items, pipeline.process):
        if result:
            yield result
        result = FrameResult(paired.log_ns, paired.frame, objects, pipeline.take_finished())
    if result:
        yield replace(result, finished=[*result.finished, *pipeline.finish_all()])


def replay_recording(
    recording: Recording,
    directory: Path,
    parameters: Parameters,
    options: OutputOptions,
    *extra_writers: ResultWriter,
) -> ReplaySummary:
    """Write `<name>.jsonl` and the files of `options` to `directory`; call `extra_writers` too."""
    stem = directory / recording.name
    frame_count = 0
    materials_by_id: dict[str, str] = {}
    finished: list[FinishedObject] = []
    with ExitStack() as stack:
        # The matrices here are small, and idle BLAS threads spin on the cores that the model needs.
        stack.enter_context(threadpool_limits(1, "blas"))
        items = stack.enter_context(prefetch_items(read_frames(recording, parameters)))
        models = load_models(parameters)
        writers = [*map(stack.enter_context, _open_writers(stem, options, models)), *extra_writers]
        for result in label_frames(recording, items, parameters, models):
            for write in writers:
                write(result)
            frame_count += 1
            materials_by_id.update((item.id, item.verdict.material) for item in result.objects)
            if options.csv:
                # Only the scalar fields are written, so the arrays need not stay in memory.
                finished += (
                    replace(item, last=replace(item.last, mask=NO_MASK, geometry=None))
                    for item in result.finished
                )
    if not materials_by_id:
        logger.warning("%s: %s", recording.name, describe_missing_objects(recording, parameters))
    materials = list(materials_by_id.values())
    if options.csv:
        write_objects_csv(Path(f"{stem}.objects.csv"), finished)
        if parameters.segmenter != "grid":  # Cells never finish.
            materials = [item.last.verdict.material for item in finished]
    return ReplaySummary(frame_count, Counter(materials))


def describe_missing_objects(recording: Recording, parameters: Parameters) -> str:
    """Return where to look for the cause if no frame of `recording` has an object."""
    if not recording.topics.mask:
        return f"segmenter:={parameters.segmenter} found no object; check roi"
    return (
        f"the masks on {recording.topics.mask} mark no object; if they should, check background, "
        "ignore_classes and roi"
    )


def _open_writers(
    stem: Path, options: OutputOptions, models: Models
) -> Iterator[AbstractContextManager[ResultWriter]]:
    """PyAV and rosbags' writers are slow to import, so each is imported only when it is used."""
    yield open_json_lines_writer(Path(f"{stem}.jsonl"))
    if options.ply:
        yield open_ply_writer(Path(f"{stem}.ply"))
    if options.video:
        from texture_perception.replay.video_writer import open_video_writer

        yield open_video_writer(Path(f"{stem}.mp4"))
    if options.bag or options.bag_overlay:
        from texture_perception.replay.bag_writer import open_bag_writer

        materials = next(model.classes for model in models if model)
        yield open_bag_writer(Path(f"{stem}{BAG_SUFFIX}"), materials, overlay=options.bag_overlay)
