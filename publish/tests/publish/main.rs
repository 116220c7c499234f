//! Publishing to a directory, and checking it. The other targets are tested with the daemon.

use std::fs;

use tempfile::TempDir;
use yonabe_engine::{Net, Shape};
use yonabe_publish::{Backups, Error, Manifest, Release, Site};
use yonabe_records::NetId;

fn weights(generation: u32) -> Vec<u8> {
    Net::random(Shape::KP256, generation.into()).to_bytes()
}

fn release(generation: u32) -> Release {
    Release::new(weights(generation), generation).unwrap()
}

fn publish(dir: &TempDir, release: &Release) -> Result<Manifest, Error> {
    let backups = Backups { run: dir.path(), site: "web", report: &|_, _| {} };
    Site::new(dir.path()).publish(release, &backups)
}

/// The contents of each file that has been copied.
fn backups(dir: &TempDir) -> Vec<String> {
    let copies = yonabe_stage::files::paths_in(&dir.path().join("backups/web")).unwrap();
    copies.iter().map(|path| String::from_utf8_lossy(&fs::read(path).unwrap()).into()).collect()
}

/// A site on which generation 1 is live.
fn site() -> (TempDir, Site, Manifest) {
    let dir = TempDir::new().unwrap();
    let site = Site::new(dir.path());
    let manifest = publish(&dir, &release(1)).unwrap();
    (dir, site, manifest)
}

#[test]
fn the_manifest_and_the_page_lead_to_the_weights() {
    let (dir, site, manifest) = site();
    let read = |name: &str| fs::read(dir.path().join(name)).unwrap();
    let json: serde_json::Value = serde_json::from_slice(&read("manifest.json")).unwrap();
    let (file, hash) = (json["net"]["file"].as_str().unwrap(), NetId::of(&weights(1)).to_string());
    assert!(read(file) == weights(1));
    assert!(json["net"]["id"] == hash && json["net"]["sha256"] == hash);
    assert!(json["version"] == 1 && json["net"]["shape"] == "kp256");
    for text in
        ["index.html", "yonabe.js"].into_iter().chain(manifest.files.iter().map(String::as_str))
    {
        let text = String::from_utf8(read(text)).unwrap_or_default();
        // Types are imported in comments too, by the same names.
        for link in text.split("\"./").skip(1).filter_map(|rest| rest.split('"').next()) {
            assert!(dir.path().join(link).is_file(), "{link}");
        }
    }
    assert_eq!(site.check().unwrap(), Some(manifest));
}

#[test]
fn a_site_that_was_never_published_is_sound() {
    let dir = TempDir::new().unwrap();
    assert_eq!(Site::new(dir.path().join("site")).check().unwrap(), None);
}

#[test]
fn publishing_the_live_net_again_touches_nothing() {
    let (dir, _, manifest) = site();
    let written = |name: &str| fs::metadata(dir.path().join(name)).unwrap().modified().unwrap();
    let times = || ["manifest.json", "index.html", &manifest.net.file].map(written);
    let before = times();
    assert_eq!(publish(&dir, &release(1)).unwrap(), manifest);
    assert_eq!(times(), before);
}

#[test]
fn three_earlier_nets_and_the_owners_files_stay() {
    let (dir, _, first) = site();
    fs::write(dir.path().join("mine.nnue"), "x").unwrap();
    let later = [2, 3, 4, 5].map(|number| publish(&dir, &release(number)).unwrap().net);
    let exists = |name: &str| dir.path().join(name).exists();
    assert!(!exists(&first.net.file) && exists("mine.nnue"));
    assert!(later.iter().all(|net| exists(&net.file)));

    let rolled_back = publish(&dir, &release(3)).unwrap();
    assert_eq!(rolled_back.previous, [3, 2, 0].map(|n| [later[n].file.clone()]));
}

