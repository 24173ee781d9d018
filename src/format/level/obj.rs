//! Wavefront OBJ: one mesh for each material.

use std::collections::HashMap;

use glam::DVec3;

use super::mtl::Library;
use super::{Reading, check_triangles, invalid};
use crate::diagnostic::{Code, Issue, quoted};
use crate::format::text::{self, offset_of};
use crate::math::is_usable;
use crate::scene::{Instance, Level, LevelVertex, Mesh};

/// A face's corner: a position, and perhaps a place in the texture and a normal.
type Corner = (usize, Option<usize>, Option<usize>);

#[derive(Default)]
struct Group<'a> {
    material: &'a str,
    vertices: Vec<LevelVertex>,
    triangles: Vec<[u32; 3]>,
}

#[derive(Default)]
struct Parser<'a> {
    text: &'a str,
    /// Each with its colour.
    positions: Vec<(DVec3, [f32; 3])>,
    uvs: Vec<[f32; 2]>,
    normals: Vec<DVec3>,
    /// For each position, the group, corner and vertex that it last became, which the next face most often shares.
    last_use: Vec<Option<(usize, Corner, u32)>>,
    groups: Vec<Group<'a>>,
    group: usize,
    triangle_count: u64,
}

pub(super) fn read(bytes: &[u8], reading: &mut Reading<'_>) -> Result<Level, Issue> {
    let mut text = text::decode(bytes).ok_or_else(|| invalid("it has bytes that are not text, so it is damaged"))?;
    if text.contains("\\\n") {
        text = text.replace("\\\n", "  ").into();
    }
    let mut parser = Parser { text: &text, groups: vec![Group::default()], ..Parser::default() };
    let mut group_of = HashMap::from([("", 0)]);
    let mut library = Library::default();
    let mut level = Level::default();
    let mut others = 0;
    for (number, line) in text.lines().map(str::trim).enumerate() {
        if number % 65_536 == 0 {
            reading.progress.step([0.0, 0.8], offset_of(line, &text), text.len())?;
        }
        let (keyword, rest) = line.split_once([' ', '\t']).unwrap_or((line, &line[line.len()..]));
        let words = rest.split('#').next().unwrap_or(rest).split_ascii_whitespace();
        match keyword {
            "v" => parser.position(line, words)?,
            "vt" => {
                let ([u, v], _) = parser.numbers(line, words, 1)?;
                parser.uvs.push([u as f32, 1.0 - v as f32]);
            }
            "vn" => parser.normals.push(parser.numbers(line, words, 3)?.0.into()),
            "f" => parser.face(line, words)?,
            "usemtl" => {
                parser.group = *group_of.entry(rest.trim()).or_insert_with(|| {
                    parser.groups.push(Group { material: rest.trim(), ..Group::default() });
                    parser.groups.len() - 1
                });
            }
            "mtllib" => library.load(rest.trim(), reading),
            "l" | "p" | "curv" | "surf" => others += 1,
            _ => {}
        }
    }
    level.skipped.extend((others > 0).then(|| format!("lines, points or curves: {others}")));
    for (index, mut group) in parser.groups.into_iter().filter(|group| !group.triangles.is_empty()).enumerate() {
        reading.progress.step([0.8, 1.0], index, group_of.len())?;
        let material = library.material(group.material, &mut group.vertices, &mut level, reading)?;
        level.materials.push(material);
        level.meshes.push(Mesh::new(group.vertices, group.triangles, index));
        level.instances.push(Instance { mesh: index, level_from_mesh: glam::DAffine3::IDENTITY });
    }
    Ok(level)
}

impl<'a> Parser<'a> {
    fn fault(&self, code: Code, part: &str, message: String) -> Issue {
        Issue::new(code, message).at(self.text, offset_of(part, self.text))
    }

    /// The first `N` numbers, with 0 for those missing, and how many there were.
    fn numbers<const N: usize>(
        &self,
        line: &str,
        words: impl Iterator<Item = &'a str>,
        least: usize,
    ) -> Result<([f64; N], usize), Issue> {
        let (mut numbers, mut count) = ([0.0; N], 0);
        for (slot, word) in numbers.iter_mut().zip(words) {
            let number = word.parse().ok().or_else(|| word.replace(',', ".").parse().ok());
            // Exporters write `nan` for the normal or texture place of a face with no area.
            let is_position = line.as_bytes().get(1).is_some_and(u8::is_ascii_whitespace);
            *slot = match number {
                Some(number) if is_usable(number) => number,
                _ if !is_position && word.to_lowercase().contains("nan") => 0.0,
                _ => return Err(self.fault(Code::Syntax, word, format!("{} must be a finite number", quoted(word)))),
            };
            count += 1;
        }
        if count < least {
            return Err(self.fault(
                Code::Syntax,
                line,
                format!("this needs {least} numbers, and has {count}; is the file cut short?"),
            ));
        }
        Ok((numbers, count))
    }

