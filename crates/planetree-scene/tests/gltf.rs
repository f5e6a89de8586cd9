//! glTF files made here, each a small change to one document.

mod common;

use common::*;
use planetree::Aabb3;
use planetree::glam::{DAffine3, DQuat, DVec3};
use planetree_scene::Scene;
use serde_json::{Value, json};

/// A rectangle in strip order, and a vertex that the indices do not use.
const VERTICES: [[f32; 3]; 5] =
    [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [1.0, 2.0, 0.0], [9.0, 9.0, 9.0]];

fn data_uri(bytes: &[u8]) -> String {
    bytes.iter().fold("data:,".into(), |uri, byte| uri + &format!("%{byte:02x}"))
}

fn buffer(vertices: &[[f32; 3]]) -> Vec<u8> {
    let positions = vertices.as_flattened().iter().flat_map(|value| value.to_le_bytes());
    [0, 1, 2, 3].into_iter().chain(positions).collect()
}

fn document_with(vertices: &[[f32; 3]]) -> Value {
    let bytes = buffer(vertices);
    json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{
            "name": "panel",
            "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "mode": 5 }],
        }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": vertices.len() },
            { "bufferView": 1, "componentType": 5121, "type": "SCALAR", "count": 4 },
        ],
        "bufferViews": [
            { "buffer": 0, "byteOffset": 4, "byteLength": bytes.len() - 4 },
            { "buffer": 0, "byteLength": 4 },
        ],
        "buffers": [{ "byteLength": bytes.len(), "uri": data_uri(&bytes) }],
    })
}

/// The document with the value at each JSON pointer set.
fn edited(mut document: Value, edits: &[(&str, Value)]) -> String {
    for (pointer, value) in edits {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        document.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    document.to_string()
}

fn panel(edits: &[(&str, Value)]) -> String {
    edited(document_with(&VERTICES), edits)
}

fn read_panel(edits: &[(&str, Value)]) -> Scene {
    read("panel.gltf", panel(edits))
}

fn rectangle() -> Aabb3 {
    aabb([0.0; 3], [1.0, 2.0, 0.0])
}

#[test]
fn strips_fans_and_lines_use_only_their_indexed_vertices() {
    for (mode, triangles) in
        [(5, vec![[0, 1, 2], [1, 3, 2]]), (6, vec![[0, 1, 2], [0, 2, 3]]), (1, vec![])]
    {
        let scene = read_panel(&[("/meshes/0/primitives/0/mode", json!(mode))]);
        assert_eq!(boxes(&scene), [rectangle()]);
        assert_eq!(scene.meshes()[0].triangles, triangles);
    }
}

#[test]
fn transforms_nest_in_f64_and_quarter_turns_are_exact() {
    let half = 0.5f32.sqrt();
    let nodes = json!([
        { "mesh": 0, "name": "turned", "rotation": [0, 0, half, half], "scale": [-3, 1, 1] },
        { "children": [0, 2], "translation": [5_000_000.01, 0, 0] },
        { "mesh": 0, "matrix": [2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5_000_000.01, 1] },
    ]);
    let scene = read_panel(&[("/nodes", nodes)]);
    let x = 5_000_000.01;
    let turned = aabb([x - 2.0, -3.0, 0.0], [x, 0.0, 0.0]);
    assert_eq!(boxes(&scene), [turned, aabb([x, 0.0, x], [x + 2.0, 2.0, x])]);
    assert_eq!(names(&scene), ["turned", "panel"]);
    assert_eq!(scene.objects()[1].index, 2);
    assert_eq!((scene.meshes().len(), scene.triangle_count()), (1, 4));
}

#[test]
fn every_instance_of_a_large_mesh_has_its_tight_box() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut vector = || DVec3::from([(); 3].map(|()| rng.f64() - 0.5));
    let vertices: Vec<_> = (0..3000).map(|_| vector().normalize().as_vec3().to_array()).collect();
    let mut poses = Vec::new();
    let nodes = (0..400).map(|index| {
        // Turns about one axis leave a row of the matrix with one entry.
        let axis = if index % 2 == 0 { vector() } else { vector() * DVec3::Y };
        let (scale, turn, shift) = (vector(), DQuat::from_scaled_axis(axis * 6.0), vector() * 1e3);
        poses.push(DAffine3::from_scale_rotation_translation(scale, turn, shift));
        let (scale, turn, shift) = (scale.to_array(), turn.to_array(), shift.to_array());
        json!({ "mesh": 0, "scale": scale, "rotation": turn, "translation": shift })
    });
    let primitives = json!([{ "attributes": { "POSITION": 0 } }]);
    let edits = [("/nodes", nodes.collect()), ("/meshes/0/primitives", primitives)];
    let scene = read("many.gltf", edited(document_with(&vertices), &edits));
    let corners: Vec<_> = scene.triangles().flatten().collect();
    assert_eq!(corners.len(), 400 * 3000);
    for (index, corners) in corners.chunks(3000).enumerate() {
        assert_eq!(Aabb3::from_points(corners.iter().copied()), Ok(Some(boxes(&scene)[index])));
        let transform = scene.objects()[index].instance.as_ref().unwrap().transform;
        assert!(transform.abs_diff_eq(poses[index], 1e-14));
    }
}

