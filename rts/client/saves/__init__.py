"""The saves and replays that the window writes, in the user's data folder. Nothing here needs a display."""
