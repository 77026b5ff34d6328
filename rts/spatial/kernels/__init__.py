"""The compiled loops of `GridIndex`. A match loads only `build`, `search` and `nearest`."""
