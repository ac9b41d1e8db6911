"""Repeated texts and whole jobs, against a backend that counts what it is given."""

import csv
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tfate import DataError, Extractor, Record
from tfate.formats import ReadOptions
from tfate.inference import batching, bulk
from tfate.inference.extractor import annotate_ahead


class Counting:
    """Marks the first word of each text, and notes its batches and its threads."""

    def __init__(self):
        self.batches, self.threads = [], set()
        self.before = lambda: None

    def run(self, inputs):
        self.before()
        texts = [each.decode() for each in inputs["text"]]
        self.batches.append(texts)
        self.threads.add(threading.current_thread())
        ends = np.int32([[len(text.partition(" ")[0])] for text in texts])
        return {"counts": np.sign(ends[:, 0]), "starts": 0 * ends, "ends": ends}

    @property
    def texts(self):
        return list(itertools.chain(*self.batches))


@pytest.fixture
def backend():
    return Counting()


@pytest.fixture
def extractor(backend, monkeypatch):
    monkeypatch.setattr(Extractor, "_BATCH_TEXTS", 2)
    return Extractor(backend)


@pytest.fixture(params=[Extractor.annotate, annotate_ahead])
def annotate(request, extractor):
    return lambda records: request.param(extractor, records)


def terms(records):
    return ["".join(aspect.term for aspect in record.aspects) for record in records]


def test_a_text_is_run_once_and_repeats_do_not_fill_a_batch(annotate, backend):
    texts = ["a x", "a x", "a x", "bb", "a x", "c", "bb", "c", "dd", "a x"]
    given = [Record(text, id=n, extra={"row": n}) for n, text in enumerate(texts)]
    found = list(annotate(given))
    assert backend.batches == [["a x", "bb"], ["c", "dd"]]
    assert terms(found) == [text.split()[0] for text in texts]
    assert [(r.text, r.id, r.extra) for r in found] == [(r.text, r.id, r.extra) for r in given]


def test_an_error_stays_with_its_record(annotate):
    found = list(annotate([Record("a"), Record("a", error="bad"), "a", "a" * 100_001, ""]))
    assert terms(found) == ["a", "", "a", "", ""]
    assert [bool(record.error) for record in found] == [False, True, False, True, False]


def test_endless_repeats_are_yielded_as_they_are_read(extractor, backend):
    numbers = itertools.count()
    assert terms([next(extractor.annotate("good" for _ in numbers))]) == ["good"]
    assert (next(numbers), backend.texts) == (2 * batching.HELD_BATCHES, ["good"])


@pytest.mark.parametrize("limit", ["REMEMBERED_TEXTS", "REMEMBERED_CHARACTERS"])
def test_the_text_that_was_seen_longest_ago_is_forgotten(annotate, backend, monkeypatch, limit):
    monkeypatch.setattr(batching, limit, 2)
    assert terms(annotate(list("abacab"))) == list("abacab")
    assert backend.texts == list("abcb")


def test_repeats_count_towards_the_language_warning(backend, caplog):
    english = [f"The staff at table {n} were friendly and the food was good." for n in range(20)]
    spanish = ["La comida estaba muy buena, pero el servicio fue demasiado lento."] * 20
    Extractor(backend, ["en"]).extract(english + spanish)
    assert "(20 of 40) seem to be in Spanish" in caplog.text


def test_threads_share_an_extractor(extractor):
    inputs = [[str(n % size) for n in range(200)] for size in range(1, 9)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(terms, map(extractor.annotate, inputs))) == inputs


def test_a_reading_error_comes_after_the_batches_before_it(annotate):
    def reading():
        yield from "abcd"
        raise DataError("line 5")

    found = []
    with pytest.raises(DataError, match="line 5"):
        found.extend(annotate(reading()))
    assert terms(found) == list("abcd")


def test_the_model_runs_while_the_batch_before_is_taken(extractor, backend):
    started, taken = threading.Event(), threading.Event()
    backend.before = lambda: backend.batches and (started.set(), taken.wait(30))
    found = annotate_ahead(extractor, map(Record, map(str, itertools.count())))
    next(found)
    assert started.wait(30) and len(backend.batches) == 1
    taken.set()
    found.close()
    assert len(backend.batches) == 2 and not backend.threads.pop().is_alive()


@pytest.fixture
def job(extractor, tmp_path, monkeypatch):
    """Extract from the texts a to h into out.csv, and return its terms."""
    monkeypatch.setattr(Extractor, "load", lambda _: extractor)
    source, output = tmp_path / "in.txt", tmp_path / "out.csv"
    source.write_text("\n".join("abcdefgh"))

    def run():
        bulk.extract_file(str(source), output, None, ReadOptions(), None, 1)
        return [row["term"] for row in csv.DictReader(output.read_text().splitlines())]

    return run


@pytest.mark.parametrize("failure", [KeyboardInterrupt, BrokenPipeError])
def test_a_job_that_is_stopped_leaves_no_thread_and_resumes(
    job, backend, tmp_path, monkeypatch, failure
):
    def stop(records, *_):
        list(itertools.islice(records, 3))
        raise failure

    with monkeypatch.context() as patch, pytest.raises(failure):
        patch.setattr(bulk, "write_records", stop)
        job()
    assert "g" not in backend.texts and not backend.threads.pop().is_alive()
    backend.batches.clear()
    (tmp_path / ".0123abcd.out.csv").write_text("The draft of a job that was killed.")
    assert (job(), backend.texts) == (list("abcdefgh"), list("defgh"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.txt", "out.csv"]


def test_a_failure_of_the_model_ends_a_job(job, backend, tmp_path):
    backend.before = lambda: 1 / 0
    with pytest.raises(ZeroDivisionError):
        job()
    assert not list(tmp_path.glob("*out.csv"))
