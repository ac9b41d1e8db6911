"""A text as a parser should see it, with the way back to the untouched text."""

import unicodedata
from collections.abc import Iterable

from tfate.spans import Constituent

_ZERO_WIDTH_SPACE = "\u200b"


def is_visible(character: str) -> bool:
    """Tell whether a character is neither a space nor a control, format or surrogate code."""
    return not character.isspace() and unicodedata.category(character) not in {"Cc", "Cf", "Cs"}


class VisibleText:
    """`text` holds the visible characters of `raw`, with one plain space wherever words part."""

    def __init__(self, raw: str) -> None:
        characters: list[str] = []
        self._origins: list[int] = []
        parted = False
        for index, character in enumerate(raw):
            if not is_visible(character):
                parted = parted or character.isspace() or character == _ZERO_WIDTH_SPACE
                continue
            if parted and characters:
                characters.append(" ")
                self._origins.append(index - 1)
            characters.append(character)
            self._origins.append(index)
            parted = False
        self.text = "".join(characters)

    def restore(self, phrases: Iterable[Constituent]) -> list[Constituent]:
        """Return phrases of `text` as sorted, distinct phrases of the untouched text."""
        origins = self._origins
        return sorted(
            {Constituent(origins[p.start], origins[p.end - 1] + 1, p.label) for p in phrases}
        )
