//! The JSON of the HUD, which is in a project's `split` entry.

use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use glam::DVec2;

use crate::diagnostic::{Code, quoted};
use crate::format::json::write::Object;
use crate::format::json::{Record, Unknown, Value};
use crate::viewer::document::hud::{Hud, HudElement};

pub const HUD_KEYS: &[&str] = &["elements", "scale"];
const ELEMENT_KEYS: &[&str] = &["elementId", "anchor", "offset", "size", "image", "crop", "textHeight", "shared"];

/// `file_of` gives the file that the project means by a name.
pub fn read(value: Value<'_>, file_of: impl Fn(String) -> PathBuf + Sync) -> Option<Hud> {
    let record = Record::of(value, HUD_KEYS, Unknown::Warn)?;
    let mut hud = Hud::default();
    record.set("scale", &mut hud.scale);
    if let Some(list) = record.value("elements").filter(|list| list.has_at_most(Hud::MOST_ELEMENTS, "HUD elements")) {
        hud.elements = list.list(|index, item| read_element(index, item, &file_of)).unwrap_or_default();
        let mut all = hud.elements.iter().enumerate();
        if let Some((_, own)) = all.find(|(index, own)| hud.elements[..*index].iter().any(|other| other.id == own.id)) {
            let message = format!("the HUD has two elements with the id {}; rename one", quoted(&own.id));
            list.refuse(Code::InvalidValue, message);
        }
    }
    record.keep_unknown(None, &mut hud.extras);
    Some(hud)
}

/// Reads a list of numbers that each lie within `range`. `names` say what they are.
fn numbers<const N: usize>(value: Value<'_>, names: [&str; N], range: RangeInclusive<f64>) -> Option<[f64; N]> {
    let is_list = value.json.starts_with('[') && value.members().len() == N;
    let parts = if is_list { value.list(|_, item| Some(item.read::<f64>()))? } else { Vec::new() };
    let parts: Vec<_> = parts.into_iter().collect::<Option<_>>()?;
    let fitting = <[f64; N]>::try_from(parts).ok().filter(|parts| parts.iter().all(|part| range.contains(part)));
    let (names, (least, most)) = (names.join(", "), range.into_inner());
    fitting.or_else(|| value.mismatch(format_args!("[{names}], each from {least} to {most}")))
}

fn read_element(index: usize, value: Value<'_>, file_of: impl Fn(String) -> PathBuf) -> Option<HudElement> {
    let record = Record::of(value, ELEMENT_KEYS, Unknown::Warn)?;
    let pair = |key, names, range| numbers(record.value(key)?, names, range).map(DVec2::from);
    record.require("size");
    let id = record.optional("elementId").unwrap_or_else(|| format!("element-{}", index + 1));
    let mut element = HudElement::new(id, pair("size", ["width", "height"], HudElement::SIZES)?);
    element.anchor = pair("anchor", ["x", "y"], 0.0..=1.0).unwrap_or_default();
    element.offset = pair("offset", ["x", "y"], HudElement::OFFSETS).unwrap_or_default();
    element.image = record.optional("image").map(file_of);
    element.crop = record.value("crop").and_then(|value| {
        let crop = numbers(value, ["x", "y", "width", "height"], 0.0..=*HudElement::SIZES.end())?;
        if crop[2].min(crop[3]) > 0.0 { Some(crop) } else { value.mismatch("a crop with a width and a height over 0") }
    });
    if record.value("textHeight").is_some() {
        record.set_within("textHeight", HudElement::SIZES, element.text_height.insert(1.0));
    }
    record.set("shared", &mut element.is_shared);
    record.keep_unknown(None, &mut element.extras);
    Some(element)
}

/// `name_of` gives the name by which the project refers to a file.
pub fn write(hud: &Hud, name_of: impl Fn(&Path) -> io::Result<String>) -> io::Result<Object> {
    let write_element = |element: &HudElement| {
        Ok(Object::line()
            .with("elementId", &element.id)
            .with("anchor", &element.anchor.to_array())
            .with("offset", &element.offset.to_array())
            .with("size", &element.size.to_array())
            .with_any("image", element.image.as_deref().map(&name_of).transpose()?)
            .with_any("crop", element.crop)
            .with_any("textHeight", element.text_height)
            .with_any("shared", element.is_shared.then_some(true))
            .with_extras(&element.extras, None))
    };
    let elements = hud.elements.iter().map(write_element).collect::<io::Result<Vec<_>>>()?;
    Ok(Object::line().with("scale", &hud.scale).with_lines("elements", elements).with_extras(&hud.extras, None))
}
