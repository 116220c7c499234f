//! Which of a run's labels and games are exported.

use std::num::NonZeroU64;

use yonabe_records::{EvaluatorId, Example, GameRecord};
use yonabe_storage::{Catalogue, ShardEntry, ShardKind, ShardSource};

/// A game, with the names of Black and White.
pub type NamedGame = (GameRecord, [String; 2]);

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "What to write")]
pub struct Selection {
    /// Only this generation's
    #[arg(long, value_name = "N")]
    generation: Option<u32>,
    /// Only those from this source
    #[arg(long, value_enum, value_name = "SOURCE")]
    only: Option<Source>,
    /// Only labels that have their game's result [default: for psv and hcpe]
    #[arg(long)]
    played: bool,
    /// Labels with no result too. Other programs read those of a psv or hcpe file as draws
    #[arg(long, conflicts_with = "played")]
    all_labels: bool,
    /// No more than this many, the oldest first
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroU64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Source {
    Selfplay,
    Matches,
    Imported,
}

impl Selection {
    /// Hands over the labels a shard at a time. Counts them, and those that were left out only
    /// because the format `needs_results`.
    pub fn labels(
        &self,
        catalogue: &Catalogue,
        needs_results: bool,
        mut take: impl FnMut(&[Example]) -> anyhow::Result<()>,
    ) -> anyhow::Result<(u64, u64)> {
        let (mut count, mut left_out, shards) = (0, 0, catalogue.all_shards()?);
        let takes_all = self.all_labels || !(self.played || needs_results);
        for entry in
            shards.iter().filter(|it| it.kind == ShardKind::Labels && self.has(it, it.generation))
        {
            let Some(room) = self.room(count) else { break };
            let shard = catalogue.store().shard(entry.id)?;
            let is_wanted = |example: &Example| {
                let is_wanted = takes_all || example.result.is_some();
                left_out += u64::from(!is_wanted && !self.played);
                is_wanted
            };
            let examples = shard.records.iter().filter_map(|record| shard.example(record));
            let block: Vec<_> = examples.filter(is_wanted).take(room).collect();
            take(&block)?;
            count += block.len() as u64;
        }
        Ok((count, left_out))
    }

    /// Hands over each game with its number, from 1, and counts them.
    pub fn games(
        &self,
        catalogue: &Catalogue,
        mut take: impl FnMut(u64, NamedGame) -> anyhow::Result<()>,
    ) -> anyhow::Result<u64> {
        let mut count = 0;
        for (entry, mut names) in self.shards_of_games(catalogue)? {
            let Some(room) = self.room(count) else { break };
            let games = catalogue.store().games(entry.id)?.into_iter();
            for game in games.filter(|game| !game.moves.is_empty()).take(room) {
                count += 1;
                take(count, (game, names.clone()))?;
                // A match's games come in pairs, with the colours swapped.
                names.reverse();
            }
        }
        Ok(count)
    }

    fn shards_of_games(
        &self,
        catalogue: &Catalogue,
    ) -> anyhow::Result<Vec<(ShardEntry, [String; 2])>> {
        let (generations, mut shards) = (catalogue.generations()?, Vec::new());
        for entry in catalogue.all_shards()? {
            let generation = generations.iter().find(|it| Some(it.number) == entry.generation);
            let player = generation
                .filter(|_| entry.source == ShardSource::Play)
                .map(|it| it.champion.short());
            if entry.kind != ShardKind::Match && self.has(&entry, entry.generation) {
                shards.push((entry, [(); 2].map(|()| player.clone().unwrap_or_default())));
            }
        }
        for generation in generations {
            for played in catalogue.matches(generation.number)? {
                let short =
                    |name: String| name.parse::<EvaluatorId>().map_or(name, |id| id.short());
                let names = [played.pairing.first, played.pairing.second].map(short);
                let entries = catalogue.match_shards(played.id)?.into_iter();
                shards.extend(
                    entries
                        .filter(|it| self.has(it, Some(generation.number)))
                        .map(|it| (it, names.clone())),
                );
            }
        }
        Ok(shards)
    }

    fn has(&self, entry: &ShardEntry, generation: Option<u32>) -> bool {
        let source = match (entry.kind, entry.source) {
            (ShardKind::Match, _) => Source::Matches,
            (_, ShardSource::Play) => Source::Selfplay,
            (_, ShardSource::Import | ShardSource::Review) => Source::Imported,
        };
        self.only.is_none_or(|only| only == source)
            && self.generation.is_none_or(|it| Some(it) == generation)
    }

    /// How many more are wanted after `count`, if any are.
    fn room(&self, count: u64) -> Option<usize> {
        Some(self.limit.map_or(usize::MAX, |limit| (limit.get() - count) as usize))
            .filter(|&room| room > 0)
    }
}
