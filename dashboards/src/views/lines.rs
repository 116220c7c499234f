//! The opening lines that the run works on.

use serde::Serialize;
use yonabe_storage::{Line, Purpose, Result, Standing, Verdict};

use super::lists::judged;
use crate::explain::verdict::Finding;
use crate::source::Source;

/// A line's page has this many of the latest candidates.
const CANDIDATES: usize = 30;

#[derive(Serialize)]
pub struct LineList {
    /// Oldest first.
    pub lines: Vec<Line>,
}

impl LineList {
    pub fn load(source: Source) -> Result<Self> {
        Ok(Self { lines: source.show(source.catalogue.lines()?) })
    }
}

#[derive(Serialize)]
pub struct LineView {
    #[serde(flatten)]
    pub line: Line,
    /// Those that failed the general test, and so were tested in the line. Newest first.
    pub candidates: Vec<CandidateRow>,
}

#[derive(Serialize)]
pub struct CandidateRow {
    pub generation: u32,
    pub verdict: Option<Verdict>,
    pub finding: Option<Finding>,
    /// Against the champion, from the line's starts.
    pub in_line: Standing,
    /// The same from the usual openings, in its last such test.
    pub in_general: Option<Standing>,
}

impl LineView {
    pub fn load(source: Source, id: u32) -> Result<Option<Self>> {
        let catalogue = source.catalogue;
        let Some(line) = source.show(catalogue.line(id)?) else { return Ok(None) };
        let brief = |standing| Standing { llr_path: Vec::new(), ..standing };
        let tests = catalogue.line_matches(id)?.into_iter().rev();
        let mut candidates = Vec::new();
        for test in tests.filter(|it| it.pairing.purpose == Purpose::Line).take(CANDIDATES) {
            let generation = test.pairing.generation.map(|it| catalogue.generation(it));
            let Some(generation) = generation.transpose()?.flatten() else { continue };
            let (generation, matches, judgement) = judged(source, generation)?;
            let general = (matches.into_iter())
                .rfind(|it| matches!(it.pairing.purpose, Purpose::Gate | Purpose::Parity));
            candidates.push(CandidateRow {
                generation: generation.number,
                verdict: generation.verdict,
                finding: judgement.map(|it| it.finding),
                in_line: brief(test.standing),
                in_general: general.map(|it| brief(it.standing)),
            });
        }
        Ok(Some(Self { line, candidates }))
    }
}
