-- One page holds the heads of some thirty entries, so each head is kept twice. These rows never move either.
CREATE TABLE spare_heads (
    id   INTEGER PRIMARY KEY,
    head BLOB NOT NULL
) STRICT;

INSERT INTO spare_heads SELECT id, head FROM heads ORDER BY id;

CREATE TRIGGER head_added AFTER INSERT ON heads BEGIN
    INSERT INTO spare_heads VALUES (new.id, new.head);
END;

CREATE TRIGGER head_changed AFTER UPDATE ON heads BEGIN
    UPDATE spare_heads SET head = new.head WHERE id = new.id;
END;

-- One row, which is copied to the file `tally` after each commit.
CREATE TABLE tally (
    changes INTEGER NOT NULL, -- it only grows
    records INTEGER NOT NULL,
    waiting INTEGER NOT NULL  -- the urgent records that nobody has opened
) STRICT;

INSERT INTO tally SELECT 1, count(*), count(*) FILTER (WHERE urgent AND NOT opened) FROM messages;

CREATE TRIGGER record_added AFTER INSERT ON messages BEGIN
    UPDATE tally SET changes = changes + 1, records = records + 1, waiting = waiting + (new.urgent AND NOT new.opened);
END;

CREATE TRIGGER record_changed AFTER UPDATE ON messages BEGIN
    UPDATE tally
    SET changes = changes + 1, waiting = waiting + (new.urgent AND NOT new.opened) - (old.urgent AND NOT old.opened);
END;

CREATE TRIGGER record_removed AFTER DELETE ON messages BEGIN
    UPDATE tally SET changes = changes + 1, records = records - 1, waiting = waiting - (old.urgent AND NOT old.opened);
END;

CREATE TRIGGER entry_added AFTER INSERT ON entries BEGIN
    UPDATE tally SET changes = changes + 1;
END;
