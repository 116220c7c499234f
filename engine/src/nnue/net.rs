//! A net laid out for inference.

use std::fmt;
use std::sync::LazyLock;

use super::forward::{Scratch, Stack, by_definition};
use super::simd::{Isa, Kernel};
use super::{Aligned, Layer, NetError, NetFormat, Scale, Shape, Simd, Weights, format};
use crate::board::AttackMap;
use crate::{Position, Score};

/// How many sums are worked on at once. They fit in the registers of every instruction set.
const RUN: usize = Shape::WIDTH_STEP;

/// A net, ready to evaluate. Every [`Simd`] path gives the same bits.
///
/// ```
/// use yonabe_engine::{Net, Position, Shape};
/// let net = Net::random(Shape::KP256, 1);
/// let copy = Net::from_bytes(&net.to_bytes())?;
/// assert_eq!(copy.evaluate(&Position::start()), net.evaluate(&Position::start()));
/// # Ok::<(), yonabe_engine::NetError>(())
/// ```
#[derive(Clone)]
pub struct Net {
    shape: Shape,
    scale: Scale,
    simd: Simd,
    bias: Aligned<i16>,
    /// The input layer's weights, by feature.
    rows: Aligned<i16>,
    dense: Vec<Layer>,
    /// The same by bucket, if the hidden weights fit in 8 bits. Only a flat `p256` file from
    /// another trainer has wider ones.
    stacks: Option<Vec<Stack>>,
}

impl Net {
    /// The file of the net that comes with yonabe.
    pub const SHIPPED: &[u8] = include_bytes!("../../shipped.nnue");

    /// Reads a net in any [`NetFormat`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetError> {
        Self::from_weights(format::read(bytes)?)
    }

    /// Checks the weights and lays them out.
    pub fn from_weights(weights: Weights) -> Result<Self, NetError> {
        weights.validate()?;
        let Weights { shape, scale, input, dense } = weights;
        let bias: Vec<_> = input.biases.iter().map(|&bias| bias as i16).collect();
        Ok(Self {
            shape,
            scale,
            simd: Simd::best(),
            bias: bias[..].into(),
            rows: input.weights[..].into(),
            stacks: dense.chunks(dense.len() / shape.buckets()).map(Stack::new).collect(),
            dense,
        })
    }

    /// The net that comes with yonabe.
    pub fn shipped() -> Self {
        static NET: LazyLock<Net> =
            LazyLock::new(|| Net::from_bytes(Net::SHIPPED).expect("the shipped net is sound"));
        NET.clone()
    }

    /// A net that knows nothing, for tests.
    pub fn random(shape: Shape, seed: u64) -> Self {
        Self::from_weights(Weights::random(shape, seed)).expect("the weights fit their shape")
    }

    /// The same net on another code path than the fastest.
    pub fn with_simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// The net as a file in our own format.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.export(NetFormat::Yonabe).expect("our format holds every net")
    }

    /// The net as a file in `format`, if that can hold it.
    pub fn export(&self, format: NetFormat) -> Result<Vec<u8>, NetError> {
        format::write(&self.weights(), format)
    }

    /// A copy of the integers.
    pub fn weights(&self) -> Weights {
        let biases = self.bias.iter().copied().map(i32::from).collect();
        let input = Layer { weights: self.rows.to_vec(), biases };
        Weights { shape: self.shape, scale: self.scale, input, dense: self.dense.clone() }
    }

    /// The architecture.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// How the output becomes a score.
    pub fn scale(&self) -> Scale {
        self.scale
    }

    /// The same net, with another way to make a score of its output.
    pub fn with_scale(self, scale: Scale) -> Result<Self, NetError> {
        scale.validate().map(|()| Self { scale, ..self })
    }

    /// The net that scores every position as this one would if nothing were ever threatened.
    pub fn without_threats(&self) -> Self {
        self.with_shape(self.shape.with_threats(false))
    }

    /// The same net with inputs for threats. If it had none, they have no say yet.
    pub fn with_threats(&self) -> Self {
        self.with_shape(self.shape.with_threats(true))
    }

    /// Cuts or pads the weights of each neuron of the first dense layers.
    fn with_shape(&self, shape: Shape) -> Self {
        let mut weights = Weights { shape, ..self.weights() };
        for layer in weights.dense.iter_mut().step_by(shape.dense_layers().count()) {
            let neurons = layer.weights.chunks(self.shape.dense_inputs());
            let padded = neurons.map(|it| it.iter().copied().chain(std::iter::repeat(0)));
            layer.weights = padded.flat_map(|it| it.take(shape.dense_inputs())).collect();
        }
        Self::from_weights(weights).expect("the layers fit the shape").with_simd(self.simd)
    }

    /// Evaluates `position` from scratch.
    pub fn evaluate(&self, position: &Position) -> Score {
        self.simd.run(FromScratch(self, position))
    }

    #[inline]
    pub(crate) fn simd(&self) -> Simd {
        self.simd
    }

    #[inline(always)]
    fn row(&self, feature: usize) -> &[[i16; RUN]] {
        self.rows[feature * self.shape.width()..][..self.shape.width()].as_chunks().0
    }

    /// Sets `sums` to those of a view with these `features`.
    #[inline(always)]
    pub(super) fn refresh(&self, sums: &mut [i16], features: &[u32]) {
        let (rows, runs) = (self.rows.as_chunks::<RUN>().0, self.shape.width() / RUN);
        let biases = self.bias.as_chunks::<RUN>().0;
        for (run, (sums, &bias)) in sums.as_chunks_mut().0.iter_mut().zip(biases).enumerate() {
            let mut total = bias;
            for &feature in features {
                let weights = &rows[feature as usize * runs + run];
                (0..RUN).for_each(|n| total[n] = total[n].wrapping_add(weights[n]));
            }
            *sums = total;
        }
    }

    /// Sets `sums` to `before` with the `old` feature replaced by the `new`.
    #[inline(always)]
    pub(super) fn replace(&self, sums: &mut [i16], before: &[i16], (old, new): (usize, usize)) {
        let runs = sums.as_chunks_mut().0.iter_mut().zip(before.as_chunks().0);
        for ((sums, &before), (old, new)) in runs.zip(self.row(old).iter().zip(self.row(new))) {
            *sums = replaced(before, old, new);
        }
    }

    /// The same in place.
    #[inline(always)]
    pub(super) fn replace_too(&self, sums: &mut [i16], (old, new): (usize, usize)) {
        let rows = self.row(old).iter().zip(self.row(new));
        for (sums, (old, new)) in sums.as_chunks_mut().0.iter_mut().zip(rows) {
            *sums = replaced(*sums, old, new);
        }
    }

    /// The score for the sums of the mover's view and, if the shape has one, of the opponent's.
    #[inline(always)]
    pub(super) fn finish<I: Isa>(
        &self,
        views: [&[i16]; 2],
        map: &AttackMap,
        scratch: &mut Scratch,
    ) -> Score {
        scratch.fill(self.shape, views, map);
        let bucket = self.shape.bucket(map.position());
        let output = match &self.stacks {
            Some(stacks) => stacks[bucket].forward::<I>(scratch),
            None => {
                let layers = self.dense.len() / self.shape.buckets();
                by_definition(self.shape, &self.dense[bucket * layers..][..layers], scratch)
            }
        };
        let Scale { times, over } = self.scale;
        // 32-bit division is several times faster, and only a damaged net overflows it.
        Score::eval(output.saturating_mul(times.into()) / i32::from(over))
    }
}

