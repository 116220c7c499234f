
// From a PackedSfen to features, as the engine's `encode_packed` has them. One core could do this
// for only a tenth of what a GPU trains on.

// A row of `PIECES`. Those up to 127 are for the piece whose code starts with these seven bits.
struct Piece {
    length: u32,
    // Its first feature, as Black sees it and as White does.
    on_board: vec2u,
    in_hand: vec2u,
    // Which pile of a hand it is in. A promoted piece off the board is out of play, and has none.
    pile: u32,
    counts_for_bucket: u32,
}

const BLACK_KING = 128u;

fn piece_at(row: u32) -> Piece {
    let at = PIECES + 7 * row;
    let on_board = vec2(index[at + 1], index[at + 2]);
    return Piece(index[at], on_board, vec2(index[at + 3], index[at + 4]), index[at + 5], index[at + 6]);
}

fn seven_bits(sample: u32, at: u32) -> u32 {
    let low = batch.samples[sample].packed[min(at / 32, 7)];
    let high = batch.samples[sample].packed[min(at / 32 + 1, 7)];
    return ((low >> (at % 32)) | ((high << 1) << (31 - at % 32))) & 127;
}

// Black's view of one square and White's of another, each perhaps flipped from left to right.
fn seen(squares: vec2u, flips: vec2<bool>) -> vec2u {
    let turned = vec2(squares.x, 80 - squares.y);
    return select(turned, (8 - turned / 9) * 9 + turned % 9, flips);
}

// Makes these features of Black and of White the `n`th of a sample, and gives the next place.
fn put(sample: u32, n: u32, features: vec2u) -> u32 {
    if n == MAX_ACTIVE { return n; }
    let by_view = select(features, features.yx, (seven_bits(sample, 0) & 1) == 1);
    for (var view = 0u; view < VIEWS; view++) {
        index[ENCODED + (sample * VIEWS + view) * MAX_ACTIVE + n] = by_view[view];
    }
    return n + 1;
}

fn bucket_of(sample: u32) -> u32 {
    return index[BUCKETS + sample];
}

// A thread for each sample.
@compute @workgroup_size(GROUP)
fn unpack(@builtin(global_invocation_id) id: vec3u) {
    let sample = number(id);
    if sample >= batch.count { return; }
    for (var n = 0u; n < THREATS; n++) {
        let threat = extractBits(batch.samples[sample].packed[8 + n / 4], 8 * (n % 4), 8);
        scratch[first_inputs(sample) + VIEWS * ACTIVATED + n] = f32(threat) / ONE;
    }
    let kings = vec2(seven_bits(sample, 1), seven_bits(sample, 8));
    let is_image = vec2(batch.samples[sample].is_image == 1);
    let is_right = seen(kings, is_image) < vec2(4u * 9);
    let flips = is_image != (vec2(IS_MIRRORED == 1) & is_right);
    let own_kings = seen(kings, flips);
    let zones = vec2(index[ZONE_STARTS + own_kings.x], index[ZONE_STARTS + own_kings.y]);

    var at = 15u;
    var n = 0u;
    var missing = 40;
    for (var square = 0u; square < 81; square++) {
        var piece = piece_at(BLACK_KING + u32(square == kings.y));
        if all(kings != vec2(square)) {
            at++;
            if (seven_bits(sample, at - 1) & 1) == 0 { continue; }
            piece = piece_at(seven_bits(sample, at));
        }
        at += piece.length;
        missing--;
        if piece.on_board.x != NONE { n = put(sample, n, zones + piece.on_board + seen(vec2(square), flips)); }
    }

    var piles: array<u32, 14>;
    var held = 0u;
    while at < 256 {
        let piece = piece_at(seven_bits(sample, at));
        at += piece.length;
        if piece.pile == NONE { continue; }
        n = put(sample, n, zones + piece.in_hand + piles[piece.pile] * HAND_STRIDE);
        piles[piece.pile]++;
        held += piece.counts_for_bucket;
        missing--;
    }
    index[BUCKETS + sample] = index[BUCKET_BY_HELD + min(held, 40)];
    for (; n < MAX_ACTIVE; missing--) {
        n = put(sample, n, select(vec2(NONE), zones, MARKS_MISSING == 1 && missing > 0));
    }
}
