//! What there is to publish to: real servers on loopback, and one that misbehaves on cue.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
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
                         dav_methods PUT DELETE MKCOL;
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

#[derive(Clone, Debug)]
#[cfg_attr(windows, allow(dead_code))]
pub enum Conduct {
    Answer(u16),
    /// 429, and come back in this many seconds.
    RateLimit(u32),
    /// Serves a folder as Cloudflare Pages does a site with no `404.html`, and adds this to each page.
    CloudflarePages(PathBuf, &'static str),
    /// Serves a folder as S3 does to those who may not list the bucket.
    S3(PathBuf),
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
                let conduct = conduct.lock().unwrap().clone();
                let _ = serve(client, &conduct, &heard);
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
    conduct: &Conduct,
    heard: &Mutex<Vec<(String, String)>>,
) -> std::io::Result<()> {
    let (mut reader, mut head) = (BufReader::new(client.try_clone()?), String::new());
    while !head.ends_with("\r\n\r\n") && reader.read_line(&mut head)? > 0 {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    let line = head.lines().next().unwrap_or("").to_owned();
    let path = line.split([' ', '?']).nth(1).unwrap_or("/").to_owned();
    heard.lock().unwrap().push((line, String::from_utf8_lossy(&body).into()));

    let mut answer = |(status, header, body): (u16, String, Vec<u8>)| {
        let length = body.len();
        write!(
            client,
            "HTTP/1.1 {status} So\r\n{header}\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n"
        )?;
        client.write_all(&body)
    };
    let port = match *conduct {
        Conduct::Answer(status) => return answer((status, "server: test".into(), Vec::new())),
        Conduct::RateLimit(wait) => {
            return answer((429, format!("retry-after: {wait}"), Vec::new()));
        }
        Conduct::CloudflarePages(ref root, added) => return answer(pages(root, &path, added)),
        Conduct::S3(ref root) => {
            let file = std::fs::read(root.join(&path[1..]));
            let status = if file.is_ok() { 200 } else { 403 };
            return answer((status, "server: AmazonS3".into(), file.unwrap_or_default()));
        }
        Conduct::Relay(port) | Conduct::Cut(port) => port,
    };
    let mut server = TcpStream::connect(("127.0.0.1", port))?;
    server.write_all(head.replace("\r\n\r\n", "\r\nconnection: close\r\n\r\n").as_bytes())?;
    if matches!(conduct, Conduct::Cut(_)) && body.len() > 250_000 {
        server.write_all(&body[..body.len() / 2])?;
        return client.shutdown(Shutdown::Both);
    }
    server.write_all(&body)?;
    std::io::copy(&mut server, &mut client).map(drop)
}

/// A page is served without its extension, and anything that is missing is the front page.
fn pages(root: &Path, path: &str, added: &str) -> (u16, String, Vec<u8>) {
    let read = |path: &str| std::fs::read(root.join(&path[1..])).ok();
    if let Some(file) = read(path) {
        return match path.strip_suffix("index.html").or(path.strip_suffix(".html")) {
            Some(short) => (308, format!("location: {short}"), Vec::new()),
            None => (200, "content-type: application/octet-stream".into(), file),
        };
    }
    let names = [format!("{path}.html"), format!("{path}index.html"), "/index.html".into()];
    let page = names.iter().find_map(|name| String::from_utf8(read(name)?).ok());
    let status = if page.is_some() { 200 } else { 404 };
    let page = page.unwrap_or_default().replace("</body>", &format!("{added}</body>"));
    (status, "content-type: text/html; charset=utf-8".into(), page.into())
}
