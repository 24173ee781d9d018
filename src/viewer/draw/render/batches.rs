//! Sorts the items that a view sees into batches, each of which a GPU draws as the instances of one call.

use fnv::FnvHashMap;
use glam::DVec3;

use super::geometry::Culler;
use super::groups::{Transform, transform_of};
use super::item::Item;
use super::items::Items;
use super::parts::Sources;

pub struct Batch<'a> {
    /// One of its items, which are all of one kind.
    pub item: &'a Item,
    pub version: usize,
    pub transforms: Vec<Transform>,
}

/// The solid items in view, with the nearest batches first, so that few hidden pixels are shaded. Their transforms are
/// measured from `origin`.
pub fn solid<'a>(all: &[&'a Items], sources: &Sources<'_>, culler: &Culler, origin: DVec3) -> Vec<Batch<'a>> {
    let (mut batches, mut indices) = (Vec::new(), FnvHashMap::default());
    // For the present group, the index of the batch of each version, once that has been looked up.
    let mut of_version = Vec::new();
    // The groups that are taken whole, each with its batch.
    let mut wholes = Vec::new();
    for items in all {
        items.groups_in_view(culler, |group| {
            let Some(item) = items.members(group).next() else { return };
            let Some((level, parts)) = sources[item.level] else { return };
            let part = &parts.of(level, item.mesh)[item.part];
            of_version.clear();
            let mut batch_of = |batches: &mut Vec<Batch<'a>>, version: usize| {
                of_version.resize(of_version.len().max(version + 1), None);
                *of_version[version].get_or_insert_with(|| {
                    *indices.entry((item.kind(), version)).or_insert_with(|| {
                        batches.push(Batch { item, version, transforms: Vec::new() });
                        batches.len() - 1
                    })
                })
            };
            let leeways = group.leeways(culler).filter(|_| item.deformation.is_none());
            match leeways.map(|ends| ends.map(|leeway| part.version_within(leeway))) {
                // Drawing some members one version finer than they need costs less than sorting them.
                Some([finest, coarsest]) if coarsest <= finest + 1 => {
                    wholes.push((batch_of(&mut batches, finest), group))
                }
                Some(_) | None => {
                    for member in items.members(group).filter(|member| culler.sees(&member.bounds)) {
                        let index = batch_of(&mut batches, part.version_within(member.leeway(culler)));
                        batches[index].transforms.push(transform_of(member.relative_to(origin)));
                    }
                }
            }
        });
    }
    // They are added last, so that a batch of very many instances is not copied again and again as it grows.
    let mut counts = vec![0; batches.len()];
    wholes.iter().for_each(|&(index, group)| counts[index] += group.members.len());
    batches.iter_mut().zip(counts).for_each(|(batch, count)| batch.transforms.reserve_exact(count));
    wholes.into_iter().for_each(|(index, group)| batches[index].transforms.extend(group.transforms(origin)));
    batches
}

/// The transparent items in view, farthest first.
pub fn blended<'a>(all: &[&'a Items], sources: &Sources<'_>, culler: &Culler, origin: DVec3) -> Vec<Batch<'a>> {
    let choose = |item: &'a Item| {
        let (level, parts) = sources[item.level]?;
        // The parts of a mesh are all sorted by the mesh's centre, so that they stay in their order.
        let middle = item.scene_from_mesh.transform_point3(level.meshes[item.mesh].bounds.centre());
        let version = parts.of(level, item.mesh)[item.part].version_within(item.leeway(culler));
        Some((item, version, middle.distance(culler.eye)))
    };
    let seen = all.iter().flat_map(|items| items.of_kind(true)).filter(|item| culler.sees(&item.bounds));
    let mut seen: Vec<_> = seen.filter_map(choose).collect();
    seen.sort_by(|a, b| b.2.total_cmp(&a.2));
    let batch = |run: &[(&'a Item, usize, f64)]| {
        let transforms = run.iter().map(|own| transform_of(own.0.relative_to(origin))).collect();
        Batch { item: run[0].0, version: run[0].1, transforms }
    };
    seen.chunk_by(|a, b| (a.0.kind(), a.1) == (b.0.kind(), b.1)).map(batch).collect()
}
