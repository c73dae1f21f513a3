//! The schema's types as SQLite gives them.

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use schema::State;

pub struct StateColumn(pub State);

impl FromSql for StateColumn {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        state_named(value.as_str()?).map(Self).ok_or(FromSqlError::InvalidType)
    }
}

pub fn state_named(name: &str) -> Option<State> {
    State::ALL.into_iter().find(|state| state.name() == name)
}
