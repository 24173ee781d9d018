//! Chooses a graphics adapter. One card may be offered through several drivers, and any of them may be broken, so each
//! is tried in turn until one works.

use wgpu::{AdapterInfo, DeviceType, Instance, InstanceDescriptor, PowerPreference, Surface};

use super::gpu::{Gpu, GpuError, NoAdapter};

/// Calls `start` with one adapter after another, from the best down, and returns its first success.
///
/// The adapters are those that can draw on the surface that `make_surface` gives, if it gives one. Those in `failed`
/// come last.
pub fn first_that_starts<T>(
    describe: impl Fn() -> InstanceDescriptor,
    make_surface: impl Fn(&Instance) -> Result<Option<Surface<'static>>, NoAdapter>,
    failed: &[AdapterInfo],
    start: impl Fn(Gpu, Option<&Surface<'_>>) -> Result<T, NoAdapter>,
) -> Result<(T, Option<Surface<'static>>), GpuError> {
    let saves_power = PowerPreference::from_env() == Some(PowerPreference::LowPower);
    let try_with = |backends| {
        let flags = wgpu::InstanceFlags::empty();
        let instance = Instance::new(InstanceDescriptor { backends, flags, ..describe() }.with_env());
        let surface = make_surface(&instance)?;
        let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        adapters.retain(|adapter| surface.as_ref().is_none_or(|surface| adapter.is_surface_supported(surface)));
        adapters.sort_by_cached_key(|adapter| {
            let info = adapter.get_info();
            (failed.contains(&info), rank(info.device_type, saves_power))
        });
        let attempts = adapters.into_iter().map(|adapter| {
            let AdapterInfo { name, backend, .. } = adapter.get_info();
            let named = |cause| NoAdapter::Named { name: format!("{name} with {backend}"), cause: Box::new(cause) };
            Gpu::open(adapter).and_then(|gpu| start(gpu, surface.as_ref())).map_err(named)
        });
        Ok((first_success(attempts)?, surface))
    };
    // OpenGL is slow to start, so it is tried only when all else has failed.
    Ok(first_success([wgpu::Backends::PRIMARY, wgpu::Backends::GL].into_iter().map(try_with))?)
}

/// Like [`first_that_starts`], for drawing pictures that no window shows.
pub fn first_without_window<T>(start: impl Fn(Gpu) -> Result<T, NoAdapter>) -> Result<T, GpuError> {
    let describe = InstanceDescriptor::new_without_display_handle;
    Ok(first_that_starts(describe, |_| Ok(None), &[], |gpu, _| start(gpu))?.0)
}

/// Lower is better.
fn rank(kind: DeviceType, saves_power: bool) -> u8 {
    match kind {
        DeviceType::DiscreteGpu => u8::from(saves_power),
        DeviceType::IntegratedGpu => u8::from(!saves_power),
        DeviceType::Other => 2,
        DeviceType::VirtualGpu => 3,
        DeviceType::Cpu => 4,
    }
}

/// Makes no attempt after the first that succeeds. If none does, this returns the first real failure, which is that of
/// the best adapter.
fn first_success<T>(attempts: impl Iterator<Item = Result<T, NoAdapter>>) -> Result<T, NoAdapter> {
    let mut cause = NoAdapter::NoDriver;
    for attempt in attempts {
        match attempt {
            Ok(started) => return Ok(started),
            Err(failure) if matches!(cause, NoAdapter::NoDriver) => cause = failure,
            Err(_) => {}
        }
    }
    Err(cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_leads_to_the_next_attempt_and_a_success_ends_them() {
        let fails = |cause: &str| Err(NoAdapter::NotStarted(cause.to_owned()));
        let mut attempts = [fails("no compiler"), Ok(1), Ok(2)].into_iter();
        assert_eq!(first_success(attempts.by_ref()).ok(), Some(1));
        assert_eq!(attempts.len(), 1);
        let attempts = [Err(NoAdapter::NoDriver), fails("no compiler"), fails("no memory")];
        assert_eq!(first_success(attempts.into_iter()).unwrap_err().to_string(), "no compiler");
    }

    #[test]
    fn an_adapter_that_cannot_compile_a_shader_is_refused_by_name() {
        let start = |gpu: Gpu| {
            gpu.shader("no shader");
            gpu.check_started()
        };
        let message = first_without_window(start).unwrap_err().to_string();
        let name = first_without_window(|gpu| Ok(gpu.adapter.get_info().name)).unwrap();
        assert!(message.contains(&name), "{message}");
        assert!(message.contains("failed: Validation Error"), "{message}");
    }
}
