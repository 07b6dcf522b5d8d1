"""Staff make, replace and revoke students' sign-in links."""

from flask import Blueprint, abort, request
from werkzeug import Response

from biograde.autograder.course import links
from biograde.autograder.web import staff
from biograde.autograder.web.site import assignment, download, go, site, who

pages = Blueprint("links", __name__, url_prefix="/staff")


def _form() -> links.LinkForm:
    return links.LinkForm.parse(request.form.get("link_form", ""))


@pages.post("/links")
def mail_merge() -> Response:
    table = links.mail_merge_by_form(site().course, who(), _form(), request.host_url)
    return download("links.csv", table)


@pages.post("/a/<assignment>/students/<id>/link")
def link(id: str) -> Response | str:
    if id not in assignment().students:
        abort(404)
    if "clear" in request.form:
        links.revoke_by_form(site().course, who(), _form(), id)
        return go("staff.student", "Revoked the link, and signed the student out.", id=id)
    # A redirect would have to carry the link in an address or a cookie.
    made = links.make_by_form(site().course, who(), _form(), id, request.host_url)
    return staff.student(id, made)