#[test]
fn damage_is_named_by_a_check_and_mended_by_publishing() {
    let (dir, site, manifest) = site();
    let json = fs::read_to_string(dir.path().join("manifest.json")).unwrap();
    for (name, contents) in [
        (manifest.net.file.as_str(), Some("cut".to_owned())),
        (manifest.net.file.as_str(), None),
        ("index.html", None),
        (manifest.files[0].as_str(), Some(String::new())),
        (manifest.files[0].as_str(), Some("\0".repeat(4096))),
        ("manifest.json", Some("{".to_owned())),
        ("manifest.json", Some(json.replace("kp256", "p256"))),
        ("manifest.json", Some(json.replace(&manifest.net.file, "../elsewhere"))),
    ] {
        let path = dir.path().join(name);
        contents.map_or_else(|| fs::remove_file(&path), |text| fs::write(&path, text)).unwrap();
        assert!(matches!(site.check(), Err(Error::Unsound { name: named, .. }) if named == name));
        publish(&dir, &release(1)).unwrap();
        assert_eq!(site.check().unwrap().as_ref(), Some(&manifest));
    }
}

#[test]
fn a_failure_on_the_way_leaves_the_old_net_live() {
    let (dir, site, manifest) = site();
    fs::create_dir(dir.path().join(format!("{}.nnue", NetId::of(&weights(2))))).unwrap();
    assert!(publish(&dir, &release(2)).is_err());
    assert_eq!(site.check().unwrap(), Some(manifest));
}

#[test]
fn a_newer_manifest_is_refused_untouched() {
    let (dir, site, _) = site();
    fs::write(dir.path().join("manifest.json"), r#"{"version": 2}"#).unwrap();
    assert!(matches!(publish(&dir, &release(2)), Err(Error::Newer(2))));
    assert!(matches!(site.check(), Err(Error::Newer(_))));
    assert!(!dir.path().join(format!("{}.nnue", NetId::of(&weights(2)))).exists());
}

#[test]
fn the_owners_own_front_page_stays_and_the_play_page_goes_beside_it() {
    let (dir, _, _) = site();
    let ours = fs::read(dir.path().join("index.html")).unwrap();
    fs::write(dir.path().join("index.html"), "mine").unwrap();
    publish(&dir, &release(2)).unwrap();
    let read = |name| fs::read(dir.path().join(name)).unwrap();
    assert!(read("index.html") == b"mine" && read("play.html") == ours);
}

#[test]
fn a_manifest_cannot_have_the_owners_files_deleted() {
    let (dir, _, mut manifest) = site();
    fs::write(dir.path().join("mine.txt"), "x").unwrap();
    manifest.previous = vec![vec!["mine.txt".into()]; 5];
    fs::write(dir.path().join("manifest.json"), serde_json::to_vec(&manifest).unwrap()).unwrap();
    (2..7).for_each(|generation| drop(publish(&dir, &release(generation)).unwrap()));
    assert!(dir.path().join("mine.txt").exists());
}

#[test]
fn an_edited_page_keeps_the_old_version_that_it_loads_and_other_versions_are_copied() {
    let (dir, _, mut manifest) = site();
    let (used, unused) = ("yonabe-0123456789ab.worker.js", "yonabe-ba9876543210.page.css");
    for name in [used, unused] {
        fs::write(dir.path().join(name), name).unwrap();
        manifest.previous.push(vec![name.into()]);
    }
    fs::write(dir.path().join("manifest.json"), serde_json::to_vec(&manifest).unwrap()).unwrap();
    fs::write(dir.path().join("index.html"), "<script src=yonabe-0123456789ab.page.js>").unwrap();
    (2..7).for_each(|generation| drop(publish(&dir, &release(generation)).unwrap()));
    assert!(dir.path().join(used).exists() && !dir.path().join(unused).exists());
    assert_eq!(backups(&dir), [unused]);
}

#[test]
fn weights_that_the_owner_has_overwritten_are_copied_before_they_are_put_right() {
    let (dir, site, manifest) = site();
    fs::write(dir.path().join(&manifest.net.file), "my weights").unwrap();
    publish(&dir, &release(1)).unwrap();
    assert_eq!((backups(&dir), site.check().unwrap()), (vec!["my weights".into()], Some(manifest)));
}
