use std::path::{Path, PathBuf};

use planetree::glam::{DAffine3, DVec3};
use planetree::{Aabb2, Aabb3};

use crate::diagnostic::Fault;
use crate::limits::MAX_OBJECTS;
use crate::read::{parse, read_file};
use crate::{Diagnostic, Instance, Mesh, Pattern};

/// The objects of one or more files, in the order of the files and then by index.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    files: Vec<PathBuf>,
    contents: Contents,
    warnings: Vec<Diagnostic>,
}

/// A row of a box list, a glTF node with a mesh, an OBJ object or an STL solid.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// An index into [`Scene::files`].
    pub file: usize,
    /// The glTF node index, or else the position in its file, from 0.
    pub index: usize,
    /// Empty if the file gives none. Names need not be unique.
    pub name: Box<str>,
    /// Its geometry, unless it comes from a box list.
    pub instance: Option<Box<Instance>>,
}

/// The tight world box of each object, in the order of [`Scene::objects`].
#[derive(Clone, Debug, PartialEq)]
pub enum Boxes {
    /// From box lists with four numbers a row.
    D2(Vec<Aabb2>),
    /// From any other file.
    D3(Vec<Aabb3>),
}

impl Default for Boxes {
    fn default() -> Self {
        Self::D3(Vec::new())
    }
}

impl Boxes {
    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        match self {
            Self::D2(_) => 2,
            Self::D3(_) => 3,
        }
    }
}

impl Scene {
    /// Reads a file in the format that its extension names. Any other is read as a box list.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        Self::read_all([path])
    }

    /// Reads files into one scene. They must be all 2D or all 3D.
    pub fn read_all(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self, Diagnostic> {
        let mut scene = Self::default();
        for path in paths {
            let path = path.as_ref();
            let added = read_file(path).and_then(|bytes| scene.add_file(path, &bytes));
            added.map_err(|fault| fault.in_file(path))?;
        }
        Ok(scene)
    }

    /// The scene that a file at `path` would be, if it held `bytes`.
    pub(crate) fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let mut scene = Self::default();
        scene.add_file(path, bytes).map_err(|fault| fault.in_file(path))?;
        Ok(scene)
    }

    fn add_file(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Fault> {
        let mut warnings = Vec::new();
        let contents = parse(path, bytes, &mut warnings)?;
        if contents.objects.is_empty() {
            warnings.push("the file holds no objects".into());
        }
        self.contents.append(contents, self.files.len())?;
        self.files.push(path.to_owned());
        self.warnings.extend(warnings.into_iter().map(|warning| warning.in_file(path)));
        Ok(())
    }

    /// Leaves out the objects that any of the patterns picks. The others keep their `index`.
    pub fn ignore(&mut self, patterns: &[Pattern]) {
        fn retain<T>(items: &mut Vec<T>, stays: &[bool]) {
            let mut stays = stays.iter();
            items.retain(|_| stays.next() == Some(&true));
        }
        if patterns.is_empty() {
            return;
        }
        let stays: Vec<_> =
            self.objects().iter().map(|object| !Pattern::any_matches(patterns, object)).collect();
        retain(&mut self.contents.objects, &stays);
        match &mut self.contents.boxes {
            Boxes::D2(boxes) => retain(boxes, &stays),
            Boxes::D3(boxes) => retain(boxes, &stays),
        }
    }

    /// The paths, as they were given.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Every object.
    pub fn objects(&self) -> &[Object] {
        &self.contents.objects
    }

    /// One box for each object.
    pub fn boxes(&self) -> &Boxes {
        &self.contents.boxes
    }

    /// The geometry that objects refer to.
    pub fn meshes(&self) -> &[Mesh] {
        &self.contents.meshes
    }

    /// What was left out or assumed in reading. Show these to the user.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The number of triangles, a shared mesh's once for each object that uses it.
    pub fn triangle_count(&self) -> u64 {
        self.placed_meshes().map(|(mesh, _)| mesh.triangles.len() as u64).sum()
    }

    /// Every triangle of every object, in world coordinates.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.placed_meshes().flat_map(|(mesh, transform)| {
            let corner =
                move |index: u32| transform.transform_point3(mesh.vertices[index as usize]);
            mesh.triangles.iter().map(move |triangle| triangle.map(corner))
        })
    }

    fn placed_meshes(&self) -> impl Iterator<Item = (&Mesh, DAffine3)> {
        let instances = self.objects().iter().filter_map(|object| object.instance.as_deref());
        instances.map(|instance| (&self.meshes()[instance.mesh], instance.transform))
    }
}

/// What a reader returns. Its objects all have `file` 0 until they join a scene.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    pub objects: Vec<Object>,
    pub boxes: Boxes,
    pub meshes: Vec<Mesh>,
}

impl Contents {
    /// One object for each named mesh that has vertices, with no transform.
    pub fn from_meshes(named: Vec<(&str, Mesh)>) -> Result<Self, planetree::Error> {
        let (mut objects, mut boxes, mut meshes) = (Vec::new(), Vec::new(), Vec::new());
        for (name, mesh) in named {
            if let Some(aabb) = Aabb3::from_points(mesh.vertices.iter().copied())? {
                let index = objects.len();
                let instance = Box::new(Instance { mesh: index, transform: DAffine3::IDENTITY });
                objects.push(Object {
                    file: 0,
                    index,
                    name: name.into(),
                    instance: Some(instance),
                });
                boxes.push(aabb);
                meshes.push(mesh);
            }
        }
        Ok(Self { objects, boxes: Boxes::D3(boxes), meshes })
    }

    fn append(&mut self, mut other: Self, file: usize) -> Result<(), String> {
        if self.objects.len() + other.objects.len() > MAX_OBJECTS {
            return Err(format!("the scene passes the limit of {MAX_OBJECTS} objects"));
        }
        for object in &mut other.objects {
            object.file = file;
            if let Some(instance) = &mut object.instance {
                instance.mesh += self.meshes.len();
            }
        }
        self.meshes.append(&mut other.meshes);
        if self.objects.is_empty() {
            (self.objects, self.boxes) = (other.objects, other.boxes);
            return Ok(());
        }
        match (&mut self.boxes, other.boxes) {
            (Boxes::D2(ours), Boxes::D2(theirs)) => ours.extend(theirs),
            (Boxes::D3(ours), Boxes::D3(theirs)) => ours.extend(theirs),
            _ if other.objects.is_empty() => {}
            (ours, theirs) => {
                let (ours, theirs) = (ours.dimensions(), theirs.dimensions());
                return Err(format!("the file is {theirs}D, but those before it are {ours}D"));
            }
        }
        self.objects.append(&mut other.objects);
        Ok(())
    }
}
