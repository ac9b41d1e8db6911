"""`python -m corpus.build` writes the files that the ready model and its teacher learn from."""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from corpus import conversion, markup
from corpus.detokenisation import detokenised
from corpus.unlabelled import unlabelled
from corpus.word_list import word_counts
from tfate import datasets
from tfate.errors import DataError, TfateError
from tfate.formats import write_records
from tfate.records import Record, fingerprint
from tfate.storage.files import atomic

PREPARED = Path("corpus/prepared")
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DMASTE = tuple(f"dmaste_{domain}" for domain in ("electronics", "fashion", "home", "beauty"))
HELD_PERCENT = 5

Parts = tuple[list[Record], list[Record]]
"""Records to train on, and records to validate on."""


def written(folder: Path) -> Parts:
    """Split the written reviews by their text, so that none changes sides as others are added."""
    paths = sorted(folder.glob("*.txt"))
    if not paths:
        raise DataError(f"{folder} holds no reviews. Name the folder of the marked .txt files.")
    distinct = {fingerprint(r.text) or r.text: r for path in paths for r in markup.read(path)}
    parts: Parts = [], []
    for key, record in distinct.items():
        parts[random.Random(key).random() < HELD_PERCENT / 100].append(record)
    return parts


def open_sets(keep_intensifiers: bool = False) -> dict[str, Parts]:
    """Return the open sets as people type them, and under the convention, by file name."""

    def read(split: str, *names: str) -> list[Record]:
        found = (r for name in names for r in datasets.read_named(name, split))
        return [r for r in found if not conversion.has_markup(r)]

    def converted(records: Iterable[Record]) -> list[Record]:
        plain = (conversion.with_plain_terms(detokenised(each)) for each in records)
        return list(plain if keep_intensifiers else map(conversion.without_intensifiers, plain))

    def sample(split: str, *names: str) -> list[Record]:
        return [r for r in read(split, *names) if not conversion.may_judge_the_thing_itself(r)]

    def mams(split: str, size: int) -> list[Record]:
        judged = list(filter(conversion.is_mostly_judged, read(split, "mams")))
        return converted(_some(judged, size))

    def tsa_md(split: str) -> list[Record]:
        return [r for r in converted(read(split, "tsa_md")) if not conversion.has_clause_as_term(r)]

    scored = {
        fingerprint(record.text)
        for name in datasets.NAMES
        if name.startswith("dmaste_")
        for split in ("validation", "test")
        for record in datasets.read_named(name, split)
    }
    dmaste = [r for r in read("train", *DMASTE) if fingerprint(r.text) not in scored]
    polish = converted(read("train", "polish_hotels", "polish_products"))
    return {
        "sample": (
            sample("train", "sample", "sample_reviews"),
            _some(sample("test", "sample"), 120),
        ),
        "dmaste": (converted(dmaste), converted(_some(read("validation", *DMASTE), 160))),
        # MAMS shares a few sentences with SemEval's test sets.
        "mams": (datasets.drop_test_sentences(mams("train", 1000)), mams("validation", 60)),
        "tsa_md": (tsa_md("train"), _some(tsa_md("validation"), 50)),
        "polish": datasets.hold_out(polish, 40, seed=0),
        "terma": (converted(_some(read("train", "terma"), 500)), []),
    }


def write(sets: dict[str, Parts], out: Path) -> None:
    """Write a training file for each set and one validation file, and print what they hold."""
    files = {name: train for name, (train, _) in sets.items()}
    files["validation"] = [record for _, held in sets.values() for record in held]
    for name, records in files.items():
        write_records(records, out / f"{name}.jsonl")
        counts = Counter(aspect.sentiment or "unrated" for r in records for aspect in r.aspects)
        counts["implicit"] = sum(len(record.implicit or ()) for record in records)
        described = ", ".join(f"{count:,} {kind}" for kind, count in counts.most_common())
        print(f"{name}: {len(records):,} texts; {described}")


def _some(records: Sequence[Record], size: int) -> list[Record]:
    return random.Random(0).sample(records, min(size, len(records)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=Path, default=markup.REVIEWS, help="the written reviews")
    parser.add_argument("--out", type=Path, default=PREPARED, help="the folder to write")
    parser.add_argument(
        "--keep-intensifiers",
        action="store_true",
        help='leave "very good" whole in the open sets, as the test files of DMASTE have it',
    )
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    sets = {"written": written(arguments.reviews)} | open_sets(arguments.keep_intensifiers)
    write(sets, arguments.out)
    texts = unlabelled(record for parts in sets.values() for part in parts for record in part)
    write_records(texts, arguments.out / "unlabelled.jsonl")
    print(f"unlabelled: {len(texts):,} texts")
    lines = (f"{word} {count:.4g}\n" for word, count in word_counts(ENCODER).items())
    with atomic(arguments.out / "words.txt") as draft:
        draft.write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    try:
        main()
    except TfateError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
