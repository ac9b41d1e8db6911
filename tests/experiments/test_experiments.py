import contextlib
import csv
import json
import os
import signal
import subprocess
import sys

import pytest
import yaml
from scipy import stats

from tfate.cli import main
from tfate.config import load_settings
from tfate.config.loading import shipped_configs
from tfate.experiments import job
from tfate.experiments.cells import compare
from tfate.experiments.grid import Grid, trials

GRID = {
    "title": "A grid",
    "data": ["res16", "lap14"],
    "seeds": [0, 1],
    "rows": [
        {"name": "base", "config": "bilstm", "published": {"res16": 67.95, "lap14": 73.69}},
        {
            "name": "swept",
            "config": "softproto_bilstm",
            "set": {"prototypes.text": ["{domain}-{data}.txt"]},
            "sweep": {"key": "prototypes.top_k", "values": [1, 2]},
            "baseline": "base",
        },
    ],
}


def run(tmp_path, grid, *arguments):
    (tmp_path / "grid.yaml").write_text(yaml.safe_dump(grid))
    return main(["experiment", str(tmp_path / "grid.yaml"), "--out", str(tmp_path), *arguments])


@pytest.fixture
def calls(monkeypatch):
    """Stands in for training. K=2 is best on validation, and K=1 on test."""
    made = []

    def trial(config, with_test, scratch, keep):
        made.append(config)
        k = config.prototypes.top_k if config.prototypes else 0
        test = {"test": {"f1": [0.5, 0.9, 0.7][k] + 0.02 * config.training.seed}}
        return {
            "validation": {"f1": k / 10},
            "validation_only": not with_test,
            **(test if with_test else {}),
        }

    monkeypatch.setattr(job, "run_trial", trial)
    return made


def test_a_row_that_sets_whole_sections_keeps_its_set_and_seed(tmp_path, calls):
    sections = {"training": {"epochs": 2}, "data": {"holdout": 20}}
    rows = [{"name": "whole", "config": "bilstm", "set": sections}]
    assert run(tmp_path, GRID | {"rows": rows, "vary_holdout": True}) == 0
    assert [(each.data.name, each.data.seed, each.training.seed) for each in calls] == [
        (name, seed, seed) for seed in (0, 1) for name in ("res16", "lap14")
    ]
    assert {(each.training.epochs, each.data.holdout) for each in calls} == {(2, 20)}


def test_a_metric_that_a_finished_run_lacks_does_not_apply(tmp_path, calls):
    assert run(tmp_path, GRID | {"metrics": ["validation.f1"]}, "--data", "lap14") == 0
    assert run(tmp_path, GRID | {"metrics": ["test.coverage.exact"]}, "--data", "res16") == 0
    assert (
        "| base | does not apply [67.95] | not run [73.69] |" in (tmp_path / "grid.md").read_text()
    )


def test_tables_choose_on_validation_and_name_what_was_not_run(tmp_path, calls, capsys):
    assert run(tmp_path, GRID, "--data", "res16") == 0
    page = (tmp_path / "grid.md").read_text()
    assert page == capsys.readouterr().out
    assert "| base | 51.00 ± 1.41 (n=2) [67.95] | not run [73.69] |" in page
    assert (
        "| swept | 71.00 ± 1.41 (n=2) at prototypes.top_k=2, +20.00 (p=0.005) | not run |" in page
    )
    with (tmp_path / "grid.csv").open() as stream:
        rows = [
            row for row in csv.DictReader(stream) if (row["row"], row["data"]) == ("swept", "res16")
        ]
    assert [(row["mean"], row["chosen"]) for row in rows] == [("91.0", "False"), ("71.0", "True")]
    assert (tmp_path / "grid.png").read_bytes().startswith(b"\x89PNG")
    assert calls[1].prototypes.text == ["restaurants-res16.txt"]


def test_a_row_that_needs_a_download_is_named_once_until_it_has_a_run(tmp_path, calls):
    base = GRID["rows"][0]
    other = {"name": "with GloVe", "config": "decnn", "needs": "GloVe 840B"}
    grid = GRID | {"rows": [base, other], "metrics": ["test.f1", "validation.f1"]}
    run(tmp_path, grid, "--row", "base")
    page = (tmp_path / "grid.md").read_text()
    assert "not run" not in page
    command = f"tfate experiment {tmp_path / 'grid.yaml'} --row 'with GloVe'"
    assert page.endswith(f"- with GloVe needs GloVe 840B: `{command}`\n")
    run(tmp_path, grid, "--row", "with GloVe", "--data", "res16")
    page = (tmp_path / "grid.md").read_text()
    assert "| with GloVe | 51.00 ± 1.41 (n=2) | not run |" in page
    assert "needs" not in page


