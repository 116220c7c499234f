use yonabe_engine::Book;
use yonabe_records::{EvaluatorId, NetId};
use yonabe_storage::*;

use crate::samples::{run, train};

fn opening(moves: &str) -> Opening {
    Opening { moves: format!("startpos moves {moves}").parse().unwrap(), side: EngineSide::White }
}

fn score(champion: EvaluatorId, generation: u32, state: LineState) -> LineScore {
    let slide = Estimate { value: 0.1, error: 0.02 };
    LineScore { champion, generation, state, slide, usual: slide, elo: None, games: 0 }
}

fn promote(run: &Run, generation: u32) -> NetId {
    let (net, _) = train(run, generation);
    let verdict = Verdict { kind: VerdictKind::Promoted, reason: String::new() };
    run.catalogue().record_verdict(generation, &verdict, Stage::Done).unwrap();
    run.catalogue().begin_generation(&()).unwrap();
    net
}

#[test]
fn a_name_takes_over_a_proposal_and_a_named_line_is_never_let_go() {
    let (_dir, run) = run();
    let (catalogue, moves) = (run.catalogue(), opening("7g7f 3c3d 2g2f"));
    let id = catalogue.propose_line(&moves, None).unwrap().unwrap().id;
    assert_eq!(catalogue.propose_line(&opening("2g2f 3c3d 7g7f"), None).unwrap(), None);
    let cleared = score(EvaluatorId::Handwritten, 0, LineState::Cleared);
    catalogue.record_line_score(id, &cleared).unwrap();
    assert_eq!(catalogue.line(id).unwrap().unwrap().scores, [cleared]);

    let named = catalogue.add_line("棒銀", &moves).unwrap();
    assert_eq!((named.id, named.state, named.scores.len()), (id, LineState::Weak, 0));
    catalogue.record_line_score(id, &cleared).unwrap();
    catalogue.shelve_line(id).unwrap();
    assert!(catalogue.line(id).unwrap().unwrap().is_open());
    assert!(catalogue.add_line("棒銀", &opening("2g2f")).is_err());
    assert!(catalogue.add_line("again", &moves).is_err());
}

#[test]
fn a_removed_line_frees_its_name_and_is_not_proposed_again() {
    let (_dir, run) = run();
    let (catalogue, moves) = (run.catalogue(), opening("2g2f"));
    catalogue.remove_line(catalogue.add_line("a", &moves).unwrap().id).unwrap();
    assert!(catalogue.lines().unwrap().is_empty());
    assert_eq!(catalogue.propose_line(&moves, None).unwrap(), None);
    assert_eq!(catalogue.add_line("a", &moves).unwrap().id, 2);
}

#[test]
fn a_fix_is_live_while_every_site_serves_it_or_a_later_champion() {
    let (_dir, run) = run();
    let catalogue = run.catalogue();
    let id = catalogue.add_line("a", &opening("2g2f")).unwrap().id;
    let [old, fix, later] = [1, 2, 3].map(|generation| promote(&run, generation));
    catalogue.record_line_score(id, &score(old.into(), 1, LineState::Weak)).unwrap();
    catalogue.record_line_score(id, &score(fix.into(), 2, LineState::Fixed)).unwrap();
    let status_after = |net, target| {
        catalogue.record_publication(net, target, Ok(())).unwrap();
        catalogue.line(id).unwrap().unwrap().status()
    };
    assert_eq!(status_after(old, OWN_SITE), "fixed, not yet live");
    assert_eq!(status_after(fix, OWN_SITE), "fixed, and live");
    catalogue.request_delivery(&["www"], None).unwrap();
    assert_eq!(status_after(later, OWN_SITE), "fixed, not yet live");
    assert_eq!(status_after(later, "www"), "fixed, and live");
    assert_eq!(status_after(old, "www"), "fixed, not yet live");
}

#[test]
fn a_defence_goes_with_the_book_that_has_it() {
    let (_dir, run) = run();
    let catalogue = run.catalogue();
    let id = catalogue.add_line("a", &opening("2g2f")).unwrap().id;
    let book = catalogue.add_book(&Book::shipped()).unwrap();
    let state = || (catalogue.wanted().unwrap().book, catalogue.line(id).unwrap().unwrap().defence);
    catalogue.record_defence(id, VerdictKind::Rejected, book).unwrap();
    assert_eq!(state(), (None, Some(VerdictKind::Rejected)));
    catalogue.record_defence(id, VerdictKind::Promoted, book).unwrap();
    catalogue.adopt_book(Some(book)).unwrap();
    assert_eq!(state(), (Some(book), Some(VerdictKind::Promoted)));
    assert!(!catalogue.is_book_removed().unwrap());
    catalogue.adopt_book(None).unwrap();
    assert!(state() == (None, None) && catalogue.is_book_removed().unwrap());
}
