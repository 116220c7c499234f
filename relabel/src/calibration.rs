//! Measuring a source of labels against the shipped net, before anything is learnt from it.
//!
//! Engines disagree on what a score is: `FV_SCALE` and `Eval_Coef` multiply it, and some files
//! give it for Black. A wrong factor is divided out. Labels that point the wrong way are refused.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use yonabe_engine::{Color, Evaluator, Move, Net, Position, Score};

/// Even a weak teacher knows who leads in a position that the shipped net scores beyond this.
const CLEAR_LEAD: i32 = 300;
/// And which is the better of two positions that it scores this far apart.
const CLEAR_GAP: i32 = 600;
/// Sound sources agree on over 90% of those, and noise on half.
const LEAST_AGREEMENT: f64 = 0.75;
/// Fewer clear leads than this could disagree by chance.
const FEWEST_LEADS: usize = 30;
/// No more positions than this are compared, since every pair is.
const MOST_POSITIONS: usize = 2_000;

/// The [`typical`] size of the sample's scores on the usual scale, which is that of 0.1.0's net. It
/// is pinned, or each new shipped net would move the scale from under the runs that users have.
const USUAL_SIZE: f64 = 807.2;
/// A source whose size is within this factor of the run's is left as it is. Nets on one scale
/// differ too: the K-P net's scores are 8% larger than the usual.
const TOLERANCE: f64 = 1.1;
/// A starting net or a file that is this far from another's size was made on a scale of its own.
const OWN_SCALE: f64 = 1.25;

static YARDSTICK: LazyLock<Net> = LazyLock::new(|| Net::shipped().without_threats());
static YARDSTICK_MAGNITUDE: LazyLock<f64> =
    LazyLock::new(|| typical(SAMPLE.iter().map(|it| YARDSTICK.evaluate(it).get())) / USUAL_SIZE);

/// Quiet positions from the shipped net's games, with leads of every size for either side.
pub(crate) static SAMPLE: LazyLock<Vec<Position>> = LazyLock::new(|| {
    let parse = |sfen: &str| sfen.parse().expect("the sample is legal");
    include_str!("calibration.sfen").lines().map(parse).collect()
});

/// Why a source of labels cannot be learnt from.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Disagreement {
    /// Its signs are right only when this side is to move.
    #[error("its scores are from {0:?}'s view, and must be from that of the side to move")]
    FixedView(Color),
    /// Its signs are wrong for both sides.
    #[error("its scores are negated: they favour the side that is losing")]
    Negated,
    /// Its signs, or the order of its scores, are right for only this share of the clear cases.
    #[error(
        "its scores have little to do with the positions: they agree with the shipped net on \
         {:.0}% of clear cases, where a sound source has over 90% and chance has 50%",
        100.0 * .0
    )]
    Unrelated(f64),
}

/// How large a source's scores are, as a multiple of the usual.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Magnitude(pub f64);

impl Magnitude {
    /// The scale on which a pawn is about 90.
    pub const USUAL: Self = Self(1.0);

    /// Measures the source that gave these scores, unless too few have a clear lead to tell.
    pub fn measure(scored: &[(Position, Score)]) -> Result<Option<Self>, Disagreement> {
        let some = scored.iter().step_by(Self::step(scored.len()));
        let cases: Vec<_> = some.filter_map(Case::of).collect();
        let leads: Vec<_> = cases.iter().filter(|it| it.ours.abs() >= CLEAR_LEAD).collect();
        if leads.len() < FEWEST_LEADS {
            return Ok(None);
        }
        check_signs(&leads)?;
        check_order(&cases)?;
        let [theirs, ours] = [|it: &Case| it.theirs, |it: &Case| it.ours]
            .map(|score| typical(cases.iter().map(score)));
        Ok((theirs > 0.0 && ours > 0.0).then(|| Self(theirs / ours * *YARDSTICK_MAGNITUDE)))
    }

    /// Of `count` labels, one in this many is measured. It is odd, or all those of a game would have
    /// the same side to move.
    pub fn step(count: usize) -> usize {
        count.div_ceil(MOST_POSITIONS) | 1
    }

    /// Measures a net, or the hand-written evaluation. Threats count: as a net learns, they take
    /// over more and more of its score, while the sum stays on its scale.
    pub fn of(evaluator: &Evaluator) -> Result<Self, Disagreement> {
        let scored: Vec<_> = SAMPLE.iter().map(|it| (*it, evaluator.evaluate(it))).collect();
        Ok(Self::measure(&scored)?.expect("the sample has clear leads"))
    }

