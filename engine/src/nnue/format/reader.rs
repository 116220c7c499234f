//! Taking numbers from the front of a file.

use crate::{NetError, NetFormat};

pub(super) struct Reader<'a> {
    pub(super) format: NetFormat,
    pub(super) file: &'a [u8],
    pub(super) rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub(super) fn new(format: NetFormat, file: &'a [u8]) -> Self {
        Self { format, file, rest: file }
    }

    pub(super) fn bytes(&mut self, count: usize) -> Result<&'a [u8], NetError> {
        self.rest.split_off(..count).ok_or(NetError::Truncated(self.format))
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N], NetError> {
        Ok(self.bytes(N)?.try_into().expect("N bytes were taken"))
    }

    pub(super) fn u32(&mut self) -> Result<u32, NetError> {
        self.array().map(u32::from_le_bytes)
    }

    pub(super) fn fill<T, const N: usize>(
        &mut self,
        values: &mut [T],
        decode: impl Fn([u8; N]) -> T,
    ) -> Result<(), NetError> {
        let (encoded, _) = self.bytes(N * values.len())?.as_chunks();
        values.iter_mut().zip(encoded).for_each(|(value, &bytes)| *value = decode(bytes));
        Ok(())
    }
}
