//! Plain Rust. The compiler vectorises the row arithmetic so well that the other paths just
//! inline it under their own instruction sets.

use super::layout::{Hidden, Narrow, Row};
use crate::Shape;

#[inline(always)]
pub(super) fn sum(sums: &mut Row, rows: &[&Row]) {
    // Half a row fits in AVX2's registers.
    const HALF: usize = Shape::WIDTH / 2;
    for (half, sums) in sums.0.as_chunks_mut::<HALF>().0.iter_mut().enumerate() {
        let mut total = [0_i16; HALF];
        for row in rows {
            let weights = &row.0.as_chunks::<HALF>().0[half];
            total
                .iter_mut()
                .zip(weights)
                .for_each(|(sum, &weight)| *sum = sum.wrapping_add(weight));
        }
        *sums = total;
    }
}

#[inline(always)]
pub(super) fn replace<const N: usize>(sums: &mut Row, before: &Row, rows: [(&Row, &Row); N]) {
    for n in 0..Shape::WIDTH {
        let swap =
            |sum: i16, (old, new): &(&Row, &Row)| sum.wrapping_sub(old.0[n]).wrapping_add(new.0[n]);
        sums.0[n] = rows.iter().fold(before.0[n], swap);
    }
}

pub(super) fn propagate(views: &[&Row], layers: &Narrow) -> i32 {
    let mut inputs = [[0; Shape::WIDTH]; 2];
    for (inputs, view) in inputs.iter_mut().zip(views) {
        *inputs = view.0.map(|sum| sum.clamp(0, 127) as u8);
    }
    let first = hidden(inputs.as_flattened(), &layers.first);
    let last = layers.later.iter().fold(first, |inputs, layer| hidden(&inputs, layer));
    output(&last, layers)
}

fn hidden(inputs: &[u8], layer: &Hidden) -> [u8; Shape::HIDDEN] {
    let mut sums = layer.biases;
    for (four, block) in inputs.as_chunks::<4>().0.iter().zip(&layer.blocks) {
        if *four != [0; 4] {
            for (sum, weights) in sums.iter_mut().zip(&block.0) {
                *sum = sum.wrapping_add(dot(four, weights));
            }
        }
    }
    sums.map(|sum| (sum >> 6).clamp(0, 127) as u8)
}

#[inline(always)]
pub(super) fn output(inputs: &[u8; Shape::HIDDEN], layers: &Narrow) -> i32 {
    layers.output_bias.wrapping_add(dot(inputs, &layers.output))
}

#[inline(always)]
fn dot<const N: usize>(inputs: &[u8; N], weights: &[i8; N]) -> i32 {
    inputs.iter().zip(weights).map(|(&x, &w)| i32::from(i16::from(x) * i16::from(w))).sum()
}
