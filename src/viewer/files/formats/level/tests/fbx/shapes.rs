//! What shows, hides and moves the vertices of an FBX.

use super::*;
use crate::viewer::world::Scenery;

#[test]
fn a_node_that_does_not_inherit_visibility_stays_while_its_parent_is_hidden() {
    let mut fbx = Fbx::default();
    let helper = fbx.node("Helper", 0, &[("Visibility", "0")]);
    let wall = fbx.node("Wall", helper, &[("Visibility Inheritance", "0")]);
    let [sign, other] = [wall, helper].map(|parent| fbx.node("Sign", parent, &[]));
    fbx.square(&[wall, sign, other]);
    assert_eq!(fbx.level().triangle_count(), 4);

    fbx.animate(helper, "Visibility", "Visibility", "1,0");
    assert_eq!([1.0, 3.0].map(|time| fbx.placed().extent_at(time).0), [6, 4]);
    fbx.animate(wall, "Lcl Translation", "X", "0,100");
    assert_eq!([1.0, 3.0].map(|time| fbx.placed().extent_at(time).0), [6, 4]);
}

#[test]
fn a_visibility_that_is_not_a_whole_number_shows_a_node() {
    let mut fbx = Fbx::default();
    let wall = fbx.node("Wall", 0, &[("Visibility", "0.5")]);
    fbx.square(&[wall]);
    assert_eq!(fbx.level().triangle_count(), 2);
}

#[test]
fn a_hidden_display_layer_hides_its_nodes_and_their_children_whatever_their_keys_say() {
    for (show, triangles) in [("1", 4), ("0", 0)] {
        let (mut fbx, [wall, mesh]) = Fbx::with_square();
        let sign = fbx.node("Sign", wall, &[]);
        fbx.link(mesh, sign);
        let layer = fbx.object("CollectionExclusive", "Props", "DisplayLayer", &properties(&[("Show", show)]));
        fbx.link(wall, layer);
        assert_eq!(fbx.level().triangle_count(), triangles);
        fbx.animate(wall, "Visibility", "Visibility", "1,0");
        assert_eq!(fbx.placed().extent_at(1.0).0, triangles);
    }
}

#[test]
fn a_blend_shape_passes_through_its_in_betweens_and_goes_on_beyond_them() {
    let (mut fbx, [_, mesh]) = Fbx::with_square();
    let channel = fbx.blend_channel(mesh, &[(25, "0,0,400"), (100, "0,0,100")]);
    fbx.animate(channel, "DeformPercent", "DeformPercent", "-80,120");
    spans_at(&fbx, 0.7, [0.0, 0.0, -1.6], [1.0, 1.0, 0.0]);
    for (time, depth) in [(0.9, 1.6), (1.05, 4.0), (1.3, 3.0), (1.8, 1.0), (2.0, 0.2)] {
        spans_at(&fbx, time, [0.0; 3], [1.0, 1.0, depth]);
    }
}

#[test]
fn dual_quaternions_keep_the_length_that_linear_blending_loses() {
    // One bone stays and the other turns by 120° about Y, and they share every vertex equally.
    for (method, length) in [("Linear", 0.5), ("DualQuaternion", 1.0)] {
        let (mut fbx, [_, mesh]) = Fbx::with_square();
        let bones = ["Still", "Turning"].map(|name| fbx.node(name, 0, &[]));
        fbx.skin(mesh, &bones, &format!("SkinningType: \"{method}\"\n"));
        fbx.animate(bones[1], "Lcl Rotation", "Y", "0,-120");
        let corner = DVec3::new(0.5 * length, 1.0, 0.75_f64.sqrt() * length);
        spans_at(&fbx, 2.0, [0.0; 3], corner.to_array());
        let placed = [fbx.placed()];
        assert!(Scenery::around(&placed, 2.0, corner, 0.01).nearest(corner, 0.01).is_some());
    }
}

#[test]
fn a_skinned_meshs_own_node_moves_it_only_in_a_file_from_maya() {
    for (program, left) in [("Maya", 2.0), ("3ds Max", 0.0)] {
        let (mut fbx, [wall, mesh]) = Fbx::with_square();
        fbx.header = format!(
            "SceneInfo: \"SceneInfo::GlobalInfo\", \"UserData\" {{\n{}}}\n",
            properties(&[("LastSaved|ApplicationName", &format!("\"{program}\""))])
        );
        let bone = fbx.node("Bone", 0, &[]);
        fbx.skin(mesh, &[bone], "");
        fbx.animate(wall, "Lcl Translation", "X", "0,200");
        fbx.animate(bone, "Lcl Translation", "Y", "0,300");
        spans_at(&fbx, 2.0, [left, 3.0, 0.0], [left + 1.0, 4.0, 0.0]);
    }
}

#[test]
fn a_skin_that_its_bone_mirrors_keeps_its_front() {
    let (mut fbx, [_, mesh]) = Fbx::with_square();
    let bone = fbx.node("Bone", 0, &[("Lcl Scaling", "-1,1,1")]);
    fbx.skin(mesh, &[bone], "");
    for _ in 0..2 {
        let placed = [fbx.placed()];
        let meets_a_back =
            |side: f64| Scenery::at(&placed, 1.0, None).meets_a_back(DVec3::new(-0.3, 0.6, side), DVec3::Z * -side);
        assert_eq!([1.0, -1.0].map(meets_a_back), [false, true]);
        fbx.animate(bone, "Lcl Translation", "Y", "0,10");
    }
}

