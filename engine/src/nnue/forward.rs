//! The forward pass, from a position's sums to the net's output, for every shape and CPU.

use bytemuck::{Zeroable, cast_slice, must_cast};

use super::activation::ONE;
use super::simd::{Block, GROUP, Isa, LANES, Small};
use super::{Aligned, Layer, Shape, Threats};
use crate::board::AttackMap;

/// A hidden layer's sums are shifted right by this, so a weight of 1 is 64.
const SHIFT: u32 = 6;
const MAX_HIDDEN: usize = 64;

/// The places of the set bits of each byte.
static SET_BITS: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut n = 0;
    while n < 256 * 8 {
        let (byte, bit) = (n / 8, n % 8);
        table[byte][(byte & ((1 << bit) - 1) as usize).count_ones() as usize] = bit as u16;
        n += 1;
    }
    table
};

/// The working memory of a forward pass.
pub(super) struct Scratch {
    /// The first dense layer's inputs, and zeros to fill the last vector.
    inputs: Aligned<Small>,
    /// Which of their words are not zero.
    active: Box<[u16]>,
}

impl Scratch {
    pub(super) fn new(shape: Shape) -> Self {
        let words = (shape.dense_inputs() / GROUP).next_multiple_of(LANES);
        Self { inputs: Aligned::zeroed(words * GROUP), active: vec![0; words + 8].into() }
    }

    /// Sets the inputs, given the sums of the mover's view and of the opponent's.
    #[inline(always)]
    pub(super) fn fill(&mut self, shape: Shape, views: [&[i16]; 2], map: &AttackMap) {
        let each = shape.activation().outputs(shape.width());
        for (view, sums) in views.into_iter().enumerate().take(shape.features().views()) {
            let inputs = &mut self.inputs[view * each..][..each];
            shape.activation().forward(sums, inputs, |value| value as Small);
        }
        if shape.has_threats() {
            let Threats(threats) = Threats::on(map);
            let inputs = &mut self.inputs[shape.activated()..][..Threats::COUNT];
            inputs.iter_mut().zip(threats).for_each(|(input, threat)| *input = threat as Small);
        }
    }

    /// Lists the words that are not zero, without a branch.
    #[inline(always)]
    fn active_words<I: Isa>(&mut self) -> (&[u32], &[u16]) {
        let (words, active, mut count) = (cast_slice(&self.inputs), &mut *self.active, 0);
        let mut first = [0; 8];
        for words in words.as_chunks().0 {
            for byte in I::nonzero(words).to_le_bytes() {
                let places = &SET_BITS[usize::from(byte)];
                let places: [u16; 8] = std::array::from_fn(|n| first[n] + places[n]);
                active[count..][..8].copy_from_slice(&places);
                count += byte.count_ones() as usize;
                first = first.map(|place| place + 8);
            }
        }
        (words, &active[..count])
    }
}

/// The dense layers of one bucket, laid out for the primitives.
#[derive(Clone)]
pub(super) struct Stack {
    hidden: Vec<Hidden>,
    output: Layer,
}

impl Stack {
    /// `None` if a hidden layer has a weight of more than 8 bits.
    pub(super) fn new(layers: &[Layer]) -> Option<Self> {
        let (output, hidden) = layers.split_last()?;
        let hidden = hidden.iter().map(Hidden::new).collect::<Option<_>>()?;
        Some(Self { hidden, output: output.clone() })
    }

    /// The output for the inputs in `scratch`.
    #[inline(always)]
    pub(super) fn forward<I: Isa>(&self, scratch: &mut Scratch) -> i32 {
        let Some((first, later)) = self.hidden.split_first() else {
            return neuron(&self.output.weights, self.output.biases[0], &scratch.inputs);
        };
        let (words, active) = scratch.active_words::<I>();
        let mut values = first.forward::<I>(words, active);
        for layer in later {
            const EVERY: [u16; MAX_HIDDEN / GROUP] = {
                let (mut places, mut n) = ([0; _], 0);
                while n < places.len() {
                    places[n] = n as u16;
                    n += 1;
                }
                places
            };
            values = layer.forward::<I>(&values, &EVERY[..layer.words]);
        }
        neuron(&self.output.weights, self.output.biases[0], cast_slice::<_, Small>(&values))
    }
}

