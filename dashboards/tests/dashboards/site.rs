use yonabe_stage::files::write_atomically;

use crate::server::Server;

#[test]
fn the_site_is_served_once_it_is_there() {
    let dir = tempfile::tempdir().unwrap();
    let server = Server::start(dir.path());
    assert!(server.request("GET", "/site/").body.contains("No net has been published"));

    write_atomically(&dir.path().join("site/index.html"), b"hello").unwrap();
    write_atomically(&dir.path().join("site/play/engine.wasm"), b"code").unwrap();
    assert_eq!(server.page("/site/"), "hello");
    assert!(server.request("GET", "/site").headers.contains("location: site/"));
    let engine = server.request("GET", "/site/play/engine.wasm");
    assert!(engine.body == "code" && engine.headers.contains("application/wasm"));
}

#[test]
fn nothing_hidden_or_outside_the_site_is_served() {
    let dir = tempfile::tempdir().unwrap();
    let (private, site) = (dir.path().join("private"), dir.path().join("site"));
    for path in [&private, &site.join(".git/config")] {
        write_atomically(path, b"private").unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(&private, site.join("link")).unwrap();

    let server = Server::start(dir.path());
    let absolute = private.to_str().unwrap();
    for name in
        ["../private", "%2e%2e%2fprivate", "..%5cprivate", absolute, ".git/config", "link", "a%00"]
    {
        assert_eq!(server.request("GET", &format!("/site/{name}")).status, 404, "{name}");
    }
}
