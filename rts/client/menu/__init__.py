"""The main menu: setting up a skirmish, the shipped scenes, saves, replays and settings."""
