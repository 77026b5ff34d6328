"""TOML and map files, turned into checked, frozen definitions."""
