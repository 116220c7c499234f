//! Pieces, numbers and moves in Japanese, as KIF and KI2 write them.

use std::cmp::Ordering;

use yonabe_engine::{Move, PieceKind, Position, Square};

use super::diagram;

/// The longer of two names that begin alike comes first.
#[rustfmt::skip]
const NAMES: [(&str, PieceKind); 21] = {
    use PieceKind::*;
    [
        ("成香", ProLance), ("成桂", ProKnight), ("成銀", ProSilver), ("と金", ProPawn), ("飛車", Rook),
        ("歩", Pawn), ("香", Lance), ("桂", Knight), ("銀", Silver), ("金", Gold), ("角", Bishop),
        ("飛", Rook), ("玉", King), ("王", King), ("と", ProPawn), ("杏", ProLance), ("圭", ProKnight),
        ("全", ProSilver), ("馬", Horse), ("龍", Dragon), ("竜", Dragon),
    ]
};

/// Text that is eaten from its start.
pub(super) struct Words<'a>(pub(super) &'a str);

impl Words<'_> {
    pub(super) fn eat(&mut self, word: &str) -> bool {
        self.0.trim_start().strip_prefix(word).map(|rest| self.0 = rest).is_some()
    }

    pub(super) fn piece(&mut self) -> Option<PieceKind> {
        NAMES.iter().find(|(name, _)| self.eat(name)).map(|&(_, kind)| kind)
    }

    /// 1 to 9, in any script.
    fn digit(&mut self) -> Option<u32> {
        let first = self.0.chars().next()?;
        let scripts = ["123456789", "１２３４５６７８９", "一二三四五六七八九"];
        let place = scripts.iter().find_map(|digits| digits.chars().position(|it| it == first))?;
        self.0 = &self.0[first.len_utf8()..];
        Some(place as u32 + 1)
    }

    /// The number after a piece in hand, which is left out if it is one.
    pub(super) fn count(&mut self) -> u32 {
        match (self.eat("十"), self.digit()) {
            (true, ones) => 10 + ones.unwrap_or(0),
            (false, Some(1)) if self.eat("0") => 10,
            (false, Some(1)) => self.digit().map_or(1, |ones| 10 + ones),
            (false, ones) => ones.unwrap_or(1),
        }
    }

    fn square(&mut self) -> Option<Square> {
        diagram::square(self.digit()?, self.digit()?)
    }

    fn one_of<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        choices.iter().find(|(word, _)| self.eat(word)).map(|&(_, meaning)| meaning)
    }
}

/// What is written of a move.
pub(super) struct Spelled {
    /// `None` for the square of the last move.
    to: Option<Square>,
    kind: PieceKind,
    from: Option<Square>,
    /// Which piece, as its owner sees them: the rightmost is `Less`, and 直 is `Equal`.
    wing: Option<Ordering>,
    /// How its rank changes, as its owner sees it: forward is `Less`.
    motion: Option<Ordering>,
    promotes: bool,
    is_drop: bool,
}

impl Spelled {
    /// Eats a move, such as `７六歩(77)` or `同　銀左不成`.
    pub(super) fn parse(words: &mut Words) -> Option<Self> {
        use Ordering::*;
        let to = if words.eat("同") || words.eat("仝") { None } else { Some(words.square()?) };
        words.eat("同");
        let kind = words.piece()?;
        let wing = words.one_of(&[("右", Less), ("直", Equal), ("左", Greater)]);
        let motion = words.one_of(&[
            ("上", Less),
            ("行", Less),
            ("入", Less),
            ("寄", Equal),
            ("引", Greater),
        ]);
        let promotes = words.one_of(&[("不成", false), ("生", false), ("成", true)]) == Some(true);
        let is_drop = words.eat("打") || words.eat("合");
        // The time that follows is in brackets too.
        let has_origin = words.0.starts_with('(') && words.0.get(3..4) == Some(")");
        let mut from = None;
        if has_origin {
            from = Words(&words.0[1..]).square();
            words.0 = &words.0[4..];
        }
        Some(Self { to, kind, from, wing, motion, promotes, is_drop })
    }

    /// The legal move that is meant, or else what to say of it.
    pub(super) fn resolve(
        &self,
        position: &Position,
        last: Option<Move>,
    ) -> Result<Move, &'static str> {
        let to = self.to.or(last.map(Move::to)).ok_or("has no move before it to take back on")?;
        let (legal, mover) = (position.legal_moves(), position.side_to_move());
        let target = to.seen_by(mover);
        let origin = |mv: &Move| {
            let from = mv.from().filter(|_| mv.to() == to && !self.is_drop)?;
            let is_ours = position.piece_on(from)?.kind() == self.kind;
            (is_ours && self.from.is_none_or(|it| it == from)).then(|| (*mv, from.seen_by(mover)))
        };
        let mut moves: Vec<_> = legal.iter().filter_map(origin).collect();
        if moves.is_empty() && self.from.is_none() && !self.promotes {
            // KI2 says 打 only where a piece on the board could go there too.
            let is_it = |mv: &&Move| mv.to() == to && mv.dropped() == Some(self.kind);
            return legal.iter().find(is_it).copied().ok_or("is illegal");
        }
        moves.retain(|(mv, from)| {
            mv.is_promotion() == self.promotes
                && self.motion.is_none_or(|motion| target.rank().cmp(&from.rank()) == motion)
        });
        let files = || moves.iter().map(|(_, from)| from.file());
        let (right, left) = (files().min(), files().max());
        moves.retain(|(_, from)| match self.wing {
            None => true,
            Some(Ordering::Less) => Some(from.file()) == right,
            Some(Ordering::Greater) => Some(from.file()) == left,
            Some(Ordering::Equal) => from.file() == target.file() && from.rank() > target.rank(),
        });
        match moves[..] {
            [(mv, _)] => Ok(mv),
            [] => Err("is illegal"),
            _ => Err("could be made by more than one piece"),
        }
    }
}
