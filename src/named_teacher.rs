//! Strong public nets that can be had by name. Nothing is downloaded unless it is named.

#[cfg(test)]
mod tests;

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use etcetera::BaseStrategy;
use sevenz_rust2::{ArchiveReader, Password};
use yonabe_engine::Net;
use yonabe_http::Request;
use yonabe_records::NetId;
use yonabe_stage::files::write_atomically;
use yonabe_stage::{Cancel, expand_home};

use crate::output::Meter;

/// A slow line gets this long. A stalled one is given up within a minute.
const TIMEOUT: Duration = Duration::from_secs(3 * 3600);

#[derive(Clone, Debug, PartialEq)]
struct Listing<'a> {
    name: &'a str,
    /// Whose net it is, and on what terms.
    credit: &'a str,
    url: &'a str,
    bytes: u64,
    sha256: &'a str,
    /// The net's path within the archive.
    entry: &'a str,
    fv_scale: u16,
}

const LISTINGS: [Listing; 2] = [
    Listing {
        name: "hao",
        credit: "Háo is by the tanuki- team, and its archive holds the GPL-3.0",
        url: "https://github.com/nodchip/tanuki-/releases/download/\
              tanuki-.halfkp_256x2-32-32.2023-05-08/tanuki-.halfkp_256x2-32-32.2023-05-08.7z",
        bytes: 23_966_109,
        sha256: "f16dc66c529857bf08fce8cee4f1e53a6993297644100267a6ccccd62e43dbba",
        entry: "eval/nn.bin",
        fv_scale: 20,
    },
    Listing {
        name: "suisho5",
        credit: "Suisho5 is by Tayayan, who states no terms for it",
        url: "https://github.com/yaneurao/YaneuraOu/releases/download/suisho5/Suisho5.7z",
        bytes: 24_062_512,
        sha256: "6734e3a3d28e67b9206c3442f6d10f16148138327dff811cadedfcf581f79809",
        entry: "nn.bin",
        fv_scale: 24,
    },
];

/// A listed net, and where it comes from and goes.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedTeacher<'a> {
    listing: &'a Listing<'a>,
    /// The archive, if the user has downloaded it.
    archive: Option<PathBuf>,
    /// Its place in the user's cache.
    pub path: PathBuf,
}

impl NamedTeacher<'_> {
    pub fn is_name(word: &str) -> bool {
        LISTINGS.iter().any(|it| it.name == word)
    }

    /// The net that `command` names, by its name or by the path of its archive.
    pub fn find(command: &str) -> anyhow::Result<Option<Self>> {
        let path = expand_home(command);
        let archive =
            path.extension().is_some_and(|it| it.eq_ignore_ascii_case("7z")).then_some(path);
        let listing = match &archive {
            None => LISTINGS.iter().find(|it| it.name.eq_ignore_ascii_case(command)),
            Some(path) => {
                let file = fs::metadata(path).with_context(|| format!("cannot read {command}"))?;
                Some(LISTINGS.iter().find(|it| it.bytes == file.len()).with_context(|| {
                    format!(
                        "{command} is not the whole archive of hao or of suisho5; \
                         download it again, or unpack it and name its nn.bin"
                    )
                })?)
            }
        };
        let Some(listing) = listing else { return Ok(None) };
        let cache = etcetera::choose_base_strategy()
            .context("there is no home folder to keep the teacher in")?;
        let path = cache.cache_dir().join("yonabe").join(listing.name).join("nn.bin");
        Ok(Some(Self { listing, archive, path }))
    }

    pub fn fv_scale(&self) -> u16 {
        self.listing.fv_scale
    }

    /// Puts the net in the cache, unless it is there whole.
    pub fn fetch(&self, cancel: &Cancel) -> anyhow::Result<()> {
        let Listing { name, credit, url, .. } = self.listing;
        tracing::info!("{credit}");
        if Net::load(&self.path).is_ok() {
            return Ok(());
        }
        let archive = match &self.archive {
            Some(path) => fs::read(path).with_context(|| format!("cannot read {}", path.display())),
            None => self.download(cancel),
        };
        let net = archive.and_then(|archive| self.unpack(archive)).with_context(|| {
            format!("cannot get the teacher {name} (you can download {url} yourself, and give that file as --teacher)")
        })?;
        let folder = self.path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(write_atomically(&self.path, &net)?)
    }

    fn download(&self, cancel: &Cancel) -> anyhow::Result<Vec<u8>> {
        let Listing { name, url, bytes, .. } = *self.listing;
        let meter = Meter::new(format!("downloading {name}"), Some(bytes), "bytes");
        let answer = Request { timeout: TIMEOUT, ..Request::get(url) }.send(cancel)?;
        Ok(answer.success()?.bytes(bytes, &meter)?)
    }

    fn unpack(&self, archive: Vec<u8>) -> anyhow::Result<Vec<u8>> {
        let Listing { sha256, entry, .. } = *self.listing;
        let found = NetId::of(&archive).to_string();
        ensure!(found == sha256, "the archive's SHA-256 is {found}, and should be {sha256}");
        let mut reader = ArchiveReader::new(Cursor::new(archive), Password::empty())?;
        // Archives from Windows may have backslashes, and a folder around everything.
        let mut names = reader.archive().files.iter().map(|file| file.name().to_owned());
        let name = names.find(|name| name.replace('\\', "/").ends_with(entry));
        let net =
            reader.read_file(&name.with_context(|| format!("the archive has no {entry}"))?)?;
        Net::from_bytes(&net)?;
        Ok(net)
    }
}
