//! What an outside engine says to us, cut into chunks anywhere.

#![no_main]
#![allow(dead_code)]

#[path = "../../usi/src/declared.rs"]
mod declared;
#[path = "../../usi/src/message.rs"]
mod message;
#[path = "../../usi/src/text.rs"]
mod text;

use message::{Info, Message};
use yonabe_engine::{Choice, Position};
use yonabe_usi::{Bound, Estimate, MAX_LINE_BYTES, Problem, Value};

fn heed(line: &str) {
    match Message::parse(line) {
        Message::Option(option) => {
            assert!(option.nearest("1").is_none_or(|value| option.check(&value).is_ok()));
        }
        Message::Info(Info { estimate: Some(Estimate { value, line, .. }), .. }) => {
            let is_mate = !matches!(value, Value::Centipawns(_));
            assert!(value.score().is_none_or(|score| score.is_mate() == is_mate));
            line.into_iter().map(Choice::Move).for_each(check_legality);
        }
        Message::BestMove(word) => word.parse().into_iter().for_each(check_legality),
        _ => {}
    }
}

fn check_legality(choice: Choice) {
    if let (Choice::Move(mv), position) = (choice, Position::start()) {
        assert_eq!(position.is_legal(mv), position.legal_moves().contains(&mv));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut lines, mut tail, mut count) = (text::Lines::default(), text::Tail::default(), 0);
    for chunk in bytes.chunks(bytes.len() % 61 + 1) {
        tail.push(chunk);
        if lines.push(chunk).is_err() {
            return;
        }
        while !lines.is_empty() {
            heed(&lines.pop());
            count += 1;
        }
    }
    assert_eq!(count, bytes.iter().filter(|&&byte| byte == b'\n').count());
    assert!(tail.quote().chars().all(|c| c == '\n' || !c.is_control()));
});
