//! Plays through a PulseAudio or PipeWire server. This speaks their protocol, and so needs no library.

use std::error::Error;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::Instant;

use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{ChannelMap, PlaybackStreamParams, SampleFormat, SampleSpec};
use pulseaudio::{AsPlaybackSource, Client};

use super::{Fill, POLL, Report, Shared};
use crate::viewer::sound::Stereo;

/// How far the stream is filled ahead of what is heard. A seek is heard this much later.
const LATENCY_SECONDS: f64 = 0.07;

pub(super) fn play(sample_rate: u32, mut fill: Fill, shared: &Arc<Shared>) -> Result<(), Box<dyn Error>> {
    let bytes_per_second = f64::from(sample_rate) * size_of::<Stereo>() as f64;
    let settings = PlaybackStreamParams {
        sample_spec: SampleSpec { format: SampleFormat::S16Le, channels: 2, sample_rate },
        channel_map: ChannelMap::stereo(),
        buffer_attr: BufferAttr {
            target_length: (LATENCY_SECONDS * bytes_per_second) as u32 / 4 * 4,
            ..BufferAttr::default()
        },
        flags: StreamFlags { adjust_latency: true, ..StreamFlags::default() },
        ..PlaybackStreamParams::default()
    };
    let source = move |bytes: &mut [u8]| {
        let mut block = vec![[0; 2]; bytes.len() / size_of::<Stereo>()];
        fill(&mut block, sample_rate);
        for (bytes, sample) in bytes.as_chunks_mut().0.iter_mut().zip(block.as_flattened()) {
            *bytes = sample.to_le_bytes();
        }
        size_of_val(&block[..])
    };
    let socket =
        UnixStream::connect(pulseaudio::socket_path_from_env().ok_or("no PulseAudio or PipeWire server is running")?)?;
    // A server that needs no cookie still drops a client whose cookie has another length.
    let cookie = pulseaudio::cookie_path_from_env().and_then(|file| std::fs::read(file).ok()).unwrap_or(vec![0; 256]);
    let client = Client::new_unix(c"flyrail", socket.try_clone()?, Some(cookie))?;
    let played = pollster::block_on(async {
        let stream = client.create_playback_stream(settings, source.as_playback_source()).await?;
        while shared.is_open() {
            let timing = stream.timing_info().await?;
            if timing.playing {
                shared.note(Report {
                    heard: timing.read_offset as f64 / bytes_per_second - timing.sink_usec as f64 / 1e6,
                    sent: timing.write_offset as f64 / bytes_per_second,
                    at: Instant::now(),
                });
            }
            std::thread::sleep(POLL);
        }
        Ok(())
    });
    // The client's own thread ends only when its connection does.
    _ = socket.shutdown(Shutdown::Both);
    played
}
