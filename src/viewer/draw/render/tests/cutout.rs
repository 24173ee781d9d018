//! Tests of two views that share the screen along a slanted line.

use super::*;
use crate::viewer::draw::frame::{CameraView, Cutout};

/// The canal has water, so this covers the reflection too. The second view overlaps the first, as it does during a
/// blend.
#[test]
fn each_side_of_a_divider_is_the_picture_of_its_own_view_alone() {
    let mut renderer = renderer();
    let mut editor = editor(&[]);
    let (point, normal) = (DVec2::new(300.0, 200.0), DVec2::new(0.8, -0.6));
    let whole = PixelRect::whole(SIZE);
    for (quality, second) in [(Quality::Draft, whole), (Quality::Full, PixelRect { x: 160, width: 480, ..whole })] {
        let frames = [2.0, 9.0].map(|time| {
            editor.apply(Command::Seek(TimelineTime(time)));
            frame(&mut editor, ViewKind::Fly, quality)
        });
        let mut views = [(0, whole, normal, second), (1, second, -normal, whole)].map(|(nth, rect, normal, within)| {
            CameraView { rect, cutout: Some(Cutout { point, normal, within }), ..frames[nth].views[0].clone() }
        });
        let mut picture_of =
            |views: &[CameraView]| renderer.picture(&Frame { views: views.into(), ..frames[0].clone() }).unwrap();
        let both = picture_of(&views);
        views.iter_mut().for_each(|view| view.cutout = None);
        let alone = [picture_of(&views[..1]), picture_of(&views[1..])];

        let mut wrong = [0; 2];
        let mut unlike = 0;
        for (at, colour) in pixels(&both) {
            let beyond = (at - point).dot(normal);
            let own = usize::from(beyond > 0.0 && second.contains(at));
            let differs = |picture: &Picture| pixel(picture, at).iter().zip(colour).any(|(a, b)| a.abs_diff(b) > 24);
            wrong[own] += usize::from(differs(&alone[own]) && beyond.abs() > 2.0);
            unlike += usize::from(differs(&alone[1 - own]));
        }
        // Of 230,400 pixels, a few differ since ripples bend the reflection across the divider.
        assert!(wrong[0].max(wrong[1]) < 600, "{quality:?}: {wrong:?}");
        assert!(unlike > 80_000, "{quality:?}: {unlike}");
    }
}
