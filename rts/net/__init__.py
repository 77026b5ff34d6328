"""Network play in lockstep. Everyone simulates the match, and the host says which orders belong to each tick.

messages, orders, states   what is sent: small messages, players' commands, and whole matches
limits                     sizes and rates
link                       a connection, as the rest of the package sees one
peer                       what the host and a guest share: the match, the lobby, the chat, and playing a turn
host                       the host; `door` lets people in, `room` seats them, `plan` is the match to be, and
                           `pacing` sets the delay and says whom to wait for
guest                      one who has joined; `desync` explains a difference from the host
bot                        a commander that plays a seat from its own machine
websocket                  links over websockets

Only `websocket` knows of sockets and threads. The rest is given its links and its clock.
"""
