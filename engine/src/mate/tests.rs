use std::cell::Cell;
use std::collections::HashMap;

use super::*;
use crate::testing::random_positions;
use crate::{Game, Stopwatch};

/// About what a second buys.
const NODES: Nodes = Nodes(200_000);

/// A problem that takes some thousands of nodes.
const HARD: &str = "4k4/9/9/9/9/9/9/9/9 b RB2G2Srb2g2s4n4l18p 1";

/// Solves `position`, and holds any line that it gets to the rules.
fn solve_with(solver: &mut MateSolver, position: &Position, nodes: Nodes) -> Solution {
    let solution = solver.solve(position, nodes, &Stopwatch::start(|| false));
    if let Solution::Mate(line) = &solution {
        let mut game = Game::new(*position);
        for (ply, &mv) in line.iter().enumerate() {
            game.play(mv).unwrap();
            assert!(ply % 2 == 1 || game.position().in_check(), "{game}");
            assert_eq!(game.repetition(), None, "{game}");
        }
        assert!(line.len() % 2 == 1 && game.position().legal_moves().is_empty(), "{game}");
    }
    solution
}

fn solve(sfen: &str) -> Solution {
    solve_with(&mut MateSolver::new(4), &sfen.parse().unwrap(), NODES)
}

fn first_move(sfen: &str) -> String {
    match solve(sfen) {
        Solution::Mate(line) => line[0].to_string(),
        other => panic!("{other:?} for {sfen}"),
    }
}

#[test]
fn an_attacker_needs_no_king() {
    assert_eq!(first_move("3sks3/9/4S4/9/9/8B/9/9/9 b S2rb4g4n4l18p 1"), "1f5b+");
}

#[test]
fn a_pawn_may_mate_by_a_push_but_not_by_a_drop() {
    assert_eq!(first_move("kn7/9/PK7/9/9/9/9/9/9 b - 1").get(..4), Some("9c9b"));
    assert_eq!(solve("kn7/9/1K7/9/9/9/9/9/9 b P 1"), Solution::NoMate);
}

#[test]
fn a_piece_declines_to_promote_if_that_avoids_a_pawn_drop_mate() {
    assert_eq!(first_move("5B1n1/8k/6Rpp/9/9/9/1+p7/9/K8 b rb4g4s3n4l15p 1"), "4a2c");
}

#[test]
fn endless_checks_are_no_mate() {
    assert_eq!(solve("kg7/9/9/9/9/9/9/9/2B6 b - 1"), Solution::NoMate);
    assert_eq!(solve("k8/9/9/9/9/9/9/9/1R7 b - 1"), Solution::NoMate);
}

#[test]
fn a_long_line_is_read_out_although_the_table_has_lost_parts_of_it() {
    // The horse takes seventeen pawns, so one board stands with more hands than the table keeps.
    let problem = "1k7/2p+B5/sS7/9/5n3/9/9/9/9 b 2rb4g2s3n4l17p 1".parse().unwrap();
    let solution = solve_with(&mut MateSolver::new(64), &problem, Nodes(1_000_000));
    assert!(matches!(solution, Solution::Mate(_)), "{solution:?}");
}

#[test]
fn an_attacker_in_check_must_answer_it() {
    assert_eq!(first_move("4k4/9/4P4/9/9/9/9/9/K8 b G 1"), "G*5b");
    assert_eq!(solve("4k4/9/4P4/9/9/9/9/p8/K8 b G 1"), Solution::NoMate);
}

#[test]
fn a_defender_with_no_king_cannot_be_mated() {
    assert_eq!(solve("9/9/9/9/9/9/9/9/4K4 b 2R 1"), Solution::NoMate);
}

#[test]
fn a_search_that_is_cut_short_claims_nothing() {
    let (mut solver, problem) = (MateSolver::new(1), HARD.parse().unwrap());
    assert_eq!(solve_with(&mut solver, &problem, Nodes(50)), Solution::Unknown);
    assert_eq!(solver.nodes(), Nodes(50));

    let polls = Cell::new(0);
    let stop_at_second_poll = Stopwatch::start(|| polls.replace(polls.get() + 1) > 0);
    assert_eq!(solver.solve(&problem, Nodes(u64::MAX), &stop_at_second_poll), Solution::Unknown);
}

