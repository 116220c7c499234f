//! Efficiently updatable neural nets: their shapes, files and integer inference.
//!
//! A `shape` names its `features` and its `activation`. `accumulator` keeps the input layer's sums
//! along a line of play, and `forward` takes them and any `threats` to a score with the primitives of `simd`.

mod accumulator;
mod activation;
mod aligned;
mod encoding;
mod features;
mod format;
mod forward;
mod net;
mod shape;
mod simd;
mod threats;
mod weights;

pub(crate) use accumulator::Accumulators;
pub use activation::Activation;
pub use aligned::Aligned;
pub use encoding::Encoded;
pub use features::Features;
pub use format::NetFormat;
pub use net::Net;
pub use shape::{Shape, ShapeError};
pub(crate) use simd::{Isa, Kernel};
pub use simd::{ParseSimdError, Simd};
pub use threats::Threats;
pub use weights::{Layer, NetError, Scale, Weights};