#[test]
fn integers_may_be_written_with_a_point() {
    let scene = read_panel(&[("/nodes/0/mesh", json!(0.0)), ("/accessors/1/count", json!(4.0))]);
    assert_eq!(boxes(&scene), [rectangle()]);
}

#[test]
fn a_chain_of_100_000_nodes_needs_no_stack() {
    let link = |index| json!({ "children": [index + 1], "translation": [1, 0, 0] });
    let nodes = (0..100_000).map(link).chain([json!({ "mesh": 0 })]).collect();
    assert_eq!(boxes(&read_panel(&[("/nodes", nodes)]))[0].min().x, 100_000.0);
}

#[test]
fn only_the_default_scene_is_read() {
    let scene = read_panel(&[
        ("/nodes", json!([{ "mesh": 0 }, { "mesh": 0, "name": "shown", "skin": 0 }])),
        ("/scenes", json!([{ "nodes": [0] }, { "nodes": [1] }])),
        ("/scene", json!(1)),
    ]);
    assert_eq!(names(&scene), ["shown"]);
    assert!(warnings(&scene).contains("node 0 is left out, as only scene 1 is read"));
    assert!(warnings(&scene).contains("node 1 is taken as stored, without skin"));
}

#[test]
fn sparse_values_replace_stored_ones_or_zeros() {
    // Element 3 takes the value of the fifth vertex.
    let sparse = (
        "/accessors/0/sparse",
        json!({
            "count": 1,
            "indices": { "bufferView": 1, "byteOffset": 3, "componentType": 5121 },
            "values": { "bufferView": 0, "byteOffset": 48 },
        }),
    );
    let third_corners = |edits: &[_]| read_panel(edits).triangles().last().unwrap();
    let moved = DVec3::splat(9.0);
    assert_eq!(third_corners(std::slice::from_ref(&sparse)), [DVec3::X, moved, 2.0 * DVec3::Y]);
    let zeros = [sparse, ("/accessors/0/bufferView", Value::Null)];
    assert_eq!(third_corners(&zeros), [DVec3::ZERO, moved, DVec3::ZERO]);
}

#[test]
fn quantised_positions_are_read_with_their_stride() {
    let bytes = [[0, 1, 2, 3], [0, 0, 0, 77], [127, 0, 0, 77], [0, 128, 0, 77], [0, 0, 254, 77]];
    for (normalized, min, max) in
        [(true, [0.0, -1.0, -2.0 / 127.0], 1.0), (false, [0.0, -128.0, -2.0], 127.0)]
    {
        let scene = read_panel(&[
            ("/extensionsRequired", json!(["KHR_mesh_quantization", "KHR_texture_basisu"])),
            ("/buffers", json!([{ "byteLength": 20, "uri": data_uri(bytes.as_flattened()) }])),
            ("/bufferViews/0/byteLength", json!(16)),
            ("/bufferViews/0/byteStride", json!(4)),
            ("/accessors/0/count", json!(4)),
            ("/accessors/0/componentType", json!(5120)),
            ("/accessors/0/normalized", json!(normalized)),
        ]);
        assert_eq!(boxes(&scene), [aabb(min, [max, 0.0, 0.0])]);
    }
}

