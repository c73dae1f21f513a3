//! Reads CSV and TSV: finds the separator and the header, and checks each row's width.

use crate::error::Note;
use crate::header::Header;
use crate::header::search::{self, DEPTH};
use crate::lines::Lines;
use crate::records::{DelimitedRow, Dialect};
use crate::row::filled;
use crate::{Columns, Fault, Options, Row, RowError};

const SEPARATORS: &[char] = &[',', ';', '\t', '|'];

pub(crate) struct Delimited<'r> {
    lines: Lines<'r>,
    dialect: Dialect,
    pub header: Header,
    ragged: bool,
    /// The number of cells in the first row. Some programs end each row, but not the header, with a separator.
    first_width: Option<usize>,
}

impl<'r> Delimited<'r> {
    /// A header with an expected name shows the separator. Failing that it is `usual`, or else the likeliest.
    pub fn new(mut lines: Lines<'r>, usual: Option<char>, options: &Options) -> Result<Self, RowError> {
        lines.skip_blank();
        let named = options.header.then(|| named_header(&mut lines, options)).flatten();
        let (offset, mut dialect) = named.unwrap_or_else(|| likeliest_layout(&mut lines, usual, options));
        let mut header = Header::default();
        if let Some(record) = dialect.record(&mut lines, offset).filter(|_| options.header) {
            // A header that cannot be read would be taken for a title, and the first row for the header.
            let unreadable = (0..offset).find_map(|line| Some((line, lines.peek(line)?.fault.clone()?)));
            let above = offset.checked_sub(1).map(|line| cells_at(&mut lines, line, dialect)).unwrap_or_default();
            let is_misplaced = search::is_among_rows(&above, &record.cells, &options.expected);
            let own_fault = record.fault.or(is_misplaced.then_some(Fault::MisplacedHeader));
            let own_fault = own_fault.map(|fault| (offset, fault));
            if let Some((line, fault)) = unreadable.filter(|_| named.is_none()).or(own_fault) {
                let row = Row::new(lines.number + line as u64, Columns::default(), Vec::new());
                return Err(RowError::new(row, fault, lines.bytes(line..line + 1)));
            }
            dialect.spaced = is_spaced(&record.cells);
            header = Header::new(lines.number + offset as u64, record.cells, options);
            lines.skip(offset + record.lines);
        }
        Ok(Self { lines, dialect, header, ragged: options.ragged || !options.header, first_width: None })
    }

    pub fn next(&mut self, notes: &mut Vec<Note>) -> Option<Result<Row, RowError>> {
        loop {
            let (line, mut record) = (self.lines.number, self.dialect.record(&mut self.lines, 0)?);
            if self.is_several_rows(&record) {
                record.cells.truncate(1);
                (record.fault, record.lines) = (Some(Fault::StrayQuote), 1);
            }
            let taken = record.lines;
            let is_skipped = record.fault.is_none() && filled(&record.cells) == 0;
            let is_header = !is_skipped && record.is_split() && self.header.absorbs(line, &record.cells, notes);
            let row = (!is_skipped && !is_header).then(|| self.row(line, record));
            self.lines.skip(taken);
            if is_header {
                self.first_width = None;
            }
            if row.is_some() {
                return row;
            }
        }
    }

    /// Whether two ditto marks, each a cell by itself, enclose what would otherwise be rows of the header's width.
    fn is_several_rows(&mut self, record: &DelimitedRow) -> bool {
        let width = self.header.columns.names().len();
        // The first row has nothing above it to repeat.
        let is_first_row = self.header.line.is_some_and(|header| self.lines.number == header + 1);
        if record.lines < 2 || width < 2 || !record.is_split() || is_first_row {
            return false;
        }
        // Further quotes show a program that quotes with care.
        if self.lines.bytes(0..record.lines).iter().filter(|&&byte| byte == b'"').count() > 2 {
            return false;
        }
        let dialect = Dialect { quotes: false, ..self.dialect };
        let rows = (0..record.lines).map(|line| dialect.record(&mut self.lines, line).map(|row| row.cells));
        let rows = rows.flatten().filter(|cells| filled(cells) > 0);
        let Some(rows) = rows.map(|cells| (cells.len() == width).then_some(cells)).collect::<Option<Vec<_>>>() else {
            return false;
        };
        let [first, .., last] = &rows[..] else { return false };
        [first, last].iter().all(|row| !row[0].is_empty() && row.iter().any(|cell| cell.trim() == "\""))
    }

    fn row(&mut self, line: u64, record: DelimitedRow) -> Result<Row, RowError> {
        let is_split = record.is_split();
        let DelimitedRow { cells, fault, lines } = record;
        let misfit = is_split.then(|| self.check_width(&cells).err()).flatten();
        let mut row = Row::new(line, self.header.columns.clone(), cells);
        if !is_split || misfit.is_some() {
            // The first cell is in its place unless the row is the rest of the one above. So only an id is kept.
            row.cells.truncate(usize::from(fault != Some(Fault::Encoding) && search::could_be_id(row.cell(0))));
        }
        match fault.or(misfit) {
            Some(fault) => Err(RowError::new(row, fault, self.lines.bytes(0..lines))),
            None => Ok(row),
        }
    }

