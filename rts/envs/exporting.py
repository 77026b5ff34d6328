"""Writing a trained policy as a brain's or a commander's file."""

from pathlib import Path
from typing import Any

import tomlkit

from rts.content import outputs
from rts.content.objects import code_in, name_of

_HEADING = "# A trained policy.\n"
_POLICY = outputs.Kind("a trained policy", rb"# A trained policy\.")


def write_policy(table: dict[str, Any], path: Path, *, force: bool) -> None:
    if path.suffix != ".toml":
        raise outputs.FileError(path, "a policy's file name ends in .toml; choose another name")
    if classes := code_in(table):
        advice = "give no path, and use the dict that is returned"
        raise outputs.FileError(path, f"a file cannot name {name_of(classes[0])}, which is in no file; {advice}")
    outputs.write(path, _POLICY, (_HEADING + tomlkit.dumps(table)).encode(), force=force)
