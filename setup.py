"""Package metadata. Settings for the linters and for pytest are in pyproject.toml."""

import re
from pathlib import Path

from setuptools import find_packages, setup

ROOT = Path(__file__).parent
README = ROOT / "README.md"
(VERSION,) = re.findall(
    r'^__version__ = "(.+)"$', (ROOT / "tfate/about.py").read_text(encoding="utf-8"), re.M
)

SPACY = ["spacy>=3.8,<4"]
BENEPAR = [*SPACY, "benepar>=0.2,<0.3", "transformers>=4.40,<5"]
SPARK = ["pyspark[sql]>=4,<5"]
PANDAS = ["pandas>=2"]
# The quick tests need neither PyTorch, which benepar brings, nor Spark.
TEST = [*SPACY, *PANDAS, "hypothesis>=6.100", "pytest>=8", "pytest-xdist>=3", "setuptools>=77"]
TEST_ALL = [*TEST, *BENEPAR, *SPARK, "playwright>=1.45"]
DEV = [*TEST_ALL, "import-linter>=2.18", "mypy", "psutil", "ruff", "types-PyYAML", "types-requests"]

setup(
    name="tfate",
    version=VERSION,
    description="Aspect term extraction for reviews in TensorFlow: raw text in, exact offsets out",
    long_description=README.read_text(encoding="utf-8") if README.exists() else "",
    long_description_content_type="text/markdown",
    license_expression="Apache-2.0",
    license_files=["LICENSE"],
    keywords=["aspect extraction", "reviews", "sequence tagging", "tensorflow", "keras"],
    classifiers=[
        "Development Status :: 3 - Alpha",
        "Intended Audience :: Developers",
        "Intended Audience :: Science/Research",
        "Operating System :: MacOS",
        "Operating System :: POSIX :: Linux",
        "Programming Language :: Python :: 3",
        "Programming Language :: Python :: 3.11",
        "Programming Language :: Python :: 3.12",
        "Programming Language :: Python :: 3.13",
        "Topic :: Text Processing :: Linguistic",
        "Typing :: Typed",
    ],
    python_requires=">=3.11,<3.14",  # KerasHub needs 3.11; TensorFlow has no wheel for 3.14.
    packages=[
        *find_packages(include=["tfate", "tfate.*", "exporters", "exporters.*"]),
        "tfate.configs",
    ],
    package_dir={"tfate.configs": "configs"},
    package_data={"tfate": ["py.typed", "data/**/*"], "tfate.configs": ["**/*.yaml"]},
    include_package_data=False,
    install_requires=[
        "chardet>=7",
        "clevercsv>=0.8",
        "defusedxml>=0.7",
        "filelock>=3.12",
        "gensim>=4.4,<5",
        "huggingface_hub>=0.34",
        "keras>=3.15,<3.16",  # 3.16 breaks `import keras_hub`.
        "keras-hub>=0.32,<0.33",
        "numpy>=1.26",
        "onnx>=1.17",
        "onnxruntime>=1.20",
        "openpyxl>=3.1",
        "pillow>=10.4",
        "platformdirs>=4",
        "pooch>=1.8",
        "pyarrow>=15",
        "pycld2>=0.42",
        "pydantic>=2.7,<3",
        "python-dateutil>=2.8",
        "pyyaml>=6",
        "rapidfuzz>=3",
        "requests>=2.31",
        "safetensors>=0.4",
        "scipy>=1.11",
        "starlette>=0.40",
        "tenacity>=8.2",
        "tensorflow==2.21.*",  # The last release with a matching Serving API.
        "tensorflow-serving-api==2.21.*",
        "tensorflow-text==2.21.*",
        "tokenizers<1",  # 1.0 breaks KerasHub's byte-pair tokenizers.
        "tqdm>=4.66",
        "uvicorn>=0.30",
        "xopen>=2",
    ],
    extras_require={
        "gpu": ["tensorflow[and-cuda]==2.21.*"],
        "spacy": SPACY,
        "benepar": BENEPAR,
        "spark": SPARK,
        "pandas": PANDAS,
        "ready": ["wordfreq>=3.1"],  # Only `make ready` reads its word lists.
        "test": TEST,
        "test-all": TEST_ALL,
        "dev": DEV,
    },
    entry_points={
        "console_scripts": ["tfate = tfate.cli:main"],
        "spacy_factories": ["tfate = tfate.integrations.spacy:make_component"],
    },
)
