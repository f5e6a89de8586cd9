//! glTF 2 and GLB. An object is a node with a mesh, under its world transform.

mod accessor;
mod buffers;
pub(crate) mod document;
mod meshes;
pub(crate) mod nodes;

use std::collections::HashMap;
use std::path::Path;

use planetree::glam::DAffine3;

use self::buffers::Buffers;
use self::document::{Document, item};
use self::meshes::{MeshReader, Primitive};
use crate::diagnostic::Fault;
use crate::limits::MAX_GLTF_CORNERS;
use crate::placed_bounds::PlacedBounds;
use crate::scene::Contents;
use crate::{Boxes, Instance, Mesh, Object};

/// A node of the scene that has a mesh.
struct Shown {
    node: usize,
    mesh: usize,
    transform: DAffine3,
}

pub(super) fn read(
    bytes: &[u8],
    path: &Path,
    warnings: &mut Vec<Fault>,
) -> Result<Contents, Fault> {
    let (document, binary_chunk) = document::parse(bytes)?;
    let shown = shown_nodes(&document, warnings)?;
    let buffers = Buffers::new(&document, binary_chunk.as_deref(), path.parent().unwrap_or(path));
    let (meshes, slot_of) = read_meshes(&document, &buffers, &shown)?;

    let mut bounds: Vec<_> = meshes.iter().map(|mesh| PlacedBounds::new(&mesh.vertices)).collect();
    let (mut objects, mut boxes, mut hollow) = (Vec::new(), Vec::new(), Vec::new());
    for Shown { node, mesh, transform } in shown {
        let slot = slot_of[&mesh];
        let Some(bounds) = &mut bounds[slot] else {
            hollow.push(node);
            continue;
        };
        boxes.push(bounds.under(&transform).map_err(|error| format!("node {node}: {error}"))?);
        let names = [&document.nodes[node].name, &document.meshes[mesh].name];
        let name =
            names.into_iter().flatten().find(|name| !name.is_empty()).map_or("", |name| name);
        let instance = Some(Box::new(Instance { mesh: slot, transform }));
        objects.push(Object { file: 0, index: node, name: name.into(), instance });
    }
    warnings.extend(about_nodes(&hollow, "left out, as the mesh has no vertices"));
    drop(bounds);
    Ok(Contents { objects, boxes: Boxes::D3(boxes), meshes })
}

fn shown_nodes(document: &Document, warnings: &mut Vec<Fault>) -> Result<Vec<Shown>, String> {
    let transforms = nodes::world_transforms(document)?;
    let (mut shown, mut elsewhere, mut deformed) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (node, transform)) in document.nodes.iter().zip(transforms).enumerate() {
        let Some(mesh) = node.mesh else { continue };
        let Some(transform) = transform else {
            elsewhere.push(index);
            continue;
        };
        let source =
            item(&document.meshes, "mesh", mesh).map_err(|e| format!("node {index}: {e}"))?;
        if node.extensions.gpu_instancing.is_some() {
            let cause = "EXT_mesh_gpu_instancing is not supported; export a node for each instance";
            return Err(format!("node {index}: {cause}"));
        }
        let weights = node.weights.as_ref().or(source.weights.as_ref());
        if node.skin.is_some() || weights.into_iter().flatten().any(|&weight| weight != 0.0) {
            deformed.push(index);
        }
        shown.push(Shown { node: index, mesh, transform });
    }
    let scene = document.scene.unwrap_or(0);
    warnings.extend(about_nodes(&elsewhere, &format!("left out, as only scene {scene} is read")));
    warnings.extend(about_nodes(&deformed, "taken as stored, without skin or morph weights"));
    Ok(shown)
}

/// Reads each distinct mesh once. The map leads from the file's mesh indices into the list.
fn read_meshes(
    document: &Document,
    buffers: &Buffers,
    shown: &[Shown],
) -> Result<(Vec<Mesh>, HashMap<usize, usize>), String> {
    let in_mesh = |mesh: usize| move |cause: String| format!("mesh {mesh}: {cause}");
    let mut distinct: Vec<(usize, Vec<Primitive>)> = Vec::new();
    let (mut slot_of, mut slot_of_geometry) = (HashMap::new(), HashMap::new());
    for &Shown { mesh, .. } in shown {
        if slot_of.contains_key(&mesh) {
            continue;
        }
        let primitives = meshes::primitives(&document.meshes[mesh]).map_err(in_mesh(mesh))?;
        let slot = slot_of_geometry.entry(primitives).or_insert_with_key(|primitives| {
            distinct.push((mesh, primitives.clone()));
            distinct.len() - 1
        });
        slot_of.insert(mesh, *slot);
    }
    let claims = distinct.iter().flat_map(|(_, all)| all).map(|one| one.claimed_corners(document));
    let corners = claims.fold(0, u64::saturating_add);
    if corners > MAX_GLTF_CORNERS {
        return Err(format!("the meshes claim {corners} corners; the limit is {MAX_GLTF_CORNERS}"));
    }
    let mut reader = MeshReader::new(document, buffers);
    let meshes = distinct.iter().map(|(mesh, all)| reader.read(all).map_err(in_mesh(*mesh)));
    Ok((meshes.collect::<Result<_, _>>()?, slot_of))
}

fn about_nodes(nodes: &[usize], remark: &str) -> Option<Fault> {
    Some(Fault::from(match nodes {
        [] => return None,
        [node] => format!("node {node} is {remark}"),
        [node, others @ ..] => format!("node {node} and {} more are {remark}", others.len()),
    }))
}
