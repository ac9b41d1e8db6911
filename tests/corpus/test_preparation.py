"""Making the ready model's training files from the written reviews and the open sets."""

import random

import pytest

from corpus import build, conversion, unlabelled
from corpus.detokenisation import detokenised, opinions_of
from corpus.markup import parse
from tfate import DataError
from tfate.config import Config, find_config, load_settings
from tfate.datasets.conventions import gap_of
from tfate.records import Aspect, Record, fingerprint
from tfate.training.plan import make_plan


@pytest.mark.parametrize(
    ("tokenised", "typed"),
    [
        ("The [1|lid] {1-|does n't fit} , sadly .", "The [1|lid] {1-|doesn't fit}, sadly."),
        ("It {-|won 't charge} ! ! : (", "It {-|won't charge}!! :("),
        ("A [hinge] ( left ) and a [lid] (top ) .", "A [hinge] (left) and a [lid] (top)."),
        ('The " [eco mode] " and the "quiet " one', 'The "[eco mode]" and the "quiet" one'),
        ('A 6 " [strap] for $ 1 , 200 . 50', 'A 6" [strap] for $1,200.50'),
        ("My [anti -glare film] , on / off - ok", "My [anti-glare film], on/off - ok"),
        ("I ' M glad it 's 50 % off . . .", "I'M glad it's 50% off..."),
        ("Zamówił em [obiad] i czekali śmy .", "Zamówiłem [obiad] i czekaliśmy."),
        ("{-|Czekał} em", "{-|Czekał} em"),
        ('The [ramen] (spicy!) isn\'t 3.50, "ok"?', 'The [ramen] (spicy!) isn\'t 3.50, "ok"?'),
    ],
)
def test_detokenising_gives_the_text_as_typed(tokenised, typed):
    assert detokenised(parse(tokenised)) == parse(typed)


def test_detokenising_loses_only_spaces_and_keeps_every_span():
    chance = random.Random(0)
    tokens = [*".,!\"()$-/:'%", "n't", "'s", "-up", "3", "000", "był", "em", "lid", "😀"]
    for _ in range(500):
        parts = [" ".join(chance.choices(tokens, k=chance.randint(1, 4))) for _ in range(4)]
        before = parse("{} [1|{}] {} {{1+|{}}}".format(*parts))
        after = detokenised(before)
        assert after.text.replace(" ", "") == before.text.replace(" ", "")
        (aspect,), (opinion,) = after.aspects, opinions_of(after)
        for span, words, old in (
            (aspect, aspect.term, parts[1]),
            (opinion, opinion.text, parts[3]),
        ):
            assert after.text[span.start : span.end] == words == words.strip()
            assert words.replace(" ", "") == old.replace(" ", "")


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("[1|The room service] was {1+|very good}", "The [1|room service] was very {1+|good}"),
        ("[1|It] is {1-|really too small}", "It is really {-|too small}"),
        ("{1+|Very well} [1|made], {2+|easy} to [2|use]", "Very {+|well made}, {+|easy to use}"),
        ("[1|They] and the [2|tea] {1,2+|rock}", "They and the [2|tea] {2+|rock}"),
        ("It [1|fits] {1-|very little}", "It [1|fits] {1-|very little}"),
    ],
)
def test_labels_are_brought_to_the_convention(given, wanted):
    converted = conversion.without_intensifiers(conversion.with_plain_terms(parse(given)))
    assert converted == parse(wanted)


def test_what_a_set_does_not_label_stays_unlabelled():
    record = Record("It and the tea .", (Aspect("It", 0, 2), Aspect("the tea", 7, 14)))
    converted = conversion.without_intensifiers(conversion.with_plain_terms(detokenised(record)))
    assert converted == Record("It and the tea.", (Aspect("tea", 11, 14),))


def test_texts_that_would_teach_another_convention_are_recognised():
    assert conversion.may_judge_the_thing_itself(parse("{+|Great} laptop."))
    assert not conversion.may_judge_the_thing_itself(parse("The [car seat] came. {+|Thanks}"))
    assert not conversion.is_mostly_judged(parse("[Tea], [1|cake] {1+|fine}"))
    assert conversion.is_mostly_judged(parse("[Tea], [1|cake] and [2|jam] {1,2+|fine}"))
    assert conversion.has_clause_as_term(parse("I like [going out with my friends]"))


def write_reviews(path, numbers):
    path.write_text("".join(f"[1|Room] {number} was {{1+|fine}}.\n" for number in numbers))


def test_a_review_keeps_its_side_of_the_split_as_others_are_written(tmp_path):
    with pytest.raises(DataError, match="holds no reviews"):
        build.written(tmp_path)
    write_reviews(tmp_path / "en-b.txt", range(400))
    train, held = ({r.text for r in part} for part in build.written(tmp_path))
    assert len(train | held) == 400 and 8 <= len(held) <= 32
    write_reviews(tmp_path / "en-a.txt", range(300, 600))
    more_train, more_held = build.written(tmp_path)
    assert len(more_train) + len(more_held) == 600
    assert train <= {r.text for r in more_train} and held <= {r.text for r in more_held}


def test_the_config_reads_the_files_and_validates_on_nothing_else(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    build.PREPARED.mkdir(parents=True)
    names = ("written", "sample", "mams", "dmaste", "polish", "tsa_md", "terma")
    reviews = {n: [parse(f"{n} {k}: {{1+|fine}} [1|tea]") for k in range(21)] for n in names}
    build.write({name: (own[1:], own[:1]) for name, own in reviews.items()}, build.PREPARED)
    (build.PREPARED / "words.txt").write_text("tea 3\n")
    plan = make_plan(load_settings(Config, find_config("ready_open")))
    assert [len(plan.records[split]) for split in ("train", "validation")] == [140, 7]
    assert {r.text.split()[0] for r in plan.records["train"] if gap_of(r)} == set(names[3:])
    assert plan.word_counts == {"tea": 3}


def test_the_student_reads_its_teachers_files_and_names_every_unlabelled_set():
    student, teacher, plain = (
        load_settings(Config, find_config(f"ready_{name}")).data
        for name in ("distilled", "teacher", "open")
    )
    named = student.terms.pop("corpus/prepared/unlabelled.jsonl")
    assert set(named) == {name for name, _ in unlabelled.SIZES}
    assert student == teacher == plain


def test_the_teacher_gets_no_text_that_is_labelled_or_has_a_scored_sentence():
    texts = ["Fine tea , sadly .", "FINE CAKE", "Good jam . The lid leaks !", "?", "a " * 400]
    scored = unlabelled.sentences("I like it. The lid leaks.")
    found = unlabelled.chosen(map(Record, texts), 9, {fingerprint("Fine cake.")}, scored)
    assert found == [Record("Fine tea, sadly.")]
