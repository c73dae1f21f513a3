-- From this version on, a row of `messages` whose state is 'case' is a case.

-- One row: when each site last made an export that was imported here, as an age file of JSON.
CREATE TABLE site_reports (
    sealed BLOB NOT NULL
) STRICT;