    /// The scale of a run that began from `start`. It is the usual one, unless that is a net on
    /// another, which training would otherwise have to bend.
    pub fn of_run(start: &Evaluator) -> Self {
        let own = matches!(start, Evaluator::Net(_)).then(|| Self::of(start).ok()).flatten();
        own.filter(|own| !own.is_within(OWN_SCALE, Self::USUAL)).unwrap_or(Self::USUAL)
    }

    /// What puts this source's scores on the scale of `run`.
    pub fn rescaling(self, run: Self) -> Rescaling {
        Rescaling(if self.is_within(TOLERANCE, run) { 1.0 } else { run.0 / self.0 })
    }

    /// The same for a file. It has positions of its own choosing, which blur the measure.
    pub fn rescaling_of_file(self, run: Self) -> Rescaling {
        if self.is_within(OWN_SCALE, run) { Rescaling::NONE } else { self.rescaling(run) }
    }

    fn is_within(self, factor: f64, other: Self) -> bool {
        (1.0 / factor..=factor).contains(&(self.0 / other.0))
    }
}

/// The factor that a source's scores are multiplied by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rescaling(pub f64);

impl Rescaling {
    /// For a source that is on the run's scale.
    pub const NONE: Self = Self(1.0);

    /// `score` on the run's scale. A mate is the same on any.
    pub fn apply(self, score: Score) -> Score {
        let scaled = || Score::eval((f64::from(score.get()) * self.0).round() as i32);
        if score.is_mate() { score } else { scaled() }
    }
}

/// One position, as the source and the shipped net score it.
struct Case {
    mover: Color,
    theirs: i32,
    ours: i32,
}

impl Case {
    /// Only for a quiet position, since a search sees an exchange coming and the net does not.
    fn of((position, score): &(Position, Score)) -> Option<Self> {
        let wins_material = |&mv: &Move| position.is_capture(mv) && position.see(mv, 1);
        let is_quiet = !position.in_check() && !position.legal_moves().iter().any(wins_material);
        (is_quiet && !score.is_mate()).then(|| Self {
            mover: position.side_to_move(),
            theirs: score.get(),
            ours: YARDSTICK.evaluate(position).get(),
        })
    }
}

fn check_signs(leads: &[&Case]) -> Result<(), Disagreement> {
    // Counted as half, a score of 0 makes a silent source unrelated and not negated.
    let agreement = |mover: Option<Color>| {
        let cases = leads.iter().filter(|it| mover.is_none_or(|mover| it.mover == mover));
        share(cases.map(|it| it.theirs.signum() * it.ours.signum()))
    };
    let is_right = |mover| agreement(mover).is_some_and(|it| it >= LEAST_AGREEMENT);
    let is_wrong = |mover| agreement(mover).is_some_and(|it| it <= 1.0 - LEAST_AGREEMENT);
    let is_fixed = |side: &Color| is_right(Some(*side)) && is_wrong(Some(!*side));
    match [Color::Black, Color::White].into_iter().find(is_fixed) {
        Some(side) => Err(Disagreement::FixedView(side)),
        None if is_right(None) => Ok(()),
        None if is_wrong(None) => Err(Disagreement::Negated),
        None => Err(Disagreement::Unrelated(agreement(None).unwrap_or(0.0))),
    }
}

fn check_order(cases: &[Case]) -> Result<(), Disagreement> {
    let pairs = cases.iter().flat_map(|a| cases.iter().map(move |b| (a, b)));
    let clear = pairs.filter(|(a, b)| a.ours - b.ours >= CLEAR_GAP);
    match share(clear.map(|(a, b)| (a.theirs - b.theirs).signum())) {
        Some(agreement) if agreement < LEAST_AGREEMENT => Err(Disagreement::Unrelated(agreement)),
        _ => Ok(()),
    }
}

/// The share of `votes` in favour, each being 1, 0 or −1.
fn share(votes: impl Iterator<Item = i32>) -> Option<f64> {
    let (count, sum) = votes.fold((0, 0), |(count, sum), vote| (count + 1, sum + vote));
    (count > 0).then(|| 0.5 + 0.5 * f64::from(sum) / f64::from(count))
}

