//! The rows in one of SQLite's pages, whatever table or index it belongs to. Any byte of it may be wrong.

use rusqlite::types::Value;

use super::pages::Pages;
use crate::layout::PAGE;

const INDEX_INTERIOR: u8 = 2;
const INDEX_LEAF: u8 = 10;
const TABLE_LEAF: u8 = 13;

/// The most and the least of a row that a table's page holds. The rest is in a chain of overflow pages.
const MAX_LOCAL: usize = PAGE - 35;
const MIN_LOCAL: usize = (PAGE - 12) * 32 / 255 - 23;
const PER_OVERFLOW_PAGE: usize = PAGE - 4;

/// A row that claims more bytes than this is damaged.
const MAX_ROW: usize = 64 << 20;

pub struct Cell {
    /// A table's row has one, and an index's has none.
    pub rowid: Option<i64>,
    pub values: Vec<Value>,
}

/// Where each cell of `page` starts.
pub fn starts(page: &[u8]) -> impl Iterator<Item = usize> {
    let number = |bytes: &[u8]| usize::from(u16::from_be_bytes([bytes[0], bytes[1]]));
    let pointers = match page[0] {
        TABLE_LEAF | INDEX_LEAF => &page[8..],
        INDEX_INTERIOR => &page[12..],
        _ => &[],
    };
    pointers.chunks_exact(2).take(number(&page[3..])).map(number)
}

/// The cell at `start`, unless it is malformed.
pub fn read(pages: &Pages, page: &[u8], start: usize) -> Option<Cell> {
    let child_pointer = if page[0] == INDEX_INTERIOR { 4 } else { 0 };
    let mut bytes = page.get(start + child_pointer..)?;
    let size = usize::try_from(varint(&mut bytes)?).ok().filter(|&size| size <= MAX_ROW)?;
    if page[0] != TABLE_LEAF {
        return Some(Cell { rowid: None, values: values(bytes.get(..size)?)? });
    }
    let rowid = varint(&mut bytes)?;
    Some(Cell { rowid: Some(rowid), values: values(&payload(pages, bytes, size)?)? })
}

fn payload(pages: &Pages, mut bytes: &[u8], size: usize) -> Option<Vec<u8>> {
    if size <= MAX_LOCAL {
        return Some(bytes.get(..size)?.to_vec());
    }
    let remainder = MIN_LOCAL + (size - MIN_LOCAL) % PER_OVERFLOW_PAGE;
    let local = if remainder <= MAX_LOCAL { remainder } else { MIN_LOCAL };
    let mut payload = bytes.split_off(..local)?.to_vec();
    let mut next = u32::from_be_bytes(*bytes.first_chunk()?);
    while payload.len() < size {
        let page = pages.newest(next)?;
        let (pointer, content) = page.split_first_chunk()?;
        payload.extend_from_slice(&content[..content.len().min(size - payload.len())]);
        next = u32::from_be_bytes(*pointer);
    }
    Some(payload)
}

/// A payload has the size of its header, then the type of each value, then the values.
fn values(payload: &[u8]) -> Option<Vec<Value>> {
    let header_size = usize::try_from(varint(&mut &*payload)?).ok()?;
    let (mut header, mut body) = payload.split_at_checked(header_size)?;
    varint(&mut header)?;
    let mut values = Vec::new();
    while !header.is_empty() {
        values.push(value(usize::try_from(varint(&mut header)?).ok()?, &mut body)?);
    }
    body.is_empty().then_some(values)
}

fn value(serial_type: usize, body: &mut &[u8]) -> Option<Value> {
    let mut take = |length: usize| body.split_off(..length);
    Some(match serial_type {
        0 => Value::Null,
        1..=4 => Value::Integer(integer(take(serial_type)?)),
        5 => Value::Integer(integer(take(6)?)),
        6 => Value::Integer(integer(take(8)?)),
        7 => Value::Real(f64::from_be_bytes(take(8)?.try_into().ok()?)),
        8 => Value::Integer(0),
        9 => Value::Integer(1),
        10 | 11 => return None,
        even if even % 2 == 0 => Value::Blob(take((even - 12) / 2)?.to_vec()),
        odd => Value::Text(str::from_utf8(take((odd - 13) / 2)?).ok()?.into()),
    })
}

fn integer(big_endian: &[u8]) -> i64 {
    let first = i64::from(big_endian[0].cast_signed());
    big_endian[1..].iter().fold(first, |number, &byte| number << 8 | i64::from(byte))
}

/// Seven bits a byte, highest first. No number of ours needs the ninth byte, which has eight.
fn varint(bytes: &mut &[u8]) -> Option<i64> {
    let length = bytes.iter().take(8).position(|byte| byte & 0x80 == 0)? + 1;
    Some(bytes.split_off(..length)?.iter().fold(0, |number, byte| number << 7 | i64::from(byte & 0x7f)))
}
