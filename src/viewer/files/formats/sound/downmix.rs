//! The standard downmix of surround sound to stereo.
//!
//! The front channels stay as they are. The centre goes to both sides and each surround channel to its own side, all 3
//! dB down, and the bass channel is left out. Speakers beyond those of 5.1 are treated like their nearest neighbours.

use std::f32::consts::FRAC_1_SQRT_2;

use symphonia::core::audio::{Channels, Position};

/// What each channel adds to the left and to the right. `mask` names the speakers as a WAV does, and overrides those of
/// `channels` if it has as many.
pub fn gains(channels: &Channels, mask: Option<u32>) -> Vec<[f32; 2]> {
    let named =
        mask.and_then(Position::from_wave_channel_mask).filter(|named| named.iter().count() == channels.count());
    match (named, channels) {
        (Some(speakers), _) | (None, &Channels::Positioned(speakers)) => speakers.iter().map(of_speaker).collect(),
        // This is ambisonic sound, whose first channel holds the sound from all directions.
        (None, _) => (0..channels.count()).map(|nth| [f32::from(nth == 0); 2]).collect(),
    }
}

/// The speakers that a file means if it only counts its channels: 3.0, quadraphonic, 5.0, 5.1, 6.1 or 7.1.
pub fn usual_mask(channel_count: u16) -> Option<u32> {
    [0x7, 0x33, 0x37, 0x3F, 0x70F, 0x63F].get(usize::from(channel_count).checked_sub(3)?).copied()
}

fn of_speaker(speaker: Position) -> [f32; 2] {
    match speaker {
        Position::FRONT_LEFT | Position::FRONT_LEFT_CENTER | Position::FRONT_LEFT_WIDE => [1.0, 0.0],
        Position::FRONT_RIGHT | Position::FRONT_RIGHT_CENTER | Position::FRONT_RIGHT_WIDE => [0.0, 1.0],
        Position::FRONT_CENTER => [FRAC_1_SQRT_2; 2],
        Position::LFE1 | Position::LFE2 => [0.0; 2],
        Position::REAR_LEFT
        | Position::SIDE_LEFT
        | Position::TOP_FRONT_LEFT
        | Position::TOP_SIDE_LEFT
        | Position::TOP_REAR_LEFT
        | Position::BOTTOM_FRONT_LEFT => [FRAC_1_SQRT_2, 0.0],
        Position::REAR_RIGHT
        | Position::SIDE_RIGHT
        | Position::TOP_FRONT_RIGHT
        | Position::TOP_SIDE_RIGHT
        | Position::TOP_REAR_RIGHT
        | Position::BOTTOM_FRONT_RIGHT => [0.0, FRAC_1_SQRT_2],
        // The others are in the middle, behind the listener, above or below.
        _ => [0.5; 2],
    }
}
