"""The window. Only this package imports pyglet.

art, render, camera    pictures, and drawing them from plain arrays
picture                a match as a still or a GIF, with no display
sound                  what is heard, and playing it
battlefield            a match as one team sees it, from frames and event records; it knows no `Game`
settings, keymap       what the person has chosen, and which key does what
game_clock             turns real time into ticks
input_state            the state of the mouse and the keys; `camera_input` moves the camera by it
control                selection, orders, hotkeys and hints
hud                    panels and dialogs, on a painter that any screen can use
screen                 whatever fills the window: it is given input and time, and it draws
match_presenter        the state that a live match and a replay share
match_screen           how either is drawn and given input
session, play_screen   a live match; `launch` opens one, and `hot_reload` applies edits to its files
inspecting             its inspector and overlays
sandbox                its tools, where the scene allows them
saves                  its saves, its recording, and the score history for its charts
network                the lobby, and a match that is played over a network
viewer, video          a replay, in the window and as a film
menu                   the main menu
app                    which screen the window shows, and the transitions between screens
gl_context, window     the operating system's window, and its events
desktop, layouts       what differs among operating systems, and among keyboards
"""
