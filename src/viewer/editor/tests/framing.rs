//! Tests that a framed path is hidden by nothing that Orbit draws over it.

use super::*;
use crate::viewer::draw::frame::inset_rect;
use crate::viewer::testing::DESCENT;

#[test]
fn no_part_of_a_framed_path_is_under_the_legend_or_the_inset() {
    for text in [DESCENT, MOVE, SPL, include_str!("../../../../assets/CAMERA.SPL")] {
        for size in [Screen::new(800, 480), Screen::new(800, 300), Screen::new(520, 400), Screen::new(1400, 800)] {
            let mut editor = editor(&[text]);
            times(&mut editor, [Command::ResizeView(size), Command::Frame]);
            let source = FrameSource::of_editor(&editor);
            let labels = Frame::new(&source, 1.0).views.swap_remove(0).labels;
            let legend = labels.iter().find_map(|shape| match *shape {
                OverlayShape::Rect { min, max, .. } if max - min == DVec2::new(168.0, 56.0) => Some([min, max]),
                _ => None,
            });
            let inset = inset_rect(&source, 1.0).unwrap();
            for point in &editor.document.line().line_points {
                let pixel = (place(&editor, point.position) * DVec2::new(0.5, -0.5) + 0.5) * size.size();
                for [min, max] in [legend.unwrap(), [inset.min(), inset.max()]] {
                    assert_ne!(pixel.clamp(min, max), pixel, "in {size:?}, of {text}");
                }
            }
        }
    }
}
