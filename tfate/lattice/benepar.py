"""Constituents from the Berkeley Neural Parser."""

from __future__ import annotations

import logging
import sys
import warnings
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from tfate.errors import ModelError, TfateError
from tfate.lattice.visible import VisibleText
from tfate.records import Constituent

if TYPE_CHECKING:
    from nltk import Tree
    from spacy.tokens import Span

logger = logging.getLogger(__name__)

MAX_WORDS = 150
"""A longer sentence is parsed in parts, since the chart grows with the square of its length."""

_CHART_CELLS = 2 * MAX_WORDS**2
"""The chart cells in one batch, which bound its memory."""

_WORD_CHARACTERS = 40
"""How much of a word the parser is shown. One endless word could exceed its input by itself."""


class BeneparParser:
    """Constituents from a benepar model, given by its name or its folder.

    Words and sentences come from spaCy's English rules, which need no spaCy pipeline.
    """

    def __init__(self, model: str = "benepar_en3") -> None:
        if "tensorflow" in sys.modules:
            # PyTorch's CUDA build would import Triton, which crashes a process after TensorFlow.
            sys.modules.setdefault("triton", None)  # type: ignore[arg-type]
        try:
            import benepar
            import spacy
        except ImportError as error:
            raise TfateError(
                f"benepar cannot be imported ({error}). Install the benepar extra: "
                'pip install ".[benepar]" in a clone of tfate.'
            ) from error
        try:
            self._parser = benepar.Parser(model)
        except Exception as error:  # From nltk, transformers or torch, with no common base.
            missing = type(error) is LookupError
            raise ModelError(
                f"Cannot load the benepar model {model!r}: {'not found' if missing else error}. "
                "Give a model's folder, or download one: "
                "python -c \"import benepar; benepar.download('benepar_en3')\""
            ) from error
        self._tokenizer = getattr(self._parser._parser.retokenizer, "tokenizer", None)
        self._nlp = spacy.blank("en")
        self._nlp.add_pipe("sentencizer")

    def parse(self, texts: Sequence[str]) -> list[list[Constituent] | None]:
        """Return each text's sorted phrases. A text may hold any number of sentences."""
        visible = [VisibleText(text) for text in texts]
        docs = [self._nlp.get_pipe("sentencizer")(self._nlp.tokenizer(v.text)) for v in visible]
        sentences = [sentence for doc in docs for sentence in doc.sents]
        found: dict[object, list[Constituent]] = {doc: [] for doc in docs}
        divided = 0
        for batch in _batches(sentences):
            for part, tree in self._trees(batch):
                found[part.doc] += _phrases(tree, part)
                divided += part.start == part.sent.start and part.end < part.sent.end
        if divided:
            logger.warning(
                "%d sentences were too long for benepar and were parsed in parts. "
                "No constituent crosses from one part to the next.",
                divided,
            )
        return [text.restore(found[doc]) for text, doc in zip(visible, docs, strict=True)]

    def _trees(self, batch: list[Span]) -> list[tuple[Span, Tree]]:
        """Parse sentences, in smaller parts where the model refuses their length."""
        if len(batch) > 1 or len(batch[0]) <= MAX_WORDS:
            try:
                with warnings.catch_warnings():
                    warnings.filterwarnings("ignore", ".*arg_constraints")
                    trees = self._parser.parse_sents(map(self._input, batch))
                    return list(zip(batch, trees, strict=True))
            except ValueError as error:
                if "maximum supported length" not in str(error) or len(batch[-1]) == 1:
                    raise
        parts = batch if len(batch) > 1 else _halves(batch[0])
        return [pair for part in parts for pair in self._trees([part])]

    def _input(self, sentence: Span) -> Any:
        from benepar import InputSentence
        from benepar.ptb_unescape import ptb_unescape

        words = ptb_unescape([word.text[:_WORD_CHARACTERS] for word in sentence])
        return InputSentence(
            # benepar fails on a word that its tokenizer erases, such as a lone accent.
            words=[word if self._has_pieces(word) else "*" for word in words],
            space_after=[bool(word.whitespace_) for word in sentence[:-1]] + [False],
        )

    def _has_pieces(self, word: str) -> bool:
        if self._tokenizer is None or word.isascii():
            return True
        pieces = self._tokenizer(word, add_special_tokens=False, return_offsets_mapping=True)
        return any(start < end for start, end in pieces["offset_mapping"])


def _batches(sentences: list[Span]) -> Iterator[list[Span]]:
    """Group sentences of like length, shortest first. An over-long one stays alone."""
    batch: list[Span] = []
    for sentence in sorted(sentences, key=len):
        if batch and (len(batch) + 1) * len(sentence) ** 2 > _CHART_CELLS:
            yield batch
            batch = []
        batch.append(sentence)
    if batch:
        yield batch


def _halves(sentence: Span) -> list[Span]:
    """Cut a sentence after the comma or the like that is nearest its middle, or else there."""
    size = len(sentence)
    pauses = [i + 1 for i in range(size // 4, 3 * size // 4) if sentence[i].text in ",;:"]
    cut = min(pauses, key=lambda i: abs(2 * i - size), default=size // 2)
    return [sentence[:cut], sentence[cut:]]


def _phrases(tree: Tree, sentence: Span) -> Iterator[Constituent]:
    """Yield the nodes of a tree, but for its tags and those that cover the whole sentence."""
    for number, position in enumerate(tree.treepositions("leaves")):
        tree[position] = number
    for node in tree.subtrees(lambda node: not isinstance(node[0], int)):
        words = node.leaves()
        if len(words) < len(sentence):
            span = sentence[words[0] : words[-1] + 1]
            yield Constituent(span.start_char, span.end_char, node.label())