/// Whether `root` is a mate, by listing the nearest positions that checks and evasions reach and
/// working back from the mates. `None` if the answer depends on positions beyond those.
fn exhaustive_answer(root: &Position) -> Option<bool> {
    let attacks = |position: &Position| position.side_to_move() == root.side_to_move();
    let (mut positions, mut indices) = (vec![*root], HashMap::from([(root.key(), 0)]));
    let mut successors: Vec<Vec<usize>> = Vec::new();
    while let Some(&position) = positions.get(successors.len()).filter(|_| positions.len() < 2000) {
        let moves = position.legal_moves();
        let next = moves.iter().map(|&mv| position.after(mv));
        let next = next.filter(|next| next.in_check() || !attacks(&position)).map(|next| {
            *indices.entry(next.key()).or_insert_with(|| {
                positions.push(next);
                positions.len() - 1
            })
        });
        successors.push(next.collect());
    }
    let [at_worst, at_best] = [false, true].map(|beyond| {
        let mut mated = vec![false; successors.len()];
        loop {
            let before = mated.clone();
            for (index, next) in successors.iter().enumerate().rev() {
                let mut next = next.iter().map(|&next| *mated.get(next).unwrap_or(&beyond));
                let any_will_do = attacks(&positions[index]);
                mated[index] = if any_will_do { next.any(|it| it) } else { next.all(|it| it) };
            }
            if mated == before {
                return mated[0];
            }
        }
    });
    (at_worst == at_best).then_some(at_worst)
}

/// A few pieces around a cornered king, where lines are long and full of repetition.
fn sparse_position(rng: &mut fastrand::Rng) -> Option<Position> {
    const PIECES: [&str; 16] =
        ["G", "S", "N", "L", "P", "B", "R", "+B", "+R", "g", "s", "n", "l", "p", "p", "b"];
    const HANDS: [&str; 10] = ["-", "P", "2P", "G", "S", "Np", "L", "Lp", "SPg", "GP"];
    let mut squares = ["1"; 16];
    for _ in 0..rng.usize(2..7) {
        squares[rng.usize(..16)] = rng.choice(PIECES)?;
    }
    squares[rng.usize(..8)] = "k";
    let ranks: String = squares.chunks(4).map(|rank| format!("5{}/", rank.concat())).collect();
    format!("{ranks}9/9/9/9/9 b {} 1", rng.choice(HANDS)?).parse().ok()
}

#[test]
fn answers_agree_with_an_exhaustive_search_even_in_a_tiny_table() {
    let mut rng = fastrand::Rng::with_seed(1);
    let sparse = (0..1500).filter_map(|_| sparse_position(&mut rng));
    let mut roomy = MateSolver { table: Table::with_slots(4096), nodes: Nodes(0) };
    let mut tiny = MateSolver { table: Table::with_slots(32), nodes: Nodes(0) };
    let (mut problems, mut mates, mut unknown) = (0, 0, 0);
    for position in sparse.chain(random_positions(1)) {
        let Some(is_mate) = exhaustive_answer(&position) else { continue };
        (problems, mates) = (problems + 1, mates + usize::from(is_mate));
        for solver in [&mut roomy, &mut tiny] {
            match solve_with(solver, &position, Nodes(20_000)) {
                Solution::Unknown => unknown += 1,
                solution => assert_eq!(solution != Solution::NoMate, is_mate, "{position}"),
            }
        }
    }
    assert!(mates > 50 && unknown * 50 < problems, "{problems}, {mates}, {unknown}");
}

#[test]
#[ignore = "needs ../shared"]
fn published_problems_are_solved() {
    let mut solver = MateSolver::new(16);
    for (plies, misses_allowed) in [(1, 0), (3, 0), (5, 0), (7, 0), (9, 5), (11, 5)] {
        let path =
            format!("{}/../../shared/data/mates/mate{plies}.sfen", env!("CARGO_MANIFEST_DIR"));
        let problems = std::fs::read_to_string(path).unwrap();
        let (mut solved, mut nodes) = (0, Vec::new());
        for problem in problems.lines() {
            let solution = solve_with(&mut solver, &problem.parse().unwrap(), NODES);
            assert_ne!(solution, Solution::NoMate, "{problem}");
            solved += usize::from(solution != Solution::Unknown);
            nodes.push(solver.nodes().0);
        }
        nodes.sort_unstable();
        println!(
            "mate in {plies}: {solved} solved; median {} nodes, most {}",
            nodes[250], nodes[499]
        );
        assert!(solved + misses_allowed >= 500, "{solved} mates in {plies} solved");
    }
}
