"""A host or a guest, with the sockets that it uses. Importing this needs no display."""

from typing import NamedTuple

from rts.net.peer import Peer
from rts.net.websocket import Endpoint


class Connection(NamedTuple):
    peer: Peer
    endpoint: Endpoint

    def close(self) -> None:
        self.peer.leave()
        self.endpoint.close()
