//! The training loss, as it is drawn.

use serde::{Deserialize, Serialize};
use yonabe_records::LossPoint;

const POINTS: u64 = 50;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Curve {
    interval: u64,
    /// The total loss since the last point.
    loss: f64,
    pub(crate) positions: u64,
    pub(crate) points: Vec<LossPoint>,
}

impl Curve {
    /// For a training of about `positions`.
    pub(crate) fn new(positions: u64) -> Self {
        Self { interval: positions / POINTS, ..Self::default() }
    }

    /// Counts some more positions, and says whether they end a point.
    pub(crate) fn advance(&mut self, positions: u64) -> bool {
        self.positions += positions;
        self.since() >= self.interval
    }

    /// Adds to the total loss of the next point.
    pub(crate) fn carry(&mut self, loss: f64) {
        self.loss += loss;
    }

    /// Ends a point with the rest of its total `loss`, and gives its mean.
    pub(crate) fn end_point(&mut self, loss: f64) -> f64 {
        let loss = (std::mem::take(&mut self.loss) + loss) / self.since() as f64;
        self.points.push(LossPoint { positions: self.positions, loss });
        loss
    }

    fn since(&self) -> u64 {
        self.positions - self.points.last().map_or(0, |point| point.positions)
    }
}
