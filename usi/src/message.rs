//! One line of an engine's output, understood.

use yonabe_engine::{Centipawns, Nodes};

use crate::declared::Declared;
use crate::{Bound, Estimate, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Message<'a> {
    Name(&'a str),
    Option(Declared),
    UsiOk,
    ReadyOk,
    Info(Info),
    /// The word after `bestmove`, not yet checked.
    BestMove(&'a str),
    /// `eval = N`.
    Eval(i32),
    /// Banners, `info string`, and whatever else engines say.
    Other,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Info {
    pub depth: Option<u8>,
    pub nodes: Option<Nodes>,
    /// Absent from lines about the second-best move and worse.
    pub estimate: Option<Estimate>,
}

impl<'a> Message<'a> {
    pub fn parse(line: &'a str) -> Self {
        let (word, rest) = first_word(line);
        let message = match word {
            "eval" => rest.strip_prefix('=').and_then(|n| n.trim().parse().ok()).map(Self::Eval),
            "info" => Info::parse(rest).map(Self::Info),
            "bestmove" => Some(Self::BestMove(first_word(rest).0)),
            "readyok" => Some(Self::ReadyOk),
            "usiok" => Some(Self::UsiOk),
            "option" => Declared::parse(rest).map(Self::Option),
            "id" => rest.strip_prefix("name").map(|name| Self::Name(name.trim())),
            _ => None,
        };
        message.unwrap_or(Self::Other)
    }
}

/// Whether a line that is no part of the protocol sounds like trouble.
pub(crate) fn is_complaint(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    ["error", "illegal", "invalid"].iter().any(|word| line.contains(word))
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    (word, rest.trim_start())
}

impl Info {
    /// Fields come in any order, and unknown ones are passed over.
    fn parse(text: &str) -> Option<Self> {
        let mut info = Self::default();
        let (mut value, mut bound, mut line, mut rank) = (None, Bound::Exact, Vec::new(), 1);
        let mut words = text.split_ascii_whitespace().take_while(|&word| word != "string");
        while let Some(key) = words.next() {
            let mut number = || words.next()?.parse::<u64>().ok();
            match key {
                "depth" => info.depth = number().map(|n| n.try_into().unwrap_or(u8::MAX)),
                "nodes" => info.nodes = number().map(Nodes),
                "multipv" => rank = number().unwrap_or(rank),
                "cp" => value = words.next().and_then(centipawns),
                "mate" => value = words.next().and_then(mate),
                "lowerbound" => bound = Bound::Lower,
                "upperbound" => bound = Bound::Upper,
                "pv" => line = words.clone().map_while(|word| word.parse().ok()).collect(),
                _ => {}
            }
        }
        info.estimate = value.filter(|_| rank <= 1).map(|value| Estimate { value, bound, line });
        (info != Self::default()).then_some(info)
    }
}

/// Going by way of a float takes fractions, and saturates where an integer would overflow.
fn centipawns(word: &str) -> Option<Value> {
    let number = word.parse::<f64>().ok().filter(|number| !number.is_nan())?;
    Some(Value::Centipawns(Centipawns(number as i32)))
}

/// `mate 0` and `mate -0` both mean that the mover is mated already.
fn mate(word: &str) -> Option<Value> {
    let plies = match word.strip_prefix(['+', '-']).unwrap_or(word) {
        "" => None,
        digits => Some(digits.parse().ok()?),
    };
    let mated = word.starts_with('-') || word == "0";
    Some(if mated { Value::Mated(plies) } else { Value::Mate(plies) })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::text::Lines;

    /// Bytes that are mostly the protocol's own words, in any order.
    fn output() -> impl Strategy<Value = Vec<u8>> {
        let word = "info|score|cp|mate|pv|multipv|depth|option|name|type|spin|combo|min|max|var|\
                    default|id|eval|=|bestmove|7g7f|P\\*5e|歩|\n|\r\n|[-+]?[0-9]{0,22}";
        let word = proptest::string::string_regex(word).unwrap().prop_map(String::into_bytes);
        let piece = prop_oneof![9 => word, 1 => prop::collection::vec(any::<u8>(), 0..4)];
        prop::collection::vec(piece, 0..60).prop_map(|pieces| pieces.join(&b' '))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_output_gives_one_message_a_line(bytes in output(), size in 1..50_usize) {
            let (mut lines, mut messages) = (Lines::default(), 0);
            for chunk in bytes.chunks(size) {
                lines.push(chunk).unwrap();
                while !lines.is_empty() {
                    Message::parse(&lines.pop());
                    messages += 1;
                }
            }
            prop_assert_eq!(messages, bytes.iter().filter(|&&byte| byte == b'\n').count());
        }

        #[test]
        fn the_order_of_info_fields_does_not_matter(
            (depth, nodes, cp) in any::<(u8, u64, i32)>(),
            order in Just([0, 1, 2, 3, 4]).prop_shuffle(),
        ) {
            let fields = [
                format!("depth {depth}"),
                format!("nodes {nodes}"),
                format!("score cp {cp} lowerbound"),
                "seldepth 9 currmove 2g2f time 5".into(),
                "pv 7g7f 3c3d".into(),
            ];
            let line = format!("info {}", order.map(|index| &*fields[index]).join(" "));
            let (value, pv) = (Value::Centipawns(Centipawns(cp)), ["7g7f", "3c3d"].map(|mv| mv.parse().unwrap()));
            let estimate = Some(Estimate { value, bound: Bound::Lower, line: pv.into() });
            let info = Info { depth: Some(depth), nodes: Some(Nodes(nodes)), estimate };
            prop_assert_eq!(Message::parse(&line), Message::Info(info));
        }
    }
}
