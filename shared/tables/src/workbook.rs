//! Reads a sheet of a workbook, a row at a time.

mod book;
mod cells;
mod limits;
mod rows;

use std::io::Read;

use anyhow::{Context, Result, anyhow, bail};
use self_cell::{MutBorrow, self_cell};

use self::book::{Book, DAMAGED};
use self::rows::Rows;
use crate::error::Note;
use crate::header::{self, DEPTH, Header};
use crate::row::filled;
use crate::{Fault, Options, Row, RowError, fold};

/// A sheet of one column and no more rows than this is taken for remarks, if another sheet has an expected header.
const MOST_REMARKS: usize = 5;

self_cell!(
    struct OwnedRows {
        owner: MutBorrow<Book>,
        #[not_covariant]
        dependent: Rows,
    }
);

pub(crate) struct Sheet {
    rows: OwnedRows,
    pub header: Header,
    /// Without a header, rows are at least as wide as the first.
    least_width: Option<usize>,
}

impl Sheet {
    /// The sheet that the options name, or else the only one that holds a table.
    pub fn read(input: impl Read, options: &Options, notes: &mut Vec<Note>) -> Result<Self> {
        let mut book = Book::open(input)?;
        let top = match &options.sheet {
            Some(wanted) => Top::read(named_sheet(&book, wanted)?, &mut book, options)?,
            None => only_table(&mut book, options, notes)?,
        };
        let mut rows = OwnedRows::try_new(MutBorrow::new(book), |book| Rows::new(book.borrow_mut(), &top.name))?;
        let names = options.header.then(|| rows.with_dependent_mut(|_, rows| rows.nth(top.header))).flatten();
        let names = names.transpose().map_err(|error| anyhow!("in its header, {}", error.fault))?;
        let header = names.map_or_else(Header::none, |row| Header::new(row.line, row.cells, options));
        Ok(Self { rows, header, least_width: None })
    }

    pub fn next(&mut self, notes: &mut Vec<Note>) -> Option<Result<Row, RowError>> {
        loop {
            let mut row = match self.rows.with_dependent_mut(|_, rows| rows.next())? {
                Ok(row) => row,
                Err(mut error) => {
                    error.remains.columns = self.header.columns.clone();
                    return Some(Err(error));
                }
            };
            if self.header.line.is_none() {
                let width = *self.least_width.get_or_insert(row.cells.len());
                row.cells.resize(width.max(row.cells.len()), String::new());
            }
            if !self.header.absorbs(row.line, &row.cells, notes) {
                return Some(Ok(Row { columns: self.header.columns.clone(), ..row }));
            }
        }
    }
}

fn named_sheet(book: &Book, wanted: &str) -> Result<String> {
    let names: Vec<&String> = book.sheets().iter().map(|sheet| &sheet.name).collect();
    let alike = || names.iter().find(|name| fold(name) == fold(wanted));
    let found = names.iter().find(|name| **name == wanted).or_else(alike).map(|name| name.to_string());
    found.with_context(|| format!("it has no sheet {wanted:?}; its sheets are {names:?}\nname one with --sheet"))
}

fn only_table(book: &mut Book, options: &Options, notes: &mut Vec<Note>) -> Result<Top> {
    let sheets = book.visible_sheets().into_iter().map(|name| Top::read(name, book, options));
    let mut tables = sheets.collect::<Result<Vec<Top>>>()?;
    let has_several = book.sheets().len() > 1;
    if tables.iter().any(|top| top.rows_below > 0) {
        tables.retain(|top| top.rows_below > 0);
    }
    if tables.iter().any(|top| top.is_known) {
        tables.retain(|top| top.is_known || top.width > 1 || top.rows_below > MOST_REMARKS);
    }
    if tables.len() > 1 && tables[0].rows_below > 0 {
        let names: Vec<&String> = tables.iter().map(|top| &top.name).collect();
        bail!("each of the sheets {names:?} holds a table\nname the one to read, as in --sheet {:?}", names[0]);
    }
    let top = tables.into_iter().next().context("it has no visible sheet; name a hidden one with --sheet")?;
    let text = format!("only the sheet {:?} is read; name another with --sheet", top.name);
    notes.extend(has_several.then_some(Note { line: None, text }));
    Ok(top)
}

/// What a sheet's first rows show.
struct Top {
    name: String,
    /// The header's place among the rows that are not empty.
    header: usize,
    /// Whether the header has an expected name.
    is_known: bool,
    /// How many of the first rows are below the header.
    rows_below: usize,
    /// The most cells that one of them fills.
    width: usize,
}

impl Top {
    fn read(name: String, book: &mut Book, options: &Options) -> Result<Self> {
        let rows = Rows::new(book, &name)?.take(DEPTH).map(|row| match row {
            Ok(row) => Ok(row),
            Err(RowError { fault: Fault::Io(cause), .. }) => Err(anyhow!(cause).context(DAMAGED)),
            Err(error) => Ok(*error.remains),
        });
        let rows = rows.collect::<Result<Vec<Row>>>()?;
        let named = (0..rows.len()).find(|&index| {
            let above = rows[..index].last().filter(|above| above.line + 1 == rows[index].line);
            let [above, below] = [above, rows.get(index + 1)].map(|row| row.map_or(&[][..], |row| &row.cells));
            header::is_header(above, &rows[index].cells, below, &options.expected)
        });
        let header = named.unwrap_or_else(|| header::first_full_row(rows.iter().map(|row| &row.cells[..])));
        let rows_below = if options.header { rows.len().saturating_sub(header + 1) } else { rows.len() };
        let width = rows.iter().map(|row| filled(&row.cells)).max().unwrap_or(0);
        Ok(Self { name, header, is_known: named.is_some(), rows_below, width })
    }
}