#[inline(always)]
fn replaced(mut sums: [i16; RUN], old: &[i16; RUN], new: &[i16; RUN]) -> [i16; RUN] {
    for n in 0..RUN {
        sums[n] = sums[n].wrapping_sub(old[n]).wrapping_add(new[n]);
    }
    sums
}

struct FromScratch<'a>(&'a Net, &'a Position);

impl Kernel for FromScratch<'_> {
    type Output = Score;

    #[inline(always)]
    fn run<I: Isa>(self) -> Score {
        let (Self(net, position), shape) = (&self, self.0.shape);
        let (encoded, mut sums) = (shape.encode(position), vec![0; 2 * shape.width()]);
        for (view, sums) in
            sums.chunks_mut(shape.width()).enumerate().take(shape.features().views())
        {
            net.refresh(sums, encoded.view(view));
        }
        let map = AttackMap::new(position);
        net.finish::<I>(sums.split_at(shape.width()).into(), &map, &mut Scratch::new(shape))
    }
}

impl fmt::Debug for Net {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Net({})", self.shape)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_positions;

    #[test]
    fn every_code_path_computes_the_definition_for_any_shape() {
        let extremes = [(-128, 127), (-64, 64), (-65, 65)].into_iter().cycle();
        for (seed, (low, high)) in (0..60).zip(extremes) {
            let mut weights = Weights::random(Shape::random(seed), seed);
            // Neighbouring extremes would show a pairwise sum that saturates.
            weights.dense[0].weights[..16].fill(low);
            weights.dense[0].weights[16..32].fill(high);
            weights.input.biases[..32].fill(120);
            let net = Net::from_weights(weights).unwrap();
            let definition = Net { stacks: None, ..net.clone() };
            for net in Simd::available().map(|simd| net.clone().with_simd(simd)) {
                for position in random_positions(1).step_by(5) {
                    assert_eq!(net.evaluate(&position), definition.evaluate(&position), "{net:?}");
                }
            }
        }
    }

    #[test]
    fn new_threats_have_no_say_and_leave_no_trace() {
        for seed in 0..10 {
            let plain = Net::random(Shape::random(seed).with_threats(false), seed);
            let grown = plain.with_threats();
            assert!(grown.shape().has_threats());
            assert!(grown.without_threats().weights() == plain.weights());
            assert!(random_positions(1).all(|it| grown.evaluate(&it) == plain.evaluate(&it)));
        }
    }
}
