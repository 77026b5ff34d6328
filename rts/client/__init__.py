"""The window. Only this package imports pyglet.

art, render, camera   pictures, and drawing them from plain arrays
battlefield           a match as one team sees it, from frames and event records; it knows no `Game`
pace, panning, hands  the clock, the camera's controls and the state of the input; they know no `Game` either
control               selection, orders and hotkeys
hud                   panels and dialogs, on a painter that any screen can use
showing, screen       what a match and a replay share: their state, and how it is drawn and given input
session, play_screen  a live match
keeping               its saves and its recording
viewer, video         a replay, in the window and as a film
programme             which match or replay the window shows, and the ways from one to the next
opening, window       the operating system's window, and its events
"""
