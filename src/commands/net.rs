//! `yonabe net`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde_json::json;
use yonabe_engine::{Net, NetFormat, Position, Scale, Weights};
use yonabe_records::NetId;
use yonabe_stage::files::write_new;

use crate::output::console::say;

/// Look at a net file, or write it in another format
#[derive(Debug, clap::Subcommand)]
pub enum Args {
    /// Say what a net file holds
    Info {
        /// A net: ours, an nn.bin or a flat p256
        file: PathBuf,
        /// Print JSON alone
        #[arg(long)]
        json: bool,
    },
    /// Write a net in another format
    Convert {
        /// A net: ours, an nn.bin or a flat p256
        input: PathBuf,
        /// The file to write, which must not exist
        output: PathBuf,
        /// The format to write [default: yonabe for a foreign file; for ours, the shape's foreign format]
        #[arg(long, value_enum, value_name = "FORMAT")]
        to: Option<Format>,
        /// The FV_SCALE that the input needs, which an nn.bin does not record [default: 16]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=128))]
        fv_scale: Option<u16>,
    },
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Format {
    /// Ours
    Yonabe,
    /// YaneuraOu's nn.bin
    #[value(alias = "nn.bin")]
    Yaneuraou,
    /// The flat p256 file
    #[value(alias = "p256")]
    Flat,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match args {
        Args::Info { file, json } => info(&file, json),
        Args::Convert { input, output, to, fv_scale } => convert(&input, &output, to, fv_scale),
    }
}

fn open(path: &Path) -> anyhow::Result<(Net, NetFormat, Vec<u8>)> {
    let net = Net::load(path)?;
    let file = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let format = NetFormat::of(&file).with_context(|| format!("{} has changed", path.display()))?;
    Ok((net, format, file))
}

fn info(path: &Path, json: bool) -> anyhow::Result<()> {
    let (net, format, file) = open(path)?;
    let (shape, Scale { times, over }) = (net.shape(), net.scale());
    let (id, bytes, start) = (NetId::of(&file), file.len(), net.evaluate(&Position::start()).get());
    if json {
        let (format, shape, scale) = (format.to_string(), shape.to_string(), [times, over]);
        let report = json!({ "format": format, "shape": shape, "scale": scale, "bytes": bytes, "sha256": id, "start_eval": start });
        say!("{report}");
    } else {
        say!("Format   {format}\nShape    {shape}\nScale    {times}/{over}\nBytes    {bytes}");
        say!("SHA-256  {id}\nStart    {start:+} for Black");
    }
    Ok(())
}

fn convert(
    input: &Path,
    output: &Path,
    to: Option<Format>,
    fv_scale: Option<u16>,
) -> anyhow::Result<()> {
    let (mut net, from, _) = open(input)?;
    if let Some(over) = fv_scale {
        net = Net::from_weights(Weights { scale: Scale { times: 1, over }, ..net.weights() })?;
    }
    let format = match to {
        Some(Format::Yonabe) => NetFormat::Yonabe,
        Some(Format::Yaneuraou) => NetFormat::YaneuraOu,
        Some(Format::Flat) => NetFormat::Flat,
        None if from == NetFormat::Yonabe => NetFormat::foreign(net.shape()),
        None => NetFormat::Yonabe,
    };
    ensure!(!output.exists(), "{} is there already; choose another name", output.display());
    write_new(&std::path::absolute(output)?, &net.export(format)?)?;
    say!("Wrote {} as {format}.", output.display());
    if format == NetFormat::YaneuraOu {
        say!("Set FV_SCALE to {} in YaneuraOu.", net.scale().over);
    }
    Ok(())
}
