"""The head on a synthetic model whose every phrase is one axis of the embedding space."""

from dataclasses import replace

import numpy as np
import pytest

from texture_perception.methods import linear
from texture_perception.methods.base import Encoding
from texture_perception.methods.lbcnin import Lbcnin, LbcninSettings
from texture_perception.models import Head, SelectionError, ViewAggregator, text_head
from texture_perception.models.calibration import Calibration
from texture_perception.models.feature_bank import FeatureBank
from texture_perception.models.file import ModelFile
from texture_perception.models.selection import Selection
from texture_perception.models.vocabulary import PhraseGroup, Vocabulary, VocabularyHeader

CLASSES = "glass", "metal", "paper", "plastic"
GROUPS = [
    PhraseGroup(name="glass", role="class", phrases=["jar"]),
    PhraseGroup(
        name="metal", role="class", phrases=["can", "fork"], kinds=["drink can", "cutlery"]
    ),
    PhraseGroup(name="paper", role="class", phrases=["box", "letter"], kinds=["box", None]),
    PhraseGroup(name="plastic", role="class", phrases=["tub"]),
    PhraseGroup(name="unknown", role="unknown", phrases=["face"]),
    PhraseGroup(name="paper", role="subclass", parent="paper", phrases=["letter"]),
    PhraseGroup(
        name="cardboard", role="subclass", parent="paper", aliases=["card"], phrases=["box"]
    ),
    PhraseGroup(name="carpet", role="surface", phrases=["carpet"]),
]
AXES = ["jar", "can", "fork", "box", "letter", "tub", "face", "carpet", "cork", "wine stopper"]


def embed_phrases(phrases, template=""):
    return np.eye(len(AXES), dtype=np.float32)[[AXES.index(phrase) for phrase in phrases]]


@pytest.fixture(autouse=True)
def use_axes_as_text_tower(monkeypatch):
    monkeypatch.setattr(text_head, "embed_phrases", embed_phrases)


@pytest.fixture(scope="module")
def file():
    width = 2 * len(AXES)
    weights = {
        linear.MATRIX: np.zeros((4, width), np.float32),
        linear.BIAS: np.zeros(4, np.float32),
    }
    embeddings = embed_phrases([x for group in GROUPS for x in group.phrases]).astype(np.int8)
    header = VocabularyHeader(groups=GROUPS, sharpness=8)
    rows = np.vstack([np.eye(width), -np.eye(width)]).astype(np.float32)
    return ModelFile(
        Lbcnin(LbcninSettings(), weights),
        CLASSES,
        Calibration(text_scale=1, unknown_bias=0, unknown_slope=0, threshold=0.7),
        FeatureBank.from_features(rows, np.zeros(len(rows), np.int64), np.arange(4)),
        {},
        Vocabulary(header, embeddings, np.zeros(len(AXES), np.float32)),
    )


def encode_phrases(**amounts):
    vector = np.array(list(amounts.values())) @ embed_phrases(
        [x.replace("_", " ") for x in amounts]
    )
    return Encoding(np.tile(vector, 2).astype(np.float32))


def classify_phrases(file, selection=None, head=None, **amounts):
    aggregator = ViewAggregator(file)
    aggregator.add(encode_phrases(**amounts))
    return (head or Head(file, selection)).compute_verdict(aggregator)


@pytest.mark.parametrize(
    ("phrase", "material", "kind"),
    [
        ("can", "metal", "drink can"),
        ("fork", "metal", "cutlery"),
        ("letter", "paper", None),
        ("face", "unknown", None),
        ("carpet", "unknown", None),
    ],
)
def test_phrases_decide_the_material_and_the_kind(file, phrase, material, kind):
    verdict = classify_phrases(file, **{phrase: 1})
    assert (verdict.material, verdict.as_json().get("kind")) == (material, kind)


def test_a_restriction_sharpens_and_leaves_other_materials_unknown(file):
    selection = Selection(["Plastic", "metal"])
    assert classify_phrases(file, tub=1, jar=0.9).material == "unknown"
    assert classify_phrases(file, selection, tub=1, jar=0.9).material == "Plastic"
    verdict = classify_phrases(file, selection, jar=1)
    assert verdict.material == "unknown"
    assert {name for name, _ in verdict.ranking} == {"Plastic", "metal"}


def test_a_subclass_takes_its_part_of_the_parents_probability(file):
    both = Selection(["paper", "card"])
    assert classify_phrases(file, both, box=1).material == "card"
    assert classify_phrases(file, both, box=1).kind == "box"
    assert classify_phrases(file, both, letter=1).material == "paper"
    assert classify_phrases(file, Selection(["cardboard"]), letter=1).material == "unknown"
    split = dict(classify_phrases(file, Selection([*CLASSES, "card"]), box=1, letter=0.9).ranking)
    unsplit = dict(classify_phrases(file, box=1, letter=0.9).ranking)
    assert split["paper"] + split["card"] == pytest.approx(unsplit["paper"])


def test_surfaces_and_new_names_are_matched_by_text(file):
    selection = Selection(["carpet", "Cork"])
    materials = [classify_phrases(file, selection, **{x: 1}).material for x in AXES[6:]]
    assert materials == ["unknown", "carpet", "Cork", "unknown"]
    assert classify_phrases(file, selection, can=1).material == "unknown"


