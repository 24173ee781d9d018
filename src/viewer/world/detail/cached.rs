//! Keeps the parts of a large level in the cache, since simplifying them takes most of the time that it needs to open.
//!
//! An entry has the parts of a run of meshes. So no more than a few entries are in memory beside the parts themselves,
//! and a level that is exported again with a small change finds most of its runs.

use std::ops::Range;

use glam::DVec3;
use rayon::prelude::*;

use super::MeshPart;
use crate::viewer::cache::{Cache, Key, Reader, Writer};
use crate::viewer::math::Bounds;
use crate::viewer::world::material::Material;
use crate::viewer::world::mesh::Mesh;
use crate::viewer::world::patch::Patch;

/// A level with fewer triangles in its meshes is simplified in a few hundredths of a second.
const LEAST_TRIANGLES: usize = 50_000;
/// The meshes of an entry have about this many triangles, on average.
const RUN_TRIANGLES: u128 = 100_000;
/// The code that decides what the parts are. The version stands for the crates that it uses.
const SOURCES: [&[u8]; 7] = [
    include_bytes!("cached.rs"),
    include_bytes!("../detail.rs"),
    include_bytes!("../simplify.rs"),
    include_bytes!("../clustering.rs"),
    include_bytes!("../surfaces.rs"),
    include_bytes!("../patch.rs"),
    env!("CARGO_PKG_VERSION").as_bytes(),
];

/// The parts of each of `meshes`: those that `cache` has, or else those that `make` gives.
pub fn parts(
    (meshes, materials): (&[Mesh], &[Material]),
    cache: Option<&Cache>,
    make: impl Fn(&Mesh) -> Vec<MeshPart> + Sync,
) -> Vec<Vec<MeshPart>> {
    let make_all = |run: &[Mesh]| run.par_iter().with_max_len(1).map(&make).collect::<Vec<_>>();
    let is_large = meshes.iter().map(|mesh| mesh.triangles.len()).sum::<usize>() >= LEAST_TRIANGLES;
    let Some(cache) = cache.filter(|_| is_large) else { return make_all(meshes) };
    let of_mesh = |mesh: &Mesh| mesh.key().and(format!("{:?}", materials[mesh.material]).as_bytes()).bytes();
    let keys: Vec<_> = meshes.par_iter().map(of_mesh).collect();
    let of_sources = Key::of(&SOURCES);
    let of_run = |run: Range<usize>| {
        let (key, run) = (of_sources.and(keys[run.clone()].as_flattened()), &meshes[run]);
        let read = |reader: &mut Reader<'_>| {
            run.iter().map(|_| (0..reader.value::<u64>()?).map(|_| read_part(reader)).collect()).collect()
        };
        let write = |parts: &Vec<Vec<MeshPart>>, writer: &mut Writer| {
            for of_mesh in parts {
                writer.value(of_mesh.len() as u64);
                of_mesh.iter().for_each(|part| write_part(part, writer));
            }
        };
        cache.read_or_make(key, read, || make_all(run), write)
    };
    let of_runs: Vec<_> = runs(meshes, &keys).into_par_iter().with_max_len(1).map(of_run).collect();
    of_runs.into_iter().flatten().collect()
}

/// Whether a run ends after a mesh depends on that mesh alone, so a mesh that is added or removed alters no other run.
/// Its key serves as a random number, and the chance is its share of [`RUN_TRIANGLES`].
fn runs(meshes: &[Mesh], keys: &[[u8; 16]]) -> Vec<Range<usize>> {
    let is_end = |&end: &usize| {
        end == meshes.len()
            || u128::from_le_bytes(keys[end - 1]) % RUN_TRIANGLES < meshes[end - 1].triangles.len() as u128
    };
    (1..=meshes.len()).filter(is_end).scan(0, |start, end| Some(std::mem::replace(start, end)..end)).collect()
}

fn write_part(part: &MeshPart, writer: &mut Writer) {
    let MeshPart { bounds, surfaces, is_faceted, has_normals, members, coarser, finest: _, samples: _ } = part;
    writer.value([bounds.min, bounds.max].map(|corner| corner.to_array()));
    writer.value([*surfaces, usize::from(*is_faceted), usize::from(*has_normals), coarser.len()]);
    writer.list(members);
    for (error, patch) in coarser {
        writer.value(*error);
        writer.list(&patch.vertices);
        writer.list(&patch.triangles);
    }
}

fn read_part(reader: &mut Reader<'_>) -> Option<MeshPart> {
    let [min, max] = reader.value::<[[f64; 3]; 2]>()?.map(DVec3::from);
    let [surfaces, is_faceted, has_normals, versions] = reader.value::<[usize; 4]>()?;
    let members = reader.list()?;
    let version = |_| Some((reader.value()?, Patch { vertices: reader.list()?, triangles: reader.list()? }));
    let coarser = (0..versions).map(version).collect::<Option<_>>()?;
    let plain = MeshPart::new(Bounds { min, max }, has_normals != 0, members);
    Some(MeshPart { surfaces, is_faceted: is_faceted != 0, coarser, ..plain })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::viewer::world::TexturedVertex;
    use crate::viewer::world::detail::cut;

    /// A rippled sheet of 51,200 triangles.
    fn sheet(height: f64) -> Mesh {
        let vertex = |index: u32| {
            let [x, z] = [index % 161, index / 161].map(f64::from);
            TexturedVertex::new(DVec3::new(x, height * (x / 9.0).sin(), z), DVec3::Y, [1.0; 4], [[0.0; 2]; 2])
        };
        let corners = (0..160 * 161).filter(|corner| corner % 161 < 160);
        let triangles = corners.flat_map(|at| [[at, at + 161, at + 1], [at + 1, at + 161, at + 162]]).collect();
        Mesh::new((0..161 * 161).map(vertex).collect(), triangles, 0)
    }

    #[test]
    fn the_cache_gives_the_same_parts_and_a_changed_level_finds_most_of_its_own() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, materials) = (Cache::new(folder.path().to_owned(), 1 << 28), [Material::default()]);
        let open = |meshes: &[Mesh]| {
            let made = AtomicUsize::new(0);
            let parts = parts((meshes, &materials), Some(&cache), |mesh| {
                made.fetch_add(1, Ordering::Relaxed);
                // One part shows that coarser versions are kept, and more would only make the test slow.
                vec![MeshPart::plain(mesh)[3].refined(mesh, &materials[0])]
            });
            assert!(parts.iter().all(|own| !own[0].coarser.is_empty()));
            (Vec::from_iter(parts.iter().map(|own| format!("{own:?}"))), made.into_inner())
        };
        let mut meshes = Vec::from_iter((1..=20).map(|height| sheet(height.into())));
        let (first, made) = open(&meshes);
        assert_eq!(made, 20);
        assert!(open(&meshes) == (first.clone(), 0));
        meshes.insert(0, sheet(1.001));
        let (changed, made) = open(&meshes);
        assert!(changed[0] != first[0] && changed[1..] == first);
        assert!((1..=10).contains(&made), "{made}");
    }

    #[test]
    fn parts_of_scattered_triangles_come_back_the_same() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, level) = (Cache::new(folder.path().to_owned(), 1 << 26), ([sheet(1.0)], [Material::default()]));
        let made = parts((&level.0, &level.1), Some(&cache), |mesh| cut(mesh, &level.1[0]));
        assert!(made[0].len() > 1 && made[0][0].members.len() > 1);
        assert_eq!(format!("{:?}", parts((&level.0, &level.1), Some(&cache), |_| Vec::new())), format!("{made:?}"));
    }
}
