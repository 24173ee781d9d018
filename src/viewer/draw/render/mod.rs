//! Draws a frame into a texture. The window and the `render` command both use this same renderer.

pub mod adapters;
mod batches;
mod depth_buffer;
mod effects;
mod enlarge;
mod geometry;
mod glyphs;
mod gpu;
mod groups;
mod item;
mod items;
mod level;
mod level_pipelines;
mod materials;
mod noise;
mod occlusion_culling;
mod overlay;
mod overlay_images;
mod parts;
mod picture;
mod pipelines;
pub mod shaders;
mod shades;
mod shadow;
mod sun;
mod target;
mod textures;
mod view;

use std::sync::Arc;

use super::frame::Frame;
use crate::split::PixelRect;
use crate::viewer::document::view::Quality;
use crate::viewer::world::Role;
use effects::{Canvas, Effects};
use enlarge::Enlarger;
use geometry::Geometry;
use level::Levels;
use level_pipelines::{DrawTarget, Layer};
use overlay::OverlayRenderer;
use pipelines::{Pipelines, ScenePass};
use shades::Shades;
use shadow::Shadows;
use target::Target;
use textures::Patience;
use view::VisibleView;

pub use gpu::{Gpu, GpuError, NoAdapter};
pub use picture::Picture;
pub use pipelines::{PipelineRecipe, TEXTURE, UNIFORM};
pub use target::{begin_pass, cleared};

const ALL_ROLES: [Role; 4] = [Role::Waterside, Role::Inland, Role::Skyline, Role::Ground];

pub struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    overlay: OverlayRenderer,
    shadows: Shadows,
    shades: Shades,
    levels: Levels,
    noise: wgpu::TextureView,
    geometry: Option<Geometry>,
    target: Option<Target>,
    /// This and `enlarged` are made when a scene is first drawn at a reduced size.
    enlarger: Option<Enlarger>,
    enlarged: Option<Target>,
    /// It is made when a view first has an effect.
    effects: Option<Effects>,
    /// Where the adapter cannot read the depth of `target`, the effects read that of a draft, which is drawn here.
    depth_draft: Option<Target>,
    /// Whether occlusion culling is used on levels, which it is for a software adapter. It is never used with
    /// multisampling.
    culls_hidden: bool,
    /// The number of triangles that the views of the last frame drew.
    pub triangles: usize,
}

impl Renderer {
    /// A renderer with no window, on the best adapter that can draw in `quality`.
    pub fn headless(quality: Quality) -> Result<Self, GpuError> {
        adapters::first_without_window(|gpu| Self::start(&gpu, quality))
    }

    /// Makes a renderer, and proves the adapter by compiling the scene's shaders for `quality`.
    pub fn start(gpu: &Gpu, quality: Quality) -> Result<Self, NoAdapter> {
        let renderer = Self::new(gpu);
        renderer.pipelines.scene(gpu, quality);
        gpu.check_started().map(|()| renderer)
    }

    fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            pipelines: Pipelines::new(gpu),
            overlay: OverlayRenderer::new(gpu),
            shadows: Shadows::new(gpu),
            shades: Shades::default(),
            levels: Levels::new(gpu),
            noise: noise::texture(gpu),
            geometry: None,
            target: None,
            enlarger: None,
            enlarged: None,
            effects: None,
            depth_draft: None,
            culls_hidden: gpu.is_software(),
            triangles: 0,
        }
    }

    /// Draws the part of `frame` within `region`, into a texture of that size that lasts until the next draw. It
    /// does not wait for the textures of levels, which load in the background.
    pub fn draw(&mut self, frame: &Frame, region: PixelRect) -> &wgpu::TextureView {
        &self.draw_into_target(frame, region, Patience::DrawsAtOnce).colour
    }

    /// Takes the textures that have loaded since. Returns whether the last frame should be drawn again with them.
    pub fn receive_textures(&mut self) -> bool {
        self.levels.textures.receive()
    }

    pub fn is_loading_textures(&self) -> bool {
        self.levels.textures.is_loading()
    }

    /// Draws all of `frame` quickly: its scene in draft quality, with `share` of the pixels along each side. Lines and
    /// labels keep their full size, so that they stay sharp.
    pub fn draw_rough(&mut self, frame: &Frame, share: f64) -> &wgpu::TextureView {
        let (frame, whole) = (frame.in_draft_quality(), PixelRect::whole(frame.size));
        if share >= 1.0 {
            return self.draw(&frame, whole);
        }
        let scene = frame.scene_alone(share);
        let small = self.draw_into_target(&scene, PixelRect::whole(scene.size), Patience::DrawsAtOnce).clone();
        let Self { gpu, overlay, enlarger, enlarged, .. } = self;
        let enlarger = enlarger.get_or_insert_with(|| Enlarger::new(gpu));
        let target = Target::reuse(enlarged, gpu, frame.size, Quality::Draft);
        let quads = overlay.prepare(gpu, &frame, whole);
        let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let mut pass = target.main_pass(&mut encoder);
        for (index, (view, small_view)) in frame.views.iter().zip(&scene.views).enumerate() {
            let Some(rect) = view.rect.intersection(whole) else { continue };
            confine(&mut pass, rect, rect);
            enlarger.draw(gpu, &mut pass, &small, small_view.rect, !view.marks.is_empty());
            confine(&mut pass, whole, rect);
            quads.draw_view(&mut pass, index);
        }
        confine(&mut pass, whole, whole);
        quads.draw_rest(&mut pass);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        &target.colour
    }

    fn draw_into_target(&mut self, frame: &Frame, region: PixelRect, patience: Patience) -> &Target {
        let Self { gpu, pipelines, overlay, shadows, shades, levels, noise, culls_hidden, triangles, .. } = self;
        *triangles = 0;
        let target = Target::reuse(&mut self.target, gpu, region.screen(), frame.quality);
        self.geometry.take_if(|geometry| !Arc::ptr_eq(&geometry.scene, &frame.scene));
        let geometry = self.geometry.get_or_insert_with(|| Geometry::new(gpu, &frame.scene));
        levels.update(gpu, frame);
        if patience == Patience::Waits {
            levels.load_shadow_masks(gpu, frame);
        }
        levels.bind_textures(gpu);

        let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let maps = shadows.update(gpu, &mut encoder, pipelines, geometry, levels, frame);
        let mut views_in_region: Vec<_> =
            (0..frame.views.len()).filter_map(|index| VisibleView::new((gpu, frame), index, region, &maps)).collect();
        for VisibleView { direct, .. } in &mut views_in_region {
            let share = levels.share_of_leeway(&direct.culler, direct.rect.screen().size().element_product());
            direct.culler.scale_leeway(share);
        }

        if views_in_region.iter().any(|visible| visible.mirrored.is_some()) {
            let draft_quality = pipelines.scene(gpu, Quality::Draft);
            let mut pass = target.mirror_pass(&mut encoder);
            // The mirror is not read while it is drawn, so any texture can fill its slot.
            pass.set_bind_group(1, &pipelines.textures(gpu, noise, shadows.texture(), noise), &[]);
            for (visible, mirrored) in
                views_in_region.iter().filter_map(|visible| Some((visible, visible.mirrored.as_ref()?)))
            {
                begin_view(&mut pass, gpu, pipelines, draft_quality, mirrored, visible.covers_others);
                geometry.draw(gpu, &mut pass, &mirrored.culler, &[Role::Waterside]);
            }
        }

        let cameras: Vec<_> = views_in_region.iter().map(|visible| &visible.direct).collect();
        let culls_hidden = *culls_hidden && gpu.samples(frame.quality) == 1 && frame.stray_pixels > 0.0;
        let unhidden = culls_hidden.then(|| levels.unhidden(gpu, frame, &cameras));
        levels.supply_textures((gpu, frame), &cameras, unhidden.as_deref(), patience);
        let quads = overlay.prepare(gpu, frame, region);
        let scene = pipelines.scene(gpu, frame.quality);
        let textures = pipelines.textures(gpu, noise, shadows.texture(), &target.mirror);
        let mut pass = target.main_pass(&mut encoder);
        for (order, visible) in views_in_region.iter().enumerate() {
            let VisibleView { direct: camera, effects, .. } = visible;
            let (view, culler) = (&frame.views[visible.index], &camera.culler);
            pass.set_bind_group(1, &textures, &[]);
            begin_view(&mut pass, gpu, pipelines, scene, camera, visible.covers_others);
            *triangles += geometry.draw(gpu, &mut pass, culler, &ALL_ROLES);
            let draw_target =
                DrawTarget { gpu, shared: pipelines, pass: &mut pass, layer: Layer::Solid(frame.quality) };
            *triangles += match &unhidden {
                Some(all) => levels.draw_strips(draw_target, &all[order], camera.rect),
                None => levels.draw(draw_target, culler),
            };
            pass.set_pipeline(&scene.sky);
            pass.draw(0..3, 0..1);
            pass.set_pipeline(if visible.sees_water { &scene.water } else { &scene.depths });
            pass.draw(1..4, 0..1);
            shades.draw_foot_shadows((gpu, pipelines), &mut pass, frame, view);

            let mut depth = &target.depth;
            if !gpu.reads_samples && (effects.has_contact() || effects.has_focus()) {
                drop(pass);
                let draft = Target::reuse(&mut self.depth_draft, gpu, target.size, Quality::Draft);
                pass = draft.main_pass(&mut encoder);
                pass.set_bind_group(1, &textures, &[]);
                begin_view(&mut pass, gpu, pipelines, pipelines.scene(gpu, Quality::Draft), camera, false);
                let uniform = camera.uniform_of_depth_draft();
                pass.set_bind_group(0, &pipelines.uniform(gpu, bytemuck::bytes_of(&uniform)), &[]);
                geometry.draw(gpu, &mut pass, culler, &ALL_ROLES);
                let layer = Layer::Solid(Quality::Draft);
                levels.draw(DrawTarget { gpu, shared: pipelines, pass: &mut pass, layer }, culler);
                drop(pass);
                pass = resume_view(&mut encoder, target, (gpu, pipelines), camera, &textures);
                depth = &draft.depth;
            }
            if effects.has_contact() {
                drop(pass);
                let canvas = &mut Canvas { gpu, encoder: &mut encoder, target, depth, view: effects };
                self.effects.get_or_insert_with(|| Effects::new(gpu)).shade_contacts(canvas);
                pass = resume_view(&mut encoder, target, (gpu, pipelines), camera, &textures);
            }
            let draw_target =
                DrawTarget { gpu, shared: pipelines, pass: &mut pass, layer: Layer::Blended(frame.quality) };
            *triangles += levels.draw(draw_target, culler);
            if effects.has_edges() || effects.has_focus() {
                drop(pass);
                let canvas = &mut Canvas { gpu, encoder: &mut encoder, target, depth, view: effects };
                let effects = self.effects.get_or_insert_with(|| Effects::new(gpu));
                effects.smooth_edges(canvas);
                effects.focus(canvas);
                pass = resume_view(&mut encoder, target, (gpu, pipelines), camera, &textures);
            }
            if view.fade > 0.0 {
                shades.draw_fade((gpu, pipelines), &mut pass, frame.quality);
            }
            confine(&mut pass, PixelRect::whole(target.size), visible.direct.rect);
            quads.draw_view(&mut pass, visible.index);
        }
        confine(&mut pass, PixelRect::whole(target.size), PixelRect::whole(target.size));
        quads.draw_rest(&mut pass);
        drop(pass);
        target.resolve(&mut encoder);
        gpu.queue.submit([encoder.finish()]);
        target
    }
}