/// The mean size of the middle half, which neither level positions nor a clamp on large scores moves.
fn typical(scores: impl Iterator<Item = i32>) -> f64 {
    let mut sizes: Vec<_> = scores.map(i32::abs).collect();
    sizes.sort_unstable();
    let middle = &sizes[sizes.len() / 4..sizes.len() * 3 / 4];
    middle.iter().copied().map(f64::from).sum::<f64>() / middle.len() as f64
}

#[cfg(test)]
mod tests {
    use yonabe_engine::Shape;

    use super::*;

    fn measure(score: impl Fn(&Position, i32) -> i32) -> Result<Option<Magnitude>, Disagreement> {
        let scored = |it: &Position| (*it, Score::eval(score(it, YARDSTICK.evaluate(it).get())));
        Magnitude::measure(&SAMPLE.iter().map(scored).collect::<Vec<_>>())
    }

    #[test]
    fn any_factor_is_found_even_where_large_scores_are_clamped() {
        for factor in [0.25, 285.0 / 600.0, 1.0, 4.0, 8.0] {
            let found = measure(|_, score| (f64::from(score) * factor) as i32).unwrap().unwrap();
            let expected = factor * *YARDSTICK_MAGNITUDE;
            assert!((found.0 / expected - 1.0).abs() < 0.01, "{found:?} for {factor}");
        }
    }

    #[test]
    fn the_scale_does_not_move_with_the_shipped_net() {
        let scores = SAMPLE.iter().map(|it| Evaluator::Handwritten.evaluate(it).get());
        let Magnitude(found) = Magnitude::of(&Evaluator::Handwritten).unwrap();
        assert!((found * USUAL_SIZE - typical(scores)).abs() < 0.01, "{found}");
    }

    #[test]
    fn a_net_is_measured_with_its_threats() {
        let net = Net::shipped();
        let [whole, rest] = [&net, &net.without_threats()]
            .map(|net| typical(SAMPLE.iter().map(|it| net.evaluate(it).get())));
        assert!(whole > 1.05 * rest, "{whole} and {rest}");
        let Magnitude(found) = Magnitude::of(&net.into()).unwrap();
        assert!((found * USUAL_SIZE - whole).abs() < 0.01, "{found}");
    }

    #[test]
    fn the_shipped_net_is_on_the_usual_scale() {
        let shipped = Magnitude::of(&Net::shipped().into()).unwrap();
        assert_eq!(shipped.rescaling(Magnitude::USUAL), Rescaling::NONE, "{shipped:?}");
    }

    #[test]
    fn each_wrong_source_is_refused_for_its_own_cause() {
        let view = |side| {
            move |it: &Position, score: i32| match it.side_to_move() == side {
                true => score,
                false => -score,
            }
        };
        for side in [Color::Black, Color::White] {
            assert_eq!(measure(view(side)), Err(Disagreement::FixedView(side)));
        }
        assert_eq!(measure(|_, score| -score), Err(Disagreement::Negated));
        assert_eq!(measure(|_, _| 0), Err(Disagreement::Unrelated(0.5)));
        let noise = measure(|it, _| (it.key() % 2000) as i32 - 1000);
        assert!(matches!(noise, Err(Disagreement::Unrelated(_))), "{noise:?}");
    }

    #[test]
    fn a_weak_evaluation_passes_and_a_random_net_does_not() {
        assert!(Magnitude::of(&Evaluator::Handwritten).is_ok());
        assert!((0..8).all(|seed| Magnitude::of(&Net::random(Shape::P256, seed).into()).is_err()));
    }

    #[test]
    fn a_few_labels_are_no_evidence() {
        let negated = |it: &Position| (*it, -YARDSTICK.evaluate(it));
        let few: Vec<_> = SAMPLE.iter().take(FEWEST_LEADS - 1).map(negated).collect();
        assert_eq!(Magnitude::measure(&few), Ok(None));
    }

    #[test]
    fn a_source_near_the_runs_scale_keeps_its_scores_and_a_mate_always_does() {
        assert_eq!(Magnitude(1.08).rescaling(Magnitude::USUAL), Rescaling::NONE);
        let quarter = Magnitude(4.0).rescaling(Magnitude::USUAL);
        let scores = [Score::eval(-402), Score::mate_in(3)].map(|score| quarter.apply(score));
        assert_eq!(scores, [Score::eval(-101), Score::mate_in(3)]);
    }
}
