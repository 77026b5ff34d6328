"""TOML as it has been parsed. Its values are checked by the declarations that read them."""

from collections.abc import Mapping
from typing import Any

TomlTable = dict[str, Any]
ReadOnlyTable = Mapping[str, Any]
