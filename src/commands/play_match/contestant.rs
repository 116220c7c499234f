//! From the word that names a side to the player that it means.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use yonabe_engine::{Book, Evaluator, Net, Parameter, Parameters};
use yonabe_gate::{Contestant, Side};
use yonabe_records::{BookId, EvaluatorId, NetId};
use yonabe_selfplay::Control;
use yonabe_stage::CommandLine;
use yonabe_storage::Catalogue;
use yonabe_usi::{EngineOption, EngineSpec};

use crate::intake::{self, name_of};
use crate::naming;
use crate::platform::is_program;

/// The side that `text` names. If it is one of ours, its evaluator joins `evaluators`, and its
/// options are the search's parameters.
pub(super) fn side(
    (text, options, control): (&str, &[EngineOption], Control),
    run: &Path,
    evaluators: &mut BTreeMap<EvaluatorId, Evaluator>,
) -> anyhow::Result<Side> {
    let Some((id, evaluator)) = own(text, run)? else {
        let spec = EngineSpec { command: text.into(), options: options.into() };
        return Ok(Side::new(Contestant::Usi(spec), control));
    };
    let parameter = |option: &EngineOption| {
        let (name, value) = (option.name(), option.value());
        let Parameter { range, .. } = Parameters::named(name).with_context(|| {
            format!(
                "{text} is not a USI engine, so it takes no options but the search's parameters"
            )
        })?;
        let value = value.parse().ok().filter(|value| range.contains(value));
        let refusal = || format!("{name} must be from {} to {}", range.start(), range.end());
        anyhow::Ok((name.into(), value.with_context(refusal)?))
    };
    let parameters = options.iter().map(parameter).collect::<Result<_, _>>()?;
    evaluators.insert(id, evaluator);
    Ok(Side { parameters, ..Side::new(Contestant::Own(id), control) })
}

/// The sides' names in saved games, which get shared: no folder, and no argument of a command.
pub(super) fn public_names(texts: &[String; 2]) -> [String; 2] {
    let [a, b] = texts.each_ref().map(|text| {
        let line = CommandLine::parse(text, Path::new("."));
        name_of(&line.map_or_else(|_| text.into(), |line| line.program))
    });
    if a == b { [format!("{a} (A)"), format!("{b} (B)")] } else { [a, b] }
}

/// The book that `name` names, which joins `books`.
pub(super) fn book(
    name: &str,
    reader: &Contestant,
    run: &Path,
    books: &mut BTreeMap<BookId, Arc<Book>>,
) -> anyhow::Result<BookId> {
    ensure!(matches!(reader, Contestant::Own(_)), "{reader} takes its book by its own options");
    let book = match name {
        "shipped" => Book::shipped(),
        "champion" => {
            let catalogue = Catalogue::open_read_only(run)?;
            catalogue.store().book(catalogue.book()?.context("the run has no book")?.id)?
        }
        path => intake::book(Path::new(path))?,
    };
    let id = BookId::of(book.to_string().as_bytes());
    books.insert(id, book.into());
    Ok(id)
}

fn own(text: &str, run: &Path) -> anyhow::Result<Option<(EvaluatorId, Evaluator)>> {
    let loaded = |file: &[u8], net| (NetId::of(file).into(), Evaluator::Net(Arc::new(net)));
    let path = Path::new(text);
    Ok(match text {
        "handwritten" => Some((EvaluatorId::Handwritten, Evaluator::Handwritten)),
        "shipped" => Some(loaded(Net::SHIPPED, Net::shipped())),
        _ if naming::is_in_run(text) => {
            let catalogue = Catalogue::open_read_only(run)?;
            let id = naming::in_run(text, &catalogue)?;
            Some((id, catalogue.store().evaluator(id)?))
        }
        _ if path.is_file() => {
            let file = fs::read(path).with_context(|| format!("cannot read {text}"))?;
            match Net::from_bytes(&file) {
                Ok(net) => Some(loaded(&file, net)),
                Err(_) if is_program(path) => None,
                Err(error) => bail!("{text} is not executable, and is not a net either: {error}"),
            }
        }
        _ => None,
    })
}
