//! What each side has to fear, as a few dozen counts that go straight to the dense layers.
//!
//! A sum of pieces on squares can hardly tell that a rook is attacked or a king has no flight, and
//! that is much of what a search finds. These inputs have few weights, so a few thousand games
//! teach them. Their meaning and order are part of the net format.

use bytemuck::must_cast;

use crate::board::{Coverage, Movers, attacks};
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
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let black = &Coverage::new(position, Color::Black);
        let white = &Coverage::new(position, Color::White);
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
