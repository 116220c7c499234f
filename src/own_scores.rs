//! A net's games with its own scores as labels, kept in memory as a run keeps them on the disk.

use std::collections::HashMap;

use rayon::prelude::*;
use yonabe_engine::Net;
use yonabe_records::{Counts, NetId, Shard, ShardId};
use yonabe_relabel::{Champion, Pool, Settings};
use yonabe_selfplay::{Unit, play_unit};
use yonabe_stage::{Cancel, Seed, Silent};
use yonabe_train_hook::{RunError, Source, Window};

use crate::output::Meter;

const UNIT_GAMES: u32 = 50;

pub struct OwnScores {
    pub window: Window,
    files: HashMap<ShardId, Vec<u8>>,
}

impl OwnScores {
    pub fn make(net: Net, games: u32) -> anyhow::Result<Self> {
        let id = NetId::of(&net.to_bytes()).into();
        let (champion, cancel) = (&Champion { id, evaluator: net.into() }, &Cancel::default());
        let teachers = Pool::start(&Settings::anchor(), champion, cancel)?;
        let meter = Meter::new("self-play".into(), Some(games.into()), "games");
        let make = |unit: u32| {
            let games = UNIT_GAMES.min(games - unit * UNIT_GAMES);
            let unit = Unit::new(Default::default(), games, Seed(1).derive("unit", unit.into()));
            let shard = play_unit(&unit, &champion.evaluator, id, &meter, cancel)?;
            let shard = teachers.label(&shard, &Silent, cancel)?.0;
            let file = shard.encode();
            let id = ShardId::of(&file);
            anyhow::Ok((Source { id, counts: Counts::of(&shard) }, (id, file)))
        };
        let units = (0..games.div_ceil(UNIT_GAMES)).into_par_iter();
        let (fresh, files) = units.map(make).collect::<Result<_, _>>()?;
        Ok(Self { window: Window { fresh, older: Vec::new() }, files })
    }

    pub fn read(&self, id: ShardId) -> Result<Shard, RunError> {
        Ok(Shard::decode(&self.files[&id])?)
    }
}