fn glb() -> Vec<u8> {
    let json = format!("{:1000}", panel(&[("/buffers/0/uri", Value::Null)]));
    let chunk =
        |kind: &[u8], data: &[u8]| [&(data.len() as u32).to_le_bytes(), kind, data].concat();
    let body = [chunk(b"JSON", json.as_bytes()), chunk(b"BIN\0", &buffer(&VERTICES))].concat();
    [&b"glTF\x02\0\0\0"[..], &(12 + body.len() as u32).to_le_bytes(), &body].concat()
}

#[test]
fn buffers_may_be_inline_in_a_glb_or_in_a_file() {
    assert_eq!(boxes(&read("panel.GLB", glb())), [rectangle()]);
    for bytes in as_saved(&panel(&[])) {
        assert_eq!(boxes(&read("panel.gltf", bytes)), [rectangle()]);
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my data.bin"), buffer(&VERTICES)).unwrap();
    let path = folder.path().join("panel.gltf");
    std::fs::write(&path, panel(&[("/buffers/0/uri", json!("my%20data.bin"))])).unwrap();
    assert_eq!(boxes(&Scene::read(path).unwrap()), [rectangle()]);
}

#[test]
fn a_broken_document_is_refused_with_its_cause() {
    let instanced = json!({ "EXT_mesh_gpu_instancing": {} });
    for (pointer, value, cause) in [
        ("/asset/version", json!("1.0"), "version \"1.0\" is not supported"),
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), "uncompressed"),
        ("/extensionsRequired", json!(["EXT_meshopt_compression"]), "uncompressed"),
        ("/nodes/0/extensions", instanced, "EXT_mesh_gpu_instancing"),
        ("/nodes/0/children", json!([0]), "node 0 is its own ancestor"),
        ("/nodes", json!([{}, { "children": [0, 2] }, { "children": [1] }]), "cycle"),
        ("/nodes", json!([{ "children": [2] }, { "children": [2] }, {}]), "child of both"),
        ("/nodes/0/children", json!([7]), "no node 7"),
        ("/nodes/0/mesh", json!(7), "no mesh 7"),
        ("/nodes/0/rotation", json!([0, 0, 0, 0]), "quaternion"),
        ("/nodes/0/scale", json!([1e308, 1e308, 1]), "node 0: "),
        ("/nodes/0/matrix", json!([1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]), "last row"),
        ("/scene", json!(0), "no scene 0"),
        ("/meshes/0/primitives/0/mode", json!(4), "4 corners do not make triangles"),
        ("/meshes/0/primitives/0/indices", json!(7), "no accessor 7"),
        ("/accessors/0/count", json!(3), "index 3 is past its 3 vertices"),
        ("/accessors/0/count", json!(u64::MAX), "more than buffer view 0 holds"),
        ("/accessors/1/count", json!(u64::MAX), "the limit is"),
        ("/accessors/0/bufferView", Value::Null, "no data"),
        ("/bufferViews/0/byteStride", json!(4), "stride"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "ends past"),
        ("/buffers/0/byteLength", json!(1u64 << 40), "but holds 64"),
        ("/buffers/0/uri", json!("missing.bin"), "cannot read \"missing.bin\""),
        ("/buffers/0/uri", json!("."), "not a file"),
        ("/buffers/0/uri", json!("data:;base64,*"), "damaged"),
    ] {
        assert_refused("panel.gltf", panel(&[(pointer, value)]), None, cause);
    }
    assert_refused("panel.gltf", "{\n\"nodes\": [\n3]}", Some(3), "not valid glTF");
    let deep = format!("{{\"asset\": {{\"version\": {}", "[".repeat(100_000));
    assert_refused("panel.gltf", deep, Some(1), "recursion limit");
}

#[test]
fn a_damaged_glb_is_refused_or_read_but_never_panics() {
    let (whole, mut rng) = (glb(), fastrand::Rng::with_seed(2));
    for length in (4..whole.len()).step_by(7) {
        assert_refused("panel.glb", &whole[..length], None, "cut short");
    }
    let refused = (0..500).filter(|_| {
        let mut bytes = whole.clone();
        bytes[rng.usize(..whole.len())] = if rng.bool() { rng.u8(b'0'..=b'9') } else { rng.u8(..) };
        try_read("panel.glb", bytes).is_err()
    });
    assert!((1..500).contains(&refused.count()));
}
