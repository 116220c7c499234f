//! What becomes of a view's sums before the dense layers, for inference and for training.

/// An activation of 1 is this integer.
pub(super) const ONE: i16 = 127;

/// How many sums are worked on at once. It divides half of every width.
const RUN: usize = 32;

/// Turns the sums of a view into inputs from 0 to 127. Each sum is first clipped to that range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Activation {
    /// Each as it is: clipped ReLU.
    Clipped,
    /// Each times itself: SCReLU.
    Squared,
    /// Each of the first half times its partner in the second.
    Pairwise,
    /// All the clipped ones, and then all the squared ones.
    Dual,
}

impl Activation {
    /// Each, with its name in a shape's description.
    pub const NAMES: [(Self, &str); 4] = [
        (Self::Clipped, "clipped"),
        (Self::Squared, "squared"),
        (Self::Pairwise, "pairwise"),
        (Self::Dual, "dual"),
    ];

    /// How many inputs it makes of `width` sums.
    #[inline]
    pub const fn outputs(self, width: usize) -> usize {
        match self {
            Self::Clipped | Self::Squared => width,
            Self::Pairwise => width / 2,
            Self::Dual => 2 * width,
        }
    }

    /// Fills `outputs`, passing each through `convert`.
    #[inline(always)]
    pub fn forward<T>(self, sums: &[i16], outputs: &mut [T], convert: impl Fn(i16) -> T + Copy) {
        let clipped = move |a, _| convert(clip(a));
        let product = move |a, b| convert((clip(a) * clip(b) + 64) >> 7);
        match self {
            Self::Clipped => zip_with(outputs, sums, sums, clipped),
            Self::Squared => zip_with(outputs, sums, sums, product),
            Self::Pairwise => zip_with(outputs, sums, &sums[sums.len() / 2..], product),
            Self::Dual => {
                zip_with(outputs, sums, sums, clipped);
                zip_with(&mut outputs[sums.len()..], sums, sums, product);
            }
        }
    }

    /// Fills `slopes`, one for each sum, from those of the outputs.
    #[inline(always)]
    pub fn backward(self, sums: &[i16], of_outputs: &[f32], slopes: &mut [f32]) {
        let gate = |sum: i16, slope: f32| if (sum > 0) & (sum < ONE) { slope } else { 0.0 };
        let factor = |sum: i16| f32::from(clip(sum)) / 128.0;
        let squared = |sum, slope: f32| gate(sum, 2.0 * factor(sum) * slope);
        match self {
            Self::Clipped => zip_with(slopes, sums, of_outputs, gate),
            Self::Squared => zip_with(slopes, sums, of_outputs, squared),
            Self::Pairwise => {
                let (low, high) = sums.split_at(sums.len() / 2);
                let halves = slopes.chunks_exact_mut(low.len()).zip([(low, high), (high, low)]);
                for (slopes, (own, partners)) in halves {
                    zip_with(slopes, partners, of_outputs, |other, slope| factor(other) * slope);
                    slopes.iter_mut().zip(own).for_each(|(slope, &sum)| *slope = gate(sum, *slope));
                }
            }
            Self::Dual => {
                zip_with(slopes, sums, &of_outputs[sums.len()..], squared);
                for ((total, &sum), &slope) in slopes.iter_mut().zip(sums).zip(of_outputs) {
                    *total += gate(sum, slope);
                }
            }
        }
    }
}

#[inline(always)]
fn clip(sum: i16) -> i16 {
    sum.clamp(0, ONE)
}

/// Goes as far as the shortest of the three, in runs of a size that the compiler vectorises whole.
#[inline(always)]
fn zip_with<A: Copy, B: Copy, T>(results: &mut [T], a: &[A], b: &[B], f: impl Fn(A, B) -> T) {
    let pairs = a.as_chunks::<RUN>().0.iter().zip(b.as_chunks::<RUN>().0);
    for (results, (&a, &b)) in results.as_chunks_mut::<RUN>().0.iter_mut().zip(pairs) {
        for n in 0..RUN {
            results[n] = f(a[n], b[n]);
        }
    }
}
