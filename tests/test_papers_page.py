from benchmarks import papers

GRID = """\
metric,row,data,seeds,mean,spread,published
test.f1,Base,res16,3,73.726,1.56,71.3
test.f1,Base,lap14,1,78.82,,76.91
test.f1,Half,res16,2,70,0.04,72
test.f1,Half,lap14,0,,,79
test.f1,Needs a download,res16,0,,,81.14
test.f1,Not in the paper,res16,3,73.5,1.3,
test.ill_extraction_rate,Base,res16,3,7.05,0.66,9.75
"""


def test_a_table_is_replaced_by_the_measured_rows_of_the_paper(tmp_path):
    (tmp_path / "grid.csv").write_text(GRID)
    page = "Before.\n\n<!-- rows of grid -->\n| stale |\n\nAfter.\n"
    assert papers.refreshed(page, tmp_path).splitlines() == [
        *("Before.", "", "<!-- rows of grid -->"),
        "| Model | `res16`, paper | `res16`, tfate | `lap14`, paper | `lap14`, tfate |",
        "| --- | ---: | ---: | ---: | ---: |",
        "| Base | 71.3 | 73.7 ± 1.6 (3) | 76.9 | 78.8 (1) |",
        "| Half | 72.0 | 70.0 ± 0.0 (2) | 79.0 | not run |",
        *("", "After."),
    ]


def test_the_page_has_the_figures_of_the_results():
    page = papers.PAGE.read_text(encoding="utf-8")
    assert len(papers.TABLE.findall(page)) == 2
    assert papers.refreshed(page) == page, "Run `python -m benchmarks.papers`."
