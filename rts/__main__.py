"""`python -m rts` is the `rts` command."""

from rts.cli import main

main()
