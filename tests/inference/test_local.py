"""Running an encoder model by way of its local file, in eight bits."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from benchmarks.speed import precision
from tests.conftest import RECORDS, spans, train_arguments
from tfate import ConfigError, Extractor, ModelError
from tfate.cli import main
from tfate.inference.local import encoder
from tfate.inference.local.session import (
    VARIABLE,
    LocalSession,
    describe_path,
    open_saved_model,
    open_session,
)
from tfate.runtime import c_api, cuda
from tfate.storage import local_file
from tfate.storage.local_file import LOCAL_FILE, read_local, write_local
from tfate.text.tensors import text_inputs

TEXTS = [record.text for record in RECORDS]
ODD_TEXTS = ["", " ", "\u0301", "a\0b", "qz" * 5000 + " 寿司🔥" * 300, " ".join(TEXTS) * 5]
FRESH_PROCESS = """
import os, sys
import tfate

extractor = tfate.Extractor.load(sys.argv[1])
first = extractor.extract(["Shady terrace."])
print(first[0][0].term, "tensorflow" in sys.modules, os.environ["ORT_DISABLE_TELEMETRY"])
os.environ["TFATE_ARITHMETIC"] = "float32"
print(tfate.Extractor.load(sys.argv[1]).extract(["Shady terrace."])[0][0].term)
print(extractor.extract(["Shady terrace."]) == first)
"""


@pytest.fixture(autouse=True)
def no_gpu_and_no_choice(monkeypatch):
    monkeypatch.delenv(VARIABLE, raising=False)
    monkeypatch.setattr(cuda, "has_gpu", lambda: False)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """A tiny BERT that knows `RECORDS`, as an earlier release exported it."""
    folder = tmp_path_factory.mktemp("encoder")
    with tarfile.open(Path(__file__).parents[1] / "stored/format1/encoder.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "1"


@pytest.fixture
def copy(stored, tmp_path):
    return shutil.copytree(stored, tmp_path / "1")


def test_a_stored_export_answers_in_eight_bits_as_its_saved_model_does(stored):
    assert isinstance(open_session(stored), LocalSession)
    found = Extractor.load(stored).extract(TEXTS)
    exact = Extractor(open_saved_model(stored)).extract(TEXTS)
    assert list(map(spans, found)) == list(map(spans, exact)) == [spans(r.aspects) for r in RECORDS]
    confidences = [[a.confidence for each in side for a in each] for side in (found, exact)]
    np.testing.assert_allclose(*confidences, atol=0.02)


def test_a_text_has_one_answer_whatever_its_neighbours_and_its_thread(stored):
    extractor, texts = Extractor.load(stored), TEXTS + ODD_TEXTS
    together = extractor.extract(texts)
    with ThreadPoolExecutor(4) as pool:
        alone = [each for (each,) in pool.map(extractor.extract, ([text] for text in texts))]
    assert list(map(spans, together)) == list(map(spans, alone))
    confidences = [[a.confidence for each in side for a in each] for side in (together, alone)]
    np.testing.assert_allclose(*confidences, atol=1e-4)


def test_the_first_answer_needs_no_import_of_tensorflow_which_may_follow(stored):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    command = [sys.executable, "-c", FRESH_PROCESS, stored]
    done = subprocess.run(command, capture_output=True, text=True, env=kept | {VARIABLE: "int8"})
    assert (done.stdout.split(), done.stderr) == (["terrace", "False", "1", "terrace", "True"], "")


def test_the_chosen_weights_do_not_overflow_this_processor(stored):
    import onnx
    import onnxruntime

    graph = read_local(stored).overflow
    limit, model = encoder.weight_limit(graph), onnx.load_from_string(graph)
    kernel = model.graph.initializer[0]
    kernel.CopyFrom(onnx.numpy_helper.from_array(np.full((32, 32), -limit, np.int8), kernel.name))
    session = onnxruntime.InferenceSession(model.SerializeToString())
    (sums,) = session.run(None, {"values": np.full((32, 32), 255, np.uint8)})
    assert set(sums.flat) == {-limit * 255 * 32}


def test_info_says_which_arithmetic_and_why(stored, monkeypatch, capsys):
    assert main(["info", f"--model={stored}"]) == 0
    assert "int8 in ONNX Runtime" in capsys.readouterr().out
    monkeypatch.setattr(cuda, "has_gpu", lambda: True)
    monkeypatch.setattr(cuda, "gpu_obstacle", lambda: None)
    assert describe_path(stored) == "float32 in TensorFlow, since this machine has a GPU"
    monkeypatch.setenv(VARIABLE, "int8")
    assert describe_path(stored).startswith("int8")
    monkeypatch.setenv(VARIABLE, "float32")
    assert describe_path(stored) == f"float32 in TensorFlow, as {VARIABLE} asks"
    monkeypatch.setenv(VARIABLE, "fast")
    with pytest.raises(ConfigError, match="auto, int8, float32"):
        Extractor.load(stored)


def test_an_encoder_that_eight_bits_distort_runs_in_float32(copy, monkeypatch):
    monkeypatch.setattr(encoder, "weight_limit", lambda _: 1)
    assert "too coarse" in describe_path(copy)
    assert spans(Extractor.load(copy).extract(TEXTS[:1])[0]) == spans(RECORDS[0].aspects)


def test_where_tensorflows_libraries_are_not_found_the_saved_model_runs(stored, monkeypatch):
    monkeypatch.setattr(c_api, "_TEXT_LIBRARIES", ["_absent"])
    monkeypatch.setattr(c_api, "_api", c_api._api.__wrapped__)
    assert re.fullmatch("float32 in TensorFlow, since .*_absent.*", describe_path(stored))


def test_without_a_local_file_of_a_known_format_the_saved_model_runs(copy):
    model = read_local(copy)
    write_local(copy, model._replace(manifest=model.manifest | {"format": local_file.FORMAT + 1}))
    assert describe_path(copy) == "float32 in TensorFlow"
    (copy / LOCAL_FILE).unlink()
    assert describe_path(copy) == "float32 in TensorFlow"


@pytest.mark.parametrize(
    "name", [LOCAL_FILE, "variables/variables.index", "variables/variables.data-00000-of-00001"]
)
def test_a_truncated_file_is_named_as_damage(name, copy):
    os.truncate(copy / name, (copy / name).stat().st_size // 2)
    with pytest.raises(ModelError, match="is damaged and does not load"):
        Extractor.load(copy)


@pytest.mark.parametrize(
    ("family", "rules", "weights"),
    [("bert", 1, "float16"), ("roberta", 1, "float32"), ("xlm-roberta", 2, "int8")],
)
def test_every_output_of_every_family_equals_the_saved_models(
    family, rules, weights, checkpoint, tmp_path
):
    """With the SavedModel's own encoder in its place, the cut graph must give the same answers."""
    from tfate.models.storage import export, rebuild

    overrides = [
        f"encoder={{name: {checkpoint(family)[0]}, train_pieces: true}}",
        f"text={{window: 16, overlap: 8, rules: {rules}}}",
        "data={name: sample, holdout: 20}",
        "training={epochs: 4, batch_size: 16, learning_rate: 0.01, select: last}",
    ]
    assert main(train_arguments("triplets", tmp_path, overrides)) == 0
    version = export(rebuild(tmp_path), tmp_path, storage=weights)
    local = LocalSession(version, read_local(version))
    assert local.is_accurate
    local._encoder = float_encoder(rebuild(version))
    for texts in (TEXTS + ODD_TEXTS, [""], TEXTS[:1]):
        found, exact = (each.run(text_inputs(texts)) for each in (local, local.saved_model))
        assert exact.keys() - found.keys() == {"terms", "opinion_texts", "implicit_texts"}
        for name, values in found.items():
            if values.dtype.kind == "f":
                np.testing.assert_allclose(values, exact[name], atol=1e-3, err_msg=name)
            else:
                np.testing.assert_array_equal(values, exact[name], name)
        assert found["counts"].any() or len(texts) == 1


