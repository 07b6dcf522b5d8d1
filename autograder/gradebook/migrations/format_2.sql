-- Format 2. Times are seconds since 1970, UTC. Columns marked JSON hold the named type.
-- IF NOT EXISTS marks the tables that a migration from format 1 finds in place.

CREATE TABLE IF NOT EXISTS course (secret BLOB NOT NULL);

-- The history: entries of the log, the facts that belong to them, and the roster's changes.

CREATE TABLE log (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- the counter that versions are read from
    at REAL NOT NULL,
    who TEXT NOT NULL,
    assignment TEXT NOT NULL, -- '' for the whole course
    student TEXT NOT NULL, -- '' for the whole class
    what TEXT NOT NULL
);
CREATE INDEX log_by_student ON log (assignment, student);

CREATE TABLE fact (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    entry INTEGER NOT NULL REFERENCES log,
    assignment TEXT NOT NULL,
    student TEXT NOT NULL, -- '' for a fact about the class, or about nobody's file
    submission INTEGER REFERENCES submission,
    body BLOB NOT NULL -- JSON: AnyFact
);
CREATE INDEX fact_by_assignment ON fact (assignment);
CREATE INDEX fact_by_student ON fact (assignment, student, submission);
CREATE INDEX fact_by_submission ON fact (submission);

CREATE TABLE enrolment (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    entry INTEGER NOT NULL REFERENCES log,
    student TEXT NOT NULL,
    body BLOB NOT NULL -- JSON: Student; the latest row holds
);
CREATE INDEX enrolment_by_student ON enrolment (student);

CREATE TRIGGER log_stands BEFORE UPDATE ON log BEGIN SELECT RAISE(ABORT, 'append only'); END;
CREATE TRIGGER log_stays BEFORE DELETE ON log BEGIN SELECT RAISE(ABORT, 'append only'); END;
CREATE TRIGGER fact_stands BEFORE UPDATE ON fact BEGIN SELECT RAISE(ABORT, 'append only'); END;
CREATE TRIGGER fact_stays BEFORE DELETE ON fact BEGIN SELECT RAISE(ABORT, 'append only'); END;

-- What students were given.

CREATE TABLE IF NOT EXISTS release (
    assignment TEXT PRIMARY KEY,
    body BLOB NOT NULL -- JSON: Release
);

CREATE TABLE variant (
    assignment TEXT NOT NULL REFERENCES release,
    student TEXT NOT NULL,
    code TEXT NOT NULL UNIQUE,
    key_numbers TEXT NOT NULL, -- JSON: part to the numbers in its key
    data BLOB NOT NULL, -- JSON: problem to packed record
    PRIMARY KEY (assignment, student)
);
CREATE INDEX variant_codes ON variant (assignment, student, code);

CREATE TABLE issued_file (
    assignment TEXT NOT NULL,
    digest TEXT NOT NULL, -- by which a variant's data names it
    content BLOB NOT NULL, -- compressed with zlib
    PRIMARY KEY (assignment, digest)
);

-- What they handed in.

CREATE TABLE IF NOT EXISTS file (hash TEXT PRIMARY KEY, content BLOB NOT NULL);

CREATE TABLE submission (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    files BLOB NOT NULL -- JSON: name to hash
);

CREATE TABLE IF NOT EXISTS ignored (
    assignment TEXT NOT NULL,
    path TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (assignment, path)
);

-- What grading made of it. A regrade replaces these rows, or adds one with its entry.

CREATE TABLE answers (
    submission INTEGER NOT NULL REFERENCES submission,
    variant TEXT NOT NULL, -- the code of the data that it was run on
    body BLOB NOT NULL, -- JSON: Answers
    PRIMARY KEY (submission, variant)
);

CREATE TABLE scheme (
    id INTEGER PRIMARY KEY,
    assignment TEXT NOT NULL,
    body BLOB NOT NULL -- JSON: Scheme
);

CREATE TABLE marks (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- new each time, so that readers notice a regrade
    assignment TEXT NOT NULL,
    submission INTEGER NOT NULL REFERENCES submission,
    scheme INTEGER NOT NULL REFERENCES scheme,
    variant TEXT NOT NULL, -- the code of the data that it was marked on
    faulty INTEGER NOT NULL,
    body BLOB NOT NULL, -- JSON: MarkedWork
    entry INTEGER NOT NULL DEFAULT 0, -- of a regrade, which can be undone, so the earlier row stays
    UNIQUE (submission, variant, entry)
);
CREATE INDEX marks_by_assignment ON marks (assignment, id, submission, scheme, variant, faulty, entry);

CREATE TABLE IF NOT EXISTS link (
    role TEXT NOT NULL, -- 'student' or 'staff'
    person TEXT NOT NULL, -- a student's id, or a staff member's name
    hash TEXT NOT NULL UNIQUE, -- SHA-256 of the token, which is stored nowhere
    made_at REAL NOT NULL,
    PRIMARY KEY (role, person)
);

CREATE TABLE session (
    id INTEGER PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE, -- SHA-256 of the key in a browser's cookie
    link TEXT NOT NULL -- the hash of the link that began it
);
CREATE INDEX session_by_link ON session (link);
