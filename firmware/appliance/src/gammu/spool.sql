-- The tables that Gammu SMSD's SQL backend asks for, with the columns that its queries and `overrides.ini` use.

CREATE TABLE IF NOT EXISTS gammu (Version INTEGER PRIMARY KEY);
REPLACE INTO gammu VALUES (17);

CREATE TABLE IF NOT EXISTS phones (ID INTEGER PRIMARY KEY, Signal INTEGER, NetCode TEXT);

-- A row for each part.
CREATE TABLE IF NOT EXISTS inbox (
    ID INTEGER PRIMARY KEY AUTOINCREMENT, Sent TEXT, Sender TEXT, UDH TEXT, Text TEXT, Coding TEXT
);

-- The outbox's files that Gammu has been given. The other three tables share their IDs.
CREATE TABLE IF NOT EXISTS outbox_files (ID INTEGER PRIMARY KEY AUTOINCREMENT, Name TEXT UNIQUE);

-- A message's first part. Gammu deletes it once the message has gone or has had its last try.
CREATE TABLE IF NOT EXISTS outbox (
    ID INTEGER PRIMARY KEY, UDH TEXT, Text TEXT, Coding TEXT, DestinationNumber TEXT, MultiPart TEXT,
    Class INTEGER DEFAULT -1, TextDecoded TEXT DEFAULT '', Status TEXT DEFAULT 'Reserved', StatusCode INTEGER DEFAULT -1,
    RelativeValidity INTEGER DEFAULT -1, DeliveryReport TEXT DEFAULT 'no', CreatorID TEXT DEFAULT 'Tamiz',
    Retries INTEGER DEFAULT 0, SendingTimeOut TEXT DEFAULT '', InsertIntoDB TEXT DEFAULT '2026-01-01 00:00:00'
);

CREATE TABLE IF NOT EXISTS outbox_multipart (
    ID INTEGER, UDH TEXT, Text TEXT, Coding TEXT, SequencePosition INTEGER,
    Class INTEGER DEFAULT -1, TextDecoded TEXT DEFAULT '', Status TEXT DEFAULT 'Reserved', StatusCode INTEGER DEFAULT -1
);

-- What became of each part.
CREATE TABLE IF NOT EXISTS sentitems (ID INTEGER, Status TEXT);
