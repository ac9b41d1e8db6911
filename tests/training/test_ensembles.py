from dataclasses import replace

import pytest

from tests.conftest import spans, unmark
from tfate import Extractor
from tfate.cli import main
from tfate.config import Config, find_config, load_settings
from tfate.records import Aspect, Opinion, Record
from tfate.training.distillation import vote
from tfate.training.plan import make_plan


@pytest.mark.parametrize(
    ("versions", "expected"),
    [
        (["[a] b [c]"], "[a] b [c]"),
        (["[a] b [c]", "[a] [b] c"], "[a] b c"),
        (["a b [c]", "[a] b [c]", "[a] [b] c"], "[a] b [c]"),
        (["[a b] c", "[a] b c", "a [b c]"], "a b c"),
    ],
)
def test_a_span_needs_more_than_half_of_the_votes(versions, expected):
    assert vote(list(map(unmark, versions))) == unmark(expected)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["neutral", "negative", "negative"], "negative"),
        (["positive", "negative"], "positive"),
        ([None, None, "negative"], "negative"),
        ([None, None], None),
    ],
)
def test_the_commonest_sentiment_wins(given, expected):
    versions = [Record("tea", (Aspect("tea", 0, 3, sentiment=each),)) for each in given]
    assert [aspect.sentiment for aspect in vote(versions).aspects] == [expected]


def test_only_teachers_that_find_implicit_judgements_vote_on_them():
    silent, judged = Record("Superb!"), (Opinion("Superb", 0, 6, "positive"),)
    found, missed = replace(silent, implicit=judged), replace(silent, implicit=())
    assert vote([silent, silent, found]).implicit == judged
    assert vote([missed, missed, found]).implicit == ()
    assert vote([silent, silent]).implicit is None


def test_a_student_is_taught_what_both_teachers_find(trained, tiny, tmp_path):
    texts = ["The pizza came fresh yet the service was slow.", "We liked our waiter and sushi."]
    (tmp_path / "reviews.txt").write_text("\n".join(texts))
    teacher = f"teacher={{model: semeval, others: [{trained}], text: [{tmp_path}/reviews.txt]}}"
    plan = make_plan(load_settings(Config, find_config("bilstm"), [*tiny, teacher]))
    first, second = (
        [set(spans(each)) for each in Extractor.load(name).extract(texts)]
        for name in ("semeval", trained)
    )
    taught = [set(spans(record.aspects)) for record in plan.records["train"][-plan.auxiliary :]]
    assert taught == [one & other for one, other in zip(first, second, strict=True)] != first
    assert any(taught)


def test_a_missing_teacher_is_named(trained, tmp_path, capsys):
    teachers = [f"--teacher={trained}", f"--with-teacher={tmp_path}/gone", "--augment=1"]
    assert main(["distill", *teachers, "--config=bilstm", f"--out={tmp_path}/out"]) != 0
    assert f"{tmp_path}/gone" in capsys.readouterr().err
