"""Histories of one assignment, drawn by hypothesis and lived by biograde beside the model."""

import io
import itertools
import re
import sys
from collections import Counter
from dataclasses import replace
from datetime import timedelta

import hypothesis
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from support import lms
from support.portal import button, hidden
from support.term import downloads
from support.term.course import MARKERS, STAFF, Refused, TinyCourse, scratch_folder
from support.term.model import Ledger, Model, Policy
from support.term.views import ESSAY, Views
from support.term.work import CHANNELS, DAY, RIGHT, START, WRITTEN, HandIn, Work

STEPS = 10
*CLASS, NEWCOMER = (person for person in lms.simulated_class(5) if person.serial != 3)
"""The one who is left out is a namesake, whom Brightspace's download could not tell apart."""

DUE = START + DAY + timedelta(seconds=30)
"""Work is handed in on whole minutes, and so never at a deadline."""
POLICIES = st.builds(
    Policy,
    due=st.sampled_from([DUE, DUE - timedelta(hours=23, minutes=45), None]),
    closes=st.sampled_from([None, DUE + 2 * DAY]),
    late_percent_per_day=st.sampled_from([10, 0, 25]),
    late_policy=st.sampled_from(["", "", "", "lms"]),
    counts=st.sampled_from(["latest", "latest", "best"]),
    feedback=st.sampled_from(["form", "full"]),
)
PICK = st.integers(0, 59)
"""A place in a list that is known only as the history runs."""
DRAFTS = st.tuples(
    st.sampled_from(["whole"] * 6 + ["cut off", "blank", "unreadable"]),
    st.sampled_from([frozenset(c) for n in range(4) for c in itertools.combinations(RIGHT, n)]),
    st.sampled_from(["A", "B", ""]),
)
MINUTES = st.sampled_from([3, 3, 3, 20, 11 * 60, 25 * 60])
ROTATION = (
    Views.result_files,
    Views.gradebook,
    Views.staff_pages,
    Views.feedback_zip,
    Views.commands,
    Views.otter_table,
    Views.each_attempt,
)
"""One is checked after each step, and all at the end of a history."""


def picked(items, place):
    items = list(items)
    return items[place % len(items)] if items else None


