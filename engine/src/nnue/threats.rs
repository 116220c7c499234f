//! What each side has to fear, as a few dozen counts that go straight to the dense layers.
//!
//! A sum of pieces on squares can hardly tell that a rook is attacked or a king has no flight, and
//! that is much of what a search finds. These inputs have few weights, so a few thousand games
//! teach them. Their meaning and order are part of the net format.

use bytemuck::must_cast;

use crate::board::{AttackMap, Coverage, Movers, attacks};
use crate::types::Lanes;
use crate::{Bitboard, Color, PieceKind, Position, Square};

/// How many sets of squares are counted for each side.
const SETS: usize = 32;

/// The first so many sets give 64 if they have any square.
const FLAGS: usize = 20;

/// What each square of a set adds to its input, and the most that the input can be. The last two
/// sets cover much of the board.
const SCALES: ([u16; SETS], [u16; SETS]) = {
    let (mut each, mut most, mut n) = ([24; _], [127; _], 0);
    while n < FLAGS {
        (each[n], most[n]) = (64, 64);
        n += 1;
    }
    (each[SETS - 2], each[SETS - 1]) = (2, 2);
    (each, most)
};

/// The threats against the mover, and then those against the opponent. Each is from 0 to 127.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Threats(pub [u8; Self::COUNT]);

impl Threats {
    /// How many inputs there are.
    pub const COUNT: usize = 2 * SETS;

    /// No threat at all, which leaves a net with what it makes of the pieces alone.
    pub const NONE: Self = Self([0; _]);

    /// Those of `position`. Its mirror image has the same.
    pub fn of(position: &Position) -> Self {
        Self::on(&AttackMap::new(position))
    }

    #[inline(always)]
    pub(super) fn on(map: &AttackMap) -> Self {
        let (position, black, white) = (map.position(), map.of(Color::Black), map.of(Color::White));
        let (mut sides, mover) = ([[0; SETS]; 2], position.side_to_move());
        sides[mover.index()] = count(&sets(position, Color::Black, black, white));
        sides[(!mover).index()] = count(&sets(position, Color::White, white, black));
        Self(must_cast(sides))
    }
}

/// The squares on which `us` is threatened, in each way.
#[inline(always)]
fn sets(position: &Position, us: Color, ours: &Coverage, theirs: &Coverage) -> [Lanes; SETS] {
    use PieceKind::{Bishop, Gold, Knight, Rook, Silver};
    let (own, enemies) = (position.of(us).lanes(), position.of(!us).lanes());
    let own_of = |movers| own & position.all(movers).lanes();
    let holds = |kind| position.hand(!us).has(kind);

    // A piece hangs if it is attacked and not defended.
    let (hanging, [by_pawn, by_light, by_general, _]) =
        (theirs.once.without(ours.once), theirs.by_cheap);
    let lights = own_of(Movers::Lance) | own_of(Movers::Knight);
    let generals = own_of(Movers::Silver) | own_of(Movers::Gold);
    let (bishops, rooks) = (own_of(Movers::Bishop), own_of(Movers::Rook));
    let in_danger = lights & (hanging | by_pawn)
        | generals & (hanging | by_light)
        | (bishops | rooks) & (hanging | by_general);

    // The attacker in a mate problem has no king. Any square will do to order its moves.
    let king = position.king(us).unwrap_or(Square::S5i.seen_by(us));
    let (ring, vicinity) = (attacks::ring(king).lanes(), attacks::vicinity(king).lanes());
    // A square is weak if it is attacked, and at most the king defends it.
    let (guarded, flights) = (ours.by_cheap[3], ring.without(own | theirs.once));
    let weak = theirs.once.without(guarded);
    let can_drop = holds(Silver) | holds(Gold) | holds(Bishop) | holds(Rook);
    let contacts = (ring & weak).without(enemies).only_if(can_drop);

    // A check is safe if we cannot take the piece that gives it.
    let occupied = position.occupied();
    let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
    let bad_for_drops = own | enemies | ours.once.without(weak);
    let bad_for_moves = enemies | ours.once.without(theirs.twice.without(guarded));
    let drops = |kind, checks: Bitboard| checks.lanes().without(bad_for_drops).only_if(holds(kind));
    let steps = |kind| drops(kind, attacks::steps(us, kind, king));
    let moves = diagonal.lanes() & theirs.by_bishop | straight.lanes() & theirs.by_rook;

    // A check from a distance may attack a major or a loose piece as well.
    let (mut forked, free) = (Bitboard::EMPTY, !(occupied | ours.once.bits()));
    if holds(Bishop) {
        (diagonal & free).into_iter().for_each(|at| forked |= attacks::bishop(at, occupied));
    }
    if holds(Rook) {
        (straight & free).into_iter().for_each(|at| forked |= attacks::rook(at, occupied));
    }
    let loose = own.without(ours.once | own_of(Movers::Pawn) | Bitboard::of(king).lanes());

    let camp = Bitboard::far_ranks(!us, 3).lanes();
    [
        lights & hanging,
        lights & by_pawn,
        generals & hanging,
        generals & by_light,
        bishops & hanging,
        bishops & by_general,
        rooks & theirs.once,
        rooks & by_general,
        (bishops | rooks) & own_of(Movers::King) & theirs.once,
        in_danger,
        contacts.only_if(flights.bits().is_empty()),
        contacts.only_if(!flights.bits().several()),
        steps(Knight),
        steps(Silver),
        steps(Gold),
        drops(Bishop, diagonal),
        drops(Rook, straight),
        moves.without(bad_for_moves),
        forked.lanes() & (loose | bishops | rooks),
        (camp & theirs.by_unpromoted_major).without(ours.once | enemies),
        // From here on, the number of squares counts.
        in_danger,
        in_danger & vicinity,
        generals & by_general,
        own_of(Movers::Pawn) & hanging,
        own & theirs.twice.without(ours.twice),
        camp & by_pawn,
        ring & weak,
        ring & theirs.twice.without(ours.twice_without_king),
        flights,
        vicinity & hanging,
        theirs.once,
        hanging,
    ]
}

