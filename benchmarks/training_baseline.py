"""What a user would write in place of `train` or `evaluate`: eager PyTorch and a linear classifier.

    python benchmarks/training_baseline.py train|evaluate PHOTOS CLASSIFIER_FILE

`train` fits, cross-validates and saves the classifier, and `evaluate` prints its accuracy. The
backbone has random weights, which run as fast as trained ones.
"""

import sys
from pathlib import Path

import cv2
import joblib
import numpy as np
import timm
import torch
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import KFold, cross_val_score

BACKBONE, BATCH_SIZE = "vit_base_patch16_siglip_224", 8


@torch.inference_mode()
def encode_photos(paths):
    torch.manual_seed(0)
    network, features = timm.create_model(BACKBONE, num_classes=0).eval(), []
    for start in range(0, len(paths), BATCH_SIZE):
        images = [cv2.imread(x, cv2.IMREAD_COLOR_RGB) for x in paths[start : start + BATCH_SIZE]]
        crops = [cv2.resize(image, (224, 224), interpolation=cv2.INTER_AREA) for image in images]
        batch = torch.from_numpy(np.stack(crops)).permute(0, 3, 1, 2) / 127.5 - 1
        features.append(network(batch.contiguous()).numpy())
    return np.concatenate(features)


def main(command, directory, classifier_path):
    paths = sorted(Path(directory).glob("*/*"))
    features, labels = encode_photos(paths), [path.parent.name for path in paths]
    if command == "train":
        print(cross_val_score(RidgeClassifier(), features, labels, cv=KFold(shuffle=True)).mean())
        joblib.dump(RidgeClassifier().fit(features, labels), classifier_path)
    else:
        print(joblib.load(classifier_path).score(features, labels))


if __name__ == "__main__":
    main(*sys.argv[1:])
