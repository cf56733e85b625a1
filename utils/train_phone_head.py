#!/usr/bin/env python3
"""Train the phone head that refines word boundaries, on synthetic speech alone. It needs the program flite.

The shipped one is voicefix/asr/phone_head.safetensors.
"""

import os
import shutil
from pathlib import Path

from voicefix.errors import InputError
from voicefix.recipe.command import make_parser, plain_errors, positive_int


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--nj", type=positive_int, default=len(os.sched_getaffinity(0)), help="parallel jobs")
    parser.add_argument("--utterances", type=positive_int, default=1200, help="how many to synthesise")
    parser.add_argument("output", type=Path, help="the safetensors file to write")
    args = parser.parse_args()
    with plain_errors():
        if not shutil.which("flite"):
            raise InputError("the program flite is missing; on Debian or Ubuntu: apt install flite")
        from voicefix.simulate.labelled_speech import labelled_speech
        from voicefix.training.phone_head import train_phone_head

        train_phone_head(labelled_speech, args.utterances, args.output, args.nj)


if __name__ == "__main__":
    main()
