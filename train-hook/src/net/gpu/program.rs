//! The shaders for one shape: their constants, where their arrays lie, and the order of a step.

use yonabe_engine::{Activation, Features, Shape};

use super::tables::{NONE, tables};
use crate::loss::Loss;
use crate::net::Layout;
use crate::net::adam::{EPSILON, FLOOR, MOMENTUM_DECAY, VARIANCE_DECAY};
use crate::net::layout::{ACTIVATION, BIAS_LIMIT, Matrix};

const SHADERS: [&str; 4] = [
    include_str!("step.wgsl"),
    include_str!("unpack.wgsl"),
    include_str!("input.wgsl"),
    include_str!("dense.wgsl"),
];

/// The threads of a workgroup.
const GROUP: usize = 64;
/// A dispatch is limited in each direction, so its workgroups come in lines of this many.
const LINE: usize = 1024;
/// The dense layers' gradient is summed over parts of the batch, to give about this many threads.
const GRADIENT_THREADS: usize = 1 << 20;
const MOST_PARTS: usize = 32;

/// One dispatch.
pub(super) struct Kernel {
    pub(super) name: &'static str,
    /// The dense layer that it works on, if on one.
    pub(super) layer: usize,
    pub(super) workgroups: [u32; 2],
}

pub(super) struct Program {
    pub(super) layout: Layout,
    pub(super) batch: usize,
    loss: Loss,
    /// The first bucket's, each with where its inputs and its outputs' slopes are in the scratch.
    layers: Vec<(Matrix, usize, usize)>,
    /// Where each of the other arrays begins, in the scratch or in the index.
    arrays: Vec<(&'static str, usize)>,
    pub(super) scratch_words: usize,
    pub(super) index_words: usize,
}

impl Program {
    pub(super) fn new(layout: Layout, batch: usize, loss: Loss) -> Self {
        let (layers, arrays) = (Vec::new(), Vec::new());
        let mut this =
            Self { layout, batch, loss, layers, arrays, scratch_words: 0, index_words: 0 };
        let allot = |end: &mut usize, words| std::mem::replace(end, *end + words);
        let (sums, dense) = (this.views() * layout.shape.width(), this.dense_weights());
        // The losses come first, which is where they are read from.
        for (name, words) in [
            ("LOSSES", batch),
            ("SUMS", sums),
            ("SUM_SLOPES", sums),
            ("TRANSPOSED", dense),
            ("GRADIENTS", this.parts() * dense),
        ] {
            this.arrays.push((name, allot(&mut this.scratch_words, words)));
        }
        for matrix in layout.dense().take(layout.shape.dense_layers().count()) {
            let [values, slopes] = [matrix.inputs, matrix.outputs]
                .map(|width| allot(&mut this.scratch_words, batch * width));
            this.layers.push((matrix, values, slopes));
        }
        let (rows, entries) = (this.rows(), this.entries());
        // The tables come first, which is where they are written to.
        for (name, words) in
            tables(layout.shape).map(|(name, table)| (name, table.len())).into_iter().chain([
                ("ENCODED", this.views() * Features::MAX_ACTIVE),
                ("BUCKETS", batch),
                ("STARTS", rows),
                ("LENGTHS", rows),
                ("TURNS", entries),
                ("USERS", entries),
            ])
        {
            this.arrays.push((name, allot(&mut this.index_words, words)));
        }
        this
    }

