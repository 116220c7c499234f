use std::sync::LazyLock;
use std::time::Duration;

use reqwest::header::{CACHE_CONTROL, CONTENT_TYPE};
use reqwest::redirect::Policy;
use reqwest::{Client, ClientBuilder, Method, StatusCode, Url};
use yonabe_stage::{Cancel, Cancelled, Progress};

use crate::runtime::block_on;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// The longest silence in the middle of an answer.
const STALL_TIMEOUT: Duration = Duration::from_secs(60);

tokio::task_local! {
    /// Only a read follows redirects. One can turn a write into a read, which would pass for success.
    static IS_READ: bool;
}

/// Why a request failed. The message leaves out the address, which may be a secret.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The address cannot be parsed.
    #[error("bad address: {0}")]
    Address(String),
    /// No whole answer came.
    #[error("{0}")]
    Transport(String),
    /// The server refused.
    #[error("{0}")]
    Status(StatusCode),
    /// The answer is larger than the caller allows.
    #[error("the answer is larger than {0} bytes")]
    TooLarge(u64),
    /// It was asked to stop.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<reqwest::Error> for Error {
    fn from(error: reqwest::Error) -> Self {
        let error: &dyn std::error::Error = &error.without_url();
        let chain = std::iter::successors(Some(error), |error| error.source());
        Self::Transport(chain.map(ToString::to_string).collect::<Vec<_>>().join(": "))
    }
}

/// Who to be at a server.
#[derive(Clone)]
pub enum Login {
    /// A user and a password.
    Basic(String, String),
    /// A token.
    Bearer(String),
}

/// A request. Begin from [`Request::get`], and change what differs.
pub struct Request<'a> {
    /// Such as `GET`.
    pub method: Method,
    /// The whole address.
    pub url: &'a str,
    /// It is not passed on to another host by a redirect.
    pub login: Option<&'a Login>,
    /// A content type, and the content.
    pub body: Option<(&'a str, &'a [u8])>,
    /// For the whole exchange, the answer's body included.
    pub timeout: Duration,
}

/// An answer whose body is yet to be read.
pub struct Response {
    inner: reqwest::Response,
    cancel: Cancel,
}

impl<'a> Request<'a> {
    /// A `GET` that may take ten minutes.
    pub fn get(url: &'a str) -> Self {
        let timeout = Duration::from_secs(600);
        Self { method: Method::GET, url, login: None, body: None, timeout }
    }

    /// Waits for the head of the answer, whatever its status.
    pub fn send(self, cancel: &Cancel) -> Result<Response, Error> {
        let url = Url::parse(self.url).map_err(|cause| Error::Address(cause.to_string()))?;
        let is_read = self.method == Method::GET;
        let request = client_for(&url)?.request(self.method, url).timeout(self.timeout);
        let mut request = match self.login {
            None => request,
            Some(Login::Basic(user, password)) => request.basic_auth(user, Some(password)),
            Some(Login::Bearer(token)) => request.bearer_auth(token),
        };
        if let Some((content_type, content)) = self.body {
            request = request.header(CONTENT_TYPE, content_type).body(content.to_vec());
        }
        let send = async { request.header(CACHE_CONTROL, "no-cache").send().await };
        let inner = block_on(IS_READ.scope(is_read, send), cancel)??;
        Ok(Response { inner, cancel: cancel.clone() })
    }
}

impl Response {
    /// The status.
    pub fn status(&self) -> StatusCode {
        self.inner.status()
    }

    /// The value of a header.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.inner.headers().get(name)?.to_str().ok()
    }

    /// An error unless the status is 2xx.
    pub fn success(self) -> Result<Self, Error> {
        if self.status().is_success() { Ok(self) } else { Err(Error::Status(self.status())) }
    }

    /// The body, of at most `limit` bytes. `progress` counts them as they come.
    pub fn bytes(mut self, limit: u64, progress: &dyn Progress) -> Result<Vec<u8>, Error> {
        let stalled = |_| Error::Transport("the answer stalled for a minute".into());
        let read = async {
            let mut bytes = Vec::new();
            while let Some(chunk) =
                tokio::time::timeout(STALL_TIMEOUT, self.inner.chunk()).await.map_err(stalled)??
            {
                bytes.extend_from_slice(&chunk);
                if bytes.len() as u64 > limit {
                    return Err(Error::TooLarge(limit));
                }
                progress.advance(chunk.len() as u64);
            }
            Ok(bytes)
        };
        block_on(read, &self.cancel)?
    }
}

/// reqwest fixes a client's proxies when it is built, so loopback has a copy without them.
fn client_for(url: &Url) -> Result<Client, Error> {
    type Shared = LazyLock<Result<Client, Error>>;
    static CLIENT: Shared = Shared::new(|| Ok(builder().build()?));
    static LOOPBACK: Shared = Shared::new(|| Ok(builder().no_proxy().build()?));
    let is_loopback = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
    if is_loopback { LOOPBACK.clone() } else { CLIENT.clone() }
}

fn builder() -> ClientBuilder {
    // This is refused only if a provider is installed already.
    #[allow(deprecated, reason = "the other provider takes minutes to build, and NASM on Windows")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let redirects = Policy::custom(|attempt| {
        if IS_READ.get() { Policy::default().redirect(attempt) } else { attempt.stop() }
    });
    Client::builder()
        .user_agent(concat!("yonabe/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
        .redirect(redirects)
}
