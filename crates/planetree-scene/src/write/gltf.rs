//! glTF: the translations of nodes change, in the JSON text as it stands.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use planetree::glam::{DAffine3, DMat4, DVec3};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::edits::Edits;
use super::{Changes, sum};
use crate::diagnostic::Fault;
use crate::read::gltf::document::{self, Node};
use crate::read::gltf::nodes::{parents, world_transforms};
use crate::text::decode;

/// The file's header and the JSON chunk's. Each ends in or starts with a length.
const GLB_JSON_START: usize = 20;
const GLB_LENGTH_AT: usize = 8;
const GLB_JSON_LENGTH_AT: usize = 12;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// The pieces of the JSON text that may change.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Outline<'a> {
    #[serde(borrow)]
    nodes: Vec<&'a RawValue>,
    buffers: Option<&'a RawValue>,
    images: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Place<'a> {
    #[serde(borrow)]
    translation: Option<[&'a RawValue; 3]>,
    matrix: Option<[&'a RawValue; 16]>,
}

#[derive(Deserialize)]
struct Link<'a> {
    #[serde(borrow)]
    uri: Option<&'a RawValue>,
}

pub(super) fn rewrite(bytes: &[u8], changes: &Changes) -> Result<Vec<u8>, Fault> {
    let steps = local_steps(bytes, changes)?;
    if !bytes.starts_with(b"glTF") {
        return rewrite_json(bytes, &steps, changes);
    }
    let length_at = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|it| bytes[at + it])) as usize;
    let (header, chunks) = bytes[..length_at(GLB_LENGTH_AT)].split_at(GLB_JSON_START);
    let (json, others) = chunks.split_at(length_at(GLB_JSON_LENGTH_AT));
    let mut json = rewrite_json(json, &steps, changes)?;
    while json.pop_if(|byte| matches!(byte, 0 | b' ')).is_some() {}
    json.resize(json.len().next_multiple_of(4), b' ');
    let mut out = [header, &json, others].concat();
    for (at, length) in [(GLB_LENGTH_AT, out.len()), (GLB_JSON_LENGTH_AT, json.len())] {
        let length = u32::try_from(length).map_err(|_| "a GLB file cannot pass 4 GiB")?;
        out[at..at + 4].copy_from_slice(&length.to_le_bytes());
    }
    Ok(out)
}

/// A move of a node, in its parent's frame.
struct Step {
    node: usize,
    offset: DVec3,
    is_in_matrix: bool,
}

/// The child of a node that moves takes a step back, so that it stays where it should be.
fn local_steps(bytes: &[u8], changes: &Changes) -> Result<Vec<Step>, Fault> {
    let (document, _) = document::parse(bytes)?;
    let world = world_transforms(&document)?;
    let mut steps = Vec::new();
    for (node, parent) in parents(&document.nodes)?.into_iter().enumerate() {
        let wanted = changes.offset(node) - parent.map_or(DVec3::ZERO, |it| changes.offset(it));
        if wanted == DVec3::ZERO {
            continue;
        }
        let frame = parent.and_then(|it| world[it]).unwrap_or(DAffine3::IDENTITY).matrix3;
        let Some(inverse) = frame.try_inverse().filter(|it| it.is_finite()) else {
            let cause = format!("node {node} cannot be placed, as its parent has a scale of zero");
            return Err(Fault::from(cause).with_hint("hold both fixed"));
        };
        let is_in_matrix = is_placed_by_matrix(&document.nodes[node]);
        steps.push(Step { node, offset: inverse * wanted, is_in_matrix });
    }
    Ok(steps)
}

/// Some writers put an identity matrix beside the parts that really place a node.
fn is_placed_by_matrix(node: &Node) -> bool {
    let has_parts = node.translation.is_some() || node.rotation.is_some() || node.scale.is_some();
    node.matrix.as_deref().is_some_and(|it| !has_parts || *it != DMat4::IDENTITY.to_cols_array())
}

fn rewrite_json(bytes: &[u8], steps: &[Step], changes: &Changes) -> Result<Vec<u8>, Fault> {
    let invalid = |error: serde_json::Error| format!("not valid glTF: {error}");
    let text = decode(bytes);
    let outline: Outline = serde_json::from_str(text.trim_end_matches('\0')).map_err(invalid)?;
    let mut edits = Edits::new(&text);
    for &Step { node, offset, is_in_matrix } in steps {
        let source = outline.nodes[node].get();
        let place: Place = serde_json::from_str(source).map_err(invalid)?;
        let in_matrix = place.matrix.map(|[.., x, y, z, _]| [x, y, z]);
        match if is_in_matrix { in_matrix } else { place.translation } {
            Some(numbers) => edits.shift(numbers.map(RawValue::get), offset),
            None => {
                let [x, y, z] = offset.to_array().map(|it| sum(0.0, it));
                let members = source[..source.len() - 1].trim_end();
                let comma = if members == "{" { "" } else { "," };
                let member = format!("{comma}\"translation\":[{x},{y},{z}]");
                edits.replace(&members[members.len()..], member);
            }
        }
    }
    let prefix = utf8_percent_encode(&changes.prefix(), ESCAPED).to_string();
    for list in [outline.buffers, outline.images].into_iter().flatten() {
        // Faults in images are not ours to refuse.
        let links: Vec<Link> = serde_json::from_str(list.get()).unwrap_or_default();
        let uris = links.iter().filter_map(|link| link.uri?.get().strip_prefix('"'));
        uris.filter(|uri| is_relative(uri))
            .for_each(|uri| edits.replace(&uri[..0], prefix.clone()));
    }
    Ok(edits.apply(bytes))
}

/// Whether a URI has neither a scheme nor a root.
fn is_relative(uri: &str) -> bool {
    let first_part = uri.split(['/', '\\']).next().unwrap_or(uri);
    !first_part.is_empty() && !first_part.contains(':')
}
