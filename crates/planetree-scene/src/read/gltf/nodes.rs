//! The node hierarchy: which nodes are shown, and where.

use planetree::glam::{DAffine3, DMat3, DMat4, DVec3, DVec4};

use super::document::{Document, Node, item};

/// The world transform of each node, or `None` if it is not in the scene.
///
/// The scene is the default one, else the first. A file with no scene shows all its nodes.
pub(crate) fn world_transforms(document: &Document) -> Result<Vec<Option<DAffine3>>, String> {
    let nodes = &document.nodes;
    let parents = parents(nodes)?;
    let mut roots: Vec<_> = (0..nodes.len()).filter(|&node| parents[node].is_none()).collect();
    refuse_cycles(nodes, &parents, &roots)?;
    if document.scene.is_some() || !document.scenes.is_empty() {
        roots.clone_from(&item(&document.scenes, "scene", document.scene.unwrap_or(0))?.nodes);
        roots.sort_unstable();
        roots.dedup();
    }
    for &root in &roots {
        if let Some(parent) = item(&parents, "node", root)? {
            return Err(format!("node {root} is a root of the scene and a child of node {parent}"));
        }
    }
    let mut world: Vec<Option<DAffine3>> = vec![None; nodes.len()];
    for node in parents_first(nodes, &roots) {
        let local =
            local_transform(&nodes[node]).map_err(|cause| format!("node {node}: {cause}"))?;
        let above = parents[node].and_then(|parent| world[parent]);
        world[node] = Some(above.map_or(local, |above| above * local));
    }
    Ok(world)
}

pub(crate) fn parents(nodes: &[Node]) -> Result<Vec<Option<usize>>, String> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            item(nodes, "node", child).map_err(|cause| format!("node {parent}: {cause}"))?;
            if let Some(other) = parents[child].replace(parent) {
                return Err(format!(
                    "node {child} is a child of both node {other} and node {parent}"
                ));
            }
        }
    }
    Ok(parents)
}

/// The roots and all below them. It is a loop, so the depth needs no limit.
fn parents_first(nodes: &[Node], roots: &[usize]) -> Vec<usize> {
    let mut order = roots.to_vec();
    let mut next = 0;
    while let Some(&node) = order.get(next) {
        order.extend(&nodes[node].children);
        next += 1;
    }
    order
}

/// With at most one parent each, the nodes that no root reaches are in a cycle or below one.
fn refuse_cycles(nodes: &[Node], parents: &[Option<usize>], roots: &[usize]) -> Result<(), String> {
    let mut reached = vec![false; nodes.len()];
    parents_first(nodes, roots).into_iter().for_each(|node| reached[node] = true);
    let stray = reached.iter().position(|&reached| !reached);
    match std::iter::successors(stray, |&node| parents[node]).nth(nodes.len()) {
        Some(node) => Err(format!("the nodes form a cycle: node {node} is its own ancestor")),
        None => Ok(()),
    }
}

fn local_transform(node: &Node) -> Result<DAffine3, &'static str> {
    let rotation = node.rotation.map_or(Ok(DMat3::IDENTITY), rotation_matrix)?;
    let composed = DAffine3::from_mat3_translation(
        rotation * DMat3::from_diagonal(node.scale.map_or(DVec3::ONE, DVec3::from)),
        node.translation.map_or(DVec3::ZERO, DVec3::from),
    );
    match node.matrix.as_deref().map(DMat4::from_cols_array) {
        None => Ok(composed),
        Some(matrix) if matrix == DMat4::IDENTITY => Ok(composed),
        Some(_) if composed != DAffine3::IDENTITY => {
            Err("it has a matrix as well as a translation, rotation or scale")
        }
        // Writers that invert matrices in `f32` leave noise in the last row.
        Some(matrix) if matrix.row(3).abs_diff_eq(DVec4::W, 1e-5) => {
            Ok(DAffine3::from_mat4(matrix))
        }
        Some(_) => Err("the last row of its matrix is not 0, 0, 0, 1; glTF stores it by columns"),
    }
}

/// Dividing by the squared length, instead of normalising first, makes a quarter turn exact however
/// many digits of √½ the file has. Parts that rest on each other then still only touch.
fn rotation_matrix([x, y, z, w]: [f64; 4]) -> Result<DMat3, &'static str> {
    let (xx, yy, zz, ww) = (x * x, y * y, z * z, w * w);
    let length_squared = (ww + xx) + (yy + zz);
    if !length_squared.is_normal() {
        return Err("its rotation is not a unit quaternion");
    }
    let columns = [
        [(ww + xx) - (yy + zz), 2.0 * (x * y + w * z), 2.0 * (x * z - w * y)],
        [2.0 * (x * y - w * z), (ww + yy) - (xx + zz), 2.0 * (y * z + w * x)],
        [2.0 * (x * z + w * y), 2.0 * (y * z - w * x), (ww + zz) - (xx + yy)],
    ];
    Ok(DMat3::from_cols_array_2d(&columns.map(|column| column.map(|entry| entry / length_squared))))
}
