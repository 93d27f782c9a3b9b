"""Times every interface beside its baseline, and rewrites the tables in docs/performance.md.

    python benchmarks/run.py DATA --bag ORBIT [--only GROUP]...

DATA holds fmd/ and recordings/. ORBIT is a bag of 900 frames of the recording `orbit`. The group
`gpu` needs neither. Run it on an idle machine.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
import speed_page
import torch
from skimage import data

from texture_perception import Scene, View, load_model
from texture_perception.core.files import get_cache_directory
from texture_perception.core.views import FrameView
from texture_perception.methods import backbones
from texture_perception.methods.weight_files import SIGLIP


class Baseline:
    """A backbone in eager PyTorch on one frame's objects as a batch, with OpenCV's crops."""

    def __init__(self, name=SIGLIP, device="cpu"):
        # Trained weights run no faster than random ones.
        network = backbones.create_model(name, pretrained=False, num_classes=0)
        self.network, self.device = network.eval().to(device), device

    @torch.inference_mode()
    def __call__(self, image, boxes):
        crops = [
            cv2.resize(image[y : y + h, x : x + w], (224, 224), interpolation=cv2.INTER_AREA)
            for x, y, w, h in boxes
        ]
        batch = torch.from_numpy(np.stack(crops)).to(self.device).permute(0, 3, 1, 2) / 127.5 - 1
        with torch.autocast("cuda", enabled=self.device == "cuda"):
            return self.network(batch.contiguous()).cpu().numpy()


create_baseline = cache(Baseline)


def measure_seconds(function):
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def measure_interleaved(*functions, rounds=3):
    """Return each function's median seconds after a warm-up. Alternating equalizes the noise."""
    times = [[measure_seconds(function) for function in functions] for _ in range(1 + rounds)]
    return [statistics.median(column) for column in zip(*times[1:], strict=True)]


def build_command(*arguments):
    """Return a function that runs Python, with cached bytecode as after `pip install`."""
    command = [sys.executable, *map(str, arguments)]
    bytecode_directory = str(get_cache_directory("benchmark-bytecode"))
    variables = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode_directory}
    return partial(
        subprocess.run, command, env=os.environ | variables, capture_output=True, check=True
    )


build_cli_command = partial(build_command, "-m", "texture_perception")


