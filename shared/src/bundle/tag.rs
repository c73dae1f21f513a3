//! The names of a bundle's sections.

use core::fmt;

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
    /// The classifier that names a concept for words which the terminology does not know.
    pub const LINKER: Self = Self(*b"LINK");
    /// What the trainer needs to continue the model.
    pub const TRAINING: Self = Self(*b"TRAN");
    /// The serial number and signature.
    pub const SIGNATURE: Self = Self(*b"SIGN");

    pub(super) const NEEDED_TO_SCREEN: [Self; 5] =
        [Self::MANIFEST, Self::VOCAB, Self::COMPOUNDS, Self::LISTS, Self::GRAPH];
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.escape_ascii().fmt(f)
    }
}
