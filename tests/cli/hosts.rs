//! What there is to publish to: real servers on loopback, and one that misbehaves on cue.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::support::{Folder, wait_until};

pub fn git(folder: &Folder, words: &str) -> String {
    let mut command = Command::new("git");
    command
        .args(["-c", "user.name=test", "-c", "user.email=test@localhost"])
        .args(words.split(' '));
    let output = command.current_dir(folder.path("")).output().unwrap();
    assert!(output.status.success(), "git {words}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

/// nginx with WebDAV on the folder `www`. Writing takes the user `me` and [`Nginx::PASSWORD`].
pub struct Nginx {
    pub port: u16,
    child: Child,
}

impl Nginx {
    pub const PASSWORD: &str = "p@ss/w0rd";

    pub fn start(folder: &Folder) -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let temporaries = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path temp;"))
            .concat();
        folder.write("users", format!("me:{{PLAIN}}{}\n", Self::PASSWORD));
        folder.write("www/.keep", "");
        folder.write(
            "nginx.conf",
            format!(
                "daemon off; master_process off; pid nginx.pid; events {{}}
                 http {{ access_log access.log; {temporaries} server {{
                     listen 127.0.0.1:{port}; root www; client_max_body_size 100m;
                     location / {{
                         dav_methods PUT DELETE MKCOL; create_full_put_path on;
                         limit_except GET {{ auth_basic dav; auth_basic_user_file users; }}
                     }}
                 }} }}"
            ),
        );
        let mut command = Command::new("nginx");
        command.arg("-p").arg(folder.path("")).args(["-c", "nginx.conf", "-e", "error.log"]);
        let nginx = Self { port, child: command.stdin(Stdio::null()).spawn().unwrap() };
        wait_until("nginx listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());
        nginx
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Conduct {
    Answer(u16),
    /// Passes the request on to this port.
    Relay(u16),
    /// The same, but for large bodies, which are cut off half way.
    Cut(u16),
}

/// A server that notes each request's first line and body.
pub struct Door {
    pub port: u16,
    conduct: Arc<Mutex<Conduct>>,
    heard: Arc<Mutex<Vec<(String, String)>>>,
}

impl Door {
    pub fn open(conduct: Conduct) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let door = Self { port, conduct: Arc::new(conduct.into()), heard: Arc::default() };
        let (conduct, heard) = (door.conduct.clone(), door.heard.clone());
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                // A client that has been killed is no concern of the test's.
                let _ = serve(client, *conduct.lock().unwrap(), &heard);
            }
        });
        door
    }

    pub fn behave(&self, conduct: Conduct) {
        *self.conduct.lock().unwrap() = conduct;
    }

    pub fn heard(&self) -> Vec<(String, String)> {
        self.heard.lock().unwrap().clone()
    }
}

fn serve(
    mut client: TcpStream,
    conduct: Conduct,
    heard: &Mutex<Vec<(String, String)>>,
) -> std::io::Result<()> {
    let (mut reader, mut head) = (BufReader::new(client.try_clone()?), String::new());
    while !head.ends_with("\r\n\r\n") && reader.read_line(&mut head)? > 0 {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    let line = head.lines().next().unwrap_or("").to_owned();
    heard.lock().unwrap().push((line, String::from_utf8_lossy(&body).into()));

    let port = match conduct {
        Conduct::Answer(status) => {
            return write!(
                client,
                "HTTP/1.1 {status} So\r\nconnection: close\r\ncontent-length: 0\r\n\r\n"
            );
        }
        Conduct::Relay(port) | Conduct::Cut(port) => port,
    };
    let mut server = TcpStream::connect(("127.0.0.1", port))?;
    server.write_all(head.replace("\r\n\r\n", "\r\nconnection: close\r\n\r\n").as_bytes())?;
    if matches!(conduct, Conduct::Cut(_)) && body.len() > 600_000 {
        server.write_all(&body[..body.len() / 2])?;
        return client.shutdown(Shutdown::Both);
    }
    server.write_all(&body)?;
    std::io::copy(&mut server, &mut client).map(drop)
}
