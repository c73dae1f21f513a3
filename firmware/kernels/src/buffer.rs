//! Working memory that is kept from one message to the next.

pub(crate) const CACHE_LINE: usize = 64;

/// Memory that starts on a cache line, and grows to the largest size asked of it.
#[derive(Default)]
pub struct Buffer<T = f32>(Vec<T>);

impl<T: Copy + Default> Buffer<T> {
    /// `length` values, which hold whatever their last user left.
    pub fn sized(&mut self, length: usize) -> &mut [T] {
        let needed = length + CACHE_LINE / size_of::<T>();
        if self.0.len() < needed {
            self.0 = vec![T::default(); needed];
        }
        let start = self.start();
        &mut self.0[start..start + length]
    }

    /// The values that [`sized`](Self::sized) gave, and perhaps more.
    pub(crate) fn values(&self) -> &[T] {
        &self.0[self.start()..]
    }

    fn start(&self) -> usize {
        self.0.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<T>()
    }
}
