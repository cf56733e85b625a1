"""Find each recording that a corpus names, and run its pipes."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from voicefix.corpus.audio import AudioFolder, SoundFile
from voicefix.errors import InputError
from voicefix.fingerprint import text_digest
from voicefix.importing.draft import Source
from voicefix.importing.findings import Findings
from voicefix.importing.pipes import run_pipe, words_of
from voicefix.progress import track

FOLDERS_ABOVE = 4  # Kaldi's paths start from the recipe's folder, which holds data/train
SAMPLED = 200


@dataclass(frozen=True)
class _Request:
    text: str
    is_command: bool
    folder: Path  # that relative paths start from

    @property
    def files(self) -> list[Path]:
        """The paths that it may name."""
        if self.is_command:
            with suppress(InputError):
                return [
                    self.folder / word for word in words_of(self.text)[1:] if "." in word and len(word) < 2000
                ]
            return []
        path = self.folder / os.path.expanduser(self.text)  # noqa: PTH111 (Path's raises for an unknown user)
        from_windows = self.folder / self.text.replace("\\", "/")
        return [from_windows if from_windows != path and from_windows.is_file() else path]


class Sounds:
    def __init__(self, corpus: Path, piped: AudioFolder, allow_commands: bool) -> None:
        """What pipes write is kept in `piped`, so that each runs once."""
        self._corpus, self._piped, self._allow_commands = corpus, piped, allow_commands
        self.files: list[Path] = []  # all that were read

    def open(
        self, sources: Iterable[Source], jobs: int, findings: Findings
    ) -> dict[Source, SoundFile | None]:
        """None for an empty recording. One that has a fault is left out."""
        by_listing = defaultdict(list)
        for source in dict.fromkeys(sources):
            by_listing[source.listing].append(source)
        requests: dict[Source, _Request] = {}
        for listing, own in by_listing.items():
            folder = _base_folder(listing, own[:: 1 + len(own) // SAMPLED])
            requests |= {source: _Request(source.text, source.is_command, folder) for source in own}
        distinct, found = dict.fromkeys(requests.values()), {}
        self.files = [path for request in distinct for path in request.files if path.is_file()]
        pool = ThreadPoolExecutor(jobs)
        try:
            futures = {request: pool.submit(self._inspect, request) for request in distinct}
            for source, request in track(requests.items(), "recordings"):
                with findings.at(source.place):
                    found[source] = futures[request].result()
        finally:
            pool.shutdown(cancel_futures=True)
        return found

    def _inspect(self, request: _Request) -> SoundFile | None:
        if not request.is_command:
            return SoundFile.inspect(request.files[0])
        self._piped.folder.mkdir(parents=True, exist_ok=True)
        target = self._piped.folder / f"{text_digest(request)}.wav"
        run_pipe(request.text, request.folder, self._corpus, self._allow_commands, target)
        try:
            file = SoundFile.inspect(target)
        except InputError:
            raise InputError(f"`{request.text}` writes no audio with a header, such as WAV") from None
        return file and replace(file, path=self._piped.published / target.name)


def _base_folder(listing: Path, sources: Sequence[Source]) -> Path:
    """One for a whole listing, so that a missing file is never taken from another split's folder."""

    def found(folder: Path) -> int:
        requests = (_Request(source.text, source.is_command, folder) for source in sources)
        return sum(path.is_file() for request in requests for path in request.files)

    return max([*listing.absolute().parents[: 1 + FOLDERS_ABOVE], Path.cwd()], key=found)
