"""Commands that serve the web pages and let people into them."""

from pathlib import Path
from urllib.parse import urlsplit

import click

from biograde.autograder.cli import grades
from biograde.autograder.cli.console import Output, count, say, the_course, user
from biograde.autograder.errors import InputError, unknown

HOST, PORT = "127.0.0.1", 8000
LOCAL = f"http://{HOST}:{PORT}"


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=PORT, show_default=True)
@click.option("--host", default=HOST, show_default=True, help="The address to listen on.")
@grades.jobs_option
@grades.trusted_option
def serve(port: int, host: str, jobs: int | None, trusted: bool) -> None:
    """Serve the web pages for students and staff, until Ctrl-C."""
    from biograde.autograder.course.links import with_link
    from biograde.autograder.parallel import cores
    from biograde.autograder.sandbox.runner import require_confinement
    from biograde.autograder.student import Role
    from biograde.autograder.web import server

    course = the_course()
    if trusted:
        say("With --trusted, anyone who has a link can run code with access to all your files.")
    else:
        require_confinement()
    if host not in (HOST, "localhost", "::1"):
        say("This is plain HTTP. Let people reach it only through a TLS proxy.")
    if not with_link(course, Role.STAFF):
        say("To sign in, make yourself a link: biograde links --staff YOUR-NAME")
    server.serve(course, host, port, jobs or cores(), trusted, say)


@click.command()
@click.argument("people", nargs=-1)
@click.option("--staff", is_flag=True, help="PEOPLE are staff, by the name that the log will show.")
@click.option("--all", "everyone", is_flag=True, help="In place of PEOPLE: the whole class.")
@click.option("--revoke", is_flag=True, help="End these people's links and sessions.")
@click.option("--url", default=LOCAL, show_default=True, help="Where people reach the server.")
@click.option("-o", "--output", type=Output(), help="Write students' links here, for a mail merge.")
def links(
    people: tuple[str, ...],
    staff: bool,
    everyone: bool,
    revoke: bool,
    url: str,
    output: Path | None,
) -> None:
    """Make or revoke private sign-in links.

    Name PEOPLE, students by id, to replace their links. With -o alone, make one for each student
    who has none. A link is shown only once. With no arguments, say who has one.
    """
    from biograde.autograder.course import links as linking
    from biograde.autograder.student import Role

    course = the_course()
    role = Role.STAFF if staff else Role.STUDENT
    roster = linking.enrolled(course)
    if everyone and (people or staff):
        raise InputError("--all means every student, so it takes neither names nor --staff.")
    if everyone:
        # A dropped student's link is revoked too, or it would work again on their return.
        people = tuple(roster if revoke else linking.active(course))
        if not people:
            raise InputError(linking.NO_STUDENTS)
    people = tuple(dict.fromkeys(people))
    _check_url(url)
    if (revoke or staff) and (output or not people):
        raise InputError("--staff and --revoke need at least one person, and take no -o.")
    known = linking.with_link(course, role) if staff else roster.keys()
    for person in people:
        if person not in known and (revoke or not staff):
            raise InputError(unknown("staff member" if staff else "student", person, known))
        if not person.strip():
            raise InputError("A staff member needs a name.")
    if output:
        named = [roster[id] for id in people]
        made = linking.write_mail_merge(course, user(), named, url, output)
        say(f"Wrote {count(len(made), 'link')} for {url} to {output}. Delete it once sent.")
        if unaddressed := sum(not student.email for student in made):
            say(f"The roster has no e-mail for {count(unaddressed, 'student')}: go by login or id.")
    elif not people:
        students, without_link = linking.counts(course)
        say(f"Students with a link: {students - without_link:,} of {students:,}.")
        say(f"Staff: {', '.join(sorted(linking.with_link(course, Role.STAFF))) or 'none'}.")
    elif revoke:
        for person in people:
            linking.revoke_link(course, user(), role, person)
        say(f"Revoked {count(len(people), 'link')}.")
    else:
        for person, link in linking.make_links(course, user(), role, people, url).items():
            say(f"{person}: {link}")


def _check_url(url: str) -> None:
    try:
        scheme, host, path, *rest = urlsplit(url)
        if scheme in ("http", "https") and host and not path.strip("/") and not any(rest):
            return
    except ValueError:
        pass
    raise InputError(f"--url {url}: give an address with no path, such as https://bio.example.edu")