@pytest.mark.parametrize(("name", "added"), [("Metal", ()), ("cork", ("cork",))])
def test_a_vocabulary_file_extends_a_group_or_adds_a_material(file, tmp_path, name, added):
    (path := tmp_path / "vocabulary.yaml").write_text(f"{name}: [Wine  stopper]")
    head = Head(file, Selection(vocabulary=path))
    assert head.classes == (*CLASSES, *added)
    assert classify_phrases(file, wine_stopper=1).material == "unknown"
    assert classify_phrases(file, head=head, wine_stopper=1).material == name.lower()


def test_a_confusable_pair_needs_a_larger_margin(file):
    update = {"confusable": (("glass", "plastic"),), "confusable_scale": 0.3}
    cautious = replace(file, calibration=file.calibration.model_copy(update=update))
    assert classify_phrases(file, jar=1, tub=0.6).material == "glass"
    assert classify_phrases(cautious, jar=1, tub=0.6).material == "unknown"
    assert classify_phrases(cautious, jar=1).material == "glass"


@pytest.mark.parametrize(("threshold", "material"), [(0, "glass"), (0.3, "glass"), (1, "unknown")])
def test_the_threshold_replaces_the_models(file, threshold, material):
    assert (
        classify_phrases(file, Selection(threshold=threshold), jar=1, tub=0.99).material == material
    )


def test_view_weights_decide_between_conflicting_views(file):
    head, aggregator = Head(file), ViewAggregator(file)
    aggregator.add(encode_phrases(jar=1), weight=0.1)
    aggregator.add(encode_phrases(can=1), weight=0.5)
    assert head.compute_verdict(aggregator).material == "metal"
    assert not aggregator.add(encode_phrases(jar=1), weight=0.1)
    assert aggregator.add(encode_phrases(jar=1), weight=5)
    verdict = head.compute_verdict(aggregator)
    assert (verdict.material, verdict.views) == ("glass", 2)


def test_an_object_with_no_view_has_score_zero_within_a_batch(file):
    aggregators = [ViewAggregator(file) for _ in range(3)]
    aggregators[1].add(encode_phrases(can=1))
    verdicts = Head(file).compute_verdicts(aggregators)
    assert [x.material for x in verdicts] == ["unknown", "metal", "unknown"]
    assert (verdicts[0].score, verdicts[2].score) == (0, 0)


def test_a_saved_model_keeps_its_vocabulary(file, tmp_path):
    file.save(tmp_path / "model")
    copy, selection = ModelFile.read(tmp_path / "model"), Selection(["card", "carpet"])
    assert classify_phrases(copy, selection, box=1) == classify_phrases(file, selection, box=1)


@pytest.mark.parametrize(
    ("materials", "expected"),
    [
        (["Metal", "bolt"], ("Metal",)),
        (["bolt"], ()),
        (["paper", "cardboard", "metal"], ("metal",)),
    ],
)
def test_the_fallback_reports_only_listed_materials_that_it_can_tell_apart(materials, expected):
    file = ModelFile.read("materials-gabor")
    head, aggregators = Head.for_fallback(file, materials), []
    for features in file.feature_bank.features[::5]:
        aggregators.append(ViewAggregator(file))
        aggregators[-1].add(Encoding(features))
    assert head.classes == expected
    assert {x.material for x in head.compute_verdicts(aggregators)} == {"unknown", *expected}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"materials": ["metal", " "]}, "materials: a name is empty"),
        ({"materials": ["metal", "Metal"]}, "materials: 'Metal' is a duplicate of 'metal'"),
        ({"materials": ["card", "cardboard"]}, "materials: 'cardboard' is a duplicate of 'card'"),
        ({"materials": ["Unknown"]}, "materials: 'unknown' is reserved"),
        ({"materials": [3]}, "materials: expected a name"),
        ({"materials": [f"m{i}" for i in range(300)]}, "materials: at most 254"),
        ({"threshold": 70}, "threshold: expected a number from 0 to 1, got 70"),
        ({"threshold": float("nan")}, "threshold: expected"),
        ({"vocabulary": "absent.yaml"}, "vocabulary: .*absent.yaml"),
    ],
)
def test_an_invalid_selection_is_rejected_with_its_key(file, arguments, message):
    with pytest.raises(SelectionError, match=f"^{message}"):
        Head(file, Selection(**arguments))


@pytest.mark.parametrize(
    "text",
    ["PET:", "PET: []", "PET: {a: b}", "PET: [a, [b]]", "PET: [a, '']", "pet: [a]\nPET: [b]"],
)
def test_a_mistake_in_the_vocabulary_file_is_rejected_with_its_key(file, tmp_path, text):
    (path := tmp_path / "vocabulary.yaml").write_text(text)
    with pytest.raises(SelectionError, match=r"^vocabulary: .*'PET'"):
        Head(file, Selection(vocabulary=path))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_vocabulary_file_reads_the_same_in_each_editors_encoding(tmp_path, encoding):
    (path := tmp_path / "vocabulary.yaml").write_bytes("liège:\r\n  - a cork\r\n".encode(encoding))
    assert Selection(vocabulary=path).phrases == {"liège": ["a cork"]}


def test_a_model_with_no_text_head_lists_its_materials(file):
    with pytest.raises(SelectionError, match=r"'cork'.*glass, metal, paper, plastic"):
        Head(replace(file, vocabulary=None), Selection(["cork"]))
