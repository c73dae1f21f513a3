//! A sorted table of byte strings that is searched where it lies, without loading.
//!
//! The layout, little-endian: a `u32` count, a `u32` end offset for each key, `N` bytes of value for each key, and
//! the keys end to end.

use core::hint::select_unpredictable;
use core::ops::Range;

use crate::Error;

/// A map from byte strings to values of `N` bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dictionary<'a, const N: usize> {
    ends: &'a [[u8; 4]],
    values: &'a [[u8; N]],
    keys: &'a [u8],
}

impl<'a, const N: usize> Dictionary<'a, N> {
    /// Reads what [`Self::write`] wrote.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let parse = || {
            let (count, rest) = bytes.split_first_chunk()?;
            let count = u32::from_le_bytes(*count) as usize;
            let (ends, rest) = rest.split_at_checked(count.checked_mul(4)?)?;
            let (values, keys) = rest.split_at_checked(count.checked_mul(N)?)?;
            Some(Self { ends: ends.as_chunks().0, values: values.as_chunks().0, keys })
        };
        parse().ok_or(Error::Malformed)
    }

    /// Appends a table to `out`. The keys must be distinct and in ascending order, as a `BTreeMap` gives them.
    pub fn write<K: AsRef<[u8]>>(entries: impl Iterator<Item = (K, [u8; N])> + Clone, out: &mut impl Extend<u8>) {
        out.extend((entries.clone().count() as u32).to_le_bytes());
        let mut end = 0;
        for (key, _) in entries.clone() {
            end += key.as_ref().len() as u32;
            out.extend(end.to_le_bytes());
        }
        entries.clone().for_each(|(_, value)| out.extend(value));
        entries.for_each(|(key, _)| out.extend(key.as_ref().iter().copied()));
    }

    /// Every key and its value, in order.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (&'a [u8], [u8; N])> {
        (0..self.ends.len()).map(|index| (self.key(index), self.values[index]))
    }

    /// The value of exactly this key.
    pub fn get(&self, key: &[u8]) -> Option<[u8; N]> {
        self.search().then(key)?.value()
    }

    /// A search that has read nothing yet.
    pub fn search(&self) -> Search<'a, N> {
        Search { dictionary: *self, matching: 0..self.ends.len(), depth: 0 }
    }

    fn key(&self, index: usize) -> &'a [u8] {
        let end = |index: usize| u32::from_le_bytes(self.ends[index]) as usize;
        self.keys.get(index.checked_sub(1).map_or(0, end)..end(index)).unwrap_or_default()
    }
}

/// The keys that begin with the bytes read so far.
#[derive(Clone, Debug)]
pub struct Search<'a, const N: usize> {
    dictionary: Dictionary<'a, N>,
    matching: Range<usize>,
    depth: usize,
}

impl<'a, const N: usize> Search<'a, N> {
    /// Reads more bytes. Gives `None` once no key can match.
    pub fn then(self, bytes: &[u8]) -> Option<Self> {
        let search = bytes.iter().try_fold(self, |search, &byte| search.then_byte(byte))?;
        (!search.matching.is_empty()).then_some(search)
    }

    fn then_byte(mut self, byte: u8) -> Option<Self> {
        self.matching = self.going_on_with(byte);
        self.depth += 1;
        (!self.matching.is_empty()).then_some(self)
    }

    /// The value of the key that is exactly the bytes read so far.
    pub fn value(&self) -> Option<[u8; N]> {
        let first = self.matching.clone().next()?;
        (self.dictionary.key(first).len() == self.depth).then(|| self.dictionary.values[first])
    }

    /// Every matching key and its value, in order.
    pub fn entries(self) -> impl Iterator<Item = (&'a [u8], [u8; N])> {
        self.matching.map(move |index| (self.dictionary.key(index), self.dictionary.values[index]))
    }

    /// Each key that goes on with a prefix of `bytes`, as that prefix's length and the key's value, shortest first.
    pub fn prefixes(self, bytes: &[u8]) -> impl Iterator<Item = (usize, [u8; N])> {
        let values = bytes.iter().scan(self, |search, &byte| {
            *search = search.clone().then_byte(byte)?;
            Some(search.value())
        });
        values.zip(1..).filter_map(|(value, length)| Some((length, value?)))
    }

    /// The matching keys whose next byte is `byte`. Both ends are sought in step, so that their loads overlap.
    fn going_on_with(&self, byte: u8) -> Range<usize> {
        let next = |index: usize| self.dictionary.key(index).get(self.depth).copied();
        let (mut start, mut end, mut count) = (self.matching.start, self.matching.start, self.matching.len());
        while count > 0 {
            let (half, past) = (count / 2, count.div_ceil(2));
            start += select_unpredictable(next(start + half) < Some(byte), past, 0);
            end += select_unpredictable(next(end + half) <= Some(byte), past, 0);
            count = half;
        }
        start..end
    }
}
