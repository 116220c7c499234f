//! Which device trains, and why.

use std::sync::OnceLock;

use yonabe_stage::Cancel;

use crate::loss::Loss;
use crate::net::{Backend, Cpu, Gpu, Learner, Link};
use crate::trial::{TOLERANCE, Trial};
use crate::{Checkpoint, DeviceChoice, Error, GpuError, Settings};

/// The CPU, or a GPU for as long as that works.
pub struct Device {
    gpu: Option<Gpu>,
    /// Why it was chosen.
    reason: String,
    failure: OnceLock<GpuError>,
    loss: Loss,
}

impl Device {
    /// Checks that there is a GPU, if the settings insist on one.
    pub fn check(settings: &Settings) -> Result<(), GpuError> {
        let insists = settings.device == DeviceChoice::Gpu && settings.command.is_none();
        if insists { Link::open(true).map(drop) } else { Ok(()) }
    }

    /// The device for training on from `start`. A GPU has to agree with the CPU on one batch, and
    /// unless the settings insist on it, to beat the current rayon pool.
    pub fn choose(settings: &Settings, start: &Checkpoint, cancel: &Cancel) -> Result<Self, Error> {
        let loss = Loss::new(settings);
        let cpu = |reason: String| Self { gpu: None, reason, failure: OnceLock::new(), loss };
        let link = match settings.device {
            DeviceChoice::Cpu => return Ok(cpu("train.device is \"cpu\"".into())),
            DeviceChoice::Auto => match Link::open(false) {
                Err(absent @ GpuError::Absent) => return Ok(cpu(absent.to_string())),
                link => link,
            },
            DeviceChoice::Gpu => Link::open(true),
        };
        let prove = || {
            let gpu = Gpu::new(link?, start.learner.model.layout, settings.batch, loss)?;
            let trial = Trial::new(settings, start);
            match trial.disagreement(&gpu)? {
                share if share <= TOLERANCE => cancel.check()?,
                share => return Err(GpuError::Disagrees(100.0 * share).into()),
            }
            if settings.device == DeviceChoice::Gpu {
                let reason = "train.device is \"gpu\", and it agrees with the CPU";
                return Ok(Self { gpu: Some(gpu), ..cpu(reason.into()) });
            }
            let on_gpu = trial.speed(&mut gpu.load(&start.learner))?;
            let on_cpu = trial.speed(&mut Cpu::new(&start.learner, loss))?;
            let (is_faster, reason) = compare(&gpu.link.name, on_gpu / on_cpu);
            Ok(Self { gpu: is_faster.then_some(gpu), ..cpu(reason) })
        };
        match prove() {
            Err(Error::Gpu(failure)) => Ok(Self { failure: failure.into(), ..cpu(String::new()) }),
            outcome => outcome,
        }
    }

    /// Whether a GPU is at work, which leaves the cores free.
    pub fn is_gpu(&self) -> bool {
        self.gpu().is_some()
    }

    /// "the CPU", or the GPU's name.
    pub fn name(&self) -> &str {
        self.gpu().map_or("the CPU", |gpu| &gpu.link.name)
    }

    /// Why that trains.
    pub fn reason(&self) -> String {
        self.failure().map_or_else(|| self.reason.clone(), GpuError::to_string)
    }

    /// What has made it turn from a GPU to the CPU, if anything has.
    pub fn failure(&self) -> Option<&GpuError> {
        self.failure.get()
    }

    /// Positions a second, from a moment's training on from `start`.
    pub fn speed(&self, settings: &Settings, start: &Checkpoint) -> Result<f64, Error> {
        let trial = Trial::new(settings, start);
        self.run(&start.learner, |backend| trial.speed(backend))
    }

    /// Loses the GPU as a reset of its driver would, to try what follows.
    pub fn unplug(&self) {
        self.gpu().inspect(|gpu| gpu.link.unplug());
    }

    /// Gives `work` a back end with `learner` on it. If the GPU fails, `work` begins again on the CPU.
    pub(crate) fn run<T>(
        &self,
        learner: &Learner,
        mut work: impl FnMut(&mut dyn Backend) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if let Some(gpu) = self.gpu() {
            match work(&mut gpu.load(learner)) {
                Err(Error::Gpu(failure)) => self.failure.get_or_init(|| failure),
                outcome => return outcome,
            };
        }
        work(&mut Cpu::new(learner, self.loss))
    }

    fn gpu(&self) -> Option<&Gpu> {
        self.gpu.as_ref().filter(|_| self.failure().is_none())
    }
}

/// Whether a GPU that has this `ratio` of the CPU's speed should train, and the reason.
fn compare(gpu: &str, ratio: f64) -> (bool, String) {
    match ratio > 1.0 {
        true => (true, format!("it agrees with the CPU, and is {ratio:.1} times as fast")),
        false => (false, format!("{gpu} has only {:.0}% of its speed", 100.0 * ratio)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_faster_gpu_is_taken() {
        assert_eq!(compare("Iris", 0.4), (false, "Iris has only 40% of its speed".into()));
        assert!(compare("Radeon", 12.0).0 && !compare("Radeon", f64::NAN).0);
    }
}