def read_frames(arguments, recording, count):
    """Yield the path, RGB image and label image of `count` evenly spaced frames."""
    paths = sorted((arguments.data / "recordings" / recording / "rgb").glob("*.jpg"))
    for path in paths[:: len(paths) // count][:count]:
        labels = cv2.imread(path.parents[1] / "mask" / f"{path.stem}.png", cv2.IMREAD_UNCHANGED)
        yield path, cv2.cvtColor(cv2.imread(path), cv2.COLOR_BGR2RGB), labels


def list_masks(labels):
    return [(labels == value).view(np.uint8) * 255 for value in np.unique(labels)[1:]]


def measure_views(arguments):
    """One view at a time through the Python API, as in the nodes."""
    _, image, labels = next(read_frames(arguments, "tabletop", 1))
    masks = list_masks(labels)
    objects = [[View.of(image, mask)] for mask in masks]
    names = "materials", "materials-small", "materials-gabor"
    models = [load_model(name, "cpu") for name in names]
    cells = [(160 * column, 160 * row, 160, 160) for row in range(3) for column in range(4)]
    *times, baseline, grid = measure_interleaved(
        *(lambda model=model: list(model.classify_each(objects)) for model in models),
        partial(create_baseline(), image, [cv2.boundingRect(mask) for mask in masks]),
        partial(models[0].encode_cells, image, cells),
    )
    view_ms = [1000 * seconds / len(masks) for seconds in times]
    yield "a `materials` view", view_ms[0], 1000 * baseline / len(masks), "ms"
    for name, milliseconds in zip(names[1:], view_ms[1:], strict=True):
        yield f"a `{name}` view, against a `materials` view", milliseconds, view_ms[0], "ms"
    yield "a 4x3 grid, against 12 `materials` views", 1000 * grid, 12 * view_ms[0], "ms"


def measure_classify(arguments):
    baseline, paths, crops = create_baseline("convnext_tiny"), [], []
    with tempfile.TemporaryDirectory() as directory:
        for frame_path, image, labels in read_frames(arguments, "tabletop", 24):
            for mask in list_masks(labels):
                paths.append(Path(directory, f"{len(paths)}.jpg"))
                paths[-1].symlink_to(frame_path.resolve())
                cv2.imwrite(paths[-1].with_suffix(".mask.png"), mask)
                crops.append((image, [cv2.boundingRect(mask)]))
        classify = partial(build_cli_command, "classify", "--device=cpu", "--model=materials-small")
        many, two, reference = measure_interleaved(
            classify(*paths), classify(*paths[:2]), lambda: [baseline(*x) for x in crops[:10]]
        )
    what = "a `materials-small` view through `classify`, against eager ConvNeXt-T"
    yield what, 1000 * (many - two) / (len(paths) - 2), 1000 * reference / 10, "ms"


def measure_start(arguments):
    path, _, _ = next(read_frames(arguments, "tabletop", 1))
    program = f"import timm; timm.create_model({SIGLIP!r})"
    times = measure_interleaved(
        build_cli_command("classify", "--device=cpu", path), build_command("-c", program), rounds=2
    )
    what = "`classify` of one photo, against importing torch and timm and creating the backbone"
    yield what, *times, "s"


def measure_replay(arguments):
    frames = [
        (image, [cv2.boundingRect(mask) for mask in list_masks(labels)])
        for _, image, labels in read_frames(arguments, "orbit", 3)
    ]
    with tempfile.TemporaryDirectory() as directory:
        replay = build_cli_command("replay", arguments.bag, "--out", directory, "-p", "device:=cpu")
        seconds, baseline = measure_interleaved(
            replay, lambda: [create_baseline()(*frame) for frame in frames]
        )
        lines = next(Path(directory).glob("*.jsonl")).read_text().splitlines()
    object_count = sum(len(json.loads(line)["objects"]) for line in lines)
    baseline *= object_count / sum(len(boxes) for _, boxes in frames)
    yield f"`replay` of `orbit`, {len(lines)} frames, start-up included", seconds, baseline, "s"


def measure_scene(arguments):
    """A static scene, so that the models have finished and only the cost of a frame remains."""
    _, image, labels = next(read_frames(arguments, "tabletop", 1))
    boxes = [cv2.boundingRect(mask) for mask in list_masks(labels)]
    cases = {
        "masks": ({}, {"mask": labels}),
        "boxes": ({}, {"boxes": boxes}),
        "a 4x3 grid": ({"segmenter": "grid"}, {}),
    }
    for name, (parameters, regions) in cases.items():
        label = partial(Scene(device="cpu", **parameters).label, image, **regions)
        times = [measure_seconds(label) for _ in range(40)]
        yield (
            f"`Scene.label` on a static 640x480 scene with {name}",
            1000 * np.median(times),
            "",
            "ms",
        )


def write_photos(photos, directory):
    """Copy `photos` into a directory for each material, with noise that makes them cache misses."""
    for index, photo in enumerate(photos):
        image = cv2.imread(photo)
        image[0, :8] = np.random.default_rng().integers(256, size=(8, 3))
        Path(directory, photo.parent.name).mkdir(parents=True, exist_ok=True)
        cv2.imwrite(Path(directory, photo.parent.name, f"{index}.jpg"), image)


def measure_training(arguments):
    """Both sides are whole programs on photos that they have not seen."""
    script = Path(__file__).with_name("training_baseline.py")
    all_photos = sorted((arguments.data / "fmd").glob("*/*.jpg"))
    with tempfile.TemporaryDirectory() as root:
        # The first pair warms the caches of bytecode and files.
        for index, photos in enumerate(all_photos[::step] for step in (100, 50, 10)):
            for name, options in (("train", []), ("evaluate", ["--model=materials"])):
                write_photos(photos, directory := Path(root, f"{name}-{index}"))
                options += ["--out", Path(root, name), "--device=cpu"]
                ours = measure_seconds(build_cli_command(name, directory, *options))
                other = measure_seconds(build_command(script, name, directory, Path(root, "ridge")))
                if index:
                    yield f"`{name}` on {len(photos)} photos, start-up included", ours, other, "s"


def measure_datasets(arguments):
    """With the fastest model, so that the time is that of reading and fitting."""
    photos = sorted((arguments.data / "fmd").glob("*/*.jpg"))
    for layout in "directories", "COCO":
        times = []
        for subset in photos[::100], photos[::10], photos:  # The first is a warm-up.
            with tempfile.TemporaryDirectory() as root:
                write_photos(subset, directory := Path(root, "photos"))
                if layout == "COCO":
                    convert_to_coco(directory)
                options = "--base=materials-gabor", "--device=cpu", "--out", Path(root, "model")
                times.append(measure_seconds(build_cli_command("train", directory, *options)))
        what = f"`train --base materials-gabor` on {len(photos):,} photos as {layout}"
        yield f"{what}, against ten times a tenth of them", times[2], 10 * times[1], "s"


def convert_to_coco(directory):
    """Replace the material directories with one polygon for each photo in a COCO file."""
    paths, images, annotations = sorted(directory.glob("*/*.jpg")), [], []
    names = sorted({path.parent.name for path in paths})
    for index, path in enumerate(paths):
        images.append({"id": index, "file_name": path.rename(directory / path.name).name})
        fields = {"id": index, "image_id": index, "category_id": names.index(path.parent.name)}
        annotations.append(fields | {"segmentation": [[40, 40, 300, 60, 320, 300, 60, 320]]})
    categories = [{"id": index, "name": name} for index, name in enumerate(names)]
    content = {"images": images, "annotations": annotations, "categories": categories}
    (directory / "annotations.json").write_text(json.dumps(content))


def measure_gpu(arguments):
    """From host memory to host memory."""
    if not torch.cuda.is_available():
        return
    model, baseline = load_model(arguments.gpu_model, "cuda"), create_baseline(device="cuda")
    image = cv2.resize(data.coffee(), (1280, 720), interpolation=cv2.INTER_CUBIC)
    boxes = [(20 + 200 * (i % 6), 60 + 330 * (i // 6), 100 + 8 * i, 220 - 9 * i) for i in range(11)]
    masks = [cv2.getStructuringElement(cv2.MORPH_ELLIPSE, box[2:]) for box in boxes]

    def classify_frames(frame_count):
        frames = (image[:] for _ in range(frame_count))  # Each array object is uploaded anew.
        regions = list(zip(boxes, masks, strict=True))
        return list(model.classify_each([FrameView(x, *y)] for x in frames for y in regions))

    name = torch.cuda.get_device_name()
    times = measure_interleaved(
        partial(classify_frames, 1), partial(baseline, image, boxes), rounds=99
    )
    yield f"11 new objects in a 1280x720 frame on {name}", *(1000 * x for x in times), "ms"
    times = measure_interleaved(
        partial(classify_frames, 200), lambda: [baseline(image, boxes) for _ in range(200)]
    )
    yield f"1,000 views in batches on {name}", *(1e6 * x / 2200 for x in times), "ms"


GROUPS = {
    "view": measure_views,
    "classify": measure_classify,
    "start": measure_start,
    "replay": measure_replay,
    "scene": measure_scene,
    "train": measure_training,
    "datasets": measure_datasets,
    "gpu": measure_gpu,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--bag", type=Path)
    parser.add_argument("--only", action="append", choices=[*GROUPS, "live", "page"])
    parser.add_argument("--gpu-model", default="materials")
    arguments = parser.parse_args()
    groups = arguments.only or [*GROUPS, "live"]
    if set(groups) - {"gpu", "page"} and not (arguments.data and arguments.bag):
        parser.error("DATA and --bag are required")
    for group in groups:
        if group == "live":
            live = [sys.executable, Path(__file__).with_name("live.py"), "--bag", arguments.bag]
            subprocess.run(live, check=True)
        elif group in GROUPS and (rows := list(GROUPS[group](arguments))):
            speed_page.save_rows(group, rows)
    speed_page.write_page(GROUPS)


if __name__ == "__main__":
    main()
