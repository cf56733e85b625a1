"""Training settings: read from YAML and checked."""

from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from voicefix.errors import InputError
from voicefix.files import read_yaml


class Config(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @classmethod
    def read(cls, path: Path) -> Self:
        return read_checked(path, cls)


def read_checked[Shape](path: Path, shape: type[Shape]) -> Shape:
    try:
        return TypeAdapter(shape).validate_python(read_yaml(path))
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{path}: {'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None


def reproducible_lightgbm(seed: int, threads: int) -> dict[str, Any]:
    return {
        "metric": "None",
        "seed": seed,
        "num_threads": threads,
        "deterministic": True,
        "force_col_wise": True,  # each thread sums whole features, so the thread count cannot change a sum
        "verbosity": -1,
    }
