//! Plays through the default device of Windows or macOS.

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use super::{Fill, POLL, Report, Shared};

/// The device plays at its own rate, whatever the sound's is.
pub(super) fn play(_sample_rate: u32, mut fill: Fill, shared: &Arc<Shared>) -> Result<(), Box<dyn Error>> {
    let device = cpal::default_host().default_output_device().ok_or("there is no sound device")?;
    let config = device.default_output_config()?.config();
    let (channels, sample_rate) = (usize::from(config.channels).max(1), config.sample_rate);
    let (for_data, for_errors) = (Arc::clone(shared), Arc::clone(shared));
    let mut block = Vec::new();
    let mut sent = 0;
    let on_data = move |out: &mut [f32], info: &cpal::OutputCallbackInfo| {
        let ahead = info.timestamp().playback.saturating_duration_since(info.timestamp().callback);
        let (heard, at) = (sent as f64 / f64::from(sample_rate) - ahead.as_secs_f64(), Instant::now());
        block.resize(out.len() / channels, [0; 2]);
        fill(&mut block, sample_rate);
        sent += block.len();
        for_data.note(Report { heard, sent: sent as f64 / f64::from(sample_rate), at });
        out.fill(0.0);
        for (out, sides) in out.chunks_mut(channels).zip(&block) {
            let [left, right] = sides.map(|sample| f32::from(sample) / 32_768.0);
            match out {
                [first, second, ..] => [*first, *second] = [left, right],
                only => only.fill(left.midpoint(right)),
            }
        }
    };
    let on_error = move |error: cpal::Error| {
        use cpal::ErrorKind::{DeviceChanged, RealtimeDenied, Xrun};
        if !matches!(error.kind(), DeviceChanged | RealtimeDenied | Xrun) {
            _ = for_errors.failure.set(error.to_string());
        }
    };
    let stream = device.build_output_stream(config, on_data, on_error, None)?;
    stream.play()?;
    while shared.is_open() {
        std::thread::sleep(POLL);
    }
    Ok(())
}