fn confine(pass: &mut wgpu::RenderPass<'_>, viewport: PixelRect, scissor: PixelRect) {
    let [x, y, width, height] = viewport.to_array().map(|pixels| pixels as f32);
    pass.set_viewport(x, y, width, height, 0.0, 1.0);
    pass.set_scissor_rect(scissor.x, scissor.y, scissor.width, scissor.height);
}

/// Leaves `pass` ready to draw the scene's faces through `camera`.
fn begin_view(
    pass: &mut wgpu::RenderPass<'_>,
    gpu: &Gpu,
    pipelines: &Pipelines,
    scene: &ScenePass,
    camera: &view::GpuCamera,
    covers_others: bool,
) {
    confine(pass, camera.rect, camera.rect);
    pass.set_bind_group(0, &pipelines.uniform(gpu, bytemuck::bytes_of(&camera.uniform)), &[]);
    if camera.has_cutout || covers_others {
        pass.set_pipeline(if camera.has_cutout { pipelines.cutout(gpu, scene) } else { &scene.wipe });
        pass.draw(0..3, 0..1);
    }
    pass.set_pipeline(if camera.culler.has_cut() { pipelines.cut_surface(gpu, scene) } else { &scene.surface });
}

/// Goes on with the main pass of `target` where it was ended, in the view through `camera`.
fn resume_view<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &Target,
    (gpu, pipelines): (&Gpu, &Pipelines),
    camera: &view::GpuCamera,
    textures: &wgpu::BindGroup,
) -> wgpu::RenderPass<'a> {
    let mut pass = target.resumed_pass(encoder);
    confine(&mut pass, camera.rect, camera.rect);
    pass.set_bind_group(0, &pipelines.uniform(gpu, bytemuck::bytes_of(&camera.uniform)), &[]);
    pass.set_bind_group(1, textures, &[]);
    pass
}

#[cfg(test)]
mod tests;
