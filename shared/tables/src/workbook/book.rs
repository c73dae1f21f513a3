//! Opens an xlsx, xls or ods file by what is in it, whatever its name, and gives a sheet's cells.

use std::io::{Cursor, Read};
use std::iter;

use anyhow::{Context, Result, anyhow, bail};
use calamine::{Cell, Data, Ods, OdsError, Range, Reader, Sheet, SheetType, SheetVisible};
use calamine::{Xls, XlsError, XlsOptions, Xlsx, XlsxError};
use zip::ZipArchive;

use super::limits::{self, MAX_AREA};

pub(super) const DAMAGED: &str = "the workbook is damaged or incomplete; save or fetch it again";
const LOCKED: &str = "the workbook has a password; save a copy without one";

type Bytes = Cursor<Vec<u8>>;

pub(super) type Cells<'a> = Box<dyn Iterator<Item = Result<Cell<Data>, XlsxError>> + Send + 'a>;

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
        let mut zip = ZipArchive::new(Cursor::new(bytes)).context(DAMAGED)?;
        if zip.index_for_name("content.xml").is_some() {
            limits::check_ods(&mut zip)?;
            return match Ods::new(zip.into_inner()) {
                Err(OdsError::Password) => bail!(LOCKED),
                opened => opened.map(Self::Ods).context(DAMAGED),
            };
        }
        if !zip.file_names_raw().any(|name| name.to_ascii_lowercase().ends_with(b"workbook.xml")) {
            bail!("it is a zip file, but not an .xlsx or .ods workbook\nunpack it; a WhatsApp chat is the .txt inside");
        }
        limits::check_xlsx(&mut zip)?;
        Ok(Self::Xlsx(Box::new(Xlsx::new(zip.into_inner()).context(DAMAGED)?)))
    }

    fn open_xls(bytes: Vec<u8>) -> Result<Self> {
        // An xlsx file with a password is kept in the same container as an xls file.
        if matches!(Xlsx::new(Cursor::new(&bytes)), Err(XlsxError::Password)) {
            bail!(LOCKED);
        }
        let mut options = XlsOptions::default();
        options.max_cells = MAX_AREA;
        Xls::new_with_options(Cursor::new(bytes), options).map(Self::Xls).map_err(|error| match error {
            XlsError::Password => anyhow!(LOCKED),
            XlsError::CellLimitExceeded { .. } => limits::too_wide(),
            _ => anyhow!(error).context(DAMAGED),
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
                let mut reader = book.worksheet_cells_reader(sheet).context(DAMAGED)?;
                let cells = iter::from_fn(move || reader.next_cell().transpose());
                Box::new(
                    cells.map(|cell| cell.map(|cell| Cell::new(cell.get_position(), cell.get_value().clone().into()))),
                )
            }
            Self::Xls(book) => cells_of(book.worksheet_range(sheet).context(DAMAGED)?),
            Self::Ods(book) => cells_of(book.worksheet_range(sheet).context(DAMAGED)?),
        })
    }
}

fn cells_of(range: Range<Data>) -> Cells<'static> {
    let ((top, left), (bottom, right)) = (range.start().unwrap_or_default(), range.end().unwrap_or_default());
    let places = (top..=bottom).flat_map(move |row| (left..=right).map(move |column| (row, column)));
    Box::new(places.filter_map(move |place| Some(Ok(Cell::new(place, range.get_value(place)?.clone())))))
}
