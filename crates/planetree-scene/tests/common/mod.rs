//! Reads scenes from text and bytes, through real files.

#![allow(dead_code, reason = "each test file uses some of these")]

use planetree::Aabb3;
use planetree_scene::{Boxes, Diagnostic, Scene};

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
