//! Little-endian fields and columns.

use super::error::ShardError;

/// Appends a count or a length. One that does not fit is far past every limit, and stays so.
pub fn put_size(out: &mut Vec<u8>, size: usize) {
    out.extend(u32::try_from(size).unwrap_or(u32::MAX).to_le_bytes());
}

pub fn put_text(out: &mut Vec<u8>, text: &str) {
    put_size(out, text.len());
    out.extend(text.as_bytes());
}

/// Appends one field of every row as byte planes: all first bytes, then all second bytes, and so
/// on. High bytes hardly vary, and compress to almost nothing once they stand together.
pub fn put_column<T, const N: usize>(out: &mut Vec<u8>, rows: &[T], field: impl Fn(&T) -> [u8; N]) {
    for plane in 0..N {
        out.extend(rows.iter().map(|row| field(row)[plane]));
    }
}

/// What [`put_column`] wrote.
pub struct Column<'a, const N: usize>([&'a [u8]; N]);

impl<const N: usize> Column<'_, N> {
    #[inline]
    pub fn get(&self, row: usize) -> [u8; N] {
        self.0.map(|plane| plane[row])
    }
}

/// Takes fields off the front of a slice.
pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8], ShardError> {
        self.0.split_off(..length).ok_or(ShardError::Truncated)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], ShardError> {
        let (array, rest) = self.0.split_first_chunk().ok_or(ShardError::Truncated)?;
        self.0 = rest;
        Ok(*array)
    }

    pub fn size(&mut self) -> Result<usize, ShardError> {
        Ok(u32::from_le_bytes(self.array()?) as usize)
    }

    pub fn text(&mut self) -> Result<&'a str, ShardError> {
        let length = self.size()?;
        str::from_utf8(self.take(length)?).map_err(ShardError::malformed)
    }

    pub fn column<const N: usize>(&mut self, rows: usize) -> Result<Column<'a, N>, ShardError> {
        let mut planes = [&[][..]; N];
        for plane in &mut planes {
            *plane = self.take(rows)?;
        }
        Ok(Column(planes))
    }

    /// Checks that nothing is left.
    pub fn finish(self) -> Result<(), ShardError> {
        match self.0.len() {
            0 => Ok(()),
            spare => Err(ShardError::Malformed(format!("{spare} bytes follow the end"))),
        }
    }
}
