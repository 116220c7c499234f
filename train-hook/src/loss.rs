//! How wrong an output is.
//!
//! Cross-entropy between win rates cares about what decides games, but is flat once a game is
//! decided: a net trained on it alone rates all moves of a won position alike, and then plays
//! at random. A small Huber term on the score itself keeps those moves apart.

use yonabe_engine::{Net, PositionError, Score};

use crate::Settings;
use crate::data::Sample;

/// The score that the net's float output is counted in, and the scale of the win-rate curve.
pub(crate) const UNIT: f32 = 600.0;

const HUBER_WEIGHT: f32 = 0.02;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Loss {
    pub(crate) huber_weight: f32,
}

impl Loss {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self { huber_weight: if settings.saturation { HUBER_WEIGHT } else { 0.0 } }
    }

    /// The loss of `output`, which is 0 at the target, and its derivative.
    #[inline]
    pub(crate) fn and_slope(self, output: f32, target: Score) -> (f32, f32) {
        let target = target.get() as f32 / UNIT;
        let ((ours, our_softplus), (theirs, their_softplus)) = (win_rate(output), win_rate(target));
        let error = output - target;
        let divergence = our_softplus - their_softplus - theirs * error;
        let clipped = error.clamp(-1.0, 1.0);
        let huber = clipped * (error - clipped / 2.0);
        (divergence + self.huber_weight * huber, ours - theirs + self.huber_weight * clipped)
    }

    /// Over the `outputs` for some `samples`, if there are any.
    pub(crate) fn mean(self, outputs: &[f32], samples: &[Sample]) -> Option<f64> {
        let loss = |(&output, sample): (_, &Sample)| self.and_slope(output, sample.example.score).0;
        mean(outputs.iter().zip(samples).map(loss))
    }
}

/// What the engine makes of some samples, in the units of the loss.
pub(crate) fn outputs(net: &Net, samples: &[Sample]) -> Result<Vec<f32>, PositionError> {
    let nets = [&net.without_threats(), net];
    let score = |it: &Sample| Ok(nets[usize::from(it.is_searched)].evaluate(&it.position()?));
    samples.iter().map(|it| score(it).map(|score| score.get() as f32 / UNIT)).collect()
}

pub(crate) fn mean(values: impl ExactSizeIterator<Item = f32>) -> Option<f64> {
    let count = values.len() as f64;
    (count > 0.0).then(|| values.map(f64::from).sum::<f64>() / count)
}

/// The logistic function and its integral, without overflow.
#[inline]
fn win_rate(x: f32) -> (f32, f32) {
    let small = (-x.abs()).exp();
    (if x < 0.0 { small } else { 1.0 } / (1.0 + small), x.max(0.0) + (1.0 + small).ln())
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOSS: Loss = Loss { huber_weight: HUBER_WEIGHT };

    #[test]
    fn the_slope_is_the_derivative_of_the_loss() {
        for (output, target) in [(0.3, 0), (-2.0, 500), (4.0, 3000), (-30.0, -9000)] {
            let at = |output| LOSS.and_slope(output, Score::eval(target));
            let measured = (at(output + 0.01).0 - at(output - 0.01).0) / 0.02;
            assert!((measured - at(output).1).abs() < 1e-3, "{output} for {target}");
        }
    }

    #[test]
    fn the_slope_survives_in_decided_positions() {
        let slope =
            |target: i32| LOSS.and_slope((target + 200) as f32 / UNIT, Score::eval(target)).1;
        assert!(slope(3000) > slope(0) / 20.0 && slope(-9000) > slope(0) / 20.0);
    }
}
