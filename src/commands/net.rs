//! `yonabe net`.

mod shapes;

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde_json::json;
use yonabe_engine::{Net, NetFormat, Position, Scale};
use yonabe_records::NetId;
use yonabe_stage::files::write_new;

use super::Place;
use crate::naming;
use crate::output::console::say;

/// Look at a net, write it in another format or shape, or compare shapes
#[derive(Debug, clap::Subcommand)]
pub enum Args {
    /// Say what a net file holds
    Info {
        /// A net file, `shipped`, or a net of the run
        file: PathBuf,
        /// Print JSON alone
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        place: Place,
    },
    /// Write a net in another format
    Convert {
        /// A net file, `shipped`, or a net of the run
        input: PathBuf,
        /// The file to write, which must not exist
        output: PathBuf,
        /// The format to write [default: yonabe for a foreign file; for ours, the shape's foreign format]
        #[arg(long, value_enum, value_name = "FORMAT")]
        to: Option<Format>,
        /// The FV_SCALE that the input needs, which an nn.bin does not record [default: 16]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=128))]
        fv_scale: Option<u16>,
        #[command(flatten)]
        place: Place,
    },
    Distil(shapes::Distil),
    Compare(shapes::Compare),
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
        Args::Info { file, json, place } => info(open(&file, &place)?, json),
        Args::Convert { input, output, to, fv_scale, place } => {
            convert(open(&input, &place)?, &output, to, fv_scale)
        }
        Args::Distil(args) => args.run(),
        Args::Compare(args) => args.run(),
    }
}

/// A net, and the file that it came from.
type Opened = (Net, NetFormat, Vec<u8>);

fn open(name: &Path, place: &Place) -> anyhow::Result<Opened> {
    let (net, file) = naming::net(name, &place.dir)?;
    let format = NetFormat::of(&file).with_context(|| format!("{} has changed", name.display()))?;
    Ok((net, format, file))
}

fn info((net, format, file): Opened, json: bool) -> anyhow::Result<()> {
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
    (mut net, from, _): Opened,
    output: &Path,
    to: Option<Format>,
    fv_scale: Option<u16>,
) -> anyhow::Result<()> {
    if let Some(over) = fv_scale {
        net = net.with_scale(Scale { times: 1, over })?;
    }
    let format = match to {
        Some(Format::Yonabe) => NetFormat::Yonabe,
        Some(Format::Yaneuraou) => NetFormat::YaneuraOu,
        Some(Format::Flat) => NetFormat::Flat,
        None if from == NetFormat::Yonabe => NetFormat::foreign(net.shape().with_threats(false))
            .with_context(|| {
                format!(
                    "no other program reads a {}; `yonabe net distil` gives it another shape",
                    net.shape()
                )
            })?,
        None => NetFormat::Yonabe,
    };
    ensure!(!output.exists(), "{} is there already; choose another name", output.display());
    let loses_threats = format != NetFormat::Yonabe && net.shape().has_threats();
    let net = if loses_threats { net.without_threats() } else { net };
    write_new(&std::path::absolute(output)?, &net.export(format)?)?;
    say!("Wrote {} as {format}.", output.display());
    if loses_threats {
        say!("That format has no inputs for threats, so this copy is a weaker net without them.");
    }
    if format == NetFormat::YaneuraOu {
        say!("Set FV_SCALE to {} in YaneuraOu.", net.scale().over);
    }
    Ok(())
}
