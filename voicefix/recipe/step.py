"""A recipe step: options, inputs, then an output folder that is built only when it has to be.

A script declares its arguments on a Step and hands `run` a function that fills a folder. That function
does the slow imports, so that the check for a finished step needs none of them.
"""

import os
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from voicefix.errors import InputError, NotApplicable
from voicefix.fingerprint import FileSet
from voicefix.jobs import placement
from voicefix.jobs.shards import Shards
from voicefix.language import VARIABLE
from voicefix.parallel import collect_garbage_less_often, own_threads
from voicefix.recipe import publish, sources
from voicefix.recipe.command import log, logging_to, make_parser, plain_errors, positive_int, show_messages
from voicefix.recipe.plan import Plan
from voicefix.recipe.stamp import Stamp

FOUND = "files that it names"
Build = Callable[[Namespace, Path], None]


class Step:
    def __init__(self, description: str | None) -> None:
        self._parser = make_parser(description)
        self._options: list[str] = []
        self._path_options: list[str] = []
        self._inputs: dict[str, str] = {}
        self._finders: dict[str, Callable[[Namespace], Sequence[Path]]] = {}
        self._needed: list[str] = []
        self._writers = {_script().name}
        self._found: set[str] = set()
        self._named_folder: str | None = None
        self._is_sharded = False
        self.checkpoints = Path()  # during a build: a folder that outlives a kill, while nothing else changes
        self.setting(
            "--rerun",
            choices=["changed", "always", "never"],
            default=os.environ.get("VOICEFIX_RERUN", "changed"),
            help="when to replace a finished output",
        )

    def option(self, flag: str, may_be_path: bool = False, **details: Any) -> None:
        """An option that shapes the output. If it may name a file or folder, that counts as an input."""
        name = self._parser.add_argument(flag, **details).dest
        self._options.append(name)
        if may_be_path:
            self._path_options.append(name)

    def setting(self, flag: str, **details: Any) -> None:
        """An option that changes how the work is done, but not its result."""
        self._parser.add_argument(flag, **details)

    def parallel(self) -> None:
        self.setting("--nj", type=positive_int, default=own_threads(), help="parallel jobs")

    def sharded(self) -> None:
        """On a cluster, only the step's shards become jobs. Any other step is one job."""
        self.parallel()
        self._is_sharded = True

    def shards(self, args: Namespace) -> Shards:
        """During a build."""
        return Shards(self.checkpoints, args.nj, placement.cluster(args, "shard", _log(args)))

    def uses_device(self, purpose: str) -> None:
        self.setting("--device", choices=["cpu", "cuda", "auto"], default="cpu", help=purpose)

    def trains(self) -> None:
        """The options of a step that trains a network."""
        self.option("--seed", type=int, default=0, help="seed for training")
        self.uses_device("where it trains")

    def input(self, name: str, pattern: str = "*", needed: bool = False, **details: Any) -> None:
        """Files or folders whose content shapes the output; within a folder, those that match `pattern`.

        If the step that makes a `needed` folder was skipped, this one is too.
        """
        name = self._parser.add_argument(name, type=Path, **details).dest
        self._inputs[name] = pattern
        if needed:
            self._needed.append(name)

    def finds_inputs(self, name: str, find: Callable[[Namespace], Sequence[Path]]) -> None:
        """Files that are looked for on every run, so that one which is added or renamed counts too."""
        self._finders[name] = find

    def shares_output_with(self, script: str) -> None:
        self._writers.add(script)

    def found_inputs(self, paths: Iterable[Path]) -> None:
        """Declare, during the build, inputs that the command line does not show."""
        self._found.update(str(path.absolute()) for path in paths)

    def names_own_files(self, folder: str = ".") -> None:
        """If the output has this folder, it holds paths into itself, and is out of date once it is moved."""
        self._named_folder = folder

    def run(self, build: Build) -> None:
        self._parser.add_argument("output", type=Path, help="the folder to write")
        if self._parser.get_default("nj") or self._parser.get_default("device"):
            placement.add_arguments(self._parser)
        args = self._parser.parse_args()
        collect_garbage_less_often()
        with plain_errors():
            folder = args.output.resolve()
            if plan := Plan.of_dry_run():
                self._foresee(args, plan)
                return
            with publish.claim(folder):
                stamp = Stamp.read(folder)
                declared = self._declared_inputs(args)
                inputs = declared | _found_inputs(stamp)
                reason = self._reason_to_run(args, stamp, inputs)
                if reason is None and stamp:
                    if any(files.status != stamp.inputs[name][0] for name, files in inputs.items()):
                        # Touched but the same: note the times, so that the next check need not read them.
                        stamp.inputs = _fingerprints(inputs)
                        stamp.write(args.output)
                    _say_finished(args, stamp)
                    return
                if self._is_sharded or not placement.is_remote(args):
                    with logging_to(_log(args)):
                        log.debug("running because %s", reason)
                        self._build(build, args, folder, declared)
                    return
            show_messages()
            placement.run_as_job(args, _log(args))  # the job claims the folder for itself

    def _foresee(self, args: Namespace, plan: Plan) -> None:
        """Say what `run` would do, and write nothing."""
        stamp, inputs = Stamp.read(args.output), {}
        rebuilt = plan.first_rebuilt(path for name in self._inputs for path in _paths(args, name))
        if stamp and rebuilt and args.rerun != "always":
            _say(args, f"would run if {rebuilt} comes out differently")
        else:
            if stamp and not rebuilt:
                inputs = self._declared_inputs(args) | _found_inputs(stamp)
            if (reason := self._reason_to_run(args, stamp, inputs)) is None and stamp:
                _say_finished(args, stamp)
                return
            _say(args, f"would run: {reason}")
        plan.add(args.output)

    def _declared_inputs(self, args: Namespace) -> dict[str, FileSet]:
        inputs = {}
        for name, pattern in self._inputs.items():
            if paths := _paths(args, name):
                if missing := next((path for path in paths if not path.exists()), None):
                    raise InputError(f"the input '{name}' is missing: there is no {missing}")
                inputs[name] = FileSet(paths, pattern)
        for name in self._path_options:
            if (value := getattr(args, name)) and Path(value).exists():
                inputs[name] = FileSet([Path(value)])
        if (language := Path(os.environ.get(VARIABLE, ""))).is_file():
            inputs["language"] = FileSet([language])
        inputs |= {name: FileSet(find(args), named=True) for name, find in self._finders.items()}
        return inputs

    def _option_values(self, args: Namespace) -> dict[str, Any]:
        values = {name: getattr(args, name) for name in self._options}
        if self._named_folder:
            values["work_dir"] = args.output.resolve().parent
        return {name: str(value) if isinstance(value, Path) else value for name, value in values.items()}

    def _reason_to_run(self, args: Namespace, stamp: Stamp | None, inputs: dict[str, FileSet]) -> str | None:
        if stamp is None:
            return "there is no output yet"
        if stamp.step not in self._writers:
            raise InputError(f"{args.output} holds the output of {stamp.step}; write elsewhere")
        if args.rerun == "always":
            return "--stage or --rerun asks for it"
        other_writer = [f"{stamp.step} wrote it"] if stamp.step != _script().name else []
        if changes := other_writer or stamp.changes(self._option_values(args), inputs):
            if args.rerun == "never":
                stage = os.environ.get("VOICEFIX_STAGE")
                remedy = f"start from --stage {stage}" if stage else "use --rerun changed"
                raise InputError(
                    f"{args.output} is out of date: {'; '.join(changes)}. To rebuild it, {remedy}"
                )
            return "; ".join(changes)
        if missing := stamp.missing_outputs(args.output):
            return f"{missing[0]} is missing"
        if args.rerun == "changed" and (changed := sources.changed_sources(stamp.sources)):
            return f"{changed[0]} changed"
        return None

    def _build(self, build: Build, args: Namespace, folder: Path, inputs: dict[str, FileSet]) -> None:
        started = time.monotonic()
        digests, packages = sources.trace_imports(_script())
        stamp = Stamp(_script().name, self._option_values(args), _fingerprints(inputs), digests, packages={})
        with (
            publish.resumable(folder, stamp.digest) as self.checkpoints,
            publish.replacing(folder) as partial,
        ):
            try:
                for earlier in (Stamp.read(getattr(args, name)) for name in self._needed):
                    if earlier and earlier.skipped:
                        raise NotApplicable(earlier.skipped)
                build(args, partial)
                stamp.packages = sources.package_versions(packages)
            except NotApplicable as reason:
                stamp.skipped = str(reason)
            if self._named_folder and not (partial / self._named_folder).exists():
                del stamp.options["work_dir"]
            if self._found:
                stamp.found_inputs = sorted(self._found)
                stamp.inputs |= _fingerprints(_found_inputs(stamp))
            stamp.outputs = sorted(str(p.relative_to(partial)) for p in partial.rglob("*") if p.is_file())
            stamp.write(partial)
        done = f"done in {time.monotonic() - started:.0f} s"
        log.info("%s: %s", args.output, f"skipped: {stamp.skipped}" if stamp.skipped else done)


def _script() -> Path:
    return Path(sys.argv[0])


def _log(args: Namespace) -> Path:
    return Path(args.output.absolute().parent, "log", f"{args.output.resolve().name}.log")


def _paths(args: Namespace, name: str) -> list[Path]:
    value = getattr(args, name) or []
    return value if isinstance(value, list) else [value]


def _found_inputs(stamp: Stamp | None) -> dict[str, FileSet]:
    return {FOUND: FileSet([*map(Path, stamp.found_inputs)])} if stamp and stamp.found_inputs else {}


def _say_finished(args: Namespace, stamp: Stamp) -> None:
    _say(args, f"skipped: {stamp.skipped}" if stamp.skipped else "up to date")


def _say(args: Namespace, message: str) -> None:
    print(f"  {args.output}: {message}", file=sys.stderr)


def _fingerprints(inputs: dict[str, FileSet]) -> dict[str, list[str]]:
    return {name: [files.status, files.content] for name, files in inputs.items()}
