//! The candidate is probed, and plays the champion.

use yonabe_storage::{Generation, Severity, Verdict, VerdictKind};

use crate::daemon::context::Context;

pub fn run(cx: Context, generation: &Generation) -> anyhow::Result<Verdict> {
    let (number, meter) = (generation.number, cx.meter(generation, None, "games"));
    let gate = cx.gate(generation, &meter);
    let training = cx.catalogue.training(number)?;
    let probes = gate.probe(training.and_then(|training| training.quantization_error))?;
    cx.catalogue.record_probes(number, &probes.rows())?;
    cx.catalogue.record_comparison(number, &probes.comparison)?;
    Ok(gate.judge(&probes, gate.check_allowance()?)?)
}

pub fn announce(cx: Context, generation: u32, Verdict { kind, reason }: &Verdict) {
    let severity = match kind {
        VerdictKind::Promoted => Severity::News,
        VerdictKind::Rejected | VerdictKind::Undecided => Severity::Info,
        VerdictKind::Vetoed | VerdictKind::Void => Severity::Warning,
    };
    cx.announce(severity, Some(generation), &format!("{kind}: {reason}"));
}
