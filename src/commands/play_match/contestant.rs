//! From the word that names a side to the player that it means.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use yonabe_engine::{Book, Evaluator, Net};
use yonabe_gate::Contestant;
use yonabe_records::{BookId, EvaluatorId, NetId};
use yonabe_stage::CommandLine;
use yonabe_storage::Catalogue;
use yonabe_usi::{EngineOption, EngineSpec};

use crate::commands::{SHORTEST_ID, net_named};
use crate::intake::{self, name_of};
use crate::platform::is_program;

/// The contestant that `text` names. If it is one of ours, its evaluator joins `evaluators`.
pub(super) fn resolve(
    text: &str,
    options: &[EngineOption],
    run: &Path,
    evaluators: &mut BTreeMap<EvaluatorId, Evaluator>,
) -> anyhow::Result<Contestant> {
    let Some((id, evaluator)) = own(text, run)? else {
        return Ok(Contestant::Usi(EngineSpec { command: text.into(), options: options.into() }));
    };
    ensure!(options.is_empty(), "{text} is not a USI engine, so it takes no options");
    evaluators.insert(id, evaluator);
    Ok(Contestant::Own(id))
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
    let is_id = text.len() >= SHORTEST_ID && text.bytes().all(|c| c.is_ascii_hexdigit());
    Ok(match text {
        "handwritten" => Some((EvaluatorId::Handwritten, Evaluator::Handwritten)),
        "shipped" => Some(loaded(&Net::shipped().to_bytes(), Net::shipped())),
        "champion" => Some(from_run(run, |catalogue| Ok(catalogue.champion()?))?),
        _ if path.is_file() => {
            let file = fs::read(path).with_context(|| format!("cannot read {text}"))?;
            match Net::from_bytes(&file) {
                Ok(net) => Some(loaded(&file, net)),
                Err(_) if is_program(path) => None,
                Err(error) => bail!("{text} is not executable, and is not a net either: {error}"),
            }
        }
        _ if is_id => Some(from_run(run, |catalogue| Ok(net_named(text, catalogue)?.into()))?),
        _ => None,
    })
}

fn from_run(
    run: &Path,
    pick: impl FnOnce(&Catalogue) -> anyhow::Result<EvaluatorId>,
) -> anyhow::Result<(EvaluatorId, Evaluator)> {
    let catalogue = Catalogue::open_read_only(run)?;
    let id = pick(&catalogue)?;
    Ok((id, catalogue.store().evaluator(id)?))
}
