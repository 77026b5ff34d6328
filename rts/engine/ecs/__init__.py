"""Storage that knows no game: declared fields, packed tables, and snapshots of both."""
