//! Finds the header among a table's first rows, below any title or cover.

use crate::row::filled;
use crate::{Columns, ID_NAMES};

/// How many lines are searched.
pub(crate) const DEPTH: usize = 30;

/// The most words in a cell that passes for a column's name by its looks.
const MOST_NAME_WORDS: usize = 3;

/// How many of `cells` are expected names or an id's. Zero unless one is an expected name.
pub(crate) fn known_names(cells: &[String], expected: &[String]) -> usize {
    let columns = Columns::new(cells.iter().cloned());
    match columns.matching(expected).count() {
        0 => 0,
        count => count + columns.matching(ID_NAMES).count(),
    }
}

/// Where the header begins, if the row at `index` has an expected name and is the header, or its lower half.
///
/// A title can be the one word "Mensajes", and a cell of data can be the one word "text".
pub(crate) fn named_at(rows: &[Vec<String>], index: usize, expected: &[String]) -> Option<usize> {
    let (above, cells, below) = (&rows[..index], &rows[index], &rows[index + 1..]);
    let known = known_names(cells, expected);
    if known > 0 && above.last().is_some_and(|groups| is_lower_half(groups, cells, expected)) {
        return Some(index - 1);
    }
    let is_data = known == 1 && is_data(above, cells);
    (known > 0 && !is_data && !is_title(cells, below, expected)).then_some(index)
}

/// Whether the row just above a header has an id and a message in their columns, as when a sheet was sorted whole.
pub(crate) fn is_among_rows(above: &[String], header: &[String], expected: &[String]) -> bool {
    let columns = Columns::new(header.iter().cloned());
    columns.matching(ID_NAMES).any(|index| above.get(index).is_some_and(|cell| could_be_id(cell)))
        && columns.matching(expected).any(|index| is_filled(above, index))
}

/// Whether a table has begun above `cells`.
fn is_data(above: &[Vec<String>], cells: &[String]) -> bool {
    let could_precede = |row: &Vec<String>| !is_caption(row) && (filled(row) >= filled(cells) || has_number(cells));
    above.last().is_some_and(could_precede) || above.iter().filter(|row| could_precede(row)).count() > 1
}

/// Whether a wider header follows `cells`, with nothing between them but the rest of a cover.
fn is_title(cells: &[String], below: &[Vec<String>], expected: &[String]) -> bool {
    let is_passed = |row: &Vec<String>| filled(row) == 0 || (is_caption(cells) && is_caption(row));
    let Some(index) = below.iter().position(|row| !is_passed(row)) else { return false };
    let next = &below[index];
    let labels: Vec<String> = cells.iter().filter(|cell| cell.trim_end().ends_with(':')).cloned().collect();
    let is_label = is_labelled(cells) && known_names(&labels, expected) > 0;
    let stands_apart = is_label || index.checked_sub(1).is_some_and(|above| filled(&below[above]) == 0);
    let is_likelier = known_names(next, expected) >= known_names(cells, expected) || (stands_apart && are_names(next));
    let is_wider = filled(next) > filled(cells) || is_label;
    is_wider && is_likelier && !has_number(next)
}

/// Where no name is known: the top of the rows that lead down to the first one that is as full as most.
pub(crate) fn likeliest(rows: &[Vec<String>]) -> usize {
    let widths = rows.iter().filter(|row| filled(row) > 0 && !is_labelled(row)).map(|row| filled(row));
    let usual = commonest(widths).map_or(1, |(width, _)| width);
    let mut top = rows.iter().position(|row| filled(row) >= usual && !is_labelled(row)).unwrap_or(0);
    while let Some(above) = rows[..top].last().filter(|above| !is_caption(above)) {
        let cells = &rows[top];
        if has_group(above, cells) && are_names(cells) && !is_lower_half(above, cells, &[]) {
            break;
        }
        top -= 1;
    }
    top
}

/// Whether `lower` names the columns in the groups of `upper`, and leaves the other columns to `upper`.
///
/// A row that has a message is never taken for one.
pub(crate) fn is_lower_half(upper: &[String], lower: &[String], expected: &[String]) -> bool {
    let leaves_one = (0..upper.len()).any(|index| is_filled(upper, index) && !is_filled(lower, index));
    let has_message = || {
        let is_under_expected =
            Columns::new(upper.iter().cloned()).matching(expected).any(|index| is_filled(lower, index));
        is_under_expected && known_names(lower, expected) == 0
    };
    !is_caption(upper) && leaves_one && has_group(upper, lower) && are_names(lower) && !has_message()
}

/// Whether a cell of `upper` reaches over two of `lower`, as a merged one does.
fn has_group(upper: &[String], lower: &[String]) -> bool {
    (0..upper.len()).any(|index| {
        is_filled(upper, index)
            && !is_filled(upper, index + 1)
            && is_filled(lower, index)
            && is_filled(lower, index + 1)
    })
}

/// Whether a row can be part of a cover: it has at most one cell, or a label and its value.
pub(crate) fn is_caption(cells: &[String]) -> bool {
    filled(cells) <= 1 || is_labelled(cells)
}

/// Whether a row begins as `Clinic:`, `San Juan` does.
pub(crate) fn is_labelled(cells: &[String]) -> bool {
    let mut labels =
        cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty()).map(|cell| cell.ends_with(':'));
    (labels.next(), labels.next()) == (Some(true), Some(false))
}

pub(super) fn could_be_name(cell: &str) -> bool {
    cell.split_whitespace().count() <= MOST_NAME_WORDS && !cell.starts_with(char::is_numeric)
}

pub(crate) fn could_be_id(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit()) && !cell.trim().contains(' ')
}

fn are_names(cells: &[String]) -> bool {
    cells.iter().all(|cell| could_be_name(cell) || cell.trim_end().ends_with('?'))
}

pub(super) fn is_filled(cells: &[String], index: usize) -> bool {
    cells.get(index).is_some_and(|cell| !cell.trim().is_empty())
}

/// Whether a cell is a bare number or a date.
fn has_number(cells: &[String]) -> bool {
    cells.iter().any(|cell| cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic))
}

/// The commonest value, the largest of them in a tie, and how often it occurs.
pub(crate) fn commonest(values: impl Iterator<Item = usize> + Clone) -> Option<(usize, usize)> {
    let counted = values.clone().map(|value| (value, values.clone().filter(|&other| other == value).count()));
    counted.max_by_key(|&(value, times)| (times, value))
}