#[derive(Clone)]
struct Hidden {
    /// By word of inputs, then by sixteen outputs.
    blocks: Vec<Block>,
    biases: Vec<i32>,
    words: usize,
    /// Whether no two neighbouring weights add up to more than 129 either way, as in most nets.
    is_mild: bool,
}

impl Hidden {
    fn new(Layer { weights, biases }: &Layer) -> Option<Self> {
        let (outputs, inputs) = (biases.len(), weights.len() / biases.len());
        let mut blocks = vec![Block::zeroed(); weights.len() / (GROUP * LANES)];
        for (n, &weight) in weights.iter().enumerate() {
            let (output, input) = (n / inputs, n % inputs);
            let block = &mut blocks[(input / GROUP * outputs + output) / LANES];
            block.0[output % LANES][input % GROUP] = Small::from(i8::try_from(weight).ok()?);
        }
        let is_mild = weights.as_chunks().0.iter().all(|[a, b]| (a + b).abs() <= 129);
        Some(Self { blocks, biases: biases.clone(), words: inputs / GROUP, is_mild })
    }

    /// The activated outputs as words, given which of the input `words` are `active`.
    #[inline(always)]
    fn forward<I: Isa>(&self, words: &[u32], active: &[u16]) -> [u32; MAX_HIDDEN / GROUP] {
        must_cast(match self.biases.len() / LANES {
            1 => self.forward_in::<I, 1>(words, active),
            2 => self.forward_in::<I, 2>(words, active),
            _ => self.forward_in::<I, 4>(words, active),
        })
    }

    /// With the number of `VECTORS` known, the sums stay in registers.
    #[inline(always)]
    fn forward_in<I: Isa, const VECTORS: usize>(
        &self,
        words: &[u32],
        active: &[u16],
    ) -> [Small; MAX_HIDDEN] {
        let blocks = self.blocks.as_chunks::<VECTORS>().0;
        let (words, biases) = (&words[..blocks.len()], self.biases.as_chunks::<LANES>().0);
        let term =
            |place: u16, n: usize| (words[usize::from(place)], &blocks[usize::from(place)][n]);
        let mut sums: [I::Sums; VECTORS] = std::array::from_fn(|n| must_cast(biases[n]));

        let (pairs, singles) = if self.is_mild { active.as_chunks() } else { (&[][..], active) };
        for &[first, second] in pairs {
            for (n, sums) in sums.iter_mut().enumerate() {
                *sums = I::add_products(*sums, [term(first, n), term(second, n)]);
            }
        }
        for &place in singles {
            for (n, sums) in sums.iter_mut().enumerate() {
                *sums = I::add_products(*sums, [term(place, n)]);
            }
        }
        let mut outputs = [0; MAX_HIDDEN];
        for (output, &sum) in outputs.iter_mut().zip(cast_slice(&sums)) {
            *output = activate(sum) as Small;
        }
        outputs
    }
}

#[inline(always)]
fn activate(sum: i32) -> i16 {
    (sum >> SHIFT).clamp(0, ONE.into()) as i16
}

/// `inputs` may go on beyond the weights, which come in sixteens.
#[inline(always)]
fn neuron<T: Copy + Into<i32>>(weights: &[i16], bias: i32, inputs: &[T]) -> i32 {
    let mut sums = [0_i32; LANES];
    for (weights, inputs) in
        weights.as_chunks::<LANES>().0.iter().zip(inputs.as_chunks::<LANES>().0)
    {
        for n in 0..LANES {
            sums[n] = sums[n].wrapping_add(i32::from(weights[n]) * inputs[n].into());
        }
    }
    sums.into_iter().fold(bias, i32::wrapping_add)
}

/// The output as it is defined, a neuron at a time. This takes weights of any size.
pub(super) fn by_definition(shape: Shape, layers: &[Layer], scratch: &Scratch) -> i32 {
    let inputs = scratch.inputs[..shape.dense_inputs()].iter();
    let mut inputs: Vec<_> = inputs.map(|&input| i16::from(input)).collect();
    let mut sums = Vec::new();
    for Layer { weights, biases } in layers {
        let neurons = weights.chunks(inputs.len()).zip(biases);
        sums = neurons.map(|(weights, &bias)| neuron(weights, bias, &inputs)).collect();
        inputs = sums.iter().copied().map(activate).collect();
    }
    sums[0]
}
