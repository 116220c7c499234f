//! The architecture of a net, and its description in words.

use std::fmt;
use std::str::FromStr;

use super::{Activation, Features, Threats};

/// The architecture of a net.
///
/// A net sums one row of [`width`](Self::width) weights for each feature of a *view*, the position
/// as one side sees it. The sums are activated, and go through the dense layers of one bucket.
///
/// ```
/// use yonabe_engine::Shape;
/// let shape: Shape = "kp512-mirrored-pairwise-16x32-4buckets".parse()?;
/// assert_eq!(shape.dense_layers().collect::<Vec<_>>(), [(512, 16), (16, 32), (32, 1)]);
/// assert_eq!("kp256 clipped 32x32".parse(), Ok(Shape::KP256));
/// # Ok::<(), yonabe_engine::ShapeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    features: Features,
    is_mirrored: bool,
    width: u16,
    activation: Activation,
    /// The sizes of the hidden layers, and then zeros.
    hidden: [u8; 3],
    buckets: u8,
    has_threats: bool,
}

/// A description that gives no [`Shape`], and what is wrong with it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is no net shape: {1}; examples are kp256, p256 and kp512-mirrored-pairwise-16x32")]
pub struct ShapeError(String, &'static str);

impl Shape {
    /// YaneuraOu's K-P: 1,710 → 256×2 → 32 → 32 → 1.
    pub const KP256: Self = Self::plain(Features::Kp, 256);
    /// The mover's view alone: 2,282 → 256 → 32 → 1.
    pub const P256: Self = Self::plain(Features::P, 256);
    /// YaneuraOu's standard: 125,388 → 256×2 → 32 → 32 → 1.
    pub const HALFKP256: Self = Self::plain(Features::HalfKp, 256);

    /// Every width is a multiple of this.
    pub const WIDTH_STEP: usize = 64;
    const MAX_WIDTH: usize = 4096;
    /// The input layer has no more weights than this, which is a little over HalfKP's at 256.
    const MAX_INPUT_WEIGHTS: usize = 1 << 25;
    pub(super) const HIDDEN_SIZES: [u8; 3] = [16, 32, 64];
    const MAX_BUCKETS: u8 = 8;

    const fn plain(features: Features, width: u16) -> Self {
        let hidden = if features.views() == 1 { [32, 0, 0] } else { [32, 32, 0] };
        let activation = Activation::Clipped;
        let (is_mirrored, has_threats) = (false, false);
        Self { features, is_mirrored, width, activation, hidden, buckets: 1, has_threats }
    }

    /// What it takes from a position.
    #[inline]
    pub const fn features(self) -> Features {
        self.features
    }

    /// Whether each view is flipped from left to right, if need be, to put its king on the left.
    #[inline]
    pub const fn is_mirrored(self) -> bool {
        self.is_mirrored
    }

    /// How many sums a view has.
    #[inline]
    pub const fn width(self) -> usize {
        self.width as usize
    }

    /// The same shape at another width, if that is possible.
    pub fn with_width(self, width: usize) -> Option<Self> {
        Self { width: width.try_into().ok()?, ..self }.checked().ok()
    }

    /// What becomes of the sums.
    #[inline]
    pub const fn activation(self) -> Activation {
        self.activation
    }

    /// How many sets of dense layers there are. The pieces in hand choose one.
    #[inline]
    pub const fn buckets(self) -> usize {
        self.buckets as usize
    }

    /// Whether the first dense layer takes the position's [`Threats`] too, as its last inputs.
    #[inline]
    pub const fn has_threats(self) -> bool {
        self.has_threats
    }

    /// The same shape, with those inputs or without.
    pub const fn with_threats(self, has_threats: bool) -> Self {
        Self { has_threats, ..self }
    }

    /// How many of the first dense layer's inputs come of the views.
    #[inline]
    pub const fn activated(self) -> usize {
        self.features.views() * self.activation.outputs(self.width())
    }

    /// How many are threats.
    #[inline]
    pub const fn threats(self) -> usize {
        if self.has_threats { Threats::COUNT } else { 0 }
    }

    /// How many inputs the first dense layer has.
    #[inline]
    pub const fn dense_inputs(self) -> usize {
        self.activated() + self.threats()
    }

    /// The inputs and outputs of each dense layer of a bucket. The last has one output.
    pub fn dense_layers(self) -> impl Iterator<Item = (usize, usize)> + Clone {
        let inputs = [self.dense_inputs()].into_iter().chain(self.hidden());
        inputs.zip(self.hidden().chain([1]))
    }

    /// The same for the input layer, and then for the dense layers of each bucket in turn.
    pub fn layers(self) -> impl Iterator<Item = (usize, usize)> {
        let dense = (0..self.buckets).flat_map(move |_| self.dense_layers());
        [(self.features.count(), self.width())].into_iter().chain(dense)
    }

    fn hidden(self) -> impl Iterator<Item = usize> + Clone {
        self.hidden.into_iter().map(usize::from).take_while(|&size| size > 0)
    }

    /// Takes in one word of a description, after the first.
    fn refine(&mut self, word: &str) -> Result<(), &'static str> {
        if let Some(&(activation, _)) = Activation::NAMES.iter().find(|it| it.1 == word) {
            self.activation = activation;
        } else if word == "mirrored" {
            self.is_mirrored = true;
        } else if word == "threats" {
            self.has_threats = true;
        } else if word == "linear" {
            self.hidden = [0; 3];
        } else if let Some(count) = word.strip_suffix("buckets") {
            let count = count.parse().ok().filter(|it| (1..=Self::MAX_BUCKETS).contains(it));
            self.buckets = count.ok_or("it can have from 1 to 8 buckets")?;
        } else if word.starts_with(|first: char| first.is_ascii_digit()) {
            self.hidden = [0; 3];
            for (n, size) in word.split('x').enumerate() {
                let size = size.parse().ok().filter(|size| Self::HIDDEN_SIZES.contains(size));
                *self.hidden.get_mut(n).ok_or("it can have three hidden layers at most")? =
                    size.ok_or("a hidden layer has 16, 32 or 64 neurons")?;
            }
        } else {
            return Err(
                "a word is not `mirrored`, `threats`, an activation, hidden layers or buckets",
            );
        }
        Ok(())
    }

    fn checked(self) -> Result<Self, &'static str> {
        let width = self.width();
        if !(1..=Self::MAX_WIDTH).contains(&width) || !width.is_multiple_of(Self::WIDTH_STEP) {
            Err("the width must be a multiple of 64, up to 4096")
        } else if self.features.count() * width > Self::MAX_INPUT_WEIGHTS {
            Err("with so many features, the width can be 256 at most")
        } else {
            Ok(self)
        }
    }

    fn parse(text: &str) -> Result<Self, &'static str> {
        let mut words = text.split(['-', ' ', ',']).filter(|word| !word.is_empty());
        let first = words.next().unwrap_or_default();
        let plain = |&(features, name): &(Features, &str)| {
            Some(Self::plain(features, first.strip_prefix(name)?.parse().ok()?))
        };
        let shape = Features::NAMES.iter().find_map(plain);
        let mut shape = shape.ok_or("it must begin with kp, p or halfkp and a width")?;
        words.try_for_each(|word| shape.refine(word))?;
        shape.checked()
    }
}

