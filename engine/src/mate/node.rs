//! One expanded position: what its moves add up to, and which of them to search next.

use super::hands;
use super::status::{Costs, INFINITE, Status};
use super::table::Key;
use crate::board::NonPromotions;
use crate::{Hand, Move, Position};

/// A move, and what is known of the position after it.
#[derive(Clone, Copy)]
pub(super) struct Child {
    pub(super) mv: Move,
    pub(super) status: Status,
}

/// A position, and its place in the line being searched.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) position: Position,
    pub(super) key: Key,
    /// Whether the attacker is to move.
    pub(super) attacks: bool,
    /// 1 at the root.
    pub(super) ply: u16,
    /// A hash of the moves from the root.
    pub(super) line: u32,
}

/// The proof-number view of a node's children.
pub(super) struct Tally {
    /// For the mover.
    pub(super) costs: Costs,
    /// The index of the child that promises the cheapest win.
    pub(super) best: usize,
    /// The cost of a win through the next best.
    runner_up: u32,
}

impl Node {
    pub(super) fn root(position: &Position) -> Self {
        Self::new(*position, true, 1, 0)
    }

    pub(super) fn after(&self, mv: Move) -> Self {
        let line = (self.line.rotate_left(13) ^ u32::from(mv.bits())).wrapping_mul(0x9e37_79b9);
        Self::new(self.position.after(mv), !self.attacks, self.ply + 1, line)
    }

    fn new(position: Position, attacks: bool, ply: u16, line: u32) -> Self {
        let mover = position.side_to_move();
        let hand = position.hand(if attacks { mover } else { !mover });
        Self { position, key: Key { board: position.board_key(), hand }, attacks, ply, line }
    }

    /// Offers the attacker's checks, or just one that mates, or else the defender's evasions.
    pub(super) fn moves(&self, mut sink: impl FnMut(Move)) {
        let position = &self.position;
        if !self.attacks {
            position.candidates(NonPromotions::All, |mv| {
                if position.keeps_king_safe(mv) {
                    sink(mv);
                }
            });
        } else if let Some(mv) = position.mate_in_one() {
            sink(mv);
        } else {
            position.checks(sink);
        }
    }

    /// The status before any search. A check that leaves few evasions is the likelier to mate.
    pub(super) fn first_guess(&self) -> Status {
        let mut evasions = 0;
        if !self.attacks {
            self.moves(|mv| evasions += u32::from(!mv.is_drop()));
        }
        Status::Open { proof: evasions.max(1), disproof: 1 }
    }

    /// The mover wins through any one child, and loses only through all of them.
    pub(super) fn tally(&self, children: &[Child]) -> Tally {
        let (mut win, mut best, mut runner_up) = (INFINITE, 0, INFINITE);
        for (index, child) in children.iter().enumerate() {
            let cost = child.status.costs(self.attacks).win;
            if cost < win {
                (runner_up, win, best) = (win, cost, index);
            } else {
                runner_up = runner_up.min(cost);
            }
        }
        let loss = if win == 0 { INFINITE } else { self.cost_of_loss(children).min(INFINITE - 1) };
        Tally { costs: Costs { win, loss }, best, runner_up }
    }

    /// The cost of refuting every child. A plain sum would count shared work many times: checks
    /// transpose into each other, and drops that block a check mostly stand or fall together.
    fn cost_of_loss(&self, children: &[Child]) -> u32 {
        let cost = |child: &Child| child.status.costs(self.attacks).loss;
        if self.attacks {
            let unrefuted = children.iter().map(cost).filter(|&cost| cost > 0);
            let others = unrefuted.clone().skip(1).count() as u32;
            unrefuted.max().unwrap_or(0).saturating_add(others)
        } else {
            let costs =
                |drops| children.iter().filter(move |it| it.mv.is_drop() == drops).map(cost);
            costs(false).fold(costs(true).max().unwrap_or(0), u32::saturating_add)
        }
    }

    /// The status that `children`, whose tally has `costs`, give this position.
    pub(super) fn status(&self, children: &[Child], costs: Costs) -> Status {
        let Costs { win, loss } = costs;
        let (proof, disproof) = if self.attacks { (win, loss) } else { (loss, win) };
        match (proof, disproof) {
            (0, _) => self.mate(children),
            (_, 0) => self.escape(children),
            _ => Status::Open { proof, disproof },
        }
    }

    /// In a proven position, the attacker's quickest known mate or the defender's longest defence,
    /// with the plies that follow it.
    pub(super) fn main_move(&self, children: &[Child]) -> Option<(Move, Hand, u16)> {
        let mates = mates(children);
        if self.attacks {
            mates.min_by_key(|&(.., plies)| plies)
        } else {
            mates.max_by_key(|&(.., plies)| plies)
        }
    }

    fn mate(&self, children: &[Child]) -> Status {
        let main = self.main_move(children);
        let hand = match main {
            Some((mv, hand, _)) if self.attacks => hands::before(&self.position, mv, hand),
            _ => hands::against_every_evasion(&self.position, mates(children).map(|it| it.1)),
        };
        Status::Mate { hand, plies: main.map_or(0, |(.., plies)| plies.saturating_add(1)) }
    }

    fn escape(&self, children: &[Child]) -> Status {
        let mut escapes = children.iter().filter_map(|child| match child.status {
            Status::Escape { hand } => Some((child.mv, hand)),
            _ => None,
        });
        let cycles = children.iter().filter_map(|child| match child.status {
            Status::Cycle { ply, .. } => Some(ply),
            _ => None,
        });
        if !self.attacks
            && let Some((_, hand)) = escapes.next()
        {
            return Status::Escape { hand: hands::despite_an_evasion(&self.position, hand) };
        }
        // The attacker's failure rests on every cycle; the defender picks the one that rests least.
        match if self.attacks { cycles.min() } else { cycles.max() } {
            Some(ply) if ply < self.ply => Status::Cycle { ply, line: self.line },
            // The cycles all close here, so it does not matter how this position was reached.
            Some(_) => Status::Escape { hand: self.key.hand },
            None => {
                let failures = escapes.map(|(mv, hand)| hands::before(&self.position, mv, hand));
                Status::Escape { hand: hands::despite_every_check(&self.position, failures) }
            }
        }
    }
}

fn mates(children: &[Child]) -> impl Iterator<Item = (Move, Hand, u16)> {
    children.iter().filter_map(|child| match child.status {
        Status::Mate { hand, plies } => Some((child.mv, hand, plies)),
        _ => None,
    })
}

impl Tally {
    /// The thresholds for the best child, whose costs to this mover are `child`, from its own
    /// mover's point of view. It is searched until it is clearly not the best, or until this
    /// position has reached its own `thresholds`.
    pub(super) fn thresholds_for_best(&self, child: Costs, thresholds: Costs) -> Costs {
        // Running a quarter past the runner-up saves switching back and forth between the two.
        let overtaken = self.runner_up.saturating_add(self.runner_up / 4 + 1);
        Costs {
            win: (thresholds.loss - self.costs.loss).saturating_add(child.loss),
            loss: thresholds.win.min(overtaken),
        }
    }
}
