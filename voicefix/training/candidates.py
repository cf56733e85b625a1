"""Store each turn's candidates as ranking examples, one turn at a time, so that memory holds no table."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib import format as npy
from numpy.typing import DTypeLike, NDArray

from voicefix.files import read_jsonl, write_jsonl
from voicefix.scoring.wer import word_errors
from voicefix.training.lists import NO_REFERENCE

TEXTS = "candidates.jsonl.gz"


class CandidateList(NamedTuple):
    texts: Sequence[str]
    features: NDArray[np.floating]  # (texts, columns)
    reference: str | None


def write_candidates(folder: Path, lists: Iterable[CandidateList], columns: int, dtype: DTypeLike) -> None:
    """`Examples.read` and `read_candidate_texts` read the folder."""
    errors: list[int] = []
    sizes: list[int] = []
    header = npy.header_data_from_array_1_0(np.empty((0, columns), dtype))
    folder.mkdir(parents=True)
    with (folder / "features.npy").open("wb") as table:

        def store(own: CandidateList) -> Sequence[str]:
            table.write(own.features.astype(dtype, copy=False).tobytes())
            said = own.reference
            errors.extend(NO_REFERENCE if said is None else word_errors(said, text) for text in own.texts)
            sizes.append(len(own.texts))
            return own.texts

        npy.write_array_header_1_0(table, header)  # NumPy leaves room in it for any number of rows
        write_jsonl(folder / TEXTS, map(store, lists))
        table.seek(0)
        npy.write_array_header_1_0(table, header | {"shape": (len(errors), columns)})
    np.save(folder / "errors.npy", np.array(errors, np.int64))
    np.save(folder / "sizes.npy", np.array(sizes, np.int64))


def read_candidate_texts(folder: Path) -> Iterator[list[str]]:
    return read_jsonl(folder / TEXTS)
