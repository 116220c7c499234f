//! A position that is given piece by piece.

use yonabe_engine::{Color, Piece, PieceKind, Position, Square};

pub(super) struct Diagram {
    pub(super) board: [Option<Piece>; Square::COUNT],
    /// One entry for each piece in either hand.
    pub(super) hands: Vec<Piece>,
    pub(super) mover: Color,
}

impl Default for Diagram {
    fn default() -> Self {
        Self { board: [None; _], hands: Vec::new(), mover: Color::Black }
    }
}

impl Diagram {
    pub(super) fn is_blank(&self) -> bool {
        self.board.iter().all(Option::is_none)
    }

    pub(super) fn set_up(&mut self, position: &Position) {
        self.board = Square::ALL.map(|square| position.piece_on(square));
    }

    /// Puts every piece that is still in the box into `color`'s hand.
    pub(super) fn hand_over_rest(&mut self, color: Color) {
        for kind in PieceKind::IN_HAND {
            let all = self.board.iter().flatten().chain(&self.hands);
            let used = all.filter(|piece| piece.kind().unpromoted() == kind).count();
            self.hands.extend((used..kind.in_set() as usize).map(|_| Piece::new(color, kind)));
        }
    }

    pub(super) fn position(&self) -> Result<Position, String> {
        let mut sfen = String::new();
        for rank in 0..9 {
            for file in (0..9).rev() {
                sfen += &self.board[file * 9 + rank].map_or("1".into(), |piece| piece.to_string());
            }
            sfen.push(if rank < 8 { '/' } else { ' ' });
        }
        sfen.push_str(if self.mover == Color::Black { "b " } else { "w " });
        sfen.extend(self.hands.iter().map(Piece::to_string));
        sfen.extend(self.hands.is_empty().then_some('-'));
        Position::composed(&sfen).map_err(|error| format!("the game starts from an {error}"))
    }
}

/// The square with these numbers, both from 1.
pub(super) fn square(file: u32, rank: u32) -> Option<Square> {
    Square::new(file.checked_sub(1)? as usize, rank.checked_sub(1)? as usize)
}
