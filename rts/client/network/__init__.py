"""Network play in the window: the lobby, the match's screen and its chat. The menu's pages are in `menu.network`."""
