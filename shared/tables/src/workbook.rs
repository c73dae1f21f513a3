//! Reads a sheet of a workbook, a row at a time.

mod book;
mod cells;
mod limits;
mod rows;

use std::io::Read;

use anyhow::{Context, Result, anyhow, bail, ensure};
use self_cell::{MutBorrow, self_cell};

use self::book::{Book, damaged};
use self::rows::Rows;
use crate::error::Note;
use crate::header::Header;
use crate::header::search::{self, DEPTH};
use crate::{Fault, Options, Row, RowError, fold};

/// The folded names of a sheet that may be a cover, or remarks on the other sheets.
#[rustfmt::skip]
const COVER_NAMES: &[&str] = &[
    "cover", "title", "notes", "readme", "about", "info", "help", "instructions",
    "portada", "caratula", "titulo", "notas", "leeme", "ayuda", "instrucciones",
];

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
    /// The sheet that the options name, or else the only one that is filled.
    pub fn read(input: impl Read, options: &Options, notes: &mut Vec<Note>) -> Result<Self> {
        let mut book = Book::open(input)?;
        let top = match &options.sheet {
            Some(wanted) => Top::read(named_sheet(&book, wanted)?, &mut book, options)?,
            None => only_table(&mut book, options, notes)?,
        };
        ensure!(!top.is_header_misplaced, "in the sheet {:?}, {}", top.name, Fault::MisplacedHeader);
        let mut rows = OwnedRows::try_new(MutBorrow::new(book), |book| Rows::new(book.borrow_mut(), &top.name))?;
        let names = options.header.then(|| rows.with_dependent_mut(|_, rows| rows.nth(top.header))).flatten();
        let names = names.transpose().map_err(|error| anyhow!("in its header, {}", error.fault))?;
        let header = names.map_or_else(Header::default, |row| Header::new(row.line, row.cells, options));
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
    let most = tables.iter().map(|top| top.content).max();
    tables.retain(|top| Some(top.content) == most);
    if tables.len() > 1 && most == Some(Content::Rows) {
        let names: Vec<&String> = tables.iter().map(|top| &top.name).collect();
        bail!("each of the sheets {names:?} is filled\nname the one to read, as in --sheet {:?}", names[0]);
    }
    let top = tables.into_iter().next().context("it has no visible sheet; name a hidden one with --sheet")?;
    let text = format!("only the sheet {:?} is read; name another with --sheet", top.name);
    notes.extend(has_several.then_some(Note { line: None, text }));
    Ok(top)
}

/// What a sheet holds, from the least likely to be messages to the likeliest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Content {
    Nothing,
    Cover,
    OnlyHeader,
    Rows,
}

/// What a sheet's first rows show.
struct Top {
    name: String,
    /// The header's place among the rows that are not empty.
    header: usize,
    is_header_misplaced: bool,
    content: Content,
}

impl Top {
    fn read(name: String, book: &mut Book, options: &Options) -> Result<Self> {
        let rows = Rows::new(book, &name)?.take(DEPTH).map(|row| match row {
            Ok(row) => Ok(row),
            Err(RowError { fault: Fault::Io(cause), .. }) => Err(damaged(cause)),
            Err(error) => Ok(Row { cells: vec![error.fault.to_string()], ..*error.remains }),
        });
        let rows = rows.collect::<Result<Vec<Row>>>()?;
        // The search needs the gaps between rows, but not their lengths.
        let mut lines: Vec<Vec<String>> = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            lines.extend((index > 0 && rows[index - 1].line + 1 < row.line).then(Vec::new));
            lines.push(row.cells.clone());
        }
        let named = (0..lines.len()).find_map(|index| search::named_at(&lines, index, &options.expected));
        let start = named.unwrap_or_else(|| search::likeliest(&lines));
        let header = lines[..start].iter().filter(|cells| !cells.is_empty()).count();
        let is_header_misplaced =
            options.header && start > 0 && search::is_among_rows(&lines[start - 1], &lines[start], &options.expected);
        let is_cover = COVER_NAMES.contains(&fold(&name).as_str()) && rows.len() < DEPTH;
        let content = match named {
            _ if rows.is_empty() => Content::Nothing,
            Some(_) if options.header && header + 1 == rows.len() => Content::OnlyHeader,
            None if is_cover && rows.iter().all(|row| search::is_caption(&row.cells)) => Content::Cover,
            _ => Content::Rows,
        };
        Ok(Self { name, header, is_header_misplaced, content })
    }
}
