//! One open device. wgpu reports a failure some time after the call that caused it, so the first
//! is kept until the next wait.

use std::num::NonZeroU64;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytesize::ByteSize;
use pollster::block_on;
use wgpu::{
    BindGroup, BindGroupLayout, Buffer, BufferUsages, CommandEncoder, ComputePipeline, DeviceType,
    SubmissionIndex,
};

use super::program::Kernel;
use crate::GpuError;

/// A submission takes milliseconds, or seconds on a busy software device.
const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) struct Link {
    /// The adapter's, with its API.
    pub(crate) name: String,
    device: wgpu::Device,
    queue: wgpu::Queue,
    failure: Arc<OnceLock<GpuError>>,
}

impl Link {
    /// The strongest adapter. One that is software on the CPU counts only if `any` will do.
    pub(crate) fn open(any: bool) -> Result<Self, GpuError> {
        let plain = wgpu::InstanceDescriptor {
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let instance = wgpu::Instance::new(plain.with_env());
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = block_on(instance.request_adapter(&options)).or(Err(GpuError::Absent))?;
        let wgpu::AdapterInfo { name, backend, device_type, .. } = adapter.get_info();
        if device_type == DeviceType::Cpu && !any {
            return Err(GpuError::Absent);
        }
        let wish =
            wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = block_on(adapter.request_device(&wish))
            .map_err(|error| GpuError::Failed(error.to_string()))?;

        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&failure), Arc::clone(&failure));
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => GpuError::OutOfMemory,
                other => GpuError::Failed(other.to_string()),
            });
        }));
        device.set_device_lost_callback(move |reason, message| {
            on_loss.get_or_init(|| GpuError::Lost(format!("{reason:?} {message}").trim().into()));
        });
        Ok(Self { name: format!("{name} through {backend:?}"), device, queue, failure })
    }

    /// Loses the device, as a reset of its driver would.
    pub(crate) fn unplug(&self) {
        self.device.destroy();
    }

    /// The first failure so far.
    pub(super) fn check(&self) -> Result<(), GpuError> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Zeros for the kernels to work in.
    pub(super) fn storage(&self, words: usize) -> Result<Buffer, GpuError> {
        let (needed, most) =
            (4 * words as u64, self.device.limits().max_storage_buffer_binding_size);
        if needed > most {
            return Err(GpuError::TooLarge { needed: ByteSize(needed), most: ByteSize(most) });
        }
        self.buffer(words, BufferUsages::STORAGE | BufferUsages::COPY_SRC)
    }

    pub(super) fn buffer(&self, words: usize, usage: BufferUsages) -> Result<Buffer, GpuError> {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 4 * words as u64,
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        self.check().map(|()| buffer)
    }

    /// Binds so many words of `input`, from an offset that each step gives, and then the `others`.
    pub(super) fn bind(
        &self,
        (input, words): (&Buffer, usize),
        others: &[&Buffer],
    ) -> (BindGroupLayout, BindGroup) {
        let slot = |binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: binding == 0 },
                has_dynamic_offset: binding == 0,
                min_binding_size: None,
            },
            count: None,
        };
        let entries = &(0..=others.len() as u32).map(slot).collect::<Vec<_>>();
        let layout = (self.device)
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });

        let size = NonZeroU64::new(4 * words as u64);
        let input = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            size,
            ..input.as_entire_buffer_binding()
        });
        let resources = [input].into_iter().chain(others.iter().map(|it| it.as_entire_binding()));
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries = &(0..).zip(resources).map(entry).collect::<Vec<_>>();
        let group = wgpu::BindGroupDescriptor { label: None, layout: &layout, entries };
        let group = self.device.create_bind_group(&group);
        (layout, group)
    }

    /// Each of the `kernels` of `source`, with its workgroups.
    pub(super) fn compile(
        &self,
        source: &str,
        bindings: &BindGroupLayout,
        kernels: &[Kernel],
    ) -> Vec<(ComputePipeline, [u32; 2])> {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module =
            &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(bindings)],
            ..Default::default()
        });
        let compile = |&Kernel { name, layer, workgroups }| {
            let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(name),
                layout: Some(&layout),
                module,
                entry_point: Some(name),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &[("LAYER", layer as f64)],
                    zero_initialize_workgroup_memory: false,
                },
                cache: None,
            });
            (pipeline, workgroups)
        };
        kernels.iter().map(compile).collect()
    }

    /// Puts `words` at the start of `buffer`, before the next submission runs.
    pub(super) fn write(&self, buffer: &Buffer, words: &[u32]) {
        self.queue.write_buffer(buffer, 0, bytemuck::must_cast_slice(words));
    }

    pub(super) fn submit(
        &self,
        record: impl FnOnce(&mut CommandEncoder),
    ) -> Result<SubmissionIndex, GpuError> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        let submission = self.queue.submit([encoder.finish()]);
        self.check()?;
        submission.ok_or_else(|| GpuError::Lost("it takes no more work".into()))
    }

    pub(super) fn wait(&self, submission: SubmissionIndex) -> Result<(), GpuError> {
        let until =
            wgpu::PollType::Wait { submission_index: Some(submission), timeout: Some(PATIENCE) };
        // wgpu panics if the device is lost during the wait.
        let waited = catch_unwind(AssertUnwindSafe(|| self.device.poll(until)));
        self.check()?;
        let waited = waited.map_err(|_| GpuError::Lost("during a step".into()))?;
        waited.map(drop).map_err(|error| GpuError::Lost(error.to_string()))
    }
}
