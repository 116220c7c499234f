//! Formats that users have and that are not read, so that an error can name them.

use yonabe_engine::{NetFormat, Position};

use super::example::word;
use super::hcpe::decode_move;

/// What a file begins with, and what that makes it.
const SIGNATURES: [(&[u8], &str); 17] = [
    (b"PK\x03\x04", "a zip archive; unpack it first"),
    (b"7z\xbc\xaf", "a 7z archive; unpack it first"),
    (b"Rar!\x1a", "a RAR archive; unpack it first"),
    (b"\xfd7zXZ", "compressed with xz; decompress it first"),
    (b"BZh9", "compressed with bzip2; decompress it first"),
    (b"version https://git-lfs", "a Git LFS pointer; `git lfs pull` fetches the real file"),
    (b"YNBSHARD", "a yonabe shard; `yonabe export` writes a run's shards in other formats"),
    (b"BINP", "a binpack, which is not read; convert it to PackedSfenValue"),
    (b"SBN2", "an sbinpack, which is not read; convert it to PackedSfenValue"),
    (b"SAZ2", "a sazpack, which is not read; convert it to hcpe3"),
    (b"PAR1", "Parquet, which is not read; convert it to JSON Lines"),
    (b"\x93NUMPY", "a NumPy array; write its records with `tofile`"),
    (b"SQLite format 3", "an SQLite database, which is not read"),
    (b"%PDF-", "a PDF, which is not read"),
    (b"\x89PNG", "a picture, which is not read"),
    (b"\xff\xd8\xff", "a picture, which is not read"),
    (b"{\\rtf", "rich text; save it as plain text"),
];

pub(super) const OTHER_JSON: &str = "JSON, but neither JKF nor an object with `sfen` on each line";
pub(super) const PLAIN_LABELS: &str =
    "YaneuraOu's plain text labels, which are not read; convert them to PackedSfenValue";

/// What a file that begins with `head` is, by its signature.
pub(super) fn by_signature(head: &[u8]) -> Option<&'static str> {
    if head.get(257..262) == Some(b"ustar") {
        return Some("a tar archive; unpack it first");
    }
    if NetFormat::of(head).is_some() {
        return Some("a net; `yonabe run --from` takes those");
    }
    SIGNATURES.iter().find(|(signature, _)| head.starts_with(signature)).map(|&(_, name)| name)
}

/// YaneuraOu's `.pack` has no signature. An even game is a 1, and then moves with their scores.
pub(super) fn as_pack(head: &[u8]) -> Option<&'static str> {
    let mut plies = head.strip_prefix(&[1])?.get(..16)?.chunks(4);
    plies.try_fold(Position::start(), |position, ply| {
        let mv = decode_move(word(ply, 0)).filter(|&mv| position.is_legal(mv))?;
        Some(position.after(mv))
    })?;
    Some("YaneuraOu's .pack, which is not read; convert it to hcpe")
}

/// What a text is in which `line` comes before any line of a format that is read.
pub(super) fn by_line(line: &str) -> Option<&'static str> {
    let line = line.split('#').next()?;
    let starts = |prefixes: &[&str]| prefixes.iter().any(|it| line.to_lowercase().starts_with(it));
    if starts(&["<!doctype", "<html", "<?xml"]) {
        Some("a web page or XML; download the record itself")
    } else if starts(&["[event ", "[sente ", "[site ", "[date "]) {
        Some("PSN or PGN, which is not read; save it as KIF or CSA")
    } else if starts(&["[{", "[\""]) || line == "[" {
        Some(OTHER_JSON)
    } else if is_table(line) {
        Some("a CSV or TSV table, which is not read; write JSON Lines with `sfen` and `cp`")
    } else {
        None
    }
}

fn is_table(line: &str) -> bool {
    let cells: Vec<_> =
        line.split([',', ';', '\t']).map(|it| it.trim_matches(['"', ' '])).collect();
    let has_heading = !line.contains('/') && cells.iter().any(|it| it.eq_ignore_ascii_case("sfen"));
    let is_sfen = |cell: &&str| cell.trim_start_matches("sfen ").parse::<Position>().is_ok();
    // Tabs may also stand for the spaces of a `position` command.
    let has_row = !line.contains("moves") && cells.iter().any(is_sfen);
    cells.iter().filter(|cell| !cell.is_empty()).count() > 1 && (has_heading || has_row)
}
