//! What the owner, or another run, has put on a site.

use std::fs;

use serde_json::Value;
use yonabe_engine::{Book, Net};
use yonabe_publish::{Backups, Release, Site};
use yonabe_records::NetId;
use yonabe_stage::files::paths_in;
use yonabe_storage::Catalogue;

use super::{id, live, net, promote, restart, run_with};
use crate::daemon::QUICK;
use crate::released::released;
use crate::support::Folder;

/// Puts a release in `www`, as another run would.
fn publish_from_elsewhere(folder: &Folder, release: &Release) {
    let backups = Backups { run: &folder.path("other"), site: "web", report: &|_, _| {} };
    Site::new(folder.path("www")).publish(release, &backups).unwrap();
}

fn backups(folder: &Folder, site: &str) -> Vec<Vec<u8>> {
    let copies = paths_in(&folder.run_dir().join("backups").join(site)).unwrap();
    copies.iter().map(|path| folder.read(path)).collect()
}

fn manifest(folder: &Folder, site: &str) -> Value {
    serde_json::from_slice(&folder.read(format!("{site}/manifest.json"))).unwrap()
}

#[test]
fn a_net_from_elsewhere_stays_until_it_is_beaten_or_the_user_says_so() {
    let with_foreign_net = |ours: Option<Vec<u8>>, theirs: Vec<u8>| {
        let folder = Folder::new();
        ours.iter().for_each(|net| folder.begin_from(net));
        folder.configure(
            "[gate]\nanchor_share = 0.0\n[[publish.targets]]\nname = 'web'\ndirectory = '../www'",
        );
        publish_from_elsewhere(&folder, &Release::new(theirs, 7).unwrap());
        folder.run(&format!("{QUICK}|--generations|1"));
        assert!(folder.has_event("a net from elsewhere"));
        folder
    };
    let folder = with_foreign_net(None, net(2));
    assert!(folder.has_event("the champion has beaten"));
    assert_eq!(live(&folder, "www"), live(&folder, "yonabe-run/site"));

    let shipped = Net::SHIPPED.to_vec();
    let folder = with_foreign_net(Some(net(1)), shipped.clone());
    assert!(folder.has_event("the champion has not beaten"));
    folder.refusal("publish");
    assert_eq!(live(&folder, "www"), Some(NetId::of(&shipped)));
    folder.run("publish --force");
    assert_eq!(live(&folder, "www"), live(&folder, "yonabe-run/site"));
}

#[test]
fn a_net_that_was_replaced_by_force_can_be_put_back() {
    let folder = run_with("directory = '../eval'\nweights = 'yonabe'");
    folder.write("eval/net.nnue", net(9));
    folder.run("publish --force");
    assert!(folder.read("eval/net.nnue") == net(0));
    folder.run(&format!("rollback {}", id(9).short()));
    assert!(folder.read("eval/net.nnue") == net(9));
}

#[test]
fn a_manifest_of_some_other_kind_is_not_overwritten() {
    let folder = run_with("directory = '../www'");
    folder.write("www/manifest.json", r#"{"name": "My web app"}"#);
    folder.refusal("publish");
    assert!(folder.has_event("is not one that yonabe can play"));
    assert_eq!(fs::read_dir(folder.path("www")).unwrap().count(), 1);
}

#[test]
fn edits_to_our_pages_scripts_styles_and_manifest_outlast_promotions() {
    let folder = run_with("directory = '../www'");
    folder.run("publish");
    let files = manifest(&folder, "www")["files"].clone();
    let style =
        files.as_array().unwrap().iter().filter_map(Value::as_str).find(|it| it.ends_with(".css"));
    let mut edits = Vec::new();
    for site in ["www", "yonabe-run/site"] {
        for name in ["index.html", "yonabe.js", style.unwrap()] {
            let path = format!("{site}/{name}");
            edits.push((path.clone(), [b"/* mine */".to_vec(), folder.read(&path)].concat()));
        }
        let mut json = manifest(&folder, site);
        json["credit"] = "me".into();
        folder.write(&format!("{site}/manifest.json"), json.to_string());
    }
    edits.iter().for_each(|(path, text)| folder.write(path, text));
    for generation in 1..=2 {
        promote(&folder);
        let log = folder.run("publish");
        assert_eq!(log.contains("index.html on web has been edited"), generation == 1, "{log}");
    }
    assert!(edits.iter().all(|(path, text)| folder.read(path) == *text));
    for site in ["www", "yonabe-run/site"] {
        assert_eq!(
            (live(&folder, site), &manifest(&folder, site)["credit"]),
            (Some(id(2)), &"me".into())
        );
    }
}

#[test]
fn the_released_page_is_upgraded_unless_it_was_edited() {
    for edit in ["", "<p>Mine</p>"] {
        let (folder, path) = (released(), "yonabe-run/site/index.html");
        let (page, module) =
            ([folder.read(path), edit.into()].concat(), folder.read("yonabe-run/site/yonabe.js"));
        folder.write(path, &page);
        folder.run("publish");
        assert_eq!(folder.read(path) == page, !edit.is_empty());
        assert_ne!(folder.read("yonabe-run/site/yonabe.js"), module);
    }
}

#[test]
fn force_acts_on_one_named_target_and_keeps_a_copy() {
    let folder = run_with(
        "directory = '../www'\n[[publish.targets]]\nname = 'eval'\ndirectory = '../eval'\nweights = 'nn.bin'",
    );
    let (app, weights) = (br#"{"name": "My web app"}"#, b"weights of another shape");
    folder.write("www/manifest.json", app);
    folder.write("eval/nn.bin", weights);
    assert!(folder.refusal("publish --force").contains("there are web, eval"));
    assert!(folder.refusal("publish --force wbe").contains("no target called wbe"));

    assert!(folder.refusal("publish --force web").contains("1 of the sites"));
    assert_eq!((live(&folder, "www"), backups(&folder, "web")), (Some(id(0)), vec![app.to_vec()]));
    assert_eq!(folder.read("eval/nn.bin"), weights);
    folder.run("publish --force eval");
    assert_eq!(backups(&folder, "eval"), [weights]);
}

#[test]
fn a_book_from_elsewhere_gives_way_only_by_force_and_never_to_the_shipped_one() {
    let folder = run_with("directory = '../www'");
    let catalogue = Catalogue::open_read_write(&folder.run_dir()).unwrap();
    let adopt =
        |book: &Book| catalogue.adopt_book(Some(catalogue.add_book(book).unwrap())).unwrap();
    let [theirs, ours] = [3, 5].map(|positions| {
        let mut book = Book::shipped();
        book.truncate(positions);
        book
    });
    let served = || {
        let file = folder
            .read(format!("www/{}", manifest(&folder, "www")["book"]["file"].as_str().unwrap()));
        String::from_utf8(file).unwrap()
    };
    publish_from_elsewhere(
        &folder,
        &Release::new(net(0), 0).unwrap().with_book(theirs.to_string().into()),
    );

    adopt(&Book::shipped());
    promote(&folder);
    assert!(restart(&folder).contains("book.db on web is from elsewhere, and stays"));
    folder.run("publish --force");
    adopt(&ours);
    folder.run("publish");
    assert_eq!((live(&folder, "www"), served()), (Some(id(1)), theirs.to_string()));
    folder.run("publish --force");
    assert_eq!(
        (served(), backups(&folder, "web")),
        (ours.to_string(), vec![theirs.to_string().into()])
    );
}
