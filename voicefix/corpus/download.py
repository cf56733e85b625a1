"""Find a public corpus: in the folder that the user names, or else by downloading it once."""

import logging
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from voicefix.errors import InputError
from voicefix.progress import track

log = logging.getLogger(__name__)

BLOCK_BYTES = 1 << 20


def locate_corpus(corpus_dir: Path | None, download_dir: Path, urls: Mapping[str, str]) -> Path:
    """`urls` gives the address of each file that `download_dir` should hold."""
    if corpus_dir is not None:
        if not corpus_dir.is_dir():
            raise InputError(f"--corpus-dir {corpus_dir} is not a folder")
        return corpus_dir
    for name, url in urls.items():
        if not (download_dir / name).exists():
            _download(url, download_dir / name)
    return download_dir


def read_archive(path: Path) -> Iterator[tuple[str, bytes]]:
    """Yield the name and content of each file in a tar archive, without writing any."""
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                if member.isfile() and (file := archive.extractfile(member)):
                    yield member.name, file.read()
    except (tarfile.TarError, zlib.error, EOFError) as error:
        raise _damaged(path, error) from None


def unpack(path: Path, folder: Path) -> None:
    """Unpack a tar or zip archive, whole or not at all. No member lands outside `folder`."""
    partial = folder.with_name(f".{folder.name}.partial")
    try:
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as zipped:
                zipped.extractall(partial)  # it drops ".." from names
        else:
            with tarfile.open(path) as archive:
                archive.extractall(partial, filter="data")
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise _damaged(path, error) from None
    partial.rename(folder)


def _damaged(path: Path, error: Exception) -> InputError:
    return InputError(f"{path} is damaged or unsafe ({str(error).splitlines()[0]}); fetch it again")


def _download(url: str, path: Path) -> None:
    log.info("downloading %s", url)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        with urlopen(url, timeout=60) as response, partial.open("wb") as file:
            size = int(response.headers.get("Content-Length", 0))
            blocks = iter(lambda: response.read(BLOCK_BYTES), b"")
            file.writelines(track(blocks, "megabytes", -(-size // BLOCK_BYTES) or None))
            if file.tell() < size:
                raise HTTPException(f"the connection closed after {file.tell()} of {size} bytes")
    except (OSError, HTTPException) as error:
        raise InputError(f"cannot download {url}: {error}. With a copy of it, use --corpus-dir") from None
    partial.rename(path)