#[test]
fn a_nurbs_surface_is_drawn() {
    let mut fbx = Fbx::default();
    let node = fbx.node("Sheet", 0, &[]);
    let body = [
        "NurbsSurfaceOrder: 3,2\nDimensions: 3,2\nStep: 4,4\nForm: \"Open\", \"Open\"\n".to_owned(),
        array("Points", "0,0,0,1,50,200,0,1,100,0,0,1,0,0,300,1,50,200,300,1,100,0,300,1"),
        array("KnotVectorU", "0,0,0,1,1,1"),
        array("KnotVectorV", "0,0,1,1"),
    ];
    let surface = fbx.object("Geometry", "", "NurbsSurface", &body.concat());
    fbx.link(surface, node);
    // A parabola rises half as high as its middle control point.
    spans(&fbx.level(), [0.0; 3], [1.0, 1.0, 3.0]);
    assert_eq!(fbx.level().skipped, [""; 0]);
}

#[test]
fn what_would_move_vertices_and_is_not_evaluated_is_listed() {
    let check = |listed: &str, change: &dyn Fn(&mut Fbx, [usize; 2])| {
        let (mut fbx, parts) = Fbx::with_square();
        change(&mut fbx, parts);
        assert_eq!(fbx.level().skipped, [format!("{listed}: 1")]);
    };
    check("subdivision of meshes", &|fbx, _| {
        fbx.objects = fbx.objects.replace("Vertices:", "Smoothness: 3\nPreviewDivisionLevels: 2\nVertices:");
    });
    check("other deformers", &|fbx, _| _ = fbx.object("Deformer", "", "Lattice", ""));
    check("second skins of meshes", &|fbx, [wall, mesh]| (0..2).for_each(|_| fbx.skin(mesh, &[wall], "")));
    check("the lightest joints, in skins with over 8 for a vertex", &|fbx, [wall, mesh]| {
        fbx.skin(mesh, &[wall; 9], "")
    });
    check("animated geometric transforms", &|fbx, [wall, _]| fbx.animate(wall, "GeometricTranslation", "X", "0,9"));
    check("targets of nodes that are not cameras", &|fbx, [wall, _]| {
        let target = fbx.node("Target", 0, &[]);
        fbx.plug(target, wall, "LookAtProperty");
    });
    check("interpolation by quaternions", &|fbx, _| {
        let door = fbx.node("Door", 0, &[("QuaternionInterpolate", "2")]);
        fbx.animate(door, "Lcl Rotation", "Y", "0,90");
    });
    check("the order of rotation, where layers are blended", &|fbx, _| {
        let door = fbx.node("Door", 0, &[("RotationOrder", "2")]);
        fbx.layer(TAKE, &[]);
        fbx.animate(door, "Lcl Rotation", "Y", "0,90");
        fbx.layer(TAKE, &[]);
        fbx.animate(door, "Lcl Rotation", "X", "0,90");
    });
    check("limits that a node exceeds", &|fbx, _| {
        for angles in ["0,50", "0,90"] {
            let door =
                fbx.node("Door", 0, &[("RotationActive", "1"), ("RotationMax", "0,60,0"), ("RotationMaxY", "1")]);
            fbx.animate(door, "Lcl Rotation", "Y", angles);
        }
    });
}

#[test]
fn vertices_nodes_and_bones_are_exact_at_map_coordinates() {
    let far = [500_125.57, 0.0, -5_400_456.71];
    let beyond = |x: f64, y: f64| [far[0] + x, y, far[2]];
    let place = "50012557,0,-540045671";

    let (mut fbx, [_, mesh]) = Fbx::with_square();
    let corners = [(557, 0), (657, 0), (657, 100), (557, 100)].map(|(x, y)| format!("50012{x},{y},-540045671"));
    fbx.objects = fbx.objects.replace("0,0,0,100,0,0,100,100,0,0,100,0", &corners.join(","));
    spans_at(&fbx, 0.0, far, beyond(1.0, 1.0));
    let bone = fbx.node("Bone", 0, &[]);
    fbx.skin(mesh, &[bone], "");
    fbx.animate(bone, "Lcl Translation", "X", "0,6");
    spans_at(&fbx, 1.0, beyond(0.03, 0.0), beyond(1.03, 1.0));

    let (mut fbx, [_, mesh]) = Fbx::with_square();
    let bone = fbx.node("Bone", 0, &[("Lcl Translation", place)]);
    fbx.skin(mesh, &[bone], "");
    spans_at(&fbx, 0.0, far, beyond(1.0, 1.0));

    // This lift rises by less than a millionth of its distance from the origin. Its keys are whole `f32`s.
    let mut fbx = Fbx::default();
    let lift = fbx.node("Lift", 0, &[("Lcl Translation", "0,0,-536870912")]);
    fbx.square(&[lift]);
    fbx.animate_parts(lift, "Lcl Translation", &[("Y", "0,50"), ("Z", "-536870912,-536870912")]);
    spans_at(&fbx, 2.0, [0.0, 0.5, -5_368_709.12], [1.0, 1.5, -5_368_709.12]);
}
