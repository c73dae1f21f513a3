//! Reads users' files as they really come, a row at a time, and writes tables that are safe in a spreadsheet.
//!
//! A [`Table`] gives any file's rows. The feature `workbooks` adds xlsx, xls and ods. The feature `messages` adds
//! `Messages`, which finds the message in each row, for both the firmware and the trainer.
//!
//! ```
//! use tables::{Options, TEXT_NAMES, Table};
//!
//! let file = "Informe de marzo;\n\nID;Mensaje\n7;\"me duele; mucho\"\n";
//! let mut table = Table::read("marzo.csv", file.as_bytes(), &Options::default())?;
//! let row = table.next().unwrap()?;
//! let text = row.columns.find(TEXT_NAMES)?.unwrap();
//! assert_eq!((row.line, row.get("id"), row.cell(text)), (4, Some("7"), "me duele; mucho"));
//! # anyhow::Ok(())
//! ```
#![warn(missing_docs)]

mod chat;
mod columns;
mod delimited;
mod error;
mod header;
mod json;
mod limits;
mod lines;
#[cfg(feature = "messages")]
mod messages;
mod options;
mod records;
mod row;
mod table;
mod value;
#[cfg(feature = "workbooks")]
mod workbook;
mod writer;
#[cfg(feature = "workbooks")]
mod xlsx_writer;

pub use chat::{SENDER, TIME, is_chat_line};
pub use columns::{Columns, ID_NAMES, TEXT_NAMES, fold};
pub use encoding_rs::Encoding;
pub use error::{Fault, RowError};
pub use json::replace_lone_surrogates;
pub use limits::{MAX_CELLS, MAX_ROW_BYTES};
pub use lines::{read_to_string, read_to_string_as};
#[cfg(feature = "messages")]
pub use messages::{Complaint, ComplaintTest, Message, MessageOptions, Messages, Problem, one_or_many};
pub use options::{Format, Options};
pub use row::{Row, is_rounded_number};
pub use table::Table;
pub use value::{Kind, Value};
pub use writer::CsvWriter;
#[cfg(feature = "workbooks")]
pub use xlsx_writer::{Highlight, MAX_XLSX_ROWS, XlsxWriter};
