//! A net laid out for inference.

use std::fmt;

use super::simd::{Narrow, Row};
use super::{Layer, NetError, NetFormat, Scale, Shape, Simd, Weights, format};
use crate::{Color, Position, Score};

/// A net, ready to evaluate. Every [`Simd`] path gives the same bits.
///
/// ```
/// use yonabe_engine::{Net, Position, Shape};
/// let net = Net::random(Shape::Kp256, 1);
/// let copy = Net::from_bytes(&net.to_bytes())?;
/// assert_eq!(copy.evaluate(&Position::start()), net.evaluate(&Position::start()));
/// # Ok::<(), yonabe_engine::NetError>(())
/// ```
#[derive(Clone)]
pub struct Net {
    shape: Shape,
    scale: Scale,
    simd: Simd,
    bias: Row,
    rows: Vec<Row>,
    dense: Vec<Layer>,
    /// The same dense layers, if their weights fit in 8 bits. Only a flat `p256` file from another
    /// trainer has wider ones.
    narrow: Option<Narrow>,
}

impl Net {
    /// Reads a net in any [`NetFormat`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetError> {
        Self::from_weights(format::read(bytes)?)
    }

    /// Checks the weights and lays them out.
    pub fn from_weights(weights: Weights) -> Result<Self, NetError> {
        weights.validate()?;
        let Weights { shape, scale, input, dense } = weights;
        Ok(Self {
            shape,
            scale,
            simd: Simd::best(),
            bias: Row(std::array::from_fn(|n| input.biases[n] as i16)),
            rows: input.weights.as_chunks().0.iter().copied().map(Row).collect(),
            narrow: Narrow::new(&dense),
            dense,
        })
    }

    /// The net that comes with yonabe.
    pub fn shipped() -> Self {
        Self::from_bytes(include_bytes!("../../shipped.nnue")).expect("the shipped net is sound")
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
        let input = Layer {
            weights: self.rows.iter().flat_map(|row| row.0).collect(),
            biases: self.bias.0.map(i32::from).to_vec(),
        };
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

    /// Evaluates `position` from scratch.
    pub fn evaluate(&self, position: &Position) -> Score {
        let mover = position.side_to_move();
        let mut sums = [Row::ZERO; 2];
        for (sums, viewer) in sums.iter_mut().zip([mover, !mover]).take(self.shape.views()) {
            self.refresh(sums, position, viewer);
        }
        self.finish(&sums[0], &sums[1])
    }

    /// Sums the rows of every feature of `viewer`'s view.
    pub(super) fn refresh(&self, sums: &mut Row, position: &Position, viewer: Color) {
        let (mut rows, mut count) = ([&self.bias; 1 + Shape::MAX_ACTIVE], 1);
        self.shape.active_features(position, viewer, |feature| {
            rows[count] = &self.rows[feature];
            count += 1;
        });
        self.simd.sum(sums, &rows[..count]);
    }

    /// Sets `sums` to `before` with each `(old, new)` feature replaced.
    #[inline]
    pub(super) fn replace<const N: usize>(
        &self,
        sums: &mut Row,
        before: &Row,
        features: [(usize, usize); N],
    ) {
        self.simd.replace(
            sums,
            before,
            features.map(|(old, new)| (&self.rows[old], &self.rows[new])),
        );
    }

    /// Runs the dense layers. A shape with one view does not read `opponent`.
    #[inline]
    pub(super) fn finish(&self, mover: &Row, opponent: &Row) -> Score {
        let views = &[mover, opponent][..self.shape.views()];
        let output = match &self.narrow {
            Some(narrow) => self.simd.propagate(views, narrow),
            None => propagate_wide(views, &self.dense),
        };
        let Scale { times, over } = self.scale;
        // 32-bit division is several times faster, and only a damaged net overflows it.
        Score::eval(output.saturating_mul(times.into()) / i32::from(over))
    }
}

/// The dense layers exactly as they are defined, for weights of any size.
fn propagate_wide(views: &[&Row], dense: &[Layer]) -> i32 {
    let mut sums: Vec<i32> =
        views.iter().flat_map(|view| view.0).map(|sum| i32::from(sum) << 6).collect();
    for layer in dense {
        let inputs: Vec<i16> = sums.iter().map(|sum| (sum >> 6).clamp(0, 127) as i16).collect();
        let neuron = |(weights, &bias): (&[i16], &i32)| {
            let products = weights.iter().zip(&inputs).map(|(&w, &x)| i32::from(w) * i32::from(x));
            products.fold(bias, i32::wrapping_add)
        };
        sums = layer.weights.chunks(inputs.len()).zip(&layer.biases).map(neuron).collect();
    }
    sums[0]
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
    fn every_code_path_computes_the_definition() {
        for (shape, low, high) in
            [(Shape::Kp256, -128, 127), (Shape::Kp256, -64, 64), (Shape::P256, -65, 65)]
        {
            let mut weights = Weights::random(shape, 1);
            // Neighbouring extremes would show a pairwise sum that saturates.
            weights.dense[0].weights[..64].fill(low);
            weights.dense[0].weights[64..128].fill(high);
            weights.input.biases[..128].fill(120);
            let net = Net::from_weights(weights).unwrap();
            let definition = Net { narrow: None, ..net.clone() };
            for net in Simd::available().map(|simd| net.clone().with_simd(simd)) {
                for position in random_positions(4) {
                    assert_eq!(net.evaluate(&position), definition.evaluate(&position));
                }
            }
        }
    }
}
