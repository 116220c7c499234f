//! Parsing what the GUI says.

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Command<'a> {
    Nothing,
    Usi,
    IsReady,
    SetOption { name: &'a str, value: &'a str },
    NewGame,
    Position(&'a str),
    Go(&'a str),
    Stop,
    PonderHit(&'a str),
    Evaluate,
    Quit,
}

impl<'a> Command<'a> {
    pub(super) fn parse(line: &'a str) -> Result<Self, String> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let (verb, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        Ok(match verb {
            "" => Self::Nothing,
            "usi" => Self::Usi,
            "isready" => Self::IsReady,
            "setoption" => {
                let rest = rest.trim_start().strip_prefix("name ");
                let rest = rest.ok_or("expected: setoption name NAME value VALUE")?;
                let (name, value) = rest.split_once(" value").unwrap_or((rest, ""));
                Self::SetOption { name: name.trim(), value: value.trim() }
            }
            "usinewgame" => Self::NewGame,
            "position" => Self::Position(rest),
            "go" => Self::Go(rest),
            "stop" | "gameover" => Self::Stop,
            "ponderhit" => Self::PonderHit(rest.trim()),
            "e" | "eval" => Self::Evaluate,
            "quit" => Self::Quit,
            _ => return Err(format!("unknown command {verb:.40}")),
        })
    }
}
