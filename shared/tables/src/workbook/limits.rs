//! Refuses a workbook that would take too much memory, before it does.

use std::io::{BufReader, Read, Seek};

use anyhow::{Context, Error, Result, anyhow, ensure};
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

const ADVICE: &str = "split it, or save it as \"CSV UTF-8\"";

/// The file is held in memory, since it cannot be read from start to end.
const MAX_FILE_BYTES: u64 = 100 << 20;

/// So are the texts of its cells, with their styles.
const MAX_TEXT_BYTES: u64 = 128 << 20;

/// The sheets of an xlsx file are not, so this bounds only the time that they take.
const MAX_UNPACKED_BYTES: u64 = 2 << 30;

/// Each cell is held whole. A large part that is packed more tightly than rows ever are can be a single cell.
const LARGE_PART_BYTES: u64 = 64 << 20;
const MAX_PACKING: u64 = 200;

/// An xls or ods sheet is held as a full grid, up to its furthest cell. This is the most cells in all the grids.
pub(super) const MAX_AREA: usize = 2_500_000;

pub(super) fn too_wide() -> Error {
    anyhow!(
        "its sheets reach over more than {MAX_AREA} cells, counting the empty ones before the furthest\n\
         save it as .xlsx, or delete any stray cell far from the table (Ctrl+End goes there)"
    )
}

pub(super) fn read_file(input: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let length = input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64;
    ensure!(length <= MAX_FILE_BYTES, "it is larger than {} MiB; {ADVICE}", MAX_FILE_BYTES >> 20);
    Ok(bytes)
}

/// The stated sizes can be trusted, because `zip` refuses to unpack more than a part states.
pub(super) fn check_xlsx(zip: &mut ZipArchive<impl Read + Seek>) -> Result<()> {
    let (mut unpacked, mut texts, mut is_overpacked) = (0u64, 0u64, false);
    for index in 0..zip.len() {
        let part = zip.by_index_raw(index)?;
        let name = part.name()?.to_ascii_lowercase();
        unpacked = unpacked.saturating_add(part.size());
        is_overpacked |= part.size() > LARGE_PART_BYTES && part.size() / MAX_PACKING > part.compressed_size();
        if name.ends_with("sharedstrings.xml") || name.ends_with("styles.xml") {
            texts = texts.saturating_add(part.size());
        }
    }
    ensure!(unpacked <= MAX_UNPACKED_BYTES, "it unpacks to more than {} GiB; {ADVICE}", MAX_UNPACKED_BYTES >> 30);
    check_texts(texts)?;
    ensure!(!is_overpacked, "a part of it unpacks to more than {MAX_PACKING} times its size; {ADVICE}");
    Ok(())
}

fn check_texts(bytes: u64) -> Result<()> {
    ensure!(bytes <= MAX_TEXT_BYTES, "its texts take more than {} MiB; {ADVICE}", MAX_TEXT_BYTES >> 20);
    Ok(())
}

/// calamine builds the grids of an ods file as it opens it, with no limit that can be set, so they are measured first.
pub(super) fn check_ods(zip: &mut ZipArchive<impl Read + Seek>) -> Result<()> {
    let content = zip.by_name("content.xml")?;
    ensure!(content.size() <= MAX_UNPACKED_BYTES, "it unpacks to more than {} GiB; {ADVICE}", MAX_UNPACKED_BYTES >> 30);
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
    let mut grids = Grids::default();
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer).context("the workbook is damaged, or has a password")? {
            Event::Start(tag) | Event::Empty(tag) => grids.enter(&tag),
            Event::Text(text) => grids.add_text(text.len() as u64),
            Event::Eof => return Ok(()),
            _ => {}
        }
        ensure!(grids.area() <= MAX_AREA as u64, too_wide());
        // A sheet is copied once as it is read.
        check_texts(grids.text_bytes.saturating_mul(2))?;
    }
}

/// How far the filled cells of an ods file reach. A row or a cell can stand for many that are alike.
#[derive(Default)]
struct Grids {
    earlier_area: u64,
    height: u64,
    width: u64,
    rows: u64,
    columns: u64,
    row_repeats: u64,
    cell_repeats: u64,
    text_bytes: u64,
}

impl Grids {
    fn area(&self) -> u64 {
        self.earlier_area.saturating_add(self.height.saturating_mul(self.width))
    }

    fn enter(&mut self, tag: &BytesStart<'_>) {
        match tag.name().0 {
            "table:table" => *self = Self { earlier_area: self.area(), text_bytes: self.text_bytes, ..Self::default() },
            "table:table-row" => {
                self.row_repeats = count(tag, "table:number-rows-repeated");
                (self.rows, self.columns) = (self.rows.saturating_add(self.row_repeats), 0);
            }
            "table:table-cell" | "table:covered-table-cell" => {
                self.cell_repeats = count(tag, "table:number-columns-repeated");
                self.columns = self.columns.saturating_add(self.cell_repeats);
                let mut attributes = tag.attributes();
                let values = attributes.with_checks(false).flatten();
                for value in values.filter(|value| value.key.0.starts_with("office:") || value.key.0 == "table:formula")
                {
                    (self.height, self.width) = (self.rows, self.width.max(self.columns));
                    self.add_text(value.value.len() as u64);
                }
            }
            "text:s" => self.add_text(count(tag, "text:c")),
            _ => {}
        }
    }

    fn add_text(&mut self, bytes: u64) {
        let copies = self.row_repeats.saturating_mul(self.cell_repeats);
        // What stands beyond the last filled cell is only the space between tags.
        if self.rows <= self.height && self.columns <= self.width {
            self.text_bytes = self.text_bytes.saturating_add(bytes.saturating_mul(copies));
        }
    }
}

fn count(tag: &BytesStart<'_>, attribute: &str) -> u64 {
    let stated = tag.try_get_attribute(attribute).ok().flatten();
    stated.map_or(1, |stated| stated.value.parse().unwrap_or(u64::MAX).max(1))
}