    /// The kernels of a step, in order.
    pub(super) fn kernels(&self) -> Vec<Kernel> {
        let kernel = |name, layer, threads: usize| {
            let groups = threads.div_ceil(GROUP);
            Kernel {
                name,
                layer,
                workgroups: [groups.min(LINE), groups.div_ceil(LINE)].map(|n| n as u32),
            }
        };
        let (width, dense) = (self.layout.shape.width(), self.dense_weights());
        let layers = self.layers.iter().map(|&(matrix, ..)| matrix).enumerate();
        let (hidden, pairs) =
            (layers.clone().take(self.layers.len() - 1), self.views() * width / 2);

        let mut step = vec![
            kernel("unpack", 0, self.batch),
            kernel("count_users", 0, self.entries()),
            kernel("allot_users", 0, self.rows()),
            kernel("list_users", 0, self.entries()),
            kernel("input_forward", 0, pairs),
        ];
        step.extend(hidden.map(|(n, it)| kernel("hidden_forward", n, self.batch * it.outputs)));
        step.extend([kernel("output_forward", 0, self.batch), kernel("transpose_dense", 0, dense)]);
        let backward = layers.skip(1).rev();
        step.extend(backward.map(|(n, it)| kernel("hidden_backward", n, self.batch * it.inputs)));
        step.extend([
            kernel("input_backward", 0, pairs),
            kernel("dense_gradient", 0, self.parts() * dense),
            kernel("dense_update", 0, dense),
            // It has a workgroup for each slice of each row.
            kernel("input_update", 0, self.rows() * width / Shape::WIDTH_STEP * GROUP),
        ]);
        step
    }

    pub(super) fn source(&self) -> String {
        let (layout, shape, input) = (self.layout, self.layout.shape, self.layout.input());
        let integers = [
            ("GROUP", GROUP),
            ("LINE", LINE),
            ("SLICE", Shape::WIDTH_STEP),
            ("NONE", NONE as usize),
            ("IS_MIRRORED", shape.is_mirrored().into()),
            ("HAND_STRIDE", shape.features().numbers_hands().into()),
            ("MARKS_MISSING", shape.features().marks_missing().into()),
            ("MAX_ACTIVE", Features::MAX_ACTIVE),
            ("FEATURES", shape.features().count()),
            ("FACTORS", layout.factors()),
            ("ROWS", self.rows()),
            ("ROWS_A_VIEW", self.rows_a_view()),
            ("VIEWS", shape.features().views()),
            ("WIDTH", shape.width()),
            ("ACTIVATION", shape.activation() as usize),
            ("ACTIVATED", shape.activation().outputs(shape.width())),
            ("THREATS", shape.threats()),
            ("DEPTH", self.layers.len()),
            ("DENSE", input.all().end),
            ("DENSE_WEIGHTS", self.dense_weights()),
            ("STACK", self.dense_weights() / shape.buckets()),
            ("PARTS", self.parts()),
        ];
        let floats = [
            ("ONE", ACTIVATION),
            ("INPUT_LIMIT", input.limit),
            ("BIAS_LIMIT", BIAS_LIMIT),
            ("HUBER_WEIGHT", self.loss.huber_weight),
            ("MOMENTUM_DECAY", MOMENTUM_DECAY),
            ("VARIANCE_DECAY", VARIANCE_DECAY),
            ("EPSILON", EPSILON),
            ("FLOOR", FLOOR),
        ];
        let integer = |(name, value): (&str, usize)| format!("const {name} = {value}u;\n");
        let mut source: String =
            integers.iter().chain(&self.arrays).copied().map(integer).collect();
        source.extend(Activation::NAMES.map(|(it, name)| integer((&name.to_uppercase(), it as _))));
        source.extend(floats.map(|(name, value)| format!("const {name} = {value:e}f;\n")));
        source += "const LAYERS = array(";
        for (Matrix { start, inputs, outputs, factor, limit, .. }, values, slopes) in &self.layers {
            let start = start - input.all().end;
            source += &format!(
                "Layer({start}, {inputs}, {outputs}, {factor:e}, {limit:e}, {values}, {slopes}), "
            );
        }
        source + ");\n" + &SHADERS.concat()
    }

    /// Of the input layer, with the biases'.
    pub(super) fn rows(&self) -> usize {
        self.layout.input().inputs + 1
    }

    fn rows_a_view(&self) -> usize {
        Features::MAX_ACTIVE * if self.layout.factors() > 0 { 2 } else { 1 } + 1
    }

    /// In a batch.
    fn views(&self) -> usize {
        self.batch * self.layout.shape.features().views()
    }

    /// The most uses of rows in a batch.
    fn entries(&self) -> usize {
        self.views() * self.rows_a_view()
    }

    fn dense_weights(&self) -> usize {
        self.layout.len() - self.layout.input().all().end
    }

    fn parts(&self) -> usize {
        (GRADIENT_THREADS / self.dense_weights()).clamp(1, MOST_PARTS)
    }
}
