"""Load an export in this environment's TensorFlow, and compare its answers with recorded ones.

python tests/serving_version/replay.py MODEL EXTRACTED.jsonl
"""

import json
import sys
from pathlib import Path

import numpy as np
import tensorflow as tf
import tensorflow_text

sys.path.insert(0, str(Path(__file__).parents[2]))
from exporters.deployment import SERVING_VERSION
from exporters.session import Session
from exporters.versions import versions

assert tf.__version__ == SERVING_VERSION
records = [json.loads(line) for line in Path(sys.argv[2]).read_text().splitlines()]
texts = np.array([record["text"].encode() for record in records], object)
found = Session((versions(Path(sys.argv[1])) or [Path(sys.argv[1])])[-1]).run({"text": texts})
rows = zip(found["starts"], found["ends"], found["counts"], strict=True)
spans = [list(zip(starts[:count], ends[:count], strict=True)) for starts, ends, count in rows]
expected = [[(each["start"], each["end"]) for each in record["aspects"]] for record in records]
assert spans == expected and any(spans)
print(
    f"TensorFlow {tf.__version__} and TF.Text {tensorflow_text.__version__} find the same "
    f"{sum(map(len, spans))} terms in {len(records)} texts."
)
