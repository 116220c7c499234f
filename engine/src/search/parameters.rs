//! The search's constants, in one table. `yonabe tune` tunes them.

use std::ops::RangeInclusive;

/// One of the [`Parameters`].
pub struct Parameter {
    /// Its name in the source, and as a USI option of a tuning build.
    pub name: &'static str,
    /// The values that the search is sound with.
    pub range: RangeInclusive<i32>,
    field: fn(&mut Parameters) -> &mut i32,
}

impl Parameter {
    /// Its value in `parameters`.
    pub fn get(&self, mut parameters: Parameters) -> i32 {
        *(self.field)(&mut parameters)
    }

    /// Sets it to `value`, or to the nearest that is in range.
    pub fn set(&self, parameters: &mut Parameters, value: i32) {
        *(self.field)(parameters) = value.clamp(*self.range.start(), *self.range.end());
    }
}

impl Parameters {
    /// The one with this name.
    pub fn named(name: &str) -> Option<&'static Parameter> {
        Self::ALL.iter().find(|it| it.name == name)
    }
}

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $default:expr, $range:expr;)*) => {
        /// Margins, reductions and bonuses. Margins are on the scale of a [`Score`](crate::Score).
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Parameters {
            $($(#[$doc])* pub(super) $name: i32,)*
        }

        impl Parameters {
            /// Each of them.
            pub const ALL: &[Parameter] =
                &[$(Parameter { name: stringify!($name), range: $range, field: |it| &mut it.$name }),*];
        }

        impl Default for Parameters {
            fn default() -> Self {
                Self { $($name: $default),* }
            }
        }
    };
}

parameters! {
    // Razoring, reverse futility, null move and ProbCut.
    /// Razoring: how far below beta the estimate must be.
    razor_base = 649, 100..=1200;
    /// Razoring: and this much more, times the depth squared.
    razor_depth = 300, 50..=700;
    /// Reverse futility: how far above beta the estimate must be.
    rfp_base = 24, -100..=150;
    /// Reverse futility: and this much more for each ply.
    rfp_depth = 109, 30..=250;
    /// Reverse futility: this much less when improving.
    rfp_improving = 73, 0..=220;
    /// Reverse futility: this much less when the opponent's last move lost ground.
    rfp_worsening = 15, -40..=120;
    /// Null move: how far above beta the estimate must be.
    null_margin = 38, -150..=250;
    /// Null move: the reduction, in 1024ths of a ply.
    null_base = 4096, 2048..=6656;
    /// Null move: and this much more for each ply.
    null_depth = 341, 100..=600;
    /// Null move: and this much more for each 256 above beta, up to three plies.
    null_lead = 1024, 0..=2400;
    /// ProbCut: how far a capture must beat beta.
    probcut_margin = 220, 60..=480;
    /// ProbCut: this much less when improving.
    probcut_improving = 60, -40..=160;

    // Pruning of moves.
    /// So far below alpha, no quiet move but a check is tried.
    checks_only_base = 158, -150..=900;
    /// And this much farther for each ply.
    checks_only_depth = 159, 40..=500;
    /// Up to this depth, no quiet move but a check may give away more than a pawn.
    safe_only_depth = 5, 0..=10;
    /// Move-count pruning: the moves that are tried, in 256ths.
    lmp_base = 493, 64..=1280;
    /// Move-count pruning: and this many more, times the depth squared.
    lmp_depth = 153, 32..=320;
    /// The same when improving.
    lmp_improving_base = 1005, 128..=1920;
    /// The same when improving.
    lmp_improving_depth = 123, 64..=640;
    /// Policy pruning: quiet moves end at this much doubt, in 1024ths.
    doubt_base = 4523, 0..=9000;
    /// Policy pruning: and this many more for each ply.
    doubt_depth = 645, 100..=1600;
    /// Futility: what a quiet move might gain.
    futility_base = 95, -60..=400;
    /// Futility: and this much more for each ply.
    futility_depth = 127, 30..=300;
    /// The plies that 1024 × 1024 of history adds for futility and exchanges.
    futility_history = 256, 0..=640;
    /// A quiet move is skipped if its history is this far below zero for each ply.
    history_pruning = 3436, 500..=7000;
    /// What a quiet move may lose in an exchange, times the depth squared.
    quiet_see = 43, 0..=100;
    /// Futility: what a capture might gain besides its victim.
    capture_futility_base = 296, 0..=600;
    /// Futility: and this much more for each ply.
    capture_futility_depth = 220, 40..=440;
    /// What a capture may lose in an exchange, for each ply.
    capture_see = 224, 30..=440;
    /// What a check may lose in an exchange, for each ply.
    check_see = 330, 30..=640;

    // Late move reductions, in 1024ths of a ply.
    /// Every late move.
    lmr_base = 57, -1536..=1536;
    /// Times log₂(depth) × log₂(moves tried).
    lmr_log = 289, 80..=440;
    /// When not improving.
    lmr_not_improving = 732, -256..=1280;
    /// In a PV node.
    lmr_pv = -512, -1792..=512;
    /// In a node that is or has been one.
    lmr_tt_pv = -1145, -2304..=256;
    /// In a node that is expected to fail high.
    lmr_cut_node = 1842, 256..=3584;
    /// A quiet move, when the table's move captures.
    lmr_tt_capture = 890, -256..=2304;
    /// When the replies have often failed high.
    lmr_cutoffs = 543, -256..=2048;
    /// A check.
    lmr_check = 177, -2304..=768;
    /// An answer to a check.
    lmr_evasion = 176, -1536..=1536;
    /// A capture.
    lmr_capture = -1057, -2304..=512;
    /// A drop within two squares of the enemy king.
    lmr_drop_near_king = -407, -1792..=768;
    /// A drop that attacks a piece other than a pawn.
    lmr_drop_attacks = -332, -1536..=1024;
    /// More for each 1 of doubt: of logit below the likeliest quiet move.
    lmr_doubt = 245, 0..=800;
    /// Less for each 1024 of history.
    lmr_history = 175, 20..=400;
    /// A reduced move that beats the best by this is searched again a ply deeper.
    deeper_margin = 100, 10..=400;
    /// One that beats it by less than this is searched again a ply shallower.
    shallower_margin = 10, -20..=80;
    /// A reduced line loses another ply if the last move gave away this much.
    hindsight_margin = 200, 0..=600;

    // Extensions.
    /// How far below the table's value the other moves must stay, in 16ths for each ply.
    singular_margin = 32, 8..=80;
    /// That much farther, the move is extended twice.
    double_margin = 40, 0..=160;
    /// That much farther, a quiet move is extended three times.
    triple_margin = 200, 40..=500;

    // Histories.
    /// The reward for a move that caused a cutoff, for each ply.
    bonus_depth = 218, 40..=440;
    /// And this much more.
    bonus_base = -70, -160..=200;
    /// But no more than this.
    bonus_most = 1500, 500..=3200;
    /// And this much more if the evaluation was below alpha.
    bonus_surprise = 80, 0..=400;
    /// The penalty for each move that was tried before it, for each ply.
    malus_depth = 216, 40..=440;
    /// And this much more.
    malus_base = -70, -160..=200;
    /// But no more than this.
    malus_most = 1500, 500..=3200;
    /// The share of that reward, in 256ths, for a quiet move that has no good reply.
    fail_low_bonus = 162, 0..=400;
    /// The reward for a quiet move, in 16ths of what it did to the evaluation.
    eval_bonus = 47, 0..=200;
    /// And this much more.
    eval_bonus_base = 150, -200..=500;

    // The order of quiet moves.
    /// What 1024 of history adds to the policy's logit, in 1024ths.
    order_history = 203, 40..=520;

    // Correction history, in 256ths of each table's say.
    /// By where the kings, golds and silvers are.
    correction_generals = 46, 0..=200;
    /// By where the rooks and bishops are.
    correction_majors = 64, 0..=200;
    /// By the hands and where the kings are.
    correction_hands = 64, 0..=200;
    /// By the last two moves.
    correction_moves = 64, 0..=200;
    /// How fast they learn.
    correction_rate = 38, 6..=100;

    // Quiescence and the root.
    /// What a capture might gain besides its victim.
    quiescence_futility = 230, 0..=500;
    /// What a capture may lose in an exchange.
    quiescence_see = 58, -40..=300;
    /// The half-width of the first window.
    aspiration_delta = 45, 10..=120;
    /// And this many 256ths of the value more.
    aspiration_scale = 16, 0..=64;

    // The clock, in hundredths of a move's usual time.
    /// What a move takes that has only just become the best.
    time_base = 91, 50..=160;
    /// And this much less for each iteration that it has stayed so, up to six.
    time_stable = 6, 0..=10;
    /// The share added for each 100 that the value has fallen.
    time_falling = 33, 0..=90;
    /// That is multiplied by this, less the best move's share of the nodes.
    time_effort = 160, 115..=230;
}