    fn position(&mut self, line: &str, words: impl Iterator<Item = &'a str>) -> Result<(), Issue> {
        let ([x, y, z, red, green, blue], count) = self.numbers(line, words, 3)?;
        let full = if red.max(green).max(blue) > 1.5 { 255.0 } else { 1.0 };
        let colour = if count == 6 { [red, green, blue].map(|part| (part / full) as f32) } else { [1.0; 3] };
        self.positions.push((DVec3::new(x, y, z), colour));
        self.last_use.push(None);
        Ok(())
    }

    fn corner(&self, word: &str) -> Result<Corner, Issue> {
        let mut parts = word.split('/');
        let mut index = |what: &str, count: usize| {
            let Some(part) = parts.next().filter(|part| !part.is_empty() || what == "vertex") else { return Ok(None) };
            // Indices count from 1, or back from the last.
            let index = part
                .parse::<i64>()
                .ok()
                .and_then(|number| number.checked_add(if number < 0 { count as i64 } else { -1 }));
            let index = index.and_then(|index| usize::try_from(index).ok()).filter(|&index| index < count);
            let message = || format!("the face names {what} {}, and the file has {count} before it", quoted(part));
            index.map(Some).ok_or_else(|| self.fault(Code::InvalidValue, part, message()))
        };
        let position = index("vertex", self.positions.len())?.unwrap_or_default();
        Ok((position, index("texture coordinate", self.uvs.len())?, index("normal", self.normals.len())?))
    }

    fn face(&mut self, line: &str, words: impl Iterator<Item = &'a str>) -> Result<(), Issue> {
        let corners = words.map(|word| self.corner(word)).collect::<Result<Vec<_>, _>>()?;
        if corners.len() < 3 {
            let message = format!("a face needs 3 corners, and this has {}; is the file cut short?", corners.len());
            return Err(self.fault(Code::Syntax, line, message));
        }
        self.triangle_count += corners.len() as u64 - 2;
        check_triangles(self.triangle_count)?;
        let places: Vec<_> = corners.iter().map(|corner| self.positions[corner.0].0).collect();
        for triangle in triangulate(&places) {
            let triangle = triangle.map(|corner| self.vertex(corners[corner]));
            self.groups[self.group].triangles.push(triangle);
        }
        Ok(())
    }

    fn vertex(&mut self, corner: Corner) -> u32 {
        if let Some((_, _, index)) = self.last_use[corner.0].filter(|last| (last.0, last.1) == (self.group, corner)) {
            return index;
        }
        let (position, [red, green, blue]) = self.positions[corner.0];
        let uv = corner.1.map_or([0.0; 2], |index| self.uvs[index]);
        let normal = corner.2.map_or(DVec3::ZERO, |index| self.normals[index]);
        let vertices = &mut self.groups[self.group].vertices;
        vertices.push(LevelVertex::new(position, normal, [red, green, blue, 1.0].map(f64::from), [uv; 2]));
        self.last_use[corner.0] = Some((self.group, corner, vertices.len() as u32 - 1));
        vertices.len() as u32 - 1
    }
}

/// A fan if every one of its triangles faces the polygon's way, and otherwise by clipping ears.
fn triangulate(polygon: &[DVec3]) -> Vec<[usize; 3]> {
    /// Clipping takes time by the square of the corners.
    const MOST_CLIPPED: usize = 2000;
    let fan: Vec<_> = (2..polygon.len()).map(|corner| [0, corner - 1, corner]).collect();
    let area = |&[a, b, c]: &[usize; 3]| (polygon[b] - polygon[a]).cross(polygon[c] - polygon[a]);
    let normal = fan.iter().map(area).sum::<DVec3>().normalize_or(DVec3::Y);
    if polygon.len() > MOST_CLIPPED || fan.iter().all(|triangle| area(triangle).dot(normal) >= 0.0) {
        return fan;
    }
    let (across, up) = normal.any_orthonormal_pair();
    let mut ears: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(polygon.iter().map(|corner| [corner.dot(across), corner.dot(up)]), &[], &mut ears);
    let facing = |&[a, b, c]: &[usize; 3]| if area(&[a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] };
    ears.as_chunks().0.iter().map(facing).collect()
}