def float_encoder(pipeline):
    layer = pipeline.model.get_layer("encoder")

    def one(ids):
        places = np.arange(len(ids), dtype=np.int32)
        pieces = np.stack([ids, places, 0 * places, places], axis=1)
        return layer({"pieces": pieces, "rows": places[None], "words": places[None]})[0]

    def encode(ids, lengths):
        states = [one(each) for each in np.split(ids, np.cumsum(lengths))[:-1]]
        return np.concatenate([np.zeros((0, layer.sizes.width), np.float32), *states])

    return encode


def test_the_benchmark_scores_both_ways_and_names_a_model_with_one(stored, monkeypatch, capsys):
    known = next(record for record in RECORDS if record.aspects)
    monkeypatch.setenv(VARIABLE, "int8")
    monkeypatch.setattr(
        precision, "validation_records", lambda _: [known, replace(known, aspects=())]
    )
    precision.compare([str(stored), "semeval"])
    printed = capsys.readouterr().out
    assert "| 2 | 66.67 | 66.67 | +0.00 |" in printed
    assert "`semeval` runs in float32 here." in printed


def test_the_benchmark_names_a_model_whose_data_is_missing(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    precision.compare(["ready"])
    assert "`ready` is not scored, since its data cannot be read" in capsys.readouterr().out
