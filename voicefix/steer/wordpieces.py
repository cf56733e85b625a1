"""Two turns as the tokens that `final` reads, in training and in serving."""

from collections.abc import Sequence

from tokenizers import BertWordPieceTokenizer

PAD, UNKNOWN, START, SEPARATOR = SPECIAL = ("[PAD]", "[UNK]", "[CLS]", "[SEP]")  # the first tokens, in order
FIRST_HEAD, FIRST_TAIL, SECOND_HEAD = 12, 24, 25  # the tokens of long turns that are read
MOST_TOKENS = FIRST_HEAD + FIRST_TAIL + SECOND_HEAD + 3


class WordPieces:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        self.vocabulary = vocabulary
        self._tokenizer = BertWordPieceTokenizer({piece: number for number, piece in enumerate(vocabulary)})

    def __call__(self, first: str, second: str) -> list[tuple[int, int]]:
        """(token, turn) for [CLS] first [SEP] second [SEP]."""
        before, after = (
            self._tokenizer.encode(text, add_special_tokens=False).ids for text in (first, second)
        )
        start, separator = SPECIAL.index(START), SPECIAL.index(SEPARATOR)
        before = [start, *before[:FIRST_HEAD], *before[FIRST_HEAD:][-FIRST_TAIL:], separator]
        return [(token, 0) for token in before] + [(token, 1) for token in (*after[:SECOND_HEAD], separator)]
