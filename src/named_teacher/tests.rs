use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use sevenz_rust2::{ArchiveEntry, ArchiveWriter, EncoderMethod};
use tempfile::TempDir;
use yonabe_engine::{NetFormat, Shape, Weights};

use super::*;

fn net() -> Vec<u8> {
    Net::from_weights(Weights::zeroed(Shape::KP256)).unwrap().export(NetFormat::YaneuraOu).unwrap()
}

fn archive(method: EncoderMethod, name: &str, contents: &[u8]) -> Vec<u8> {
    let mut writer = ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    writer.set_content_methods(vec![method.into()]);
    writer.push_archive_entry(ArchiveEntry::new_file("readme.txt"), Some(&b"hello"[..])).unwrap();
    writer.push_archive_entry(ArchiveEntry::new_file(name), Some(contents)).unwrap();
    writer.finish().unwrap().into_inner()
}

fn answer(status: &str, length: usize, body: &[u8]) -> Vec<u8> {
    let head =
        format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n");
    [head.as_bytes(), body].concat()
}

/// The address of a server that gives one answer, and is then gone.
fn serve(answer: Vec<u8>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/net.7z", listener.local_addr().unwrap());
    thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        BufReader::new(&stream).lines().map(Result::unwrap).find(String::is_empty);
        // A client that has seen enough hangs up.
        let _ = stream.write_all(&answer);
    });
    url
}

/// Fetches what is `pinned` from `url`, or from a file, and gives what the cache then has.
fn fetch(
    cache: &TempDir,
    pinned: &[u8],
    url: &str,
    archive: Option<PathBuf>,
) -> Result<Vec<u8>, String> {
    let (sha256, bytes) = (&NetId::of(pinned).to_string(), pinned.len() as u64);
    let listing = &Listing { url, sha256, bytes, ..LISTINGS[0].clone() };
    let teacher = NamedTeacher { listing, archive, path: cache.path().join("hao/nn.bin") };
    teacher.fetch(&Cancel::default()).map_err(|error| format!("{error:#}"))?;
    Ok(fs::read(teacher.path).unwrap())
}

#[test]
fn a_download_follows_a_redirect_and_happens_once_unless_the_cache_is_damaged() {
    for method in [EncoderMethod::LZMA, EncoderMethod::LZMA2] {
        let (cache, pinned) = (TempDir::new().unwrap(), archive(method, "eval/nn.bin", &net()));
        let whole = || serve(answer("200 OK", pinned.len(), &pinned));
        let url = serve(answer(&format!("302 Found\r\nLocation: {}", whole()), 0, b""));
        (0..2).for_each(|_| assert!(fetch(&cache, &pinned, &url, None) == Ok(net())));
        fs::write(cache.path().join("hao/nn.bin"), &net()[..1000]).unwrap();
        assert!(fetch(&cache, &pinned, &whole(), None) == Ok(net()));
    }
}

#[test]
fn each_failure_is_named_and_leaves_nothing_in_the_cache() {
    let [sound, misnamed, no_net] =
        [("eval/nn.bin", &net()[..]), ("other", b""), ("eval/nn.bin", b"no")]
            .map(|(name, contents)| archive(EncoderMethod::LZMA2, name, contents));
    let ok = |body: &[u8]| serve(answer("200 OK", body.len(), body));
    let closed =
        format!("http://{}/", TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    for (pinned, url, cause) in [
        (&sound, closed, "error sending request"),
        (&sound, serve(answer("404 Not Found", 0, b"")), "404"),
        (&sound, serve(answer("200 OK", sound.len(), &sound[..50])), "body"),
        (&sound, ok(&sound.repeat(2)), "larger than"),
        (&sound, ok(b"<html>Sign in to the hotel's network"), "SHA-256"),
        (&misnamed, ok(&misnamed), "has no eval/nn.bin"),
        (&no_net, ok(&no_net), "not a net"),
    ] {
        let cache = TempDir::new().unwrap();
        let error = fetch(&cache, pinned, &url, None).unwrap_err();
        assert!(error.contains(cause) && error.contains("yourself"), "{error}");
        assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 0);
    }
    let cache = TempDir::new().unwrap();
    fs::write(cache.path().join("hao"), "in the way").unwrap();
    assert!(fetch(&cache, &sound, &ok(&sound), None).unwrap_err().contains("cannot create"));
}

#[test]
fn an_archive_that_was_downloaded_by_hand_needs_no_network() {
    let (cache, pinned) =
        (TempDir::new().unwrap(), archive(EncoderMethod::LZMA2, "Hao\\eval\\nn.bin", &net()));
    let path = cache.path().join("mine.7z");
    fs::write(&path, &pinned).unwrap();
    assert!(fetch(&cache, &pinned, "no address", Some(path.clone())) == Ok(net()));
    let error = NamedTeacher::find(path.to_str().unwrap()).unwrap_err().to_string();
    assert!(error.contains("not the whole archive"), "{error}");
}

#[test]
fn only_a_listed_name_is_downloaded() {
    let scale = |name| NamedTeacher::find(name).unwrap().map(|it| it.fv_scale());
    assert_eq!(
        ["hao", "Suisho5", "YaneuraOu", "./hao"].map(scale),
        [Some(20), Some(24), None, None]
    );
}
