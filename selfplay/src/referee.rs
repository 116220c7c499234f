//! Plays one game between two players, trusting neither.

use std::time::{Duration, Instant};

use yonabe_engine::{Choice, Color, Game, Move, Position};
use yonabe_records::{Ending, Fault, FaultKind, GameRecord, PlayedMove, Source, WinReason};
use yonabe_stage::{Cancel, Cancelled};

use crate::{Control, Decision, Player, PlayerError, Rules, Turn};

/// Plays on from the end of `opening`, with `players[0]` as Black and `players[1]` as White.
///
/// A crash, a time-out, an illegal move or a false declaration ends the game as
/// [`Ending::Fault`], which is not a result.
///
/// ```
/// use yonabe_engine::{Evaluator, Nodes};
/// use yonabe_selfplay::{Control, OwnPlayer, Rules, play};
///
/// let [mut black, mut white] = [(); 2].map(|()| OwnPlayer::new(Evaluator::Handwritten, 1));
/// let opening = "startpos moves 7g7f 3c3d".parse()?;
/// let rules = Rules { max_plies: 10, ..Rules::new(Control::Nodes(Nodes(200))) };
/// let record = play(&opening, [&mut black, &mut white], &rules, &Default::default())?;
/// assert_eq!(record.moves.len(), 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn play(
    opening: &Game,
    players: [&mut dyn Player; 2],
    rules: &Rules,
    cancel: &Cancel,
) -> Result<GameRecord, Cancelled> {
    let from_opening =
        |&mv| played_move(mv, Decision::bare(Choice::Move(mv), Source::Opening), Duration::ZERO);
    let mut referee = Referee {
        rules,
        cancel,
        game: opening.clone(),
        moves: opening.moves().iter().map(from_opening).collect(),
        controls: rules.controls,
    };
    let ending = referee.run(players)?;
    Ok(GameRecord { start: *opening.start(), moves: referee.moves, ending })
}

struct Referee<'a> {
    rules: &'a Rules,
    cancel: &'a Cancel,
    game: Game,
    moves: Vec<PlayedMove>,
    /// The rules' controls, with the clocks as they stand now.
    controls: [Control; 2],
}

impl Referee<'_> {
    fn run(&mut self, players: [&mut dyn Player; 2]) -> Result<Ending, Cancelled> {
        for side in [Color::Black, Color::White] {
            if let Err(error) = players[side.index()].new_game(self.cancel) {
                return self.blame(side, error);
            }
        }
        loop {
            self.cancel.check()?;
            if let Some(ending) = self.rules.ending(&self.game, &self.moves) {
                return Ok(ending);
            }
            let side = self.game.position().side_to_move();
            match self.take_turn(side, players[side.index()]) {
                Ok(None) => {}
                Ok(Some(ending)) => return Ok(ending),
                Err(error) => return self.blame(side, error),
            }
        }
    }

    /// Asks `player` for its choice and carries it out. Gives the ending if it was not a move.
    fn take_turn(
        &mut self,
        side: Color,
        player: &mut dyn Player,
    ) -> Result<Option<Ending>, PlayerError> {
        let (decision, time) = self.ask(side, player)?;
        let position = *self.game.position();
        match decision.choice {
            Choice::Resign => Ok(Some(Ending::Win { winner: !side, by: WinReason::Resignation })),
            Choice::Declare if position.can_declare() => {
                Ok(Some(Ending::Win { winner: side, by: WinReason::Declaration }))
            }
            Choice::Declare => Err(PlayerError::Fault {
                kind: FaultKind::FalseDeclaration,
                detail: "declared a win that the 27-point rule does not give".to_owned(),
            }),
            Choice::Move(mv) => {
                self.game.play(mv).map_err(|illegal| PlayerError::Fault {
                    kind: FaultKind::IllegalMove,
                    detail: illegal.to_string(),
                })?;
                let source = checked_source(&decision, &position);
                self.moves.push(played_move(mv, Decision { source, ..decision }, time));
                Ok(None)
            }
        }
    }

    /// Gets a decision on the clock.
    fn ask(
        &mut self,
        side: Color,
        player: &mut dyn Player,
    ) -> Result<(Decision, Duration), PlayerError> {
        let (own, opponent) = (self.controls[side.index()], self.controls[(!side).index()]);
        let margin = self.rules.time_margin;
        let deadline = own.time_allowed().map(|allowed| allowed.saturating_add(margin));

        let started = Instant::now();
        let decision = player.choose(&self.game, &Turn { own, opponent, deadline }, self.cancel)?;
        let time = started.elapsed();

        if deadline.is_some_and(|deadline| time > deadline) {
            let (time, margin) = (time.as_millis(), margin.as_millis());
            let detail = format!("took {time} ms under `{own}`, beyond the margin of {margin} ms");
            return Err(PlayerError::Fault { kind: FaultKind::Timeout, detail });
        }
        self.controls[side.index()] = own.after(time);
        Ok((decision, time))
    }

    fn blame(&self, side: Color, error: PlayerError) -> Result<Ending, Cancelled> {
        // Stopping may be what broke the player, as when Ctrl-C reaches an outside engine too.
        self.cancel.check()?;
        match error {
            PlayerError::Cancelled(cancelled) => Err(cancelled),
            PlayerError::Fault { kind, detail } => {
                let sfen = self.game.position().to_string();
                Ok(Ending::Fault(Fault { side, kind, sfen, detail }))
            }
        }
    }
}

/// Flags a move that claims a search and shows none. A depth is no proof, since engines print the
/// one stored in their book. An only move or a known mate needs no search.
fn checked_source(decision: &Decision, position: &Position) -> Source {
    let unsearched = decision.source == Source::Search
        && decision.nodes.0 == 0
        && decision.score.and_then(|score| score.mate_plies()).is_none()
        && position.legal_moves().len() > 1;
    if unsearched { Source::Unsearched } else { decision.source }
}

fn played_move(mv: Move, decision: Decision, time: Duration) -> PlayedMove {
    let Decision { source, score, depth, nodes, .. } = decision;
    PlayedMove { mv, source, score, depth, nodes, time }
}
