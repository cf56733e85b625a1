"""The folder that holds a whole resolver. It names no other file, so it can be moved."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from voicefix.asr.defaults import BEAM, SMALL_MODEL
from voicefix.corpus.conventions import Conventions
from voicefix.errors import InputError
from voicefix.files import read_versioned, write_json
from voicefix.fingerprint import file_digest

FORMAT = 1
MANIFEST, FIRST_PASS_LM = "model.json", "first_pass.arpa"
DECISION, REPAIR, STEER, RESCORE, DETECTOR = "decision", "repair", "steer", "rescore", "detector"


@dataclass(frozen=True)
class FrontEnd:
    """How stages 1 to 3 treated audio."""

    asr: str = SMALL_MODEL
    precision: str = "int8"
    search: str = "beam"  # or k2; serving has only the beam search
    nbest: int = 10
    beam: int = BEAM
    lm: str = "none"  # or train, or given: the bundle holds it
    lm_weight: float = 0.0
    aligner: str | None = None  # None if the corpus had no audio
    f0: str = "praat"


@dataclass(frozen=True)
class Manifest:
    conventions: Conventions
    front_end: FrontEnd
    parts: dict[str, str]  # where each came from

    def write(self, folder: Path) -> None:
        """Once the other files are in place."""
        files = sorted(path for path in folder.rglob("*") if path.is_file())
        digests = {str(path.relative_to(folder)): file_digest(path) for path in files}
        write_json(folder / MANIFEST, {"format": FORMAT, **asdict(self), "files": digests})

    @classmethod
    def read(cls, folder: Path) -> Self:
        if not (folder / MANIFEST).is_file():
            raise InputError(f"{folder} has no {MANIFEST}; stage 8 writes a model to exp/<corpus>/model")
        record = read_versioned(folder / MANIFEST, FORMAT)
        # A file that was cut short in a copy may still load, and give other answers.
        for name, digest in record["files"].items():
            if not (folder / name).is_file() or file_digest(folder / name) != digest:
                raise InputError(f"{folder / name} is missing or has changed; copy the model again")
        return cls(Conventions(**record["conventions"]), FrontEnd(**record["front_end"]), record["parts"])
