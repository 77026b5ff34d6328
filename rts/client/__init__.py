"""The window. Only this package imports pyglet.

art, render, camera   pictures, and drawing them from plain arrays
battlefield           a match as one team sees it, from frames and event records; it knows no `Game`
pace, panning, hands  the clock, the camera's controls and the state of the input; they know no `Game` either
control               selection, orders and hotkeys
hud                   panels and dialogs, on a painter that any screen can use
session, screen       a live match, and how its parts are drawn and given input
opening, window       the operating system's window, and its events
"""
