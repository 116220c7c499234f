//! The options that an engine declares in reply to `usi`.

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Declared {
    pub name: String,
    pub default: String,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Check,
    Spin {
        min: i64,
        max: i64,
    },
    Combo(Vec<String>),
    /// A string, a file name or a button.
    Free,
}

impl Declared {
    /// Reads what follows `option`. Names and values may contain spaces.
    pub fn parse(text: &str) -> Option<Self> {
        const KEYS: [&str; 4] = ["default", "min", "max", "var"];
        let words: Vec<&str> = text.split_ascii_whitespace().collect();
        let ["name", words @ ..] = &words[..] else { return None };
        let (name, rest) = words.split_at(words.iter().position(|&word| word == "type")?);
        let ([_, ..], [_, kind, fields @ ..]) = (name, rest) else { return None };

        let values = |key: &'static str| {
            let fields = fields.chunk_by(|_, next| !KEYS.contains(next));
            fields.filter(move |field| field[0] == key).map(|field| field[1..].join(" "))
        };
        let number = |key| values(key).next()?.parse().ok();
        let kind = match *kind {
            "check" => Kind::Check,
            "spin" => Kind::Spin {
                min: number("min").unwrap_or(i64::MIN),
                max: number("max").unwrap_or(i64::MAX),
            },
            "combo" => Kind::Combo(values("var").collect()),
            _ => Kind::Free,
        };
        let default = values("default").next().unwrap_or_default();
        Some(Self { name: name.join(" "), default, kind })
    }

    /// Says what the option takes, if `value` is not that. Engines ignore such values in silence.
    pub fn check(&self, value: &str) -> Result<(), String> {
        match &self.kind {
            Kind::Check if !matches!(value, "true" | "false") => Err("true or false".into()),
            Kind::Spin { min, max } if !value.parse().is_ok_and(|n| (*min..=*max).contains(&n)) => {
                Err(format!("a whole number from {min} to {max}"))
            }
            Kind::Combo(choices) if !choices.iter().any(|choice| choice == value) => {
                Err(format!("one of {}", choices.join(", ")))
            }
            _ => Ok(()),
        }
    }

    /// The value nearest to `wish` that the option takes, if there is one.
    pub fn nearest(&self, wish: &str) -> Option<String> {
        let value = match (&self.kind, wish.parse::<i64>()) {
            (Kind::Spin { min, max }, Ok(number)) => number.max(*min).min(*max).to_string(),
            _ => wish.into(),
        };
        self.check(&value).is_ok().then_some(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_values_may_contain_spaces() {
        let option =
            Declared::parse("name Play Style type combo default Very Wild var Very Wild var Calm");
        let kind = Kind::Combo(vec!["Very Wild".into(), "Calm".into()]);
        assert_eq!(
            option,
            Some(Declared { name: "Play Style".into(), default: "Very Wild".into(), kind })
        );
    }

    #[test]
    fn a_declaration_needs_a_name_and_a_type() {
        for text in ["", "name", "name Hash", "name type spin", "name Hash type", "Hash type spin"]
        {
            assert_eq!(Declared::parse(text), None, "{text:?}");
        }
    }
}
