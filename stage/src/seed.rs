use serde::{Deserialize, Serialize};

/// The source of all randomness in a piece of work.
///
/// Each unit, game or batch derives a seed of its own, so that a result does not depend on which
/// thread made it, or in what order.
///
/// ```
/// use yonabe_stage::Seed;
/// let game = |n| Seed(7).derive("game", n).rng().u64(..);
/// assert_eq!(game(0), game(0));
/// assert_ne!(game(0), game(1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seed(pub u64);

impl Seed {
    /// An independent seed for the `index`th use of `purpose`.
    pub fn derive(self, purpose: &str, index: u64) -> Self {
        let words = purpose.bytes().map(u64::from).chain([index]);
        Self(words.fold(self.0, |state, word| scramble(scramble(state) ^ word)))
    }

    /// A generator that starts from this seed.
    pub fn rng(self) -> fastrand::Rng {
        fastrand::Rng::with_seed(self.0)
    }
}

/// One step of SplitMix64.
fn scramble(x: u64) -> u64 {
    let x = x.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}
