//! The schema's versions. A released step is never edited: a change is a new step.

use anyhow::{Result, ensure};
use rusqlite::Connection;

use crate::Refusal;

/// Step `n` takes a database from version `n` to version `n + 1`.
pub const STEPS: &[&str] = &[
    include_str!("migrations/1.sql"),
    include_str!("migrations/2.sql"),
    include_str!("migrations/3.sql"),
    include_str!("migrations/4.sql"),
];

pub fn version(connection: &Connection) -> Result<u32> {
    Ok(connection.pragma_query_value(None, "user_version", |row| row.get(0))?)
}

/// Takes the steps that the database has not taken: all of them, or none.
pub fn migrate(connection: &mut Connection, steps: &[&str]) -> Result<()> {
    let newest = steps.len() as u32;
    if version(connection)? == newest {
        return Ok(());
    }
    let transaction = connection.transaction()?;
    let found = version(&transaction)?;
    ensure!(found <= newest, Refusal::NewerSchema(found));
    steps[found as usize..].iter().try_for_each(|step| transaction.execute_batch(step))?;
    transaction.pragma_update(None, "user_version", newest)?;
    Ok(transaction.commit()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_migration_keeps_the_rows_and_happens_wholly_or_not_at_all() -> Result<()> {
        let steps = ["CREATE TABLE t (a); INSERT INTO t VALUES (7)", "ALTER TABLE t ADD b DEFAULT 8", "not SQL"];
        let mut connection = Connection::open_in_memory()?;
        migrate(&mut connection, &steps[..1])?;
        assert!(migrate(&mut connection, &steps).is_err());
        assert_eq!(version(&connection)?, 1);

        migrate(&mut connection, &steps[..2])?;
        assert_eq!(connection.query_one("SELECT a + b FROM t", [], |row| row.get::<_, u32>(0))?, 15);
        let older_code = migrate(&mut connection, &steps[..1]).unwrap_err();
        assert_eq!(Refusal::of(&older_code), Some(Refusal::NewerSchema(2)));
        Ok(())
    }
}
