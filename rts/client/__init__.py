"""The window. Only this package imports pyglet.

art, render, camera   pictures, and drawing them from plain arrays
sound                 what is heard, and playing it
battlefield           a match as one team sees it, from frames and event records; it knows no `Game`
settings, keymap      what the person has chosen, and which key does what
pace, panning, hands  the clock, the camera's controls and the state of the input; they know no `Game` either
control               selection, orders, hotkeys and hints
hud                   panels and dialogs, on a painter that any screen can use
stage                 whatever fills the window: it is given input and time, and it draws
showing, screen       what a match and a replay share: their state, and how it is drawn and given input
session, play_screen  a live match; `starting` opens one, and `editing` reloads it
inspecting            its inspector and overlays
sandbox               its tools, where the scene allows them
keeping               its saves, its recording, and the notes for its charts
viewer, video         a replay, in the window and as a film
menu                  the main menu
programme             which stage the window shows, and the ways from one to the next
opening, window       the operating system's window, and its events
desktop, layouts      what differs among operating systems, and among keyboards
"""
