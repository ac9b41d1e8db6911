"""One contestant. It runs in the peers' environment too, so it imports nothing of the benchmark.

For each JSON line of requests and a batch size, it prints their seconds and its peak memory in MiB.
"""

import json
import resource
import sys
import time
from collections.abc import Callable
from typing import Any

Extract = Callable[[list[str], int], Any]
TAGS = {0: "O", 1: "B-ASP", 2: "I-ASP"}


def tfate_model(folder: str) -> Extract:
    import tfate

    extractor = tfate.Extractor.load(folder)
    return lambda texts, _: extractor.extract(texts)


def pipeline(name: str) -> Extract:
    """The token-classification pipeline on texts sorted by length. Its head is untrained."""
    import transformers

    model = transformers.AutoModelForTokenClassification.from_pretrained(name, id2label=TAGS)
    model.classifier.bias.data[0] = 100  # It finds no terms, which spares it grouping them.
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    tag = transformers.pipeline(
        "token-classification", model, tokenizer=tokenizer, aggregation_strategy="simple"
    )
    return lambda texts, size: tag(sorted(texts, key=len), batch_size=size)


def onnx(name: str, file: str | None = None) -> Extract:
    """ONNX Runtime behind a fast tokenizer, on texts sorted by their number of pieces.

    A `file` takes the place of the published model.
    """
    import numpy as np
    import onnxruntime
    import tokenizers
    from huggingface_hub import hf_hub_download

    session = onnxruntime.InferenceSession(file or hf_hub_download(name, "onnx/model.onnx"))
    tokenizer = tokenizers.Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(512)
    head = np.zeros((session.get_outputs()[0].shape[-1], len(TAGS)), np.float32)

    def extract(texts: list[str], size: int) -> list[list[tuple[int, int]]]:
        encoded, found = sorted(tokenizer.encode_batch(texts), key=len), []
        for start in range(0, len(encoded), size):
            batch = encoded[start : start + size]
            ids = np.array([each.ids + [0] * (len(batch[-1]) - len(each)) for each in batch])
            feed = {"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": 0 * ids}
            tags = (session.run(None, feed)[0] @ head).argmax(-1) * np.sign(ids)
            for each, row in zip(batch, tags, strict=True):
                found.append([each.offsets[place] for place in np.flatnonzero(row)])
        return found

    return extract


def main() -> None:
    kind, *arguments = sys.argv[1:]
    makers: dict[str, Any] = {"tfate": tfate_model, "pipeline": pipeline, "onnx": onnx}
    extract: Extract = makers[kind](*arguments)
    for line in sys.stdin:
        (requests, size), seconds = json.loads(line), []
        for texts in requests:
            began = time.perf_counter()
            extract(texts, size)
            seconds.append(time.perf_counter() - began)
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(json.dumps([seconds, megabytes]), flush=True)


if __name__ == "__main__":
    main()
