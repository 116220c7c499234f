//! Writing games as KIF and CSA, which other shogi programs read.

use rsshogi::records::formats::common::{CsaVersion, ExportOptions, TextEncoding};
use rsshogi::records::formats::{csa, kif};
use rsshogi::records::record::{
    EngineInfo, MoveEntry, Record, RecordAnnotation, RecordMetadata, SpecialMove, SpecialMoveEntry,
};
use rsshogi::types::{Eval, GameResult};
use yonabe_engine::{Centipawns, Color};

use crate::{DrawReason, Ending, GameRecord, PlayedMove, Source, WinReason};

/// A game that a notation cannot express, as when one of its moves is not legal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot write the game that starts at {start}: {cause}")]
pub struct NotationError {
    start: String,
    cause: String,
}

type Attempt<T> = Result<T, Box<dyn std::error::Error>>;

/// The game as KIF, to be saved in UTF-8 as `.kifu`. `names` are Black's and White's.
///
/// Scores are centipawns from Black's view, and times are whole seconds. The first comment gives
/// the ending in words. A fault has no result, so it is written as an interruption.
pub fn to_kif(game: &GameRecord, names: [&str; 2]) -> Result<String, NotationError> {
    // rsshogi turns scores to Black's view when it writes KIF, but not when it writes CSA.
    let mut kif = write(game, names, |mover| mover, |record| Ok(kif::export_kif(record)?))?;
    // Some programs take the result from the summing-up alone, so that has to name the winner.
    if let (Some(winner), Some(at)) = (game.ending.winner(), kif.rfind("\nまで"))
        && !["勝ち", "負け", "中断"].iter().any(|word| kif[at..].contains(word))
    {
        let sides =
            if kif.contains("\n下手：") { ["下手", "上手"] } else { ["先手", "後手"] };
        kif.replace_range(
            at..,
            &format!("\nまで{}手で{}の勝ち\n", game.moves.len(), sides[winner.index()]),
        );
    }
    Ok(format!("#KIF version=2.0 encoding=UTF-8\n{kif}"))
}

/// Text from [`to_kif`] in Shift_JIS, which programs expect of a file named `.kif`.
pub fn kif_as_shift_jis(kif: &str) -> Vec<u8> {
    encoding_rs::SHIFT_JIS.encode(&kif.replacen("UTF-8", "Shift_JIS", 1)).0.into_owned()
}

/// The game as CSA 3.0 in UTF-8, with times in milliseconds. Otherwise like [`to_kif`].
pub fn to_csa(game: &GameRecord, names: [&str; 2]) -> Result<String, NotationError> {
    let options = ExportOptions::new(TextEncoding::Utf8).with_csa_version(CsaVersion::V3_0);
    let csa = write(
        game,
        names,
        |_| Color::Black,
        |record| Ok(csa::export_csa_with_options(record, options)?),
    )?;
    // Servers end a mated game so, and many programs find no result in anything else.
    Ok(csa.replace("\n%TSUMI", "\n%TORYO"))
}

/// `viewer` says, given the mover, from whose view `export` takes a score.
fn write(
    game: &GameRecord,
    names: [&str; 2],
    viewer: fn(Color) -> Color,
    export: impl FnOnce(&Record) -> Attempt<String>,
) -> Result<String, NotationError> {
    convert(game, names, viewer)
        .and_then(|record| export(&record))
        .map_err(|cause| NotationError { start: game.start.to_string(), cause: cause.to_string() })
}

fn convert(game: &GameRecord, names: [&str; 2], viewer: fn(Color) -> Color) -> Attempt<Record> {
    let mut record = Record::new(game.start.with_ply(1).to_string())?;
    let [black, white] = names.map(|name| Some(one_line(name)));
    let mut metadata = RecordMetadata::builder();
    metadata.black_player(black).white_player(white);
    record.set_metadata(metadata.build());
    // Games get shared, and a fault's detail quotes the engine's command and output.
    record.set_initial_comment(Some(match &game.ending {
        Ending::Fault(fault) => format!("no result: {}", fault.summary()),
        ending => ending.to_string(),
    }));

    let (mut node, mut mover) = (record.root_id(), game.start.side_to_move());
    for played in &game.moves {
        let mv = rsshogi::types::Move::from_usi(&played.mv.to_string()).ok_or("unreadable move")?;
        let notes = annotation(played, viewer(mover) != mover);
        node = record.append_move_with_annotation(node, MoveEntry::new(mv), notes)?;
        mover = !mover;
    }
    record.set_main_terminal(terminal(&game.ending, mover))?;
    Ok(record)
}

/// Both notations are line by line, so text from an engine must not start a line of its own.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn annotation(played: &PlayedMove, negate: bool) -> RecordAnnotation {
    let search = played.score.map(|score| {
        let Centipawns(score) = Centipawns::from(if negate { -score } else { score });
        let score = score.clamp(-i32::from(i16::MAX), i16::MAX.into());
        EngineInfo::new().with_eval(Some(Eval::from_i32(score))).with_nodes(Some(played.nodes.0))
    });
    let is_telling = !matches!(played.source, Source::Search | Source::Imported);
    RecordAnnotation::new()
        .with_elapsed(Some(played.time))
        .with_engine_info(search)
        .with_comment(is_telling.then(|| played.source.name().into()))
}

fn terminal(ending: &Ending, mover: Color) -> SpecialMoveEntry {
    let interruption = (SpecialMove::Interrupt, GameResult::Paused);
    let (kind, result) = match *ending {
        Ending::Win { winner, by } => {
            let side = [rsshogi::types::Color::BLACK, rsshogi::types::Color::WHITE][winner.index()];
            let win = GameResult::win_from_color(side);
            match by {
                WinReason::Mate | WinReason::NoLegalMove => (SpecialMove::Mate, win),
                WinReason::Declaration => (SpecialMove::WinByDeclaration, win),
                WinReason::Foul if winner != mover => (SpecialMove::LoseByIllegalMove, win),
                WinReason::PerpetualCheck | WinReason::Foul => (SpecialMove::WinByIllegalMove, win),
                // Neither notation has a word for a game awarded to the side to move.
                WinReason::Resignation | WinReason::Adjudication | WinReason::Time
                    if winner == mover =>
                {
                    interruption
                }
                WinReason::Time => (SpecialMove::Timeout, win),
                WinReason::Resignation | WinReason::Adjudication => (SpecialMove::Resign, win),
            }
        }
        Ending::Draw(DrawReason::Repetition) => {
            (SpecialMove::RepetitionDraw, GameResult::DrawByRepetition)
        }
        Ending::Draw(DrawReason::MoveLimit) => (SpecialMove::MaxMoves, GameResult::DrawByMaxPlies),
        Ending::Draw(DrawReason::Impasse) => (SpecialMove::Impasse, GameResult::DrawByImpasse),
        Ending::Fault(_) | Ending::Unfinished => interruption,
    };
    SpecialMoveEntry::new(kind, result)
}
