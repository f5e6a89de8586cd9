//! The parts of a glTF document that place geometry.
//!
//! The `gltf` crate's own root rounds transforms to `f32` and refuses files over faults in
//! materials, so this one is put together from that crate's parts.

use std::borrow::Cow;

use gltf::json;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::diagnostic::Fault;
use crate::text::{decode, quoted};

/// A required extension with one of these in its name does not move geometry, or is supported.
const HARMLESS_EXTENSIONS: [&str; 7] =
    ["material", "texture", "technique", "light", "animation", "audio", "mesh_quantization"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Document {
    asset: Asset,
    extensions_required: Vec<String>,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<json::Mesh>,
    pub accessors: Vec<json::Accessor>,
    pub buffer_views: Vec<json::buffer::View>,
    pub buffers: Vec<json::Buffer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Asset {
    /// A string, but glTF 1 files also have numbers here.
    version: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Scene {
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub skin: Option<usize>,
    pub weights: Option<Vec<f32>>,
    pub extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub(crate) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub gpu_instancing: Option<IgnoredAny>,
}

/// Only a GLB file can have one.
type BinaryChunk<'a> = Option<Cow<'a, [u8]>>;

pub(crate) fn parse(bytes: &[u8]) -> Result<(Document, BinaryChunk<'_>), Fault> {
    if !bytes.starts_with(b"glTF") {
        return Ok((parse_json(&decode(bytes))?, None));
    }
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    if let Some(version) = word(4).filter(|&version| version != 2) {
        return Err(wrong_version(version).into());
    }
    // `Glb::from_slice` subtracts the header's size from the stated length without a check.
    let whole = word(8).filter(|&length| length >= 12).and_then(|n| bytes.get(..n as usize));
    let whole = whole.ok_or("the GLB file is cut short, or its stated length is wrong")?;
    let glb = gltf::Glb::from_slice(whole).map_err(|e| format!("the GLB file is damaged: {e}"))?;
    // Some writers pad the chunk with zeros where the format asks for spaces.
    Ok((parse_json(decode(&glb.json).trim_end_matches('\0'))?, glb.bin))
}

fn parse_json(text: &str) -> Result<Document, Fault> {
    #[derive(Deserialize)]
    struct AssetOnly {
        asset: Asset,
    }
    let document: Document = serde_json::from_str(text).or_else(|error| {
        // glTF 1 has another shape, and its version says more than the first mismatch.
        if let Ok(AssetOnly { asset }) = serde_json::from_str(text) {
            check_version(&asset)?;
        }
        if let Some(document) = parse_with_whole_numbers(text, &error) {
            return Ok(document);
        }
        let place = format!(" at line {} column", error.line());
        let cause = error.to_string().replace(&place, " at column");
        Err(Fault::at(error.line(), format!("not valid glTF: {cause}")))
    })?;
    check_version(&document.asset)?;
    let is_harmless = |name: &str| HARMLESS_EXTENSIONS.iter().any(|part| name.contains(part));
    if let Some(name) = document.extensions_required.iter().find(|name| !is_harmless(name)) {
        let cause =
            format!("the file needs the extension {}, which is not supported", quoted(name));
        let hint = if name.contains("compression") { "export it uncompressed" } else { "omit it" };
        return Err(Fault::from(cause).with_hint(hint));
    }
    Ok(document)
}

/// The format lets an integer be written as `3.0` or `3e0`, which `serde` does not.
fn parse_with_whole_numbers(text: &str, first_error: &serde_json::Error) -> Option<Document> {
    fn respell(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(respell),
            Value::Object(members) => members.values_mut().for_each(respell),
            _ => {
                if let Some(number) = value.as_f64().filter(|&n| n as u32 as f64 == n) {
                    *value = (number as u32).into();
                }
            }
        }
    }
    let mut value = first_error.is_data().then(|| serde_json::from_str(text).ok())??;
    respell(&mut value);
    serde_json::from_value(value).ok()
}

fn check_version(asset: &Asset) -> Result<(), String> {
    match &asset.version {
        Value::Null => Err("not glTF 2: it has no asset.version".into()),
        Value::String(version) if version.split('.').next() == Some("2") => Ok(()),
        other => Err(wrong_version(other)),
    }
}

fn wrong_version(version: impl std::fmt::Display) -> String {
    format!("glTF version {version} is not supported, only version \"2.0\"")
}

/// `items[index]`, or an error that names it.
pub(super) fn item<'a, T>(items: &'a [T], kind: &str, index: usize) -> Result<&'a T, String> {
    items.get(index).ok_or_else(|| format!("there is no {kind} {index}"))
}
