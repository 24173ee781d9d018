//! Reads the numbers of a glTF accessor, which is a typed array inside a buffer. It handles every component type,
//! strides, normalized integers and sparse accessors.

use std::borrow::Cow;
use std::collections::HashMap;

use super::data::Data;
use super::layout::{Accessor, Sparse};
use super::{item, within};
use crate::diagnostic::{Issue, quoted};
use crate::viewer::files::formats::level::invalid;

const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

/// Returns a component type's size in bytes, and the value that stands for 1 when it is normalized.
fn component(kind: u32) -> Result<(usize, f64), Issue> {
    match kind {
        5120 => Ok((1, 127.0)),
        5121 => Ok((1, 255.0)),
        5122 => Ok((2, 32_767.0)),
        UNSIGNED_SHORT => Ok((2, 65_535.0)),
        UNSIGNED_INT => Ok((4, u32::MAX.into())),
        FLOAT => Ok((4, 1.0)),
        _ => Err(invalid(format!("componentType is {kind}; it must be 5120 to 5123, 5125 or 5126"))),
    }
}

fn decode(kind: u32, bytes: &[u8]) -> f64 {
    match (kind, bytes) {
        (5120, &[a, ..]) => a.cast_signed().into(),
        (5121, &[a, ..]) => a.into(),
        (5122, &[a, b, ..]) => i16::from_le_bytes([a, b]).into(),
        (UNSIGNED_SHORT, &[a, b, ..]) => u16::from_le_bytes([a, b]).into(),
        (UNSIGNED_INT, &[a, b, c, d, ..]) => u32::from_le_bytes([a, b, c, d]).into(),
        (_, &[a, b, c, d, ..]) => f32::from_le_bytes([a, b, c, d]).into(),
        _ => 0.0,
    }
}

pub struct Elements<'a> {
    pub count: usize,
    /// How many numbers each element has.
    pub width: usize,
    /// The elements' data. It is empty for an accessor without a buffer view, whose elements default to zero.
    bytes: Cow<'a, [u8]>,
    stride: usize,
    kind: u32,
    size: usize,
    /// For a normalized accessor, the stored value that stands for 1.
    one: Option<f64>,
    replaced: Replacements<'a>,
}

/// The elements that a sparse accessor overrides.
#[derive(Default)]
struct Replacements<'a> {
    /// For each such element's index, where its numbers start in `bytes`.
    starts: HashMap<usize, usize>,
    bytes: Cow<'a, [u8]>,
}

impl<'a> Elements<'a> {
    /// Reads accessor `index`, which must have at least `count` elements of at least `width` numbers each.
    pub fn of(data: &'a Data<'_>, index: usize, width: usize, count: usize) -> Result<Self, Issue> {
        let elements = Self::read(data, item(&data.gltf.accessors, "accessors", index)?);
        elements
            .and_then(|elements| elements.at_least(width, count))
            .map_err(within(format_args!("accessors[{index}]")))
    }

    /// Wraps the numbers that Draco has decompressed for `accessor`.
    pub fn unpacked(accessor: &Accessor, numbers: &[f32], width: usize) -> Result<Self, Issue> {
        Ok(Self {
            count: numbers.len() / width.max(1),
            width,
            bytes: numbers.iter().flat_map(|number| number.to_le_bytes()).collect(),
            stride: width * 4,
            kind: FLOAT,
            size: 4,
            one: accessor.normalized.then_some(component(accessor.component_type)?.1),
            replaced: Replacements::default(),
        })
    }

    pub fn at_least(self, width: usize, count: usize) -> Result<Self, Issue> {
        if self.width >= width && self.count >= count {
            return Ok(self);
        }
        Err(invalid(format!(
            "it has {} elements of {} numbers, where {count} of {width} are needed",
            self.count, self.width
        )))
    }

