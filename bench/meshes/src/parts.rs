//! The depth of every pair of parts of an assembly. No peer measures this.

use std::path::Path;

use anyhow::Result;
use harness::report::markdown::duration;
use harness::stats::{median, seconds};
use planetree::{Mesh, Pose3, Shape3, Tree3};
use planetree_scene::Scene;

/// A sentence on the scene, if it has several parts. Closed parts are solids.
pub fn report(path: &Path, rounds: u32) -> Result<String> {
    let scene = Scene::read(path)?;
    let build = || -> Result<Vec<Shape3>> {
        let instances = scene.objects().iter().filter_map(|it| it.instance.as_ref());
        let part = |instance: &planetree_scene::Instance| {
            let mesh = &scene.meshes()[instance.mesh];
            let vertices = mesh.vertices.iter().map(|&it| instance.transform.transform_point3(it));
            let surface = Mesh::surface(vertices, mesh.triangles.iter().copied())?;
            Ok(surface.to_solid().unwrap_or(surface).into())
        };
        instances.map(|it| part(it)).collect()
    };
    let parts = build()?;
    let part = |index: usize| parts[index].at(Pose3::IDENTITY);
    let boxes: Tree3<usize> =
        (0..parts.len()).filter_map(|it| Some((part(it).aabb().ok()??, it))).collect();
    let mut pairs = Vec::new();
    boxes.for_each_pair(|a, b| pairs.push([a, b].map(|id| *boxes.get(id).expect("the id is new"))));
    let overlaps = || pairs.iter().filter(|it| part(it[0]).overlaps(part(it[1]))).count();
    let depths =
        || pairs.iter().filter_map(|it| part(it[0]).separation_within(part(it[1]), 0.0)).count();
    let time = |job: &dyn Fn()| {
        duration(median((0..rounds).map(|_| seconds(job)).collect::<Vec<_>>()).unwrap_or(0.0))
    };
    let is_solid =
        |it: &&Shape3| matches!(it.kind(), planetree::ShapeKind::Mesh(mesh) if mesh.is_solid());
    Ok(format!(
        "\n`{}` as {} parts, {} of them solid: building and closing them takes {}; finding the {} pairs that \
         meet among {} whose boxes do, {}; measuring the depth of all {}, {}.\n",
        path.file_name().unwrap_or_default().display(),
        parts.len(),
        parts.iter().filter(is_solid).count(),
        time(&|| drop(build())),
        overlaps(),
        pairs.len(),
        time(&|| _ = overlaps()),
        depths(),
        time(&|| _ = depths()),
    ))
}
