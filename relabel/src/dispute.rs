//! Where a search teaches most: where the student is farthest from the teacher's static label.

use yonabe_engine::Evaluator;
use yonabe_records::{Origin, Record};

use crate::RelabelError;
use crate::outcome::{Outcome, unpack};

/// The places of the most disputed `share` of the played `records`, in order.
pub(crate) fn most_disputed(
    records: &[&Record],
    outcomes: &[Outcome],
    student: &Evaluator,
    share: f64,
) -> Result<Vec<usize>, RelabelError> {
    let mut gaps = Vec::new();
    for (place, (record, outcome)) in records.iter().zip(outcomes).enumerate() {
        if let (Origin::Played, Outcome::Label(label), true) = (record.origin, outcome, share > 0.0)
        {
            let gap = student.evaluate(&unpack(record)?).win_rate() - label.score.win_rate();
            gaps.push((gap.abs(), place));
        }
    }
    gaps.sort_by(|a, b| b.0.total_cmp(&a.0));
    gaps.truncate((share * gaps.len() as f64).round() as usize);
    let mut places: Vec<_> = gaps.into_iter().map(|(_, place)| place).collect();
    places.sort_unstable();
    Ok(places)
}