impl FromStr for Shape {
    type Err = ShapeError;

    fn from_str(text: &str) -> Result<Self, ShapeError> {
        Self::parse(&text.to_ascii_lowercase()).map_err(|cause| ShapeError(text.into(), cause))
    }
}

/// The shortest description.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn name<T: PartialEq>(names: &[(T, &'static str)], of: T) -> &'static str {
            names.iter().find(|it| it.0 == of).expect("each has a name").1
        }
        let plain = Self::plain(self.features, self.width);
        let sizes: Vec<_> = self.hidden().map(|size| size.to_string()).collect();
        let words = [
            (true, format!("{}{}", name(&Features::NAMES, self.features), self.width)),
            (self.is_mirrored, "mirrored".into()),
            (self.activation != plain.activation, name(&Activation::NAMES, self.activation).into()),
            (sizes.is_empty(), "linear".into()),
            (!sizes.is_empty() && self.hidden != plain.hidden, sizes.join("x")),
            (self.buckets > 1, format!("{}buckets", self.buckets)),
            (self.has_threats, "threats".into()),
        ];
        let words: Vec<_> = words.into_iter().filter(|it| it.0).map(|it| it.1).collect();
        f.pad(&words.join("-"))
    }
}

impl Shape {
    /// A small shape of any kind, for tests.
    pub fn random(seed: u64) -> Self {
        let mut dice = (seed << 8..).map(crate::board::zobrist::random);
        let mut roll = |sides: usize| (dice.next().unwrap_or(0) % sides as u64) as usize;
        let mut hidden = [0; 3];
        hidden[..roll(4)].fill_with(|| Self::HIDDEN_SIZES[roll(3)]);
        Self {
            features: [Features::Kp, Features::P][roll(2)],
            is_mirrored: roll(2) == 0,
            width: (Self::WIDTH_STEP * (1 + roll(5))) as u16,
            activation: Activation::NAMES[roll(Activation::NAMES.len())].0,
            hidden,
            buckets: [1, 2, 8][roll(3)],
            has_threats: roll(2) == 0,
        }
    }
}