    /// A row of another width has a bare separator or line break in a cell, so its message would be cut short.
    fn check_width(&mut self, cells: &[String]) -> Result<(), Fault> {
        let (columns, found) = (&self.header.columns, cells.len());
        let expected = columns.names().len();
        let named = (0..expected).rfind(|&index| columns.is_named(index)).map_or(0, |last| last + 1);
        let first_width = *self.first_width.get_or_insert(found);
        let is_padded = found > expected && found == first_width && filled(&cells[named..]) == 0;
        if self.ragged || is_padded || (named..=expected).contains(&found) {
            Ok(())
        } else {
            Err(Fault::Width { found, expected })
        }
    }
}

/// Whether the next line is a header of several columns, and not a message that has a comma in it.
pub(crate) fn begins_with_header(lines: &mut Lines<'_>, options: &Options) -> bool {
    SEPARATORS.iter().any(|&separator| {
        // Quotes are off so that only this line is read. Names are compared without their punctuation.
        let cells = cells_at(lines, 0, Dialect { separator: Some(separator), quotes: false, spaced: false });
        let known = search::known_names(&cells, &options.expected);
        known > 1 || (known == 1 && filled(&cells) > 1 && !cells.iter().any(|cell| cell.starts_with(' ')))
    })
}

fn is_spaced(names: &[String]) -> bool {
    names.len() > 1 && names[1..].iter().all(|name| name.starts_with(' '))
}

fn dialect(separator: Option<char>, options: &Options) -> Dialect {
    Dialect { separator, quotes: options.quotes, spaced: false }
}

fn cells_at(lines: &mut Lines<'_>, offset: usize, dialect: Dialect) -> Vec<String> {
    dialect.record(lines, offset).and_then(DelimitedRow::sound_cells).unwrap_or_default()
}

/// The first line that has an expected name. It waits for one row beyond that, so a stream is not held up.
fn named_header(lines: &mut Lines<'_>, options: &Options) -> Option<(usize, Dialect)> {
    let dialects = || SEPARATORS.iter().copied().map(Some).chain([None]).map(|separator| dialect(separator, options));
    (0..DEPTH).find_map(|offset| {
        // Where no separator splits the line, the last dialect wins the tie: the file has one column.
        let (dialect, cells) = known_row(lines, offset, dialects(), options)?;
        let mut rows: Vec<Vec<String>> = (0..=offset).map(|line| cells_at(lines, line, dialect)).collect();
        let mut next = offset + dialect.record(lines, offset)?.lines;
        loop {
            // A row that fits under these cells is not read again with another separator, which its message may hold.
            let own = cells_at(lines, next, dialect);
            let fits = cells.len() > 1 && own.len() == cells.len();
            let known = (!fits).then(|| known_row(lines, next, dialects(), options)).flatten();
            let below = known.map_or(own, |(_, cells)| cells);
            next += 1;
            let goes_on = filled(&below) == 0 || (search::is_caption(&below) && lines.has_arrived(next));
            rows.push(below);
            if !goes_on || next >= DEPTH {
                return Some((search::named_at(&rows, offset, &options.expected)?, dialect));
            }
        }
    })
}

/// The widest reading of a line that has an expected name.
fn known_row(
    lines: &mut Lines<'_>,
    offset: usize,
    dialects: impl Iterator<Item = Dialect>,
    options: &Options,
) -> Option<(Dialect, Vec<String>)> {
    let readings = dialects.map(|dialect| (dialect, cells_at(lines, offset, dialect)));
    readings.filter(|(_, cells)| search::known_names(cells, &options.expected) > 0).max_by_key(|(_, cells)| cells.len())
}

/// Where no name is known: the separator that gives the most rows of one width, and the likeliest header.
fn likeliest_layout(lines: &mut Lines<'_>, usual: Option<char>, options: &Options) -> (usize, Dialect) {
    let mut sample = |dialect: Dialect| {
        let (mut rows, mut offset) = (Vec::new(), 0);
        while let Some(record) = (offset < DEPTH).then(|| dialect.record(lines, offset)).flatten() {
            let next = offset + record.lines;
            rows.extend(record.sound_cells().map(|cells| (offset, cells)));
            offset = next;
        }
        rows
    };
    let scored = SEPARATORS.iter().filter_map(|&separator| {
        let mut rows = sample(dialect(Some(separator), options));
        rows.retain(|(_, cells)| filled(cells) > 0);
        let (width, times) = search::commonest(rows.iter().map(|(_, cells)| cells.len()).filter(|&width| width > 1))?;
        (2 * times >= rows.len()).then_some((times, width, separator))
    });
    let dialect = dialect(usual.or_else(|| scored.max().map(|(.., separator)| separator)), options);
    let (offsets, rows): (Vec<usize>, Vec<Vec<String>>) = sample(dialect).into_iter().unzip();
    (offsets.get(search::likeliest(&rows)).copied().unwrap_or(0), dialect)
}
