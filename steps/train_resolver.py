#!/usr/bin/env python3
"""Train the decision between new, repeat, repair and steer."""

from argparse import Namespace
from pathlib import Path

from voicefix.errors import NotApplicable
from voicefix.recipe.resolving import chosen_models, declare_dialogs, declare_models
from voicefix.recipe.step import Step

step = Step(__doc__)
step.parallel()
step.option("--seed", type=int, default=0, help="seed for generated dialogs and training")
step.input("--config", required=True, help="settings, as in egs/resolve/conf/decision.yaml")
step.input("--replies", required=True, help="short answers, as in egs/steer/conf/replies.yaml")
step.input("--requests", required=True, help="other assistants' requests, as in egs/steer/conf/requests")
declare_models(step)
declare_dialogs(step)


def build(args: Namespace, output: Path) -> None:
    from voicefix.corpus.conventions import Conventions
    from voicefix.corpus.written import read_written
    from voicefix.resolve.generate import generate_dialogs
    from voicefix.resolve.train import ResolverConfig, train_decision
    from voicefix.resolve.truth import read_dialogs
    from voicefix.steer.simulate import read_replies

    config, conventions = ResolverConfig.read(args.config), Conventions.read(args.data)
    dev = read_dialogs(args.data, args.decode, args.detections, args.rescored, "dev")
    if not (turns := [case.turn for dialog in dev for case in dialog if case.turn.reference]):
        raise NotApplicable("dev has no references")
    # The words of train's replies are known, as in use; dev's are mostly new to steering.
    common = read_replies(args.replies, "train")
    words = sorted(
        {word for group in common for reply in group for word in conventions.normalise(reply).split()}
    )
    wording = read_written(args.data / "dev"), args.requests, read_replies(args.replies, "dev")
    generated = generate_dialogs(config.generated, turns, *wording, conventions, args.seed)
    repair, steer = chosen_models(step, args).values()
    train_decision(dev, generated, (repair, steer), words, config, args.seed, args.nj).write(output)


if __name__ == "__main__":
    step.run(build)
