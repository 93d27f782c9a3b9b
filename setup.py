import os
import sys
from pathlib import Path

from setuptools import find_packages, setup

NAME = "texture_perception"

# colcon runs under the system's Python and writes that into the executables, which would then
# miss the torch of the active virtual environment.
if "VIRTUAL_ENV" in os.environ:
    sys.executable = str(Path(os.environ["VIRTUAL_ENV"], "bin", "python"))


def list_files(directory: str) -> list[str]:
    return sorted(str(path) for path in Path(directory).glob("*.*"))


setup(
    name=NAME,
    version="0.2.0",
    description="Tells a robot what segmented objects are made of.",
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={NAME: ["py.typed", "models/shipped/*", "evaluation/*.jinja"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        (f"share/{NAME}/launch", list_files("launch")),
        (f"share/{NAME}/config", list_files("config")),
    ],
    install_requires=[
        "backports.zstd; python_version < '3.14'",
        "av>=15.1",
        "filelock",
        "huggingface_hub",
        "lz4",
        "jinja2",
        "matplotlib>=3.10",
        "numpy>=1.26",
        "opencv-python-headless>=4.11",  # Earlier ones decode a truncated JPEG without an error.
        "openvino>=2025.1",
        "packaging>=24.2",  # See tools/constraints.txt, which cannot install a package.
        "pillow>=11.3",
        "pydantic>=2.5",
        "pyyaml",
        "rosbags>=0.11.11",
        "safetensors",
        "scikit-image>=0.25",
        "scikit-learn>=1.7",
        "scipy",
        "supervision>=0.34,<0.35",  # Its per-image converters are not a stable API.
        "threadpoolctl",
        "timm>=1.0.15",
        "tokenizers",
        "torch>=2.5.0a0",  # JetPack 6.1's build; pip would replace it with one that has no GPU.
        "tqdm",
    ],
    extras_require={
        "3d": [
            "open3d-cpu>=0.18; platform_system == 'Linux' and platform_machine == 'x86_64'",
            "open3d>=0.18; platform_system != 'Linux' or platform_machine != 'x86_64'",
        ],
        "lint": ["import-linter", "mypy", "ruff", "types-PyYAML", "types-tqdm"],
        "test": ["hypothesis", "mahotas", "psutil", "pytest"],
    },
    entry_points={
        "console_scripts": [
            f"texture-perception = {NAME}.cli.main:main",
            f"lbcnin_node = {NAME}.nodes.main:lbcnin_node",
            f"gabor_node = {NAME}.nodes.main:gabor_node",
        ]
    },
)
