//! Opens an xlsx, xls or ods file by what is in it, whatever its name, and gives a sheet's cells.

use std::fmt::Display;
use std::io::{Cursor, Read};
use std::iter;
use std::panic::catch_unwind;

use anyhow::{Error, Result, anyhow, bail};
use calamine::{Data, Ods, OdsError, Reader, Sheet, SheetType, SheetVisible};
use calamine::{Xls, XlsError, XlsOptions, Xlsx, XlsxCellFormulaMetadataRecord, XlsxError, XlsxFormulaMetadata};
use zip::ZipArchive;

use super::cells::Cell;
use super::limits::{self, MAX_AREA};

const LOCKED: &str = "the workbook has a password; save a copy without one";

type Bytes = Cursor<Vec<u8>>;

pub(super) type Cells<'a> = Box<dyn Iterator<Item = Result<Cell, XlsxError>> + Send + 'a>;

/// calamine's errors quote their causes, so their chain would repeat itself.
pub(super) fn damaged(cause: impl Display) -> Error {
    anyhow!("the workbook is damaged or incomplete ({cause})\nsave or fetch it again")
}

pub(super) enum Book {
    Xlsx(Box<Xlsx<Bytes>>),
    Xls(Xls<Bytes>),
    Ods(Ods<Bytes>),
}

impl Book {
    pub fn open(input: impl Read) -> Result<Self> {
        let bytes = limits::read_file(input)?;
        if bytes.starts_with(b"PK") { Self::open_zipped(bytes) } else { Self::open_xls(bytes) }
    }

    fn open_zipped(bytes: Vec<u8>) -> Result<Self> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        if zip.index_for_name("content.xml").is_some() {
            limits::check_ods(&mut zip)?;
            return match Ods::new(zip.into_inner()) {
                Err(OdsError::Password) => bail!(LOCKED),
                opened => opened.map(Self::Ods).map_err(damaged),
            };
        }
        if !zip.file_names_raw().any(|name| name.to_ascii_lowercase().ends_with(b"workbook.xml")) {
            bail!("it is a zip file, but not an .xlsx or .ods workbook\nunpack it; a WhatsApp chat is the .txt inside");
        }
        limits::check_xlsx(&mut zip)?;
        Ok(Self::Xlsx(Box::new(Xlsx::new(zip.into_inner()).map_err(damaged)?)))
    }

    fn open_xls(bytes: Vec<u8>) -> Result<Self> {
        // An xlsx file with a password is kept in the same container as an xls file.
        if matches!(Xlsx::new(Cursor::new(&bytes)), Err(XlsxError::Password)) {
            bail!(LOCKED);
        }
        let mut options = XlsOptions::default();
        options.max_cells = MAX_AREA;
        // calamine reads all of an xls file here, and panics on some records that are cut short.
        let opened = catch_unwind(|| Xls::new_with_options(Cursor::new(bytes), options));
        opened.map_err(|_| damaged("a record is malformed"))?.map(Self::Xls).map_err(|error| match error {
            XlsError::Password => anyhow!(LOCKED),
            XlsError::CellLimitExceeded { .. } => limits::too_wide(),
            _ => damaged(error),
        })
    }

    pub fn sheets(&self) -> &[Sheet] {
        match self {
            Self::Xlsx(book) => book.sheets_metadata(),
            Self::Xls(book) => book.sheets_metadata(),
            Self::Ods(book) => book.sheets_metadata(),
        }
    }

    pub fn visible_sheets(&self) -> Vec<String> {
        let is_visible = |sheet: &&Sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet;
        self.sheets().iter().filter(is_visible).map(|sheet| sheet.name.clone()).collect()
    }

    /// A sheet's cells, row by row. Those of an xlsx file are read as they are asked for.
    pub fn cells(&mut self, sheet: &str) -> Result<Cells<'_>> {
        Ok(match self {
            Self::Xlsx(book) => {
                let mut reader = book.worksheet_cells_reader(sheet).map_err(damaged)?;
                let cells = iter::from_fn(move || reader.next_cell_with_formula_metadata().transpose());
                Box::new(cells.map(|cell| cell.map(xlsx_cell)))
            }
            Self::Xls(book) => cells_of(book, sheet).map_err(damaged)?,
            Self::Ods(book) => cells_of(book, sheet).map_err(damaged)?,
        })
    }
}

/// Only xlsx tells a formula that was never worked out from one that gave an empty text.
fn xlsx_cell(record: XlsxCellFormulaMetadataRecord<'_>) -> Cell {
    let formula = record.formula.map(|formula| match formula {
        XlsxFormulaMetadata::Normal { formula } | XlsxFormulaMetadata::Shared { formula, .. } => format!("={formula}"),
        _ => "=…".into(),
    });
    match (Data::from(record.value), formula) {
        (Data::Empty, Some(formula)) => Cell::unsaved(record.pos, formula),
        (text @ Data::String(_), _) => Cell::new(record.pos, &text, None),
        (value, formula) => Cell::new(record.pos, &value, formula),
    }
}

fn cells_of<B: Reader<Bytes>>(book: &mut B, sheet: &str) -> Result<Cells<'static>, B::Error> {
    let (values, formulas) = (book.worksheet_range(sheet)?, book.worksheet_formula(sheet)?);
    let corners = [values.start(), values.end(), formulas.start(), formulas.end()];
    let (rows, columns): (Vec<u32>, Vec<u32>) = corners.into_iter().flatten().unzip();
    let span = |indices: Vec<u32>| indices.iter().copied().min().unwrap_or(0)..=indices.into_iter().max().unwrap_or(0);
    let columns = span(columns);
    let places = span(rows).flat_map(move |row| columns.clone().map(move |column| (row, column)));
    Ok(Box::new(places.map(move |place| {
        let formula = formulas.get_value(place).filter(|formula| !formula.is_empty());
        // An ods formula begins with the name of its language.
        let formula = formula.map(|formula| format!("={}", formula.trim_start_matches("of:=")));
        Ok(Cell::new(place, values.get_value(place).unwrap_or(&Data::Empty), formula))
    })))
}
