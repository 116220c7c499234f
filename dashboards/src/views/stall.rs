//! Noticing that gains have stalled, and guessing why.

use yonabe_storage::{Generation, Stage, VerdictKind};

/// How many generations in a row without a promotion are a stall.
const STALL: usize = 4;
/// How far back to look.
pub const MEMORY: u32 = 50;

/// `generations` come newest first.
pub fn advice(generations: &[Generation]) -> Option<String> {
    let kind = |generation: &Generation| generation.verdict.as_ref().map(|verdict| verdict.kind);
    let settled = generations.iter().filter(|it| it.verdict.is_some() || it.stage == Stage::Done);
    let fruitless: Vec<_> =
        settled.take_while(|it| kind(it) != Some(VerdictKind::Promoted)).collect();
    let recent = fruitless.get(..STALL)?;
    let mostly = |wanted| 2 * recent.iter().filter(|it| kind(it) == wanted).count() > STALL;
    let (settings, teacher) = (&recent[0].settings, &recent[0].settings["teacher"]);

    let remedy = if mostly(None) {
        "Most gave no candidate; the events say why."
    } else if mostly(Some(VerdictKind::Void)) {
        "Faults voided most of their matches; the events say which."
    } else if mostly(Some(VerdictKind::Vetoed)) {
        "Most were vetoed. If the probes find them flat, keep train.saturation on and raise train.decided_share."
    } else if settings["size"]["games"].as_u64().is_some_and(|games| games < 100) {
        "They were too small to show a gain. Run without --quick, and leave generation.games unset."
    } else if teacher["settings"]["evaluator"].is_string() {
        "The champion is teaching itself, which is slow. Give it YaneuraOu as its teacher."
    } else if teacher["settings"]["static_labels"] == "false" {
        "This teacher gives only search labels. YaneuraOu's static ones come a hundred times as fast."
    } else {
        "The net may have learnt what this teacher can show it. Give the teacher a stronger net, or \
         raise generation.max_minutes so that smaller gains can be proved."
    };
    let count = fruitless.len();
    let at_least = if count + 1 >= MEMORY as usize { "at least " } else { "" };
    Some(format!(
        "Gains have stalled: {at_least}{count} generations in a row brought no promotion. {remedy}"
    ))
}
