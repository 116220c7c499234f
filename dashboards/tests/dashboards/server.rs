//! A server on a thread of its own, and the least of HTTP clients.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::thread::JoinHandle;

use tokio::sync::oneshot;
use yonabe_dashboards::Dashboards;

/// Stops when it is dropped.
pub struct Server {
    address: SocketAddr,
    stop: oneshot::Sender<()>,
    thread: JoinHandle<std::io::Result<()>>,
}

pub struct Reply {
    pub status: u16,
    pub headers: String,
    pub body: String,
}

impl Server {
    pub fn start(dir: &Path) -> Self {
        let dashboards = Dashboards::bind(dir, "127.0.0.1:0").unwrap();
        let (address, (stop, stopped)) = (dashboards.address(), oneshot::channel());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let serving = dashboards.serve(async { stopped.await.unwrap_or_default() });
        Self { address, stop, thread: std::thread::spawn(move || runtime.block_on(serving)) }
    }

    pub fn request(&self, method: &str, path: &str) -> Reply {
        self.request_with("Host: localhost", method, path)
    }

    pub fn request_with(&self, headers: &str, method: &str, path: &str) -> Reply {
        let (mut stream, mut text) = (TcpStream::connect(self.address).unwrap(), String::new());
        let request = format!("{method} {path} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n");
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut text).unwrap();
        let (headers, body) = text.split_once("\r\n\r\n").unwrap();
        Reply {
            status: headers[9..12].parse().unwrap(),
            headers: headers.into(),
            body: body.into(),
        }
    }

    pub fn page(&self, path: &str) -> String {
        let Reply { status, body, .. } = self.request("GET", path);
        assert_eq!(status, 200, "{path}: {body}");
        body.replace('\u{a0}', " ")
    }

    pub fn json(&self, path: &str) -> serde_json::Value {
        serde_json::from_str(&self.page(path)).unwrap()
    }
}

#[track_caller]
pub fn assert_shows(page: &str, texts: &[&str]) {
    for text in texts {
        assert!(page.contains(text), "{text:?} is not in {page}");
    }
}

#[test]
fn a_name_that_a_stranger_could_own_is_refused_on_every_route() {
    let dir = tempfile::tempdir().unwrap();
    let server = Server::start(dir.path());
    let status = |host, path| server.request_with(&format!("Host: {host}"), "GET", path).status;
    for host in ["localhost:8642", "127.0.0.1", "[::1]:9000", "yonabe.localhost"] {
        assert_eq!(status(host, "/"), 200, "{host}");
    }
    for host in ["rebound.example", "localhost.example:8642", "127.0.0.1.example", "gpubox", ""] {
        for path in ["/", "/index.json", "/metrics", "/site/", "/dashboards.js", "/x/y"] {
            assert_eq!(status(host, path), 403, "{host} {path}");
        }
    }
}

#[test]
fn the_front_page_is_in_the_browsers_language() {
    let dir = tempfile::tempdir().unwrap();
    let server = Server::start(dir.path());
    for (accepted, tag) in [("ja-JP,en;q=0.8", "ja"), ("en-GB,ja;q=0.8", "en"), ("fr", "en")] {
        let headers = format!("Host: localhost\r\nAccept-Language: {accepted}");
        let page = server.request_with(&headers, "GET", "/").body;
        assert_shows(&page, &[&format!("<html lang=\"{tag}\"")]);
    }
}

#[test]
fn a_client_that_stalls_does_not_hold_up_a_stop() {
    let dir = tempfile::tempdir().unwrap();
    let server = Server::start(dir.path());
    let mut stalled = TcpStream::connect(server.address).unwrap();
    stalled.write_all(b"GET / HT").unwrap();
    server.page("/");
    server.stop.send(()).unwrap();
    assert!(server.thread.join().unwrap().is_ok());
}

#[test]
fn an_address_in_use_is_an_error_that_says_what_to_try() {
    let dir = tempfile::tempdir().unwrap();
    let server = Server::start(dir.path());
    let error = Dashboards::bind(dir.path(), server.address).unwrap_err().to_string();
    assert!(error.contains(&server.address.to_string()) && error.contains("--listen"), "{error}");
}

#[test]
fn only_reading_is_allowed() {
    let dir = tempfile::tempdir().unwrap();
    let server = Server::start(dir.path());
    for (method, path) in
        [("POST", "/"), ("PUT", "/site/index.html"), ("DELETE", "/generation-1.html")]
    {
        assert_eq!(server.request(method, path).status, 405);
    }
}
