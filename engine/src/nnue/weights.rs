//! A net as plain integers, for trainers and file formats.

use super::{Features, NetFormat, Shape, ShapeError};

/// Everything that defines a net.
///
/// An activation runs from 0 to 127. The sums of a hidden layer are clipped to that range after a
/// shift right by 6.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    /// The architecture, which sets the size of every layer.
    pub shape: Shape,
    /// Turns the last layer's sum into a score.
    pub scale: Scale,
    /// Weights by feature, then by output.
    pub input: Layer,
    /// The hidden layers and the output layer of each bucket. Weights by output, then by input.
    pub dense: Vec<Layer>,
}

/// The weights and biases of one layer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layer {
    /// A hidden layer is several times faster if all of these fit in 8 bits.
    pub weights: Vec<i16>,
    /// One for each output. Those of the input layer must fit in 16 bits.
    pub biases: Vec<i32>,
}

/// A score is the net's output × `times` ÷ `over`, rounded toward zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    /// The numerator.
    pub times: u16,
    /// The denominator, which is YaneuraOu's `FV_SCALE` when the numerator is 1.
    pub over: u16,
}

impl Scale {
    /// The scale of a new net, which is what other programs assume for the shapes that they know.
    pub fn usual(shape: Shape) -> Self {
        match shape.features() {
            // The many weights of a lone output layer are small, and need finer steps.
            _ if shape.dense_layers().count() == 1 => Self { times: 1, over: 128 },
            Features::P => Self { times: 600, over: 8128 },
            Features::Kp | Features::HalfKp => Self { times: 1, over: 16 },
        }
    }

    pub(super) fn validate(self) -> Result<(), NetError> {
        let is_usable = self.times != 0 && self.over != 0;
        is_usable.then_some(()).ok_or(NetError::Invalid("the scale has a zero in it"))
    }
}

/// Why some bytes or weights are not a net, or a net cannot be written in some format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NetError {
    /// Nothing identifies the file.
    #[error(
        "not a net: its {0} bytes start like neither a yonabe net nor a YaneuraOu nn.bin, \
         and a flat p256 file has exactly 1185988"
    )]
    Foreign(usize),
    /// The file ends early.
    #[error("the {0} net is cut short; copy or download it again")]
    Truncated(NetFormat),
    /// The file goes on after the last weight.
    #[error("the {0} net is followed by {1} bytes that do not belong to it")]
    Trailing(NetFormat, usize),
    /// The checksum is wrong.
    #[error("the net does not match its checksum; copy or download it again")]
    Damaged,
    /// A later release wrote the file.
    #[error("the net's format version is {0}, which this yonabe cannot read; upgrade yonabe")]
    Newer(u32),
    /// One of our files names a shape that this release does not have.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// An `nn.bin` has an architecture other than ours.
    #[error("the nn.bin is neither K-P nor HalfKP 256x2-32-32, but describes itself as {0:?}")]
    Architecture(String),
    /// The numbers do not fit the shape.
    #[error("the weights are not a usable net: {0}")]
    Invalid(&'static str),
    /// The format cannot hold this net.
    #[error("the net cannot be written as {0}: {1}")]
    Unwritable(NetFormat, &'static str),
}

impl Weights {
    /// A net that evaluates everything as 0.
    pub fn zeroed(shape: Shape) -> Self {
        let mut layers = shape.layers().map(|(inputs, outputs)| Layer {
            weights: vec![0; inputs * outputs],
            biases: vec![0; outputs],
        });
        let input = layers.next().expect("a net has an input layer");
        Self { shape, scale: Scale::usual(shape), input, dense: layers.collect() }
    }

    /// Small arbitrary weights, for tests. They keep all layers partly active.
    pub fn random(shape: Shape, seed: u64) -> Self {
        let mut state = seed;
        let mut within = |limit: i32| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) as i32 % (2 * limit + 1) - limit
        };
        let mut weights = Self::zeroed(shape);
        for layer in weights.layers_mut() {
            let limit = if layer.biases.len() == 1 { 127 } else { 16 };
            layer.weights.fill_with(|| within(limit) as i16);
            layer.biases.fill_with(|| within(limit));
        }
        weights
    }

    pub(super) fn layers(&self) -> impl Iterator<Item = &Layer> {
        std::iter::once(&self.input).chain(&self.dense)
    }

    pub(super) fn layers_mut(&mut self) -> impl Iterator<Item = &mut Layer> {
        std::iter::once(&mut self.input).chain(&mut self.dense)
    }

    pub(super) fn validate(&self) -> Result<(), NetError> {
        let found = self.layers().map(|layer| (layer.weights.len(), layer.biases.len()));
        if !found.eq(self.shape.layers().map(|(inputs, outputs)| (inputs * outputs, outputs))) {
            return Err(NetError::Invalid("the layers do not have the sizes of the shape"));
        }
        if self.input.biases.iter().any(|&bias| i16::try_from(bias).is_err()) {
            return Err(NetError::Invalid("a bias of the input layer does not fit in 16 bits"));
        }
        self.scale.validate()
    }
}
