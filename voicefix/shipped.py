"""Where the files lie that come with voicefix."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ENGLISH = PACKAGE / "english"  # the English model, with its model card
# run.sh and what it calls: inside an installed package, and beside the package in a checkout.
SCRIPTS = PACKAGE / "scripts" if (PACKAGE / "scripts").is_dir() else PACKAGE.parent
