//! What `unpack.wgsl` has to know of PackedSfen and of a shape's features, as tables.

use yonabe_engine::{Color, PackedSfen, Piece, PieceKind, Shape, Square};

/// In place of a feature that is absent.
pub(super) const NONE: u32 = u32::MAX;

/// Each table, with its name in the shaders.
pub(super) fn tables(shape: Shape) -> [(&'static str, Vec<u32>); 3] {
    let features = shape.features();
    let describe = |(piece, length): (Piece, u8)| {
        let (kind, first) = (piece.kind(), |viewer| features.first_of(piece, viewer));
        let [(black, black_hand), (white, white_hand)] = Color::ALL.map(first);
        let is_held = !kind.is_promoted() && kind != PieceKind::King;
        [
            length.into(),
            black.map_or(NONE, u32::from),
            white.map_or(NONE, u32::from),
            black_hand.into(),
            white_hand.into(),
            if is_held { (2 * kind.index() + piece.color().index()) as u32 } else { NONE },
            (kind != PieceKind::Pawn).into(),
        ]
    };
    let kings = Color::ALL.map(|color| (Piece::new(color, PieceKind::King), 0));
    let pieces = (0..128).map(PackedSfen::piece_at).chain(kings);
    [
        ("PIECES", pieces.flat_map(describe).collect()),
        ("ZONE_STARTS", Square::ALL.map(|king| features.zone_start(king) as u32).into()),
        ("BUCKET_BY_HELD", (0..=40).map(|held| shape.bucket_for(held) as u32).collect()),
    ]
}
