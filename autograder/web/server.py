"""Run the application on waitress, with its graders."""

import gc
import logging
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import waitress.server

from biograde.autograder.course import locks, results
from biograde.autograder.course.folder import Course
from biograde.autograder.errors import InputError
from biograde.autograder.web import graders
from biograde.autograder.web.app import create_app
from biograde.autograder.web.bodies import LimitingChannel
from biograde.autograder.web.site import Site

THREADS = 8
CONNECTIONS = 900


def serve(
    course: Course, host: str, port: int, jobs: int, trusted: bool, say: Callable[[str], None]
) -> None:
    """Until Ctrl-C or SIGTERM."""
    app = create_app(course)
    site: Site = app.extensions["biograde"]
    site.catalogue.all()
    for fault in site.catalogue.faults.values():
        raise InputError(fault)
    sockets: dict[int, Any] = {}
    try:
        server = waitress.server.create_server(
            app,
            sockets,
            host=host,
            port=port,
            threads=THREADS,
            connection_limit=CONNECTIONS,
            asyncore_use_poll=True,
            channel_timeout=30,
            # This header only marks the sender's own cookie as Secure, so anyone may send it.
            trusted_proxy="*",
            trusted_proxy_headers={"x-forwarded-proto"},
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error}. Try another --port or --host."
        ) from None
    for listener in sockets.values():
        listener.channel_class = partial(LimitingChannel, app)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with locks.serving(course.root), _grading(site, jobs, trusted):
        threading.Thread(target=_warm_up, args=[site], daemon=True).start()
        shown = f"[{host}]" if ":" in host else host
        say(f"Serving at http://{shown}:{getattr(server, 'effective_port', port)}")
        server.run()


@contextmanager
def _grading(site: Site, jobs: int, trusted: bool) -> Iterator[None]:
    try:
        with graders.running(site.course, jobs, trusted):
            yield
    finally:
        # Results wait for a quiet moment, which may not have come.
        results.bring_up_to_date(site.course)


def _warm_up(site: Site) -> None:
    for assignment in site.catalogue.all():
        site.scores(assignment)
    gc.freeze()  # or each full collection would walk the whole class
