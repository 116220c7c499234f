//! Summaries of a few numbers.

pub(super) fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

pub(super) fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    Some(values[last / 2].midpoint(values[last.div_ceil(2)]))
}

pub(super) fn deviation(values: &[f64]) -> f64 {
    covariance(values, values).sqrt()
}

/// Spearman's correlation; zero if either list is all ties, and so has no order.
pub(super) fn rank_correlation(a: &[f64], b: &[f64]) -> f64 {
    let (a, b) = (ranks(a), ranks(b));
    let scale = deviation(&a) * deviation(&b);
    if scale == 0.0 { 0.0 } else { covariance(&a, &b) / scale }
}

fn covariance(a: &[f64], b: &[f64]) -> f64 {
    let (Some(mean_a), Some(mean_b)) = (mean(a), mean(b)) else { return 0.0 };
    a.iter().zip(b).map(|(a, b)| (a - mean_a) * (b - mean_b)).sum::<f64>() / a.len() as f64
}

/// How many values each is above, less how many it is below. Ties share their mean rank.
fn ranks(values: &[f64]) -> Vec<f64> {
    let rank = |value: &f64| values.iter().map(|other| value.total_cmp(other) as i32).sum::<i32>();
    values.iter().map(|value| rank(value).into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rank_correlation_sees_order_alone_and_shares_ties() {
        let rising = [1.0, 2.0, 3.0, 4.0];
        let near = |other: [f64; 4], wanted: f64| {
            (rank_correlation(&rising, &other) - wanted).abs() < 1e-4
        };
        assert!(near([-5.0, 0.0, 1.0, 900.0], 1.0));
        assert!(near([4.0, 3.0, 2.0, 1.0], -1.0));
        assert!(near([1.0, 2.0, 2.0, 4.0], 0.9487));
        assert!(near([7.0; 4], 0.0));
    }
}