def test_a_partial_sweep_says_so(tmp_path, calls):
    base, swept = GRID["rows"]
    run(tmp_path, GRID, "--row", "swept", "--seed", "0")
    wider = swept | {"sweep": {"key": "prototypes.top_k", "values": [1, 2, 3]}}
    run(tmp_path, GRID | {"rows": [base, wider]}, "--report-only")
    assert "at prototypes.top_k=2 (2 of 3 values run)" in (tmp_path / "grid.md").read_text()


def test_finished_runs_are_not_repeated(tmp_path, calls):
    counts = []
    for arguments in (["--report-only"], ["--row", "base", "--seed", "0"], [], []):
        assert run(tmp_path, GRID, *arguments) == 0
        counts.append(len(calls))
    assert counts == [0, 2, 12, 12]


def test_results_outlive_new_config_keys_but_validation_does_not_stand_for_test(tmp_path, calls):
    grid = {**GRID, "data": ["res16"], "seeds": [0], "rows": GRID["rows"][:1]}
    run(tmp_path, {**grid, "metrics": ["validation.f1"]})
    run(tmp_path, grid)
    entry = json.loads((tmp_path / "runs.jsonl").read_text().splitlines()[-1])
    del entry["config"]["prototypes"]
    (tmp_path / "runs.jsonl").write_text(json.dumps(entry))
    run(tmp_path, grid)
    assert len(calls) == 2


def test_significance_equals_scipys():
    own, base = {0: 3.0, 1: 5.0, 2: 4.5}, {0: 1.0, 1: 4.0, 2: 2.0}
    values = list(own.values()), list(base.values())
    assert compare(own, base, False)[1] == pytest.approx(
        stats.ttest_ind(*values, equal_var=False)[1]
    )
    assert compare(own, base, True)[1] == pytest.approx(stats.ttest_rel(*values)[1])
    assert compare({0: 3.0}, base, True) == (2, None)


@pytest.mark.parametrize(
    ("change", "arguments", "message"),
    [
        ({"set": {"model.unit": 3}}, [], "row 'base': unknown key model.unit. Did you mean"),
        ({"rows": GRID["rows"][1:]}, [], "the baseline 'base' is not the name of a row"),
        ({"metrics": ["f2"]}, [], "unknown metric f2"),
        ({}, ["--row", "bass"], "--row bass is not in the grid"),
    ],
)
def test_a_bad_grid_fails_before_any_run(tmp_path, calls, capsys, change, arguments, message):
    assert run(tmp_path, GRID | change, *arguments) == 2
    assert message in capsys.readouterr().err and not calls


@pytest.mark.parametrize("name", [n for n in shipped_configs() if n.startswith("experiments/")])
def test_each_run_of_a_shipped_grid_has_a_config_of_its_own(name):
    path = shipped_configs()[name]
    grid = load_settings(Grid, path)
    swept = {row.name for row in grid.rows if row.sweep}  # A sweep may pass through another row.
    configs = [(each.row in swept, each.config.model_dump_json()) for each in trials(grid, path)]
    assert len(set(configs)) == len(configs) > 0


@pytest.mark.slow
@pytest.mark.parametrize("metric", ["validation.f1", "test.f1"])
def test_a_real_run_is_kept_and_tested_only_if_a_metric_asks(tmp_path, tiny, metric):
    settings = {key: yaml.safe_load(value) for key, value in (each.split("=", 1) for each in tiny)}
    rows = [{"name": "../tiny", "config": "bilstm", "set": settings}]
    grid = {"title": "Real", "data": ["sample"], "metrics": [metric], "rows": rows}
    assert run(tmp_path, grid, "--keep", str(tmp_path / "models")) == 0
    assert "| ../tiny | 100.00 (n=1) |" in (tmp_path / "grid.md").read_text()
    result = json.loads((tmp_path / "runs.jsonl").read_text())["result"]
    kept = tmp_path / "models/_tiny/sample/seed_0/1/saved_model.pb"
    assert ("test" in result) == (metric == "test.f1")
    assert kept.exists()
    assert result["peak_bytes"] > 1e8


@pytest.mark.slow
def test_a_killed_grid_leaves_no_training_behind(tmp_path, tiny):
    settings = {key: yaml.safe_load(value) for key, value in (each.split("=", 1) for each in tiny)}
    rows = [{"name": "endless", "config": "bilstm", "set": settings | {"training.epochs": 20_000}}]
    grid = tmp_path / "grid.yaml"
    grid.write_text(yaml.safe_dump({"title": "Killed", "data": ["sample"], "rows": rows}))
    command = [sys.executable, "-m", "tfate", "experiment", grid, "--out", tmp_path]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True)
    try:
        assert any(b"epoch 1/" in line for line in process.stderr)
        process.terminate()
        # The pipe closes only when every process that writes to it has ended.
        assert b"epoch 20000/" not in process.communicate(timeout=60)[1]
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
