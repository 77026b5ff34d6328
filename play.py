"""Open the game: `python play.py` for the menu, or `python play.py SCENE [--seed N] [--set KEY=VALUE]`."""

import sys

from rts.cli import main

if __name__ == "__main__":
    main(["play", *sys.argv[1:]])
