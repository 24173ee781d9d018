//! The Orbit view: the path coloured by speed, its points and ticks, the frustum, and the shot in an inset.

use glam::{DVec2, DVec3};

use super::gizmo::Gizmo;
use super::overlay::{FAINT, MARGIN, Overlay, shown_points};
use super::projector::eye_view;
use super::shape::{Shape, palette};
use super::{View, split};
use crate::camera::Lens;
use crate::split::{PixelRect, PlayerView};
use crate::viewer::editor::Editor;

/// While a finding of a player's is chosen, the inset shows what they see.
pub fn inset_player(editor: &Editor) -> Option<PlayerView> {
    let index = editor.chosen_finding()?.player?;
    let split = editor.document.evaluate_split(editor.playhead.time_seconds, editor.display.screen).ok()?;
    split.views.into_iter().find(|view| view.player_index == index && view.pixels.aspect().is_some())
}

/// Where Orbit shows the shot, if it does.
pub fn inset_rect(editor: &Editor, scale: f64) -> Option<PixelRect> {
    let room = editor.view_size.size();
    let step = (room.x * 0.3 / 16.0).min(room.y * 0.4 / 9.0).floor();
    let shape = inset_player(editor).map_or(DVec2::new(16.0, 9.0), |player| player.pixels.screen().size());
    let size = (shape * step * (DVec2::new(16.0, 9.0) / shape).min_element()).round().max(DVec2::ONE);
    let corner = room - size - MARGIN * scale;
    let rect = PixelRect { x: corner.x as u32, y: corner.y as u32, width: size.x as u32, height: size.y as u32 };
    (editor.display.overlay && editor.display.inset && editor.document.has_camera() && step >= 4.0 * scale)
        .then_some(rect)
}

pub fn views(editor: &Editor, scale: f64) -> Vec<View> {
    let (mut view, projector) = eye_view(editor);
    let inset = inset_rect(editor, scale);
    if editor.display.overlay && editor.document.has_camera() {
        let taken = Vec::from_iter(inset.map(|rect| [rect.min(), rect.max()]));
        let mut overlay = Overlay::new(&mut view, projector, scale, taken);
        editor.document.other_lines().for_each(|(_, line)| overlay.faint(&line.line_points, FAINT));
        overlay.finding_stretches(editor);

        if let Some(opened) = editor.document.active() {
            let line = editor.document.line();
            if let Some(ground) = editor.document.ground() {
                overlay.stalks(opened.content.camera(), ground);
            }
            overlay.path(line);
            overlay.ticks(opened.content.camera());
            overlay.legend(line, opened.content.unit());
            overlay.avoid(Gizmo::of(editor, scale).iter().flat_map(Gizmo::places));
            overlay.points(&opened.content, &editor.selection);
        }
        if let Some(ghost) = editor.ghost() {
            overlay.ghost(ghost, editor.previewed_fix().is_some());
        }
        overlay.finding_places(editor);
        for (opened, line) in editor.document.other_lines() {
            overlay.name(&opened.name, line.line_points[line.line_points.len() / 2].position, FAINT);
        }
        let split = editor
            .display
            .players
            .then(|| editor.document.evaluate_split(editor.playhead.time_seconds, editor.display.screen));
        for player in split.into_iter().flatten().flat_map(|split| split.views) {
            let colour = palette::player(player.player_index);
            overlay.frustum(player.mode.pose(), player.lens, 44.0, colour);
            overlay.name(&player.player_id, player.mode.pose().position, colour);
        }
        if let Some(gameplay) = &editor.document.work().gameplay {
            overlay.frustum(gameplay.pose(), Lens::authored(gameplay.fov), 44.0, palette::PAPER);
            overlay.name("gameplay", gameplay.pose().position, palette::PAPER);
        }
        let (pose, fov) = editor.shot();
        // It keeps out of the way of the gizmo's handles.
        let is_at_lead = editor
            .document
            .any_path()
            .zip(editor.selection.lead())
            .is_some_and(|(path, lead)| path.world_point(lead) == pose.position);
        overlay.frustum(pose, Lens::authored(fov), if is_at_lead { 30.0 } else { 62.0 }, palette::CAMERA);
    }
    let inset = inset.map(|rect| {
        if let Some(player) = inset_player(editor) {
            let mut name = Vec::new();
            let mut inset = split::of_player(editor, &player, rect, scale, &mut name);
            inset.labels.extend(name);
            return inset;
        }
        let mut inset = View::of_shot(editor, rect, scale);
        inset.labels.extend(Shape::border(rect.min(), rect.max(), (1.5 * scale).round(), palette::CAMERA));
        inset
    });
    [view].into_iter().chain(inset).collect()
}

/// Every point that Orbit shows between two corners.
pub fn points_within(editor: &Editor, [a, b]: [DVec2; 2]) -> Vec<usize> {
    let (Some(path), projector) = (editor.document.any_path(), eye_view(editor).1) else { return Vec::new() };
    let is_within = |at: DVec3| at.truncate().cmpge(a.min(b)).all() && at.truncate().cmple(a.max(b)).all();
    (0..path.camera().point_count())
        .filter(|&index| projector.point(path.world_point(index)).is_some_and(is_within))
        .collect()
}

/// The point that Orbit draws at or near `pixel`.
pub fn point_at(editor: &Editor, pixel: DVec2, scale: f64) -> Option<usize> {
    let is_on_inset = inset_rect(editor, scale).is_some_and(|rect| rect.contains(pixel));
    let path = editor.document.path().filter(|_| editor.display.overlay && !is_on_inset)?;
    let projector = eye_view(editor).1;
    let distances = shown_points(path, &projector, None).map(|(index, at)| (at.truncate().distance(pixel), index));
    distances
        .filter(|&(distance, _)| distance <= 12.0 * scale)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, index)| index)
}
