//! Writes numbers and lists of them as the bytes of an entry, and reads them back. They keep this machine's own byte
//! order, since an entry's key does too.

use bytemuck::Pod;

#[derive(Default)]
pub struct Writer(pub(super) Vec<u8>);

impl Writer {
    pub fn value(&mut self, value: impl Pod) {
        self.0.extend_from_slice(bytemuck::bytes_of(&value));
    }

    pub fn list(&mut self, items: &[impl Pod]) {
        self.value(items.len() as u64);
        self.0.extend_from_slice(bytemuck::cast_slice(items));
    }
}

/// Each method gives `None` if too few bytes are left.
pub struct Reader<'a>(pub(super) &'a [u8]);

impl Reader<'_> {
    pub fn value<T: Pod>(&mut self) -> Option<T> {
        self.0.split_off(..size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    pub fn list<T: Pod>(&mut self) -> Option<Vec<T>> {
        let length = usize::try_from(self.value::<u64>()?).ok()?.checked_mul(size_of::<T>())?;
        self.0.split_off(..length).map(bytemuck::pod_collect_to_vec)
    }
}
