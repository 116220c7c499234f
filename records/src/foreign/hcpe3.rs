//! dlshogi's hcpe3. A game is its first position, its length and its result, and then for each
//! move the score and the visits to each candidate.

use std::io::{ErrorKind, Read};

use super::Example;
use super::example::{foreign_score, word};
use super::hcpe::{decode_move, decode_position, decode_result};

/// So many moves fit in a file's head, however many candidates they have.
const TELLING_MOVES: u16 = 8;

pub(super) fn is_telling(mut head: &[u8]) -> bool {
    let has_moves = head.get(32..34).is_some_and(|length| length != [0, 0]);
    has_moves && labels_of_game(&mut head, TELLING_MOVES).is_ok()
}

/// Reads up to `most_moves` of one game. A move with no candidates was not searched, and has no label.
pub(super) fn labels_of_game(
    input: &mut impl Read,
    most_moves: u16,
) -> Result<Vec<Example>, String> {
    let header: [u8; 36] = read(input)?;
    let (mut position, mut labels) = (decode_position(&header)?, Vec::new());
    for number in 1..=word(&header, 32).min(most_moves) {
        let info: [u8; 6] = read(input)?;
        let played = decode_move(word(&info, 0)).filter(|&mv| position.is_legal(mv));
        let played = played.ok_or_else(|| format!("move {number} is illegal in {position}"))?;
        let candidates = (0..word(&info, 4)).map(|_| read::<4>(input));
        let candidates = candidates.collect::<Result<Vec<_>, _>>()?;
        // The move that was played may have been drawn at random.
        if let Some(best) = candidates.iter().rev().max_by_key(|candidate| word(*candidate, 2)) {
            let (score, best) = (foreign_score(word(&info, 2)), decode_move(word(best, 0)));
            let result = decode_result(header[34], position.side_to_move())?;
            labels.push(Example::new(&position, score, best, Some(result))?);
        }
        position = position.after(played);
    }
    Ok(labels)
}

fn read<const BYTES: usize>(input: &mut impl Read) -> Result<[u8; BYTES], String> {
    let mut bytes = [0; BYTES];
    input.read_exact(&mut bytes).map(|()| bytes).map_err(|error| match error.kind() {
        ErrorKind::UnexpectedEof => "the file ends in the middle of this game".into(),
        _ => error.to_string(),
    })
}
