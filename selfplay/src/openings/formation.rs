//! The castles and attacks that people play.
//!
//! A castle takes a dozen quiet moves, so neither chance nor a quick search ever builds one. Yet
//! visitors do, and it shapes the game to the end. A net knows only the castles that it has met.

use fastrand::Rng;
use yonabe_engine::{Color, Move, Position};

/// Where the rook stands, and what goes with that. The moves are Black's. Any attack fits any
/// castle, since they use different pieces.
struct Wing {
    attacks: &'static [&'static str],
    castles: &'static [&'static str],
}

/// So many moves of an attack come before the castle, or the king would shut the rook in.
const FIRST_MOVES: usize = 3;
/// After those, this share of the moves goes to the castle.
const CASTLING_SHARE: f64 = 0.6;

const STATIC_ROOK: Wing = Wing {
    attacks: &[
        "7g7f 2g2f 2f2e 3i3h 3h2g 2g2f 1g1f",           // 棒銀
        "7g7f 2g2f 3i4h 2f2e 3g3f 4h3g 3g4f",           // 早繰り銀
        "7g7f 2g2f 3i4h 4g4f 4h4g 3g3f 4g5f 2i3g 1g1f", // 腰掛け銀
        "7g7f 2g2f 3i4h 4g4f 4h4g 4g5f 2h4h 3g3f 2i3g", // 右四間飛車
        "7g7f 2g2f 3i4h 5g5f 2f2e 4h5g 3g3f",           // 持久戦
        "2g2f 2f2e 7g7f 3i3h 1g1f 3g3f 2i3g",           // 相掛かり
    ],
    castles: &[
        "5i6h 6h7h 4i5h 9g9f 7i6h",                                    // 舟囲い
        "5i6h 6h7h 7i6h 6i7i 4i5i",                                    // エルモ囲い
        "5i6h 6h7h 8h7g 7h8h 9i9h 8h9i 7i8h 6i7i 4i5h 6g6f 5h6g",      // 居飛車穴熊
        "5i6h 6h7h 8h7g 7h8h 7i7h 4i5h 6g6f 5h6g 8g8f 7h8g 6i7h",      // 左美濃, 銀冠
        "5i6h 6h7h 8h6f 8i7g 7h8i 7i8h 6i7i 4i5i 5i6i",                // ミレニアム
        "7i6h 6g6f 6i7h 5i6i 4i5h 6h7g 5h6g 8h7i 7i6h 6i7i 7i8h",      // 矢倉
        "6i7h 7i6h 6h7g 5i6i 4i5h 6g6f 8h7i 5h6g 7i6h 6i7i 7i8h 9g9f", // 矢倉, with the silver first
        "6g6f 7i6h 6h6g 6i7h 5i6i 4i5h 8h7g",                          // 雁木
        "6i7h 5i5h 7i6h 9g9f",                                         // 中住まい
        "6i7h 8h2b+ 7i8h 8h7g 5i6h 4i5h 9g9f 6g6f 6h7i",               // 角換わり
    ],
};

#[rustfmt::skip]
const RANGING_ROOK: Wing = Wing {
    attacks: &[
        "7g7f 6g6f 2h6h 7i7h 8h7g 7h6g 5g5f 9g9f",      // 四間飛車
        "7g7f 6g6f 2h6h 8h7g 7i7h 7h6g 6g5f 6f6e",      // 四間飛車, with the silver up
        "7g7f 6g6f 2h7h 8h7g 7i6h 5g5f 6h5g",           // 三間飛車
        "7g7f 7f7e 2h7h 6g6f 7h7f 7i6h 9g9f 8h9g 8i7g", // 石田流
        "7g7f 8h7g 2h8h 7i6h 6g6f 8g8f 6h6g 8f8e",      // 向かい飛車
    ],
    castles: &[
        "5i4h 4h3h 3h2h 3i3h 1g1f 6i5h 4g4f",                               // 美濃囲い
        "5i4h 3i3h 4h3i 6i5h 3i2h 1g1f 4g4f 5h4g 3g3f 2i3g 2g2f 3h2g 4i3h", // 高美濃, 銀冠
        "5i4h 4h3h 3h2h 1i1h 2h1i 3i2h 4i3i 6i5h 5h4h 4h3h",                // 振り飛車穴熊
        "5i4h 4h3h 3i2h 4i4h 6i5h 1g1f",                                    // 金無双
    ],
};

