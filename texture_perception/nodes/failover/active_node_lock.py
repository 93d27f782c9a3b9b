"""Tells at once whether another node publishes from this host. DDS discovery can take seconds."""

from __future__ import annotations

import errno
import socket
import zlib


class ActiveNodeLock:
    """A name in Linux's abstract socket namespace: it needs no file, and ends with the process."""

    def __init__(self, domain_id: int, namespace: str) -> None:
        self._address = f"\0texture_perception-{domain_id}-{zlib.crc32(namespace.encode()):08x}"
        self._socket: socket.socket | None = None

    def acquire(self) -> bool:
        """Return False if another node holds the lock. It never blocks, and may be repeated."""
        if self._socket is None:
            self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
            try:
                self._socket.bind(self._address)
            except OSError as error:
                self.release()
                return error.errno != errno.EADDRINUSE  # Other systems have no such namespace.
        return True

    def is_held(self) -> bool:
        """Return whether any node holds the lock, without acquiring it."""
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as probe:
            return probe.connect_ex(self._address) == 0

    def release(self) -> None:
        """Release the lock if this node holds it."""
        if self._socket is not None:
            self._socket.close()
            self._socket = None
