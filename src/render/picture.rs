//! Frames read back into memory.

use super::{GpuError, Renderer};
use crate::frame::Frame;
use crate::split::{PixelRect, Screen};

/// A larger frame is drawn in tiles of this side, which every adapter has room for.
const TILE: u32 = 2048;

/// Opaque sRGB pixels as RGBA, in rows from the top.
#[derive(Clone, PartialEq)]
pub struct Picture {
    pub size: Screen,
    pub rgba: Vec<u8>,
}

impl Picture {
    pub fn new(size: Screen) -> Self {
        Self { size, rgba: [0, 0, 0, 255].repeat(size.width as usize * size.height as usize) }
    }

    /// Fills `rect` from `rows` that start `stride` bytes apart.
    pub fn paste(&mut self, rect: PixelRect, rows: &[u8], stride: usize) {
        let (left, length) = (rect.x as usize * 4, rect.width as usize * 4);
        let own_rows = self.rgba.chunks_exact_mut(self.size.width as usize * 4).skip(rect.y as usize);
        for (own, row) in own_rows.zip(rows.chunks(stride)).take(rect.height as usize) {
            own[left..left + length].copy_from_slice(&row[..length]);
        }
    }
}

impl Renderer {
    pub fn picture(&mut self, frame: &Frame) -> Result<Picture, GpuError> {
        // So that a picture never depends on how far the work in the background has come.
        frame.scene.levels.iter().for_each(|placed| _ = placed.level.parts());
        self.picture_in_tiles(frame, TILE)
    }

    pub(super) fn picture_in_tiles(&mut self, frame: &Frame, side: u32) -> Result<Picture, GpuError> {
        let mut picture = Picture::new(frame.size);
        for y in (0..frame.size.height).step_by(side as usize) {
            for x in (0..frame.size.width).step_by(side as usize) {
                let tile =
                    PixelRect { x, y, width: side.min(frame.size.width - x), height: side.min(frame.size.height - y) };
                self.read_tile(frame, tile, &mut picture)?;
            }
        }
        Ok(picture)
    }

    fn read_tile(&mut self, frame: &Frame, tile: PixelRect, picture: &mut Picture) -> Result<(), GpuError> {
        let texture = self.draw(frame, tile).texture().clone();
        let gpu = &self.gpu;
        let stride = (tile.width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(stride * tile.height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        gpu.queue.submit([encoder.finish()]);
        // A mapping that fails shows as an error when its range is asked for.
        buffer.map_async(wgpu::MapMode::Read, .., |_| ());
        gpu.check()?;
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| GpuError::Failed(error.to_string()))?;
        gpu.check()?;
        let rows = buffer.get_mapped_range(..).map_err(|error| GpuError::Failed(error.to_string()))?;
        picture.paste(tile, &rows, stride as usize);
        Ok(())
    }
}
