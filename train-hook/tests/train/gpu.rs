//! Trainings on a GPU. A software device will do.

use yonabe_stage::{Cancel, Seed};
use yonabe_train_hook::{Checkpoint, Device, DeviceChoice, GpuError, Settings};

use crate::{brief, random_games, trained, try_train};

fn on(device: DeviceChoice) -> Settings {
    Settings { device, shape: Some("kp64-16".parse().unwrap()), pool: 10_000, ..brief() }
}

fn assert_near(ours: Option<f64>, theirs: Option<f64>) {
    assert!((ours.unwrap() / theirs.unwrap() - 1.0).abs() < 0.02, "{ours:?} and {theirs:?}");
}

#[test]
#[ignore = "needs a GPU, or a software Vulkan device"]
fn the_same_training_gives_the_same_loss_on_either_device_and_can_move_between_them() {
    let (data, settings) = (random_games(250, 60), [DeviceChoice::Cpu, DeviceChoice::Gpu].map(on));
    let [(cpu, cpu_files), (gpu, gpu_files)] =
        settings.each_ref().map(|it| try_train(data.job(it), None));
    let (cpu, gpu) = (cpu.unwrap(), gpu.unwrap());
    println!("held-out loss: {:?} on the CPU, {:?} on the GPU", cpu.holdout_loss, gpu.holdout_loss);
    assert_near(gpu.holdout_loss, cpu.holdout_loss);
    assert_near(gpu.loss_curve.last().map(|it| it.loss), cpu.loss_curve.last().map(|it| it.loss));

    for (settings, files) in settings.iter().zip([gpu_files, cpu_files]) {
        let (moved, later) = try_train(data.job(settings), Some(&files[files.len() - 2]));
        assert_eq!(later.len(), 1);
        assert_near(moved.unwrap().holdout_loss, cpu.holdout_loss);
    }
}

#[test]
#[ignore = "needs a GPU, or a software Vulkan device"]
fn a_lost_device_loses_nothing() {
    let (data, settings) = (random_games(250, 60), on(DeviceChoice::Gpu));
    let start = Checkpoint::random(settings.first_shape(), Seed(2));
    let device = Device::choose(&settings, &start, &data.cancel).unwrap();
    assert!(device.is_gpu());
    let unplug = |_: &Checkpoint| {
        device.unplug();
        Ok(())
    };
    let rescued = data.job(&settings).train(start, &device, unplug).unwrap();
    assert!(device.failure().is_some() && device.name() == "the CPU");

    let whole = trained(&data, &on(DeviceChoice::Cpu), 1);
    assert_eq!(rescued.positions, whole.positions);
    assert_near(rescued.holdout_loss, whole.holdout_loss);
}

#[test]
#[ignore = "needs a GPU, or a software Vulkan device"]
fn what_would_freeze_the_gpu_is_left_to_the_cpu() {
    let settings = Settings { batch: 1 << 17, ..on(DeviceChoice::Gpu) };
    let start = Checkpoint::random("kp512".parse().unwrap(), Seed(2));
    let device = Device::choose(&settings, &start, &Cancel::default()).unwrap();
    assert_eq!((device.is_gpu(), device.failure()), (false, Some(&GpuError::LongStep(32_768))));
}
