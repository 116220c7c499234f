//! Publishing to a directory, and checking it.

use std::fs;

use tempfile::TempDir;
use yonabe_engine::{Net, Shape};
use yonabe_publish::{Error, Manifest, Site};
use yonabe_storage::NetId;

fn weights(generation: u32) -> Vec<u8> {
    Net::random(Shape::Kp256, generation.into()).to_bytes()
}

/// A site on which generation 1 is live.
fn site() -> (TempDir, Site, Manifest) {
    let dir = TempDir::new().unwrap();
    let site = Site::new(dir.path());
    let manifest = site.publish(&weights(1), 1).unwrap();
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
    assert!(String::from_utf8(read("index.html")).unwrap().contains(&format!("href=\"{file}\"")));
    assert_eq!(site.check().unwrap(), Some(manifest));
}

#[test]
fn a_site_that_was_never_published_is_sound() {
    let dir = TempDir::new().unwrap();
    assert_eq!(Site::new(dir.path().join("site")).check().unwrap(), None);
}

#[test]
fn publishing_the_live_net_again_touches_nothing() {
    let (dir, site, manifest) = site();
    let written = |name: &str| fs::metadata(dir.path().join(name)).unwrap().modified().unwrap();
    let times = || ["manifest.json", "index.html", &manifest.net.file].map(written);
    let before = times();
    assert_eq!(site.publish(&weights(1), 1).unwrap(), manifest);
    assert_eq!(times(), before);
}

#[test]
fn three_earlier_nets_and_the_owners_files_stay() {
    let (dir, site, first) = site();
    fs::write(dir.path().join("mine.nnue"), "x").unwrap();
    let later = [2, 3, 4, 5].map(|number| site.publish(&weights(number), number).unwrap().net);
    let exists = |name: &str| dir.path().join(name).exists();
    assert!(!exists(&first.net.file) && exists("mine.nnue"));
    assert!(later.iter().all(|net| exists(&net.file)));

    let rolled_back = site.publish(&weights(3), 3).unwrap();
    assert_eq!(rolled_back.previous, [later[3].id, later[2].id, later[0].id]);
}

#[test]
fn damage_is_named_by_a_check_and_mended_by_publishing() {
    let (dir, site, manifest) = site();
    let json = fs::read_to_string(dir.path().join("manifest.json")).unwrap();
    for (name, contents) in [
        (manifest.net.file.as_str(), Some("cut".to_owned())),
        (manifest.net.file.as_str(), None),
        ("index.html", None),
        ("manifest.json", Some("{".to_owned())),
        ("manifest.json", Some(json.replace("kp256", "p256"))),
        ("manifest.json", Some(json.replace(&manifest.net.file, "../elsewhere"))),
    ] {
        let path = dir.path().join(name);
        contents.map_or_else(|| fs::remove_file(&path), |text| fs::write(&path, text)).unwrap();
        assert!(matches!(site.check(), Err(Error::Unsound { path: named, .. }) if named == path));
        site.publish(&weights(1), 1).unwrap();
        assert_eq!(site.check().unwrap().as_ref(), Some(&manifest));
    }
}

#[test]
fn a_failure_on_the_way_leaves_the_old_net_live() {
    let (dir, site, manifest) = site();
    assert!(site.publish(b"not a net", 2).is_err());
    fs::create_dir(dir.path().join(format!("{}.nnue", NetId::of(&weights(2))))).unwrap();
    assert!(site.publish(&weights(2), 2).is_err());
    assert_eq!(site.check().unwrap(), Some(manifest));
}

#[test]
fn a_newer_manifest_is_refused_untouched() {
    let (dir, site, _) = site();
    fs::write(dir.path().join("manifest.json"), r#"{"version": 2}"#).unwrap();
    assert!(matches!(site.publish(&weights(2), 2), Err(Error::Newer { found: 2, .. })));
    assert!(matches!(site.check(), Err(Error::Newer { .. })));
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 3);
}