/// It stands where the left gold would go.
const CENTRAL_ROOK: Wing = Wing {
    attacks: &[
        "7g7f 5g5f 2h5h 5f5e 8h7g 7i6h 6h5g 5g6f", // ゴキゲン中飛車
        "5g5f 2h5h 7g7f 6g6f 7i6h 6h6g 8h7g 9g9f", // ツノ銀中飛車
    ],
    castles: &[
        "5i4h 4h3h 3h2h 3i3h 1g1f 6i7h 4g4f",           // 片美濃
        "5i4h 4h3h 3h2h 3i3h 6i7h 4g4f 3h4g 4i3h",      // 木村美濃
        "5i4h 4h3h 3h2h 1i1h 2h1i 3i2h 4i3i 6i5i 5i4h", // 振り飛車穴熊
    ],
};

/// Each with its share of the sides.
const WINGS: [(Wing, f64); 3] = [(STATIC_ROOK, 0.65), (RANGING_ROOK, 0.27), (CENTRAL_ROOK, 0.08)];

/// The moves that one side has still to make, last first.
pub(super) struct Formation {
    first: Vec<Move>,
    attack: Vec<Move>,
    castle: Vec<Move>,
}

impl Formation {
    pub(super) fn draw(side: Color, rng: &mut Rng) -> Self {
        let mut luck = rng.f64();
        let drawn = WINGS.into_iter().find(|(_, share)| {
            luck -= share;
            luck < 0.0
        });
        let wing = drawn.map_or(STATIC_ROOK, |(wing, _)| wing);
        let [attack, castle] = [wing.attacks, wing.castles].map(|all| all[rng.usize(..all.len())]);
        Self::new(side, attack, castle)
    }

    fn new(side: Color, attack: &str, castle: &str) -> Self {
        let [mut attack, castle]: [Vec<_>; 2] = [attack, castle]
            .map(|moves| moves.rsplit(' ').map(|text| made_by(side, text)).collect());
        Self { first: attack.split_off(attack.len() - FIRST_MOVES), attack, castle }
    }

    /// Takes a move that is due, if one is legal and hangs nothing. The others wait.
    pub(super) fn next(&mut self, position: &Position, rng: &mut Rng) -> Option<Move> {
        let take = |moves: &mut Vec<Move>| {
            moves.pop_if(|&mut mv| position.is_legal(mv) && position.see(mv, 0))
        };
        if !self.first.is_empty() {
            take(&mut self.first)
        } else if rng.f64() < CASTLING_SHARE {
            take(&mut self.castle).or_else(|| take(&mut self.attack))
        } else {
            take(&mut self.attack).or_else(|| take(&mut self.castle))
        }
    }
}

/// One of Black's moves in the tables, as `side` makes it.
fn made_by(side: Color, text: &str) -> Move {
    let mv: Move = text.parse().expect("the tables have moves");
    let from = mv.from().expect("the tables have no drops");
    Move::step(from.seen_by(side), mv.to().seen_by(side), mv.is_promotion())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The moves that `side` is left with if the other only shuffles its rook. For an exchange of
    /// bishops it also opens the diagonal, and takes back.
    fn unplayed(mut formation: Formation, side: Color, rng: &mut Rng) -> Vec<Move> {
        let is_exchange = formation.castle.iter().any(|mv| mv.is_promotion());
        let [diagonal, recapture, left, right] =
            ["7g7f", "7i8h", "2h3h", "3h2h"].map(|text| made_by(!side, text));
        let replies = [recapture, diagonal, left, right];
        let replies = if is_exchange { &replies[..] } else { &replies[2..] };
        let mut position = Position::start();
        for _ in 0..60 {
            let mv = match position.side_to_move() == side {
                true => formation.next(&position, rng),
                false => replies.iter().copied().find(|&mv| position.is_legal(mv)),
            };
            let Some(mv) = mv else { break };
            position = position.after(mv);
        }
        [formation.first, formation.attack, formation.castle].concat()
    }

    #[test]
    fn either_side_can_finish_any_attack_with_any_castle_in_any_order() {
        let mut rng = Rng::with_seed(1);
        for (Wing { attacks, castles }, _) in WINGS {
            let pairs = attacks.iter().flat_map(|a| castles.iter().map(move |c| (a, c)));
            for (attack, castle) in pairs {
                for side in [Color::Black, Color::White].repeat(5) {
                    let left = unplayed(Formation::new(side, attack, castle), side, &mut rng);
                    assert_eq!(left, [], "{side:?}: {attack} with {castle}");
                }
            }
        }
    }
}
