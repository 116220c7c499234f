use yonabe_engine::{Encoded, Position, PositionError, Shape, Threats};
use yonabe_records::{Example, LabelKind, Record, Shard};

/// An example, or its mirror image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sample {
    pub(crate) example: Example,
    pub(crate) mirrored: bool,
    /// Whether its score comes of a search, and is not another net's static one.
    pub(crate) is_searched: bool,
}

impl Sample {
    /// `None` for a record that a static evaluation should not be fitted to: a mate, or a search
    /// score that comes of a capture which has yet to happen.
    pub(crate) fn of(record: &Record, shard: &Shard) -> Option<Self> {
        let example = shard.example(record).filter(|example| !example.score.is_mate())?;
        let captures =
            |best| record.position.unpack().is_ok_and(|position| position.is_capture(best));
        let is_searched = is_searched(record);
        let unsettled = is_searched && example.best.is_some_and(captures);
        (!unsettled).then_some(Self { example, mirrored: false, is_searched })
    }

    pub(crate) fn position(&self) -> Result<Position, PositionError> {
        let position = self.example.position.unpack()?;
        Ok(if self.mirrored { position.mirrored() } else { position })
    }

    #[inline]
    pub(crate) fn encode(&self, shape: Shape) -> Result<Encoded, PositionError> {
        shape.encode_packed(&self.example.position, self.mirrored)
    }

    /// A static score knows little of threats, and would teach the net to ignore them. So it is
    /// learnt with those inputs at rest.
    #[inline]
    pub(crate) fn threats(&self, shape: Shape) -> Result<Threats, PositionError> {
        Ok(match shape.has_threats() && self.is_searched {
            true => Threats::of(&self.example.position.unpack()?),
            false => Threats::NONE,
        })
    }

    /// The example with any mirroring done.
    pub(crate) fn resolved(&self) -> Result<Example, PositionError> {
        if !self.mirrored {
            return Ok(self.example);
        }
        let position = self.position()?.pack().expect("a packed position has its kings");
        Ok(Example { position, best: self.example.best.map(|mv| mv.mirrored()), ..self.example })
    }
}

pub(super) fn is_searched(record: &Record) -> bool {
    record.label.is_some_and(|label| label.kind == LabelKind::Search)
}