    fn read(data: &'a Data<'_>, accessor: &Accessor) -> Result<Self, Issue> {
        let width = match accessor.r#type.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            other => {
                return Err(invalid(format!("type is {}; it must be SCALAR, VEC2, VEC3, VEC4 or MAT4", quoted(other))));
            }
        };
        let (size, one) = component(accessor.component_type)?;
        let count = accessor.count;
        let length = width * size;
        let (bytes, stride) = match accessor.buffer_view {
            Some(view) => {
                let stride = item(&data.gltf.buffer_views, "bufferViews", view)?.byte_stride.max(length);
                (span(data, view, accessor.byte_offset, count, stride, length)?, stride)
            }
            None if count > (1 << 16) + 16 * data.stored_bytes() => {
                return Err(invalid(format!(
                    "it has no bufferView, and its count of {count} is more than the file could use"
                )));
            }
            None => (Cow::default(), 0),
        };
        let replaced = accessor.sparse.as_ref().map(|sparse| replacements(data, sparse, count, length)).transpose()?;
        let kind = accessor.component_type;
        let one = accessor.normalized.then_some(one);
        Ok(Self { count, width, bytes, stride, kind, size, one, replaced: replaced.unwrap_or_default() })
    }

    /// The first `N` numbers of an element, with 0 for any that it lacks.
    #[inline(always)]
    pub fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        // Nearly every position and normal is stored like this.
        if (self.kind, self.one) == (FLOAT, None)
            && N <= self.width
            && self.replaced.starts.is_empty()
            && let Some(bytes) = self.bytes.get(index * self.stride..)
            && let Some(floats) = bytes.as_chunks().0.first_chunk::<N>()
        {
            return floats.map(|float| f32::from_le_bytes(float).into());
        }
        self.get_of_any_kind(index)
    }

    fn get_of_any_kind<const N: usize>(&self, index: usize) -> [f64; N] {
        let bytes = match self.replaced.starts.get(&index) {
            Some(&start) => &self.replaced.bytes[start..],
            None => self.bytes.get(index * self.stride..).unwrap_or_default(),
        };
        std::array::from_fn(|part| {
            let value =
                decode(self.kind, bytes.get(part * self.size..).filter(|_| part < self.width).unwrap_or_default());
            self.one.map_or(value, |one| (value / one).max(-1.0))
        })
    }

    /// The first number of every element, as an index of a vertex.
    pub fn indices(&self) -> Vec<u32> {
        let is_plain = self.stride == self.size && self.one.is_none() && self.replaced.starts.is_empty();
        match self.kind {
            UNSIGNED_SHORT if is_plain => {
                self.bytes.as_chunks().0.iter().map(|&own| u16::from_le_bytes(own).into()).collect()
            }
            UNSIGNED_INT if is_plain => self.bytes.as_chunks().0.iter().map(|&own| u32::from_le_bytes(own)).collect(),
            _ => (0..self.count).map(|index| self.get::<1>(index)[0] as u32).collect(),
        }
    }
}

/// Returns the bytes that hold `count` elements, which are each `length` bytes long and start `stride` bytes apart.
fn span<'a>(
    data: &'a Data<'_>,
    view: usize,
    offset: usize,
    count: usize,
    stride: usize,
    length: usize,
) -> Result<Cow<'a, [u8]>, Issue> {
    let whole = data.view(view)?;
    let needed = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(length));
    let too_long =
        || invalid(format!("its {count} elements run past the {} bytes of bufferViews[{view}]", whole.length));
    data.read(whole.part(offset, needed).ok_or_else(too_long)?)
}

fn replacements<'a>(
    data: &'a Data<'_>,
    sparse: &Sparse,
    count: usize,
    length: usize,
) -> Result<Replacements<'a>, Issue> {
    let Sparse { indices, values, .. } = sparse;
    let size = component(indices.component_type)?.0;
    let places = span(data, indices.buffer_view, indices.byte_offset, sparse.count, size, size)?;
    let bytes = span(data, values.buffer_view, values.byte_offset, sparse.count, length, length)?;
    let pair = |(place, start)| match decode(indices.component_type, place) as usize {
        place if place < count => Ok((place, start)),
        place => Err(invalid(format!("a sparse index is {place}, and it has only {count} elements"))),
    };
    let starts = places.chunks(size).zip((0..).step_by(length)).map(pair).collect::<Result<_, _>>()?;
    Ok(Replacements { starts, bytes })
}
