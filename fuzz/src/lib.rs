//! Binary formats are fuzzed as edits to a sound file, so that an input gets past the header with
//! no corpus to start from.

use std::ops::Range;

/// Where, how many bytes to take out there, and what to put in their place.
pub type Edit<'a> = (u32, u8, &'a [u8]);

/// `file` with `edits` made in turn. An odd place overwrites, which keeps what follows in place.
pub fn edited(file: &[u8], edits: &[Edit]) -> Vec<u8> {
    let mut file = file.to_vec();
    for &(place, length, bytes) in edits {
        let start = (place / 2) as usize % (file.len() + 1);
        let length = if place % 2 == 1 { bytes.len() } else { length.into() };
        let taken: Range<usize> = start..file.len().min(start + length);
        file.splice(taken, bytes.iter().copied());
    }
    file
}
