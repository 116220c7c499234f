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

    /// Adds the total `loss` of some more positions, and gives the new point's if they end one.
    pub(crate) fn add(&mut self, loss: f64, positions: u64) -> Option<f64> {
        self.loss += loss;
        self.positions += positions;
        let since = self.positions - self.points.last().map_or(0, |point| point.positions);
        (since >= self.interval).then(|| {
            let loss = std::mem::take(&mut self.loss) / since as f64;
            self.points.push(LossPoint { positions: self.positions, loss });
            loss
        })
    }
}
