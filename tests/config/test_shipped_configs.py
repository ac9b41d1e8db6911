"""Each shipped tagger config: its Keras summary, and that it learns."""

import re

import pytest

from tfate.cli import main
from tfate.config import Config, find_config, load_settings
from tfate.config.loading import shipped_configs
from tfate.datasets import named_file
from tfate.training.assembly import assemble
from tfate.training.plan import make_plan
from tfate.training.run import fit_pipeline, prepare


def bilstm(inputs, units):
    return 2 * 4 * units * (inputs + units + 1)


def tagged_by_crf(inputs, units):
    return {"bilstm_1": bilstm(inputs, units), "tag_scores": 3 * (2 * units + 1), "head": 15}


def plain(inputs):
    return {"bilstm_1": bilstm(inputs, 150), "tag_scores": 903}


def decnn(inputs):
    return {"decnn": 128 * (8 * inputs + 2) + 3 * 256 * (5 * 256 + 1), "tag_scores": 771}


def seq2seq(inputs):
    return {"seq2seq": 4_738_353 + 2 * 900 * (inputs - 300)}


def gated(tagger, width):
    return {"gating_conditioner": 2 * width * (2 * width + 1), **tagger(2 * width)}


MINILM, GLOVE, DOMAIN = 384 + 6, 300, 100
SUMMARIES = {
    "bilstm_crf": tagged_by_crf(MINILM, 150),
    "cl_lstm": {"lattice_embedding": 0, **tagged_by_crf(2 * MINILM, 150)},
    "paper/bilstm_crf": tagged_by_crf(GLOVE, 300),
    "paper/cl_lstm": {"lattice_embedding": 0, **tagged_by_crf(2 * GLOVE, 300)},
    "softproto_cl_lstm": {
        "lattice_embedding": 0,
        **gated(lambda width: tagged_by_crf(width + MINILM, 150), MINILM),
    },
    "softproto_released": gated(decnn, 384 + DOMAIN),
}
for folder, general in (("", MINILM), ("paper/", GLOVE)):
    for name, tagger in (("bilstm", plain), ("decnn", decnn), ("seq2seq", seq2seq)):
        width = general + (DOMAIN if name == "decnn" else 0)
        SUMMARIES[f"{folder}{name}"] = tagger(width)
        SUMMARIES[f"{folder}softproto_{name}"] = gated(tagger, width)
PUBLISHED = {
    "paper/bilstm": 542_103,
    "paper/softproto_bilstm": 1_262_703,
    "paper/decnn": 1_394_435,
    "paper/softproto_decnn": 2_444_835,
    "paper/seq2seq": 4_738_353,
    "paper/softproto_seq2seq": 5_638_953,
}
ENCODERS = ["minilm", "cl_minilm", "bert", "cl_bert", "best", "paper/bert", "paper/cl_bert"]
READY = ["ready", "ready_open", "ready_teacher", "ready_distilled"]
WITH_TASKS = ["triplets", "best_triplets", "multilingual", "best_multilingual"]


def test_no_shipped_tagger_is_left_out():
    assert {*SUMMARIES, *ENCODERS, *READY, *WITH_TASKS} == {
        name for name in shipped_configs() if not name.startswith(("parser/", "experiments/"))
    }


@pytest.mark.parametrize("name", SUMMARIES)
def test_summary(name, tmp_path, capsys):
    arguments = ["train", "--config", name, "--summary", "--out", str(tmp_path / "out")]
    table = tmp_path / "vectors.txt"
    if name.startswith("paper/"):
        table.write_text("the" + " 0.1" * GLOVE)
        arguments += ["--set", f"vectors.0.name={table}"]
    if name == "softproto_released":
        table.write_text("the" + " 0.1" * DOMAIN)
        arguments += [
            "--set",
            f"vectors.1.name={table}",
            "--train",
            str(named_file("sample", "test")),
        ]
    assert main(arguments) == 0
    summary = capsys.readouterr().out.replace(",", "")
    rows = dict(re.findall(r"^│ (\w+)[^│]*│[^│]*│ +(\d+) │", summary, re.M))
    expected = SUMMARIES[name]
    shown = {layer: int(n) for layer, n in rows.items() if int(n) or layer.startswith("lattice")}
    assert shown == expected
    assert f"Trainable params: {PUBLISHED.get(name, sum(expected.values()))} " in summary
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ENCODERS)
def test_summary_of_an_encoder(name, checkpoint, capsys):
    folder, reference, _ = checkpoint("bert")
    assert main(["train", "--config", name, "--summary", f"--set=encoder.name={folder}"]) == 0
    # The two segments' rows are folded into the positions'.
    pretrained = sum(weight.numel() for weight in reference.bert.parameters()) - 2 * 16
    lattice = 3 * (5 * 16 * 16 + 16) * ("cl_" in name)
    assert re.search(rf"encoder \(Encoder\) .* {pretrained + lattice:,} ", capsys.readouterr().out)


@pytest.mark.parametrize("name", WITH_TASKS)
def test_summary_of_a_model_with_further_tasks(name, checkpoint, capsys):
    encoder = f"--set=encoder.name={checkpoint('bert')[0]}"
    assert main(["train", "--config", name, "--summary", encoder]) == 0
    summary = capsys.readouterr().out
    assert "SentimentHead" in summary and ("PairScorer" in summary) == ("triplets" in name)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "overrides"),
    [
        ("bilstm", []),
        ("cl_lstm", ["lattice.features=[edges, labels]", "model.layers=2"]),
        ("paper/cl_lstm", []),
        ("decnn", []),
        ("seq2seq", []),
        ("softproto_bilstm", ["prototypes={source: synonym, fusion: replace}"]),
        ("softproto_decnn", ["prototypes={source: synonym, fusion: concatenate}"]),
        ("softproto_cl_lstm", ["prototypes.lm={width: 8, layers: 1, training: {epochs: 1}}"]),
    ],
)
def test_overfits_a_few_sentences(name, overrides, tiny, tmp_path):
    plan = make_plan(
        load_settings(Config, find_config(name), [*tiny, "data.test=null", *overrides])
    )
    pipeline = assemble(plan)
    history = fit_pipeline(pipeline, prepare(pipeline, plan), tmp_path)
    assert history[0]["validation_f1"] < history[-1]["validation_f1"] == 1
