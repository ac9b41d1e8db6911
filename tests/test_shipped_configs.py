"""Each shipped tagger config: its Keras summary, and that it learns."""

import re

import pytest

from tfate.cli import main
from tfate.config import Config, find_config, load_settings
from tfate.config.loading import shipped_configs
from tfate.training.plan import make_plan
from tfate.training.run import assemble, fit_pipeline, prepare


def bilstm(inputs, units):
    return 2 * 4 * units * (inputs + units + 1)


def tagged_by_crf(inputs, units):
    return {"bilstm_1": bilstm(inputs, units), "tag_scores": 3 * (2 * units + 1), "head": 15}


MINILM, GLOVE = 384 + 6, 300
SUMMARIES = {
    "bilstm_crf": tagged_by_crf(MINILM, 150),
    "cl_lstm": {"lattice_embedding": 0, **tagged_by_crf(2 * MINILM, 150)},
    "paper/bilstm_crf": tagged_by_crf(GLOVE, 300),
    "paper/cl_lstm": {"lattice_embedding": 0, **tagged_by_crf(2 * GLOVE, 300)},
}


def test_no_shipped_tagger_is_left_out():
    assert set(SUMMARIES) == {
        name for name in shipped_configs() if not name.startswith(("parser/", "experiments/"))
    }


@pytest.mark.parametrize("name", SUMMARIES)
def test_summary(name, tmp_path, capsys):
    arguments = ["train", "--config", name, "--summary", "--out", str(tmp_path / "out")]
    if name.startswith("paper/"):
        (tmp_path / "glove.txt").write_text("the" + " 0.1" * GLOVE)
        arguments += ["--set", f"vectors.0.name={tmp_path / 'glove.txt'}"]
    assert main(arguments) == 0
    summary = capsys.readouterr().out.replace(",", "")
    rows = dict(re.findall(r"^│ (\w+)[^│]*│[^│]*│ +(\d+) │", summary, re.M))
    expected = SUMMARIES[name]
    shown = {layer: int(n) for layer, n in rows.items() if int(n) or layer.startswith("lattice")}
    assert shown == expected
    assert f"Trainable params: {sum(expected.values())} " in summary
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("name", "overrides"),
    [
        ("bilstm_crf", ["model.head=softmax"]),
        ("cl_lstm", ["lattice.features=[edges, labels]", "model.layers=2"]),
        ("paper/bilstm_crf", []),
        ("paper/cl_lstm", []),
    ],
)
def test_overfits_a_few_sentences(name, overrides, tiny, tmp_path):
    plan = make_plan(load_settings(Config, find_config(name), [*tiny, *overrides]))
    pipeline = assemble(plan)
    history = fit_pipeline(pipeline, prepare(pipeline, plan), tmp_path)
    assert history[0]["validation_f1"] < history[-1]["validation_f1"] == 1
