//! Efficiently updatable neural nets: their shapes, files and integer inference.

mod accumulator;
mod format;
mod net;
mod shape;
mod simd;
mod weights;

pub(crate) use accumulator::Accumulators;
pub use format::NetFormat;
pub use net::Net;
pub use shape::{ParseShapeError, Shape};
pub use simd::{ParseSimdError, Simd};
pub use weights::{Layer, NetError, Scale, Weights};
