import cv2
import numpy as np
import pytest
import torch
from skimage import data

from texture_perception import View, load_model
from texture_perception.core.views import FrameView
from texture_perception.inference.torch_crops import upload_views
from texture_perception.inference.torch_runner import HalfPrecisionNetwork
from texture_perception.inference.torch_views import prepare_views
from texture_perception.methods.lbcnin import Lbcnin
from texture_perception.models.file import ModelFile

NAMES = "materials", "materials-small", "materials-gabor"
CUP = data.coffee()[10:310, 160:420]
DISC = cv2.circle(np.zeros(CUP.shape[:2], np.uint8), (130, 110), 90, 255, -1)
VIEWS = [
    FrameView(data.coffee(), (80, 10, 420, 380), np.ones((380, 420), bool)),
    View.of(CUP, DISC),
    View.of(data.astronaut()[200:350, :120]),
]
NEEDS_CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


@pytest.mark.parametrize("device", ["torch-cpu", pytest.param("cuda", marks=NEEDS_CUDA)])
@pytest.mark.parametrize("name", NAMES)
def test_the_torch_path_gives_the_compiled_paths_scores(name, device):
    results = []
    for model in (load_model(name, "cpu"), load_model(name, device)):
        encodings = model.encode([*VIEWS, View.of(CUP * 0)])
        encodings += model.encode_cells(CUP, [(0, 0, 260, 150), (0, 150, 260, 150)])
        aggregators = [model.create_aggregator() for _ in range(len(encodings) + 1)]
        for index, encoding in [*enumerate(encodings), *((-1, x) for x in encodings[:3])]:
            aggregators[index].add(encoding)
        results.append(model.head.compute_verdicts(aggregators))
    for expected, actual in zip(*results, strict=True):
        assert actual.views == expected.views
        # The two resizes differ by up to one level, which alone moves a score by up to 0.04.
        assert dict(actual.ranking) == pytest.approx(dict(expected.ranking), abs=0.05)


def read_method_with_small_input(name):
    """float16 is slow on a CPU."""
    method = ModelFile.read(name).method
    if name != "materials":
        return method
    return Lbcnin(method.settings.model_copy(update={"size": 64}), method.weights)


@torch.no_grad()
@pytest.mark.parametrize("name", NAMES)
def test_half_precision_keeps_the_features_and_needs_no_host_data(name):
    method = read_method_with_small_input(name)
    network, bank = method.build_network(), ModelFile.read(name).feature_bank
    inputs = [torch.tensor(values[None]) for values in method.inputs(VIEWS[1])]
    outputs = network(*inputs), (half := HalfPrecisionNetwork(network))(*inputs)
    expected, actual = (
        bank.compute_direction(method.to_encoding(tuple(x[0].numpy() for x in row)).features)
        for row in outputs
    )
    assert expected @ actual > 0.99

    # A CUDA graph cannot read values or host tensors, and neither can the meta device.
    if method.square_size:
        inputs = prepare_views(*upload_views(VIEWS, torch.device("meta")), method.square_size)[:2]
    outputs = half.network.float().to("meta")(*(tensor.to("meta") for tensor in inputs))
    assert all(tensor.is_meta for tensor in method.reduce_outputs(outputs))
