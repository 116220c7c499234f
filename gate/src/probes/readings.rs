use serde::Serialize;

/// How one evaluation compares with the teacher's labels. Scores are on the scale where a pawn is 90.
///
/// A figure is `None` when the holdout has too few families for it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Readings {
    /// Families of sibling positions that were compared.
    pub families: usize,
    /// Those in which one side leads by 2000 or more.
    pub decided_families: usize,
    /// How far apart siblings are in the decided families.
    pub decided_spread: Option<Spread>,
    /// The mean rank correlation with the teacher within a family, from −1 to 1.
    pub rank_agreement: Option<f64>,
    /// The same over decided families alone.
    pub decided_rank_agreement: Option<f64>,
    /// The bands that have positions, from level to decided.
    pub bands: Vec<BandError>,
}

/// The standard deviation of siblings' scores, in the median family.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    /// By the evaluation that is probed.
    pub net: f64,
    /// By the teacher; above zero.
    pub teacher: f64,
}

/// The error on positions whose labels fall in one band.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct BandError {
    /// The least absolute label in the band.
    pub from: u32,
    /// How many positions it has.
    pub positions: usize,
    /// The mean absolute error.
    pub error: f64,
}
