"""Network play in lockstep. Everyone simulates the match, and the host says which orders belong to each tick.

messages, orders, states   what is sent: small messages, players' commands, and whole matches
limits                     the sizes and rates that a peer must keep to
link                       a connection, as the rest of the package sees one
websocket                  links over websockets
peer                       what the host and a guest share: the match, the lobby, the chat, and playing a turn

host                       the host, which reads the guests' messages and passes each to one of these:
  handshake                  checks the code and the version of a new connection
  roster                     who is connected, and in which seat
  host_lobby                 seats, choices, ready marks and chat; `match_settings` turns the choices into a scene
  pacer                      when the next tick is due: speed, pause, and waiting for slow players
  latency                    round trips, and the input delay that follows from them
  turns                      which orders go into each tick
  state_transfer             the states and replays for guests who join late or are out of step

guest                      one who has joined; `desync` explains a difference from the host
bot                        a commander that plays a seat from its own machine

Only `websocket` knows of sockets and threads. The rest is given its links and its clock.
"""
