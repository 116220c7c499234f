//! Why a request gets no document.

pub enum Failure {
    NotFound(String),
    Refused(String),
    Broken(String),
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Broken(error.to_string())
    }
}
