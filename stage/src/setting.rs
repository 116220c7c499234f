/// A setting that cannot work. The caller knows which file and table the key is in.
///
/// ```
/// let refusal = yonabe_stage::InvalidSetting::unless_share(1.5, "share").unwrap_err();
/// assert_eq!(refusal.to_string(), "`share` must be from 0 to 1");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{key}` must be {expected}")]
pub struct InvalidSetting {
    /// The setting's key.
    pub key: &'static str,
    /// The values that it can take.
    pub expected: &'static str,
}

impl InvalidSetting {
    /// An error unless `ok`.
    pub fn unless(ok: bool, key: &'static str, expected: &'static str) -> Result<(), Self> {
        if ok { Ok(()) } else { Err(Self { key, expected }) }
    }

    /// An error unless `value` is from 0 to 1.
    pub fn unless_share(value: f64, key: &'static str) -> Result<(), Self> {
        Self::unless((0.0..=1.0).contains(&value), key, "from 0 to 1")
    }
}
