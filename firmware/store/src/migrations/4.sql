-- From this version on, a row of `messages` whose state is 'case' is a case.

-- One row: when an import last brought news of each site, as an age file of JSON.
CREATE TABLE site_reports (
    sealed BLOB NOT NULL
) STRICT;