/// In two plain loops, which the compiler vectorises.
#[inline(always)]
fn count(sets: &[Lanes; SETS]) -> [u8; SETS] {
    let (mut halves, mut inputs) = ([0; 2 * SETS], [0; SETS]);
    for (half, word) in halves.iter_mut().zip(bytemuck::must_cast_slice::<_, u64>(sets)) {
        *half = word.count_ones() as u8;
    }
    let pairs: [u16; SETS] = must_cast(halves);
    for n in 0..SETS {
        let squares = (pairs[n] & 255) + (pairs[n] >> 8);
        inputs[n] = (squares * SCALES.0[n]).min(SCALES.1[n]) as u8;
    }
    inputs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_positions;

    /// The flags that are raised against the mover.
    fn flags(sfen: &str) -> Vec<usize> {
        let Threats(inputs) = Threats::of(&sfen.parse().unwrap());
        (0..FLAGS).filter(|&n| inputs[n] > 0).collect()
    }

    #[test]
    fn a_piece_is_in_danger_if_it_is_loose_or_its_attacker_is_cheaper() {
        assert_eq!(flags(&Position::start().to_string()), [0; 0]);
        // A silver that a gold attacks, loose and then defended; and defended, before a pawn.
        assert_eq!(flags("4k4/9/9/4g4/4S4/9/9/9/4K4 b - 1"), [2, 9]);
        assert_eq!(flags("4k4/9/9/4g4/4S4/4P4/9/9/4K4 b - 1"), [0; 0]);
        assert_eq!(flags("4k4/9/9/4p4/4S4/4P4/9/9/4K4 b - 1"), [3, 9]);
    }

    #[test]
    fn a_check_counts_only_if_the_piece_is_in_hand_and_cannot_be_taken() {
        assert_eq!(flags("4k4/9/9/9/9/9/4p4/9/4K4 b - 1"), [0; 0]);
        assert_eq!(flags("4k4/9/9/9/9/9/4p4/9/4K4 b g 1"), [14]);
        assert_eq!(flags("4k4/9/9/9/9/9/4p4/9/3GK4 b g 1"), [0; 0]);
    }

    #[test]
    fn mirroring_changes_nothing_and_a_pass_swaps_the_sides() {
        for position in random_positions(10).filter(|it| !it.in_check()) {
            let (threats, mut passed) = (Threats::of(&position), position);
            passed.pass();
            assert_eq!(Threats::of(&position.mirrored()), threats, "{position}");
            assert_eq!(Threats::of(&passed).0[..SETS], threats.0[SETS..], "{position}");
            assert!(threats.0.iter().all(|&input| input <= 127));
        }
    }

    #[test]
    fn black_and_white_are_treated_alike() {
        for position in random_positions(10) {
            assert_eq!(Threats::of(&turned(&position)), Threats::of(&position), "{position}");
        }
    }

    /// The board from the other side, with the colours swapped.
    fn turned(position: &Position) -> Position {
        let (black, white) = (char::is_ascii_uppercase, char::to_ascii_lowercase);
        let swap = |it: char| if black(&it) { white(&it) } else { it.to_ascii_uppercase() };
        let sfen = position.to_string();
        let [board, mover, hands, _] = sfen.split(' ').collect::<Vec<_>>()[..] else { panic!() };
        let board: String = board.split_inclusive(|it| it != '+').rev().collect();
        let [board, hands] = [&board, hands].map(|it| it.chars().map(swap).collect::<String>());
        format!("{board} {} {hands} 1", if mover == "b" { 'w' } else { 'b' }).parse().unwrap()
    }

    /// Stored nets were trained on these values. Other inputs need another word in a shape.
    #[test]
    fn the_inputs_are_those_of_the_format() {
        let inputs = random_positions(10).flat_map(|position| Threats::of(&position).0);
        let sum = inputs.fold(0_u64, |sum, input| sum.wrapping_mul(31).wrapping_add(input.into()));
        assert_eq!(sum, 15_261_088_308_720_561_274);
    }
}
