//! Reads scenes from text and bytes, through real files.

#![allow(dead_code, reason = "each test file uses some of these")]

use planetree::Aabb3;
use planetree_scene::{Bodies, Boxes, Check, CheckError, CheckOptions, Diagnostic, Region, Scene};
use serde_json::{Value, json};

pub fn try_read(name: &str, contents: impl AsRef<[u8]>) -> Result<Scene, Diagnostic> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, contents).unwrap();
    Scene::read(path)
}

#[track_caller]
pub fn read(name: &str, contents: impl AsRef<[u8]>) -> Scene {
    try_read(name, contents).unwrap()
}

/// Checks that the file is refused at `line`, for a cause that contains `cause`.
#[track_caller]
pub fn assert_refused(name: &str, contents: impl AsRef<[u8]>, line: Option<usize>, cause: &str) {
    let shown = String::from_utf8_lossy(contents.as_ref()).into_owned();
    let Err(error) = try_read(name, contents) else { panic!("accepted: {shown}") };
    assert!(error.file.ends_with(name));
    assert!(error.cause.contains(cause) && error.line == line, "{error}\nfor: {shown}");
}

#[track_caller]
pub fn boxes(scene: &Scene) -> &[Aabb3] {
    match scene.boxes() {
        Boxes::D3(boxes) => boxes,
        Boxes::D2(_) => panic!("the scene is 2D"),
    }
}

pub fn aabb(min: [f64; 3], max: [f64; 3]) -> Aabb3 {
    Aabb3::new(min, max).unwrap()
}

pub fn names(scene: &Scene) -> Vec<&str> {
    scene.objects().iter().map(|object| &*object.name).collect()
}

pub fn warnings(scene: &Scene) -> String {
    scene.warnings().iter().map(|warning| format!("{warning}\n")).collect()
}

/// The same text with each line end, byte order mark and encoding that is supported.
pub fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ]
}

/// The exact check of a scene's boxes.
pub fn check_boxes(scene: &Scene, regions: &[Region], limit: usize) -> Result<Check, CheckError> {
    let half_spaces = regions.to_vec();
    let options = CheckOptions { half_spaces, tolerance: Some(0.0), limit, ..Default::default() };
    planetree_scene::check(&Bodies::boxes(scene), &options, &|_| {})
}

pub fn check_triangles(scene: &Scene, options: &CheckOptions) -> Check {
    planetree_scene::check(&Bodies::new(scene, &[], &|_| {}).unwrap(), options, &|_| {}).unwrap()
}

pub fn with_half_spaces(texts: &[&str]) -> CheckOptions {
    let half_spaces = texts.iter().map(|text| text.parse().unwrap()).collect();
    CheckOptions { half_spaces, ..Default::default() }
}

/// The faces of a box, wound outward. Bit 0 of a corner's number is x, bit 1 y and bit 2 z.
pub const BOX_FACES: [[usize; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

/// An OBJ object. Swapping `min` and `max` turns it inside out.
pub fn obj_box(name: &str, min: [f64; 3], max: [f64; 3]) -> String {
    let corners = (0..8).map(|bits| {
        let [x, y, z] = [0, 1, 2].map(|axis| [min, max][bits >> axis & 1][axis]);
        format!("v {x} {y} {z}\n")
    });
    let faces = BOX_FACES.map(|face| {
        let [a, b, c, d] = face.map(|corner| corner as isize - 8);
        format!("f {a} {b} {c} {d}\n")
    });
    format!("o {name}\n{}{}", corners.collect::<String>(), faces.concat())
}

/// The triangles of the cube from -0.5 to 0.5, as a glTF buffer.
pub fn cube_buffer() -> Vec<u8> {
    let corners = BOX_FACES.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d]);
    let numbers = corners.flat_map(|bits| [0, 1, 2].map(|axis| (bits >> axis & 1) as f32 - 0.5));
    numbers.flat_map(f32::to_le_bytes).collect()
}

/// A glTF document whose mesh 0 is that cube.
pub fn gltf_cubes(nodes: Value) -> Value {
    let data: String = cube_buffer().iter().map(|byte| format!("%{byte:02x}")).collect();
    json!({
        "asset": { "version": "2.0" },
        "nodes": nodes,
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 432 }],
        "buffers": [{ "byteLength": 432, "uri": format!("data:,{data}") }],
    })
}
