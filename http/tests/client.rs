//! The client, against servers on loopback that say one thing.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;

use yonabe_http::{Error, Method, Request, StatusCode};
use yonabe_stage::{Cancel, Silent};

/// Gives its address. It keeps each connection open.
fn server(status_and_headers: &str, body: &str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/", listener.local_addr().unwrap());
    let answer = format!("HTTP/1.1 {status_and_headers}\r\nconnection: close\r\n\r\n{body}");
    let serve = move |mut client: TcpStream| {
        BufReader::new(&client).lines().find(|line| line.as_ref().unwrap().is_empty());
        client.write_all(answer.as_bytes()).unwrap();
        client
    };
    thread::spawn(move || listener.incoming().flatten().map(serve).collect::<Vec<_>>());
    address
}

#[test]
fn a_read_follows_a_redirect_and_a_write_does_not() {
    let file = server("200 OK\r\ncontent-length: 4", "kifu");
    let moved = server(&format!("303 See Other\r\nlocation: {file}\r\ncontent-length: 0"), "");
    let send = |method| Request { method, ..Request::get(&moved) }.send(&Cancel::default());
    assert_eq!(send(Method::GET).unwrap().bytes(4, &Silent).unwrap(), b"kifu");
    assert!(matches!(send(Method::GET).unwrap().bytes(3, &Silent), Err(Error::TooLarge(3))));
    assert_eq!(send(Method::PUT).unwrap().status(), StatusCode::SEE_OTHER);
}

#[test]
fn a_stop_ends_the_wait_for_the_rest_of_an_answer() {
    let (url, cancel) = (server("200 OK\r\ncontent-length: 9", "half"), Cancel::default());
    let response = Request::get(&url).send(&cancel).unwrap();
    let reader = thread::spawn(|| response.bytes(9, &Silent));
    cancel.cancel();
    assert!(matches!(reader.join().unwrap(), Err(Error::Cancelled(_))));
}