class Term(RuleBasedStateMachine):
    def __init__(self, course, tally):
        super().__init__()
        course.reset()
        self.course, self.tally, self.steps = course, tally, 0
        self.people, self.dropped = list(CLASS), set()
        self.hand_ins, self.downloads, self.forms = [], [], {}
        self.before, self.touched, self.ever_held = {}, set(), set()
        self.named, self.repeated = set(), set()
        self.views = self.model = None

    @initialize(
        policy=POLICIES,
        channels=st.lists(st.sampled_from(CHANNELS), min_size=1, max_size=3),
        first=st.lists(
            st.tuples(PICK, PICK, DRAFTS, MINUTES, st.booleans()), min_size=3, max_size=4
        ),
        turn=PICK,
    )
    def begin(self, policy, channels, first, turn):
        """Each history keeps to a few channels, so that it has resubmissions within one."""
        self.model, self.channels, self.turn = Model(policy), channels, turn
        self.course.set(policy)
        self.course.run("regrade", "ps3")
        self.look()
        for student, channel, draft, minutes, put_off in first:
            self.hand_in(student, channel, draft, minutes, collected=not put_off)

    # Students

    @rule(student=PICK, channel=PICK, draft=DRAFTS, minutes=MINUTES, collected=st.booleans())
    def hand_in(self, student, channel, draft, minutes, collected):
        person, channel = self.person(student), picked(self.channels, channel)
        condition, right, essay = draft
        if channel == "stranger":
            condition = "whole"
        author = "stranger" if channel == "stranger" else person.login
        essay = f"Essay {essay} of {author}" if essay and condition == "whole" else ""
        right = right if condition in ("whole", "cut off") else frozenset()
        self.course.wait(minutes=minutes)
        work = Work(len(self.hand_ins), condition, right, essay)
        self.send(HandIn(person, channel, self.course.now, work), collected)

    @rule(which=PICK, minutes=MINUTES)
    def hand_in_an_old_file_again(self, which, minutes):
        """Staff name a file by its number, so they leave those that came twice alone."""
        old = picked(self.hand_ins, which)
        place = old.student, old.channel
        since = [h for h in self.model.attempts(old.student) if (h.student, h.channel) == place]
        replaced = since and max(since, key=lambda each: each.at).work != old.work
        if replaced and old.channel not in ("email", "stranger") and old.work not in self.named:
            self.course.wait(minutes=minutes)
            self.repeated.add(old.work)
            self.send(replace(old, at=self.course.now), collected=True)

    def send(self, hand_in, collected):
        self.hand_ins.append(hand_in)
        hypothesis.note(f"  {hand_in.student} {hand_in.channel} {hand_in.at} {hand_in.work}")
        if hand_in.channel == "site":
            self.upload(hand_in)
        else:
            self.download(hand_in)
            if collected:
                self.collect(-1, in_pages=False)

    def upload(self, hand_in):
        id, work = hand_in.student, hand_in.work
        form = hidden(self.course.get(id, "/in")) | hidden(self.course.get(id, "/a/ps3/"))
        file = io.BytesIO(self.course.content(hand_in)), work.filename
        number, reply = self.submit(id, "/a/ps3/attempts", {"student": id, **form, "work": file})
        if id in self.dropped or self.model.is_closed(id, self.course.now):
            assert not number, "it was taken after the close"
        elif work.condition == "whole" and "We already have this very file" in reply.text:
            assert work in self.repeated and not number
            assert self.model.policy.counts == "best" or work in self.counting_works(id)
        elif work.condition != "unreadable":
            assert bool(number) == (work.condition == "whole"), reply.text
        self.enter(number, id, Ledger.collect, [hand_in])

    # Collecting

    def download(self, latest):
        """Staff take a download after each hand-in, but may collect it much later or never."""
        self.course.wait(minutes=2)
        path, content = self.course.inbox / f"download{len(self.downloads)}", self.course.content
        so_far = [each for each in self.hand_ins if each.channel == latest.channel]
        if latest.channel == "folder":
            self.downloads.append(None)
        elif latest.channel in ("email", "stranger"):
            self.downloads.append(downloads.save_file(path, latest, content))
        else:
            path, due, every = path.with_suffix(".zip"), self.model.policy.due, len(so_far) % 2
            self.downloads.append(downloads.take_download(path, so_far, content, due, every))

    @precondition(lambda self: self.downloads)
    @rule(which=PICK, in_pages=st.booleans())
    def collect(self, which, in_pages):
        self.course.wait(minutes=2)
        download = picked(self.downloads, which) or downloads.fill_folder(
            self.course.inbox / "folder",
            [each for each in self.hand_ins if each.channel == "folder"],
            self.course.content,
        )
        hypothesis.note(f"  collect {[each.work.serial for each in download.hand_ins]}")
        if in_pages and download.path.suffix == ".zip":
            file = io.BytesIO(download.path.read_bytes()), download.path.name
            form = hidden(self.course.get(MARKERS[0], f"{STAFF}/collect")) | {"file": file}
            number, _ = self.submit(MARKERS[0], f"{STAFF}/collect", form)
        elif download.options and download.options[-1] in self.dropped:
            return
        else:
            number = self.command("grade", "ps3", download.path, *download.options)
        assert number or set(download.hand_ins) <= set(self.model.ledger.owners)
        self.enter(number, None, Ledger.collect, download.hand_ins)

    @precondition(lambda self: any(each.channel == "moodle" for each in self.hand_ins))
    @rule()
    def export_into_moodles_worksheet(self):
        there = [h for h in self.hand_ins if h.channel == "moodle"]
        path, points = self.course.inbox / "worksheet.csv", self.model.policy.maximum
        downloads.write_worksheet(path, self.people, there, points)
        out = self.course.inbox / "filled.csv"
        number = self.command("export", "ps3", "--into", path, "-o", out, "--partial")
        self.enter(number, None, Ledger.list_in_worksheet, downloads.latest_of_each(there))
        self.views.agree(downloads.scores_in_worksheet(out, self.people))

    # Staff decisions

    @precondition(lambda self: self.model.ledger.owners)
    @rule(
        which=PICK,
        to=st.sampled_from(["sender", "sender", "classmate", "nobody"]),
        dated=st.booleans(),
    )
    def assign(self, which, to, dated):
        hand_in = picked(self.model.ledger.owners, which)
        classmate = self.people[self.people.index(hand_in.person) - 1].number
        id = {"sender": hand_in.student, "classmate": classmate, "nobody": None}[to]
        if id in self.dropped or hand_in.work in self.repeated:
            return
        file = self.views.number_of(hand_in.work)
        self.named.add(hand_in.work)
        dated = bool(dated and id)
        when = ("--submitted", f"{hand_in.at:%Y-%m-%d %H:%M}") if dated else ()
        number = self.command("assign", "ps3", file, id or "--nobody", *when)
        self.enter(number, None, Ledger.assign, hand_in, id, dated)

    @precondition(lambda self: self.model.ledger.owners)
    @rule(which=PICK, in_pages=st.booleans())
    def choose(self, which, in_pages):
        hand_in, id = picked(self.model.ledger.owners.items(), which)
        if id not in self.views.rows or hand_in.work in self.repeated:
            return
        self.named.add(hand_in.work)
        attempt = self.views.number_of(hand_in.work)
        if in_pages:
            number = self.in_students_page(id, "choose", attempt=attempt)
        else:
            number = self.command("choose", "ps3", id, attempt)
        self.enter(number, id, Ledger.choose, {id: hand_in})

    @precondition(lambda self: self.views.held)
    @rule(how=st.sampled_from(["--last-collected", "--best"]))
    def settle_the_order(self, how):
        held = self.views.held
        truly = {id: self.model.counting(id) for id in held}
        try:
            number = self.command("settle", "ps3", how)
        except Refused:
            return
        after = Views(self.course, self.model, self.enrolled(), self.turn)
        changed = [id for id in held if after.rows[id] != self.views.rows[id]]
        choices = {id: after.counting(id)[0] for id in changed}
        for id, chosen in choices.items():
            assert chosen in self.model.contenders(id)
            if how == "--best" and id not in after.held and not self.has_late_doubt(id):
                assert self.model.worth(chosen) >= self.model.worth(truly[id])
        self.enter(number, None, Ledger.choose, choices)

    def has_late_doubt(self, student):
        return any(map(self.model.only_known_as_late, self.model.attempts(student)))

    @precondition(lambda self: any(map(self.has_late_doubt, self.views.held)))
    @rule(which=PICK)
    def settle_the_lateness(self, which):
        """Staff look the days up in Canvas, and so give the true number."""
        id = picked(filter(self.has_late_doubt, sorted(self.views.held)), which)
        in_doubt = list(filter(self.model.only_known_as_late, self.views.counting(id)))
        days = set(map(self.model.days_late, in_doubt))
        if len(days) == 1 and "how late" in self.views.rows[id]["status"]:
            number = self.command("settle", "ps3", id, "--days-late", *days)
            self.enter(number, id, Ledger.settle_lateness, in_doubt, self.model.due(id))

    @rule(student=PICK, total=st.sampled_from([6.5, 0, None]), in_pages=st.booleans())
    def override(self, student, total, in_pages):
        if (id := self.person(student).number) in self.dropped:
            return
        if in_pages:
            fields = {"clear": ""} if total is None else {"total": total, "reason": "Appeal"}
            number = self.in_students_page(id, "override", **fields)
        else:
            options = ["--clear"] if total is None else [total, "--reason", "Appeal"]
            number = self.command("override", "ps3", id, *options)
        self.enter(number, id, Ledger.override, id, total)

    @rule(student=PICK, other=PICK)
    def override_from_a_stale_page(self, student, other):
        """Ben sets a total while Ann has a student's page open. Then Ann sets that student's."""
        id, other = self.person(student).number, self.person(other).number
        if {id, other} & self.dropped:
            return
        path = f"{STAFF}/students/{id}"
        form = hidden(self.course.get(MARKERS[0], path)) | {"total": 2, "reason": "Ann's"}
        number = self.command("override", "ps3", other, 3, "--reason", "Ben's")
        self.enter(number, other, Ledger.override, other, 3)
        number, _ = self.submit(MARKERS[0], f"{path}/override", form)
        assert bool(number) == (id != other)
        self.enter(number, id, Ledger.override, id, 2)

    @precondition(lambda self: self.model.policy.due)
    @rule(student=PICK, hours=st.sampled_from([30, 1, 100, -5, None]))
    def extend(self, student, hours):
        if (id := self.person(student).number) in self.dropped:
            return
        until = hours and self.model.policy.due + timedelta(hours=hours)
        try:
            when = f"{until:%Y-%m-%d %H:%M:%S}" if until else "--clear"
            number = self.command("extend", "ps3", id, when)
        except Refused:
            assert not hours or hours < 0
            return
        assert not hours or hours > 0, "an extension took time away"
        self.enter(number, id, Ledger.extend, id, until)

    @rule()
    def publish_or_withdraw(self):
        published = not self.model.ledger.published
        number = self.command("publish", "ps3", *["--undo"] * (not published))
        self.enter(number, None, Ledger.publish, published)

    @precondition(lambda self: self.model.entries)
    @rule(back=st.sampled_from([0, 0, 0, 1, 2, 3, 5]), in_pages=st.booleans())
    def undo(self, back, in_pages):
        standing = [n for n in reversed(self.model.entries) if n not in self.model.undone()]
        target = picked(standing, back)
        before = self.before.get(target) if target == max(self.model.entries) else None
        if in_pages:
            form = hidden(self.course.get(MARKERS[1], f"{STAFF}/log"))
            number, reply = self.submit(MARKERS[1], f"{STAFF}/log/{target}/undo", form)
            assert number, reply.text
        else:
            number = self.command("undo", "ps3", target)
        self.enter(number, None, "undo", target)
        assert before in (None, self.state()), "undo did not give back the state before"
        self.tally["undos"] += 1

    # Marking

    def with_essays(self):
        return [id for id in self.views.rows if any(h.work.essay for h in self.views.counting(id))]

    @precondition(lambda self: self.with_essays())
    @rule(student=PICK, points=st.sampled_from([3, 1.5, 0]), left_open=st.booleans())
    def mark_by_command(self, student, points, left_open):
        """Ann may have the same answer open in the pages meanwhile."""
        id = picked(self.with_essays(), student)
        if left_open:
            self.open_an_answer(student, MARKERS[0])
        for essay in ESSAY.findall(self.course.run("mark", "ps3", id, WRITTEN)):
            number = self.command("mark", "ps3", id, WRITTEN, points, "--replace")
            self.enter(number, id, Ledger.mark, id, essay, points)

    @precondition(lambda self: self.with_essays())
    @rule(student=PICK, marker=st.sampled_from(MARKERS))
    def open_an_answer(self, student, marker):
        id = picked(self.with_essays(), student)
        page = self.course.get(marker, f"{STAFF}/marking/of/{id}/answer?part={WRITTEN}")
        for essay in ESSAY.findall(page.text):
            seen = len(self.model.entries), self.model.ledger.marks.get((id, essay))
            form = hidden(page) | {"action": button(page, "(?:Save(?! the rubric)|Replace)")}
            self.forms[marker] = id, essay, page.request.path, form, *seen

    @precondition(lambda self: self.forms)
    @rule(which=PICK, points=st.sampled_from([2, 1]))
    def save_a_mark(self, which, points):
        marker = picked(self.forms, which)
        id, essay, path, form, entries, mark = self.forms.pop(marker)
        number, reply = self.submit(marker, path, form | {"points": points})
        if self.model.ledger.marks.get((id, essay)) != mark:
            assert not number, "a colleague's mark was overwritten unseen"
        elif len(self.model.entries) == entries and self.before and id not in self.dropped:
            assert number or mark == points, reply.text
        self.enter(number, id, Ledger.mark, id, essay, points)

    # The course

    @rule(student=PICK)
    def drop_or_take_back(self, student):
        id = self.person(student).number
        if len(self.enrolled()) > 1 or id in self.dropped:
            self.course.run("drop", id, *["--undo"] * (id in self.dropped))
            if id in self.dropped:
                self.course.run("regrade", "ps3")  # They missed any regrade meanwhile.
            self.dropped ^= {id}
            self.changed_for_good()

    @precondition(lambda self: NEWCOMER not in self.people)
    @precondition(lambda self: self.turn % 3 == 0)  # It takes as long as six other steps.
    @rule(unlisted=st.sampled_from([0, 1]))
    def release_to_a_new_roster(self, unlisted):
        """Nobody leaves by being unlisted, and nobody who was dropped comes back."""
        self.people.append(NEWCOMER)
        self.course.enrol(self.people[unlisted:])
        self.course.give_link(NEWCOMER.number)
        self.course.run("status", "ps3")  # A release leaves results/ out of date, and says so.
        self.changed_for_good()

    @rule(
        change=st.one_of(
            st.fixed_dictionaries({"double_points": st.sampled_from([5, 1])}),
            st.fixed_dictionaries({"counts": st.sampled_from(["best", "latest"])}),
            st.fixed_dictionaries({"late_percent_per_day": st.sampled_from([50, 0])}),
            st.fixed_dictionaries({"due": st.sampled_from([DUE + 2 * DAY, DUE - DAY / 2, DUE])}),
        ),
        rerun=st.booleans(),
    )
    def edit_and_regrade(self, change, rerun):
        """The docs take Canvas's LATE to mean after `due`, so no edit makes that untrue."""
        old, new = self.model.policy, replace(self.model.policy, **change)
        times = [each.at for each in self.hand_ins if each.channel == "canvas"]
        if any(bool(old.due and t > old.due) != bool(new.due and t > new.due) for t in times):
            return
        self.model.policy = new
        self.course.set(new)
        self.course.run("regrade", "ps3", *["--run"] * rerun)
        self.changed_for_good()

    @rule(hours=st.sampled_from([0, 30]))
    def restart(self, hours):
        self.course.stop_server()
        self.course.wait(hours=hours)
        self.touched = set(self.views.rows)

    # What holds after every step

    @invariant()
    def check(self):
        self.steps += 1
        self.look()
        self.views.student_pages(self.touched)
        self.touched, self.turn = set(), self.turn + 1
        picked(ROTATION, self.turn)(self.views)

    def teardown(self):
        if self.views and sys.exception() is None:
            for view in (Views.student_pages, *ROTATION):
                view(self.views)
            self.tally.update(histories=1, steps=self.steps, holds=len(self.ever_held))

    # Plumbing

    def person(self, place):
        """The first student is the busiest, so that attempts pile up."""
        return picked([self.people[0]] * 2 + self.people, place)

    def counting_works(self, student):
        return {each.work for each in self.views.counting(student)}

    def enrolled(self):
        return [person for person in self.people if person.number not in self.dropped]

    def look(self):
        self.views = Views(self.course, self.model, self.enrolled(), self.turn)
        self.views.grades()
        self.ever_held |= self.views.held

    def state(self):
        graded = {(f["id"], f["submission"]) for f in self.views.files if f["fate"] == "graded"}
        return self.views.rows, graded

    def command(self, *arguments):
        """The number of the entry that it made, if any."""
        said = self.course.run(*arguments)
        hypothesis.note(f"  biograde {' '.join(map(str, arguments))}")
        found = re.search(r"biograde undo ps3 (\d+)", said)
        return found and int(found[1])

    def submit(self, person, path, form):
        last = self.course.last_entry()
        reply = self.course.post(person, path, form)
        number = self.course.last_entry()
        self.course.grade_in_background()
        return number > last and number, reply

    def in_students_page(self, student, action, **fields):
        path = f"{STAFF}/students/{student}"
        form = hidden(self.course.get(MARKERS[0], path)) | fields
        return self.submit(MARKERS[0], f"{path}/{action}", form)[0]

    def enter(self, number, student, kind, *details):
        if number:
            hypothesis.note(f"  is entry #{number}")
            self.before[number] = self.state()
            self.model.enter(number, kind, *details)
        self.touched |= {student} if student else set(self.views.rows)
        self.look()

    def changed_for_good(self):
        """No undo can give back a state from before this."""
        self.before, self.touched = {}, {person.number for person in self.people}


def live(histories, seed=None, shrink=True):
    """Run so many histories, the same ones each time unless given a seed, and count them up."""
    phases = [hypothesis.Phase.generate, *[hypothesis.Phase.shrink] * shrink]
    settings = hypothesis.settings(
        max_examples=histories,
        stateful_step_count=STEPS,
        derandomize=seed is None,
        database=None,
        deadline=None,
        phases=phases,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    tally = Counter()
    with scratch_folder() as folder, TinyCourse(folder) as course:
        course.release(CLASS, Policy())
        course.give_links(CLASS)

        def term():
            return Term(course, tally)

        run_state_machine_as_test(
            term if seed is None else hypothesis.seed(seed)(term), settings=settings
        )
    return tally
