//! The back end on a GPU, through wgpu: Vulkan, Metal or DX12.
//!
//! It takes in packed positions and their threats, and does all the rest. `program` lays out the GPU's memory and lists the
//! kernels of a step, which are in the `.wgsl` files, and `link` is the device itself.

mod batch;
mod link;
mod program;
mod tables;

use wgpu::{BindGroup, Buffer, BufferUsages, ComputePipeline, SubmissionIndex};

pub(crate) use self::batch::Batches;
pub(crate) use self::link::Link;
use self::program::Program;
use super::{Backend, Layout, Learner, Model, Rates};
use crate::data::Sample;
use crate::loss::Loss;
use crate::{Error, GpuError};

/// The work of a step goes by its positions times the net's width. A step of more than this could
/// hold a small GPU, and so the desktop, for a tenth of a second.
const LARGEST_STEP: usize = 1 << 24;
/// Steps are submitted together, which saves the driver's time, up to this much work and this many.
const SUBMISSION: (usize, usize) = (1 << 22, 8);

/// A device with the kernels and the memory for one shape and batch size.
pub(crate) struct Gpu {
    pub(crate) link: Link,
    program: Program,
    /// Each with its workgroups.
    kernels: Vec<(ComputePipeline, [u32; 2])>,
    bindings: BindGroup,
    steps_a_submission: usize,
    batches: Buffer,
    /// The weights, and the two moments.
    state: [Buffer; 3],
    scratch: Buffer,
}

impl Gpu {
    pub(crate) fn new(
        link: Link,
        layout: Layout,
        batch: usize,
        loss: Loss,
    ) -> Result<Self, GpuError> {
        let work = batch * layout.shape.width();
        if work > LARGEST_STEP {
            return Err(GpuError::LongStep(LARGEST_STEP / layout.shape.width()));
        }
        let steps_a_submission = (SUBMISSION.0 / work).clamp(1, SUBMISSION.1);
        let program = Program::new(layout, batch, loss);
        let storage = |words| link.storage(words);
        let batches = storage(steps_a_submission * Batches::words_in_each(layout.shape, batch))?;
        let state = [storage(layout.len())?, storage(layout.len())?, storage(layout.len())?];
        let scratch = storage(program.scratch_words)?;
        let (counts, index) = (storage(program.rows() + 1)?, storage(program.index_words)?);
        link.write(&index, &tables::tables(layout.shape).map(|(_, table)| table).concat());

        let [weights, means, squares] = &state;
        let (bind_layout, bindings) = link.bind(
            (&batches, Batches::words_in_each(layout.shape, batch)),
            &[weights, means, squares, &scratch, &counts, &index],
        );
        let kernels = link.compile(&program.source(), &bind_layout, &program.kernels());
        link.check()?;
        Ok(Self { link, program, kernels, bindings, steps_a_submission, batches, state, scratch })
    }

    /// Puts `learner` on the device, in place of any other.
    pub(crate) fn load(&self, learner: &Learner) -> impl Backend {
        for (buffer, part) in self.state.iter().zip(learner.parts()) {
            self.link.write(buffer, bytemuck::must_cast_slice(part));
        }
        self.clear_losses();
        let batches = Batches::new(self.program.layout.shape, self.program.batch);
        Loaded { gpu: self, batches, running: None, steps: learner.moments.steps }
    }

    fn clear_losses(&self) {
        self.link.write(&self.scratch, &vec![0; self.program.batch]);
    }
}

struct Loaded<'a> {
    gpu: &'a Gpu,
    /// The steps that have yet to be submitted.
    batches: Batches,
    running: Option<SubmissionIndex>,
    steps: u32,
}

impl Loaded<'_> {
    /// Queues the waiting steps behind those that are running, and waits for the latter. So the GPU
    /// always has work, and never more than two submissions of it.
    fn submit(&mut self) -> Result<(), Error> {
        let Gpu { link, kernels, bindings, batches, .. } = self.gpu;
        link.write(batches, &self.batches.words);
        let submitted = link.submit(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for offset in self.batches.offsets() {
                pass.set_bind_group(0, bindings, &[offset]);
                for (kernel, [across, down]) in kernels {
                    pass.set_pipeline(kernel);
                    pass.dispatch_workgroups(*across, *down, 1);
                }
            }
        })?;
        self.batches.words.clear();
        Ok(self.running.replace(submitted).map_or(Ok(()), |earlier| link.wait(earlier))?)
    }

    fn read(&self, buffer: &Buffer, floats: &mut [f32]) -> Result<(), GpuError> {
        let link = &self.gpu.link;
        let copy = link.buffer(floats.len(), BufferUsages::MAP_READ)?;
        let copied = link.submit(|encoder| {
            encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, copy.size());
            // A mapping that fails leaves no view, which is reported below.
            encoder.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., drop);
        })?;
        link.wait(copied)?;
        let view = copy.get_mapped_range(..).map_err(|error| GpuError::Lost(error.to_string()))?;
        bytemuck::must_cast_slice_mut(floats).copy_from_slice(&view);
        Ok(())
    }
}

impl Backend for Loaded<'_> {
    fn step(&mut self, batch: &[Sample], rates: Rates) -> Result<(), Error> {
        self.steps = self.steps.saturating_add(1);
        self.batches.push(batch, rates, self.steps)?;
        if self.batches.offsets().len() == self.gpu.steps_a_submission {
            self.submit()
        } else {
            Ok(())
        }
    }

    fn take_loss(&mut self) -> Result<f64, Error> {
        self.submit()?;
        let mut losses = vec![0.0; self.gpu.program.batch];
        self.read(&self.gpu.scratch, &mut losses)?;
        self.gpu.clear_losses();
        Ok(losses.into_iter().map(f64::from).sum())
    }

    fn learner(&mut self) -> Result<Learner, Error> {
        self.submit()?;
        let mut learner = Learner::from(Model::zeroed(self.gpu.program.layout));
        learner.moments.steps = self.steps;
        for (buffer, part) in self.gpu.state.iter().zip(learner.parts_mut()) {
            self.read(buffer, part)?;
        }
        Ok(learner)
    }
}
