//! The bundle: one file of tagged, checksummed sections. `docs/bundle.md` specifies the bytes.

use core::fmt;

use xxhash_rust::xxh3::xxh3_64;

use crate::Error;

/// The first bytes of every bundle. The line ending shows a copy that was made in text mode.
pub const MAGIC: [u8; 8] = *b"TAMIZ\r\n\x1a";

/// The format that this code writes, and the newest that it reads.
pub const FORMAT_VERSION: u16 = 1;

/// The most sections in a bundle.
pub const MAX_SECTIONS: usize = 32;

const HEADER: usize = 12;
const ENTRY: usize = 20;

/// A section's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag(pub [u8; 4]);

impl Tag {
    /// The [manifest](crate::manifest).
    pub const MANIFEST: Self = Self(*b"MANI");
    /// The [vocabulary](crate::vocab).
    pub const VOCAB: Self = Self(*b"VOCB");
    /// The words that [compounds](crate::compounds) are split into.
    pub const COMPOUNDS: Self = Self(*b"CMPD");
    /// The [word lists](crate::marks).
    pub const LISTS: Self = Self(*b"LIST");
    /// The ONNX graph.
    pub const GRAPH: Self = Self(*b"ONNX");
    /// The test messages, with the results that they must give.
    pub const PROBES: Self = Self(*b"TEST");
    /// The terminology that spans are linked to.
    pub const CONCEPTS: Self = Self(*b"CNCP");
    /// What the trainer needs to continue the model.
    pub const TRAINING: Self = Self(*b"TRAN");
    /// The serial number and signature.
    pub const SIGNATURE: Self = Self(*b"SIGN");

    const NEEDED_TO_SCREEN: [Self; 5] = [Self::MANIFEST, Self::VOCAB, Self::COMPOUNDS, Self::LISTS, Self::GRAPH];
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.escape_ascii().fmt(f)
    }
}

/// One part of a bundle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Section<'a> {
    /// Its name.
    pub tag: Tag,
    /// Whether a reader that does not know the tag must refuse the bundle.
    pub required: bool,
    /// Its content.
    pub bytes: &'a [u8],
}

impl<'a> Section<'a> {
    /// A section that is required if screening needs it.
    pub fn new(tag: Tag, bytes: &'a [u8]) -> Self {
        Self { tag, required: Tag::NEEDED_TO_SCREEN.contains(&tag), bytes }
    }
}

/// A bundle whose checksums have been verified.
#[derive(Clone, Debug)]
pub struct Bundle<'a> {
    sections: heapless::Vec<Section<'a>, MAX_SECTIONS>,
}

impl<'a> Bundle<'a> {
    /// Reads and verifies a bundle. Every byte of it is under a checksum.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut rest = bytes.strip_prefix(&MAGIC).ok_or(Error::NotABundle)?;
        let version = u16::from_le_bytes(take(&mut rest)?);
        if version > FORMAT_VERSION {
            return Err(Error::NewerFormat(version));
        }
        let count = usize::from(u16::from_le_bytes(take(&mut rest)?));
        let mut table = rest.split_off(..count * ENTRY).ok_or(Error::Damaged)?;
        if u64::from_le_bytes(take(&mut rest)?) != xxh3_64(&bytes[..HEADER + count * ENTRY]) {
            return Err(Error::Damaged);
        }

        let mut bundle = Self { sections: heapless::Vec::new() };
        while !table.is_empty() {
            let tag = Tag(take(&mut table)?);
            let required = u32::from_le_bytes(take(&mut table)?) & 1 == 1;
            let length = u32::from_le_bytes(take(&mut table)?) as usize;
            let bytes = rest.split_off(..length).ok_or(Error::Damaged)?;
            if u64::from_le_bytes(take(&mut table)?) != xxh3_64(bytes) {
                return Err(Error::Damaged);
            }
            if required && !Tag::NEEDED_TO_SCREEN.contains(&tag) {
                return Err(Error::UnknownSection(tag));
            }
            if bundle.get(tag).is_some() || bundle.sections.push(Section { tag, required, bytes }).is_err() {
                return Err(Error::Malformed);
            }
        }
        if rest.is_empty() { Ok(bundle) } else { Err(Error::Damaged) }
    }

    /// Appends a bundle of these sections to `out`.
    pub fn write(sections: &[Section<'_>], out: &mut impl for<'b> Extend<&'b u8>) -> Result<(), Error> {
        let mut head = heapless::Vec::<u8, { HEADER + MAX_SECTIONS * ENTRY }>::new();
        let mut put = |bytes: &[u8]| head.extend_from_slice(bytes).map_err(|_| Error::BufferFull);
        put(&MAGIC)?;
        put(&FORMAT_VERSION.to_le_bytes())?;
        put(&(sections.len() as u16).to_le_bytes())?;
        for section in sections {
            put(&section.tag.0)?;
            put(&u32::from(section.required).to_le_bytes())?;
            put(&u32::try_from(section.bytes.len()).map_err(|_| Error::BufferFull)?.to_le_bytes())?;
            put(&xxh3_64(section.bytes).to_le_bytes())?;
        }
        out.extend(head.as_slice());
        out.extend(&xxh3_64(&head).to_le_bytes());
        sections.iter().for_each(|section| out.extend(section.bytes));
        Ok(())
    }

    /// Its sections, in order, the unknown ones too.
    pub fn sections(&self) -> &[Section<'a>] {
        &self.sections
    }

    /// The content of a section that may be absent.
    pub fn get(&self, tag: Tag) -> Option<&'a [u8]> {
        self.sections.iter().find(|section| section.tag == tag).map(|section| section.bytes)
    }

    /// The content of a section that must be there.
    pub fn require(&self, tag: Tag) -> Result<&'a [u8], Error> {
        self.get(tag).ok_or(Error::MissingSection(tag))
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], Error> {
    let (head, rest) = bytes.split_first_chunk().ok_or(Error::Damaged)?;
    *bytes = rest;
    Ok(*head)
}
