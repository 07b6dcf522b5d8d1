"""Refuse a request by its headers, before waitress stores its body.

waitress has one limit for all requests, and calls the application only once the body is on disk.
Its parser and channel classes are the only places to step in earlier.
"""

import copy
from functools import partial
from typing import Any

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from biograde.autograder.web.access import body_limit
from biograde.autograder.web.site import MAX_FORM


class LimitingChannel(HTTPChannel):
    """A connection on which a request that is too large is answered at once, without its body."""

    def __init__(self, app: Flask, *arguments: Any, **options: Any) -> None:
        self.app = app
        self.unwanted = 0
        """Bytes to read and drop. A browser would show no answer if the connection were cut."""
        self.parser_class = partial(_LimitingParser, self)  # type: ignore[assignment]
        super().__init__(*arguments, **options)


class _LimitingParser(HTTPRequestParser):
    path: str

    def __init__(self, channel: LimitingChannel, settings: Any) -> None:
        super().__init__(settings)
        self.channel = channel

    def received(self, data: bytes) -> int:
        if dropped := min(len(data), self.channel.unwanted):
            self.channel.unwanted -= dropped
            return dropped
        return super().received(data)

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if not self.chunked and self.content_length <= MAX_FORM:
            return
        limit = self._limit()
        self.adj = copy.copy(self.adj)
        self.adj.max_request_body_size = limit + 1
        if self.content_length > limit:
            # The application still sees the length in the header, and says why it refuses.
            self.channel.unwanted = self.content_length
            self.content_length, self.body_rcv = 0, None
            # A client that expects "continue" sends no body. Any other is still sending it, and
            # nginx, which asks for "close", would answer 502 if that were granted now.
            connection = "close" if self.expect_continue else "keep-alive"
            self.expect_continue, self.headers = False, {**self.headers, "CONNECTION": connection}

    def _limit(self) -> int:
        environ = {
            "REQUEST_METHOD": self.command,
            "PATH_INFO": self.path,
            "HTTP_COOKIE": self.headers.get("COOKIE", ""),
            "SERVER_NAME": "localhost",
            "wsgi.url_scheme": "http",
        }
        with self.channel.app.request_context(environ):
            return body_limit()
