//! Winning by declaration, once the king has entered the enemy camp.

use std::fmt;

use super::{Movers, Position};
use crate::{Bitboard, Color, PieceKind};

/// The points of a whole set. A bishop or rook is 5, a king 0 and any other piece 1.
const POINTS_IN_SET: u32 = 54;
/// Ten pieces. A position that lacks more has been composed, and is not from a handicap game.
const LARGEST_HANDICAP: u32 = 18;

/// How many points a declaration needs. Its text is a value of YaneuraOu's `EnteringKingRule`.
///
/// Where a rule allows for handicaps, the pieces that are out of the game count for White, who
/// gave them. That changes nothing in an even game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DeclarationRule {
    /// Nobody may declare.
    Never,
    /// The 24-point rule, under which it takes 31 to win.
    Points24,
    /// The same, allowing for handicaps.
    Points24Handicap,
    /// The 27-point rule: 28 for Black, and 27 for White.
    Points27,
    /// The same, allowing for handicaps.
    #[default]
    Points27Handicap,
}

impl DeclarationRule {
    /// Every rule.
    pub const ALL: [Self; 5] = [
        Self::Never,
        Self::Points24,
        Self::Points24Handicap,
        Self::Points27,
        Self::Points27Handicap,
    ];

    /// Whether the side to move may claim a win.
    #[inline]
    pub fn allows(self, position: &Position) -> bool {
        let us = position.side_to_move();
        position.king(us).is_some_and(|king| Bitboard::far_ranks(us, 3).has(king))
            && !position.in_check()
            && self.is_met(position)
    }

    #[cold]
    fn is_met(self, position: &Position) -> bool {
        let us = position.side_to_move();
        let needed = match self {
            Self::Never => return false,
            Self::Points24 | Self::Points24Handicap => 31,
            Self::Points27 | Self::Points27Handicap => 27 + u32::from(us == Color::Black),
        };
        let entered = position.of(us) & Bitboard::far_ranks(us, 3);
        let mut points = points_of(position, us, entered);
        if us == Color::White && matches!(self, Self::Points24Handicap | Self::Points27Handicap) {
            let [black, white] = Color::ALL.map(|it| points_of(position, it, position.of(it)));
            let missing = POINTS_IN_SET - black - white;
            points += if missing <= LARGEST_HANDICAP { missing } else { 0 };
        }
        // The king, and ten more.
        entered.len() > 10 && points >= needed
    }
}

/// The points of `color`'s hand, and of its pieces on `squares`.
fn points_of(position: &Position, color: Color, squares: Bitboard) -> u32 {
    let hand = position.hand(color);
    let held: u32 = PieceKind::IN_HAND.iter().map(|&kind| hand.count(kind)).sum();
    let majors = (squares & (position.all(Movers::Bishop) | position.all(Movers::Rook))).len()
        + hand.count(PieceKind::Bishop)
        + hand.count(PieceKind::Rook);
    let kings = u32::from(position.king(color).is_some_and(|king| squares.has(king)));
    squares.len() - kings + held + 4 * majors
}

impl fmt::Display for DeclarationRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Never => "NoEnteringKing",
            Self::Points24 => "CSARule24",
            Self::Points24Handicap => "CSARule24H",
            Self::Points27 => "CSARule27",
            Self::Points27Handicap => "CSARule27H",
        })
    }
}

impl Position {
    /// Whether the side to move may claim a win under the 27-point rule, allowing for handicaps.
    #[inline]
    pub fn can_declare(&self) -> bool {
        DeclarationRule::default().allows(self)
    }
}
