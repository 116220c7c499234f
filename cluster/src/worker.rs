//! A node's side: one task of a job array.

use std::time::Instant;

use serde::de::DeserializeOwned;

use crate::{Error, Output, Spool};

/// Has `perform` do each unit of one task of the array with this name, and leaves a file for each.
/// A unit that fails, or is of another version, gets a file that says why.
///
/// Returns how many did so. Units that are done or no longer wanted are passed over.
pub fn serve<U: DeserializeOwned>(
    spool: &Spool,
    (array, task): (&str, usize),
    mut perform: impl FnMut(U) -> Result<Output, String>,
) -> Result<usize, Error> {
    let units =
        spool.array()?.filter(|it| it.name == array).and_then(|it| it.tasks.into_iter().nth(task));
    let mut failures = 0;
    for name in units.unwrap_or_default() {
        let Some(unit) = spool.description(&name)? else { continue };
        let started = Instant::now();
        let result = unit.and_then(&mut perform).inspect_err(|cause| tracing::error!("{cause}"));
        failures += usize::from(result.is_err());
        spool.put_result(
            &name,
            &result.map(|it| Output { seconds: started.elapsed().as_secs_f64(), ..it }),
        )?;
    }
    Ok(failures)
}
