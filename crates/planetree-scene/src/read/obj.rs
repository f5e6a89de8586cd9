//! Wavefront OBJ, through `tobj`. An object is an `o` or, in a file that has none, a `g`.
//!
//! `tobj` knows no line numbers, trailing comments, continued lines or `p`, and takes a polyline
//! for a face. So [`Feed`] hands it the geometry one plain statement at a time.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{self, BufRead, Read, Write};

use planetree::glam::DVec3;

use super::parse_vertex;
use crate::Mesh;
use crate::diagnostic::Fault;
use crate::scene::Contents;
use crate::text::{numbered_lines, quoted, split_keyword};

/// The statements of the format that have no bearing on where its polygons are.
const IRRELEVANT: &str = "vt vn vp s g mg usemtl mtllib usemap maplib bevel c_interp d_interp lod \
    shadow_obj trace_obj ctech stech cstype deg bmat step parm trim hole scrv sp end con curv2";

/// `tobj` holds an object's faces at 80 bytes each until it ends, so large ones go in pieces.
const FACES_AT_A_TIME: usize = 1 << 17;

pub(super) fn read(text: &str, warnings: &mut Vec<Fault>) -> Result<Contents, Fault> {
    let mut feed = Feed::new(statements(text), Objects::new(text));
    let no_materials = |_: &_| Ok(Default::default());
    let loaded = tobj::load_obj_buf(&mut feed, &tobj::LoadOptions::default(), no_materials);
    let explain = |error: String| first_fault(text).unwrap_or_else(|| error.into());
    if let Some(fault) = feed.refusal {
        return Err(fault);
    }
    let (models, _) = loaded.map_err(|error| explain(error.to_string()))?;
    if feed.vertex_count == 0 {
        return Err(feed.first_unknown.unwrap_or_else(|| "the file has no vertices".into()));
    }
    warnings.extend(feed.first_unknown);

    let mut meshes: Vec<_> =
        feed.objects.names.iter().map(|&name| (name, Mesh::default())).collect();
    for model in models {
        // The feed names each object by its number. What comes before the first has no name.
        let number: usize = model.name.parse().unwrap_or(0);
        append(&mut meshes[number].1, model.mesh);
    }
    Contents::from_meshes(meshes).map_err(|error| explain(error.to_string()))
}

fn append(mesh: &mut Mesh, mut part: tobj::Mesh) {
    let first = mesh.vertices.len() as u32;
    part.indices.iter_mut().for_each(|index| *index += first);
    mesh.vertices.extend(part.positions.chunks_exact(3).map(DVec3::from_slice));
    // `tobj` leaves the arities out when they are all 3.
    if part.face_arities.is_empty() {
        mesh.triangles.extend_from_slice(part.indices.as_chunks().0);
    }
    let mut rest = part.indices.as_slice();
    for arity in part.face_arities {
        let corners;
        (corners, rest) = rest.split_at(arity as usize);
        mesh.push_polygon(corners);
    }
}

pub(crate) struct Statement<'a> {
    line: usize,
    pub keyword: &'a str,
    pub arguments: Cow<'a, str>,
}

impl Statement<'_> {
    /// Whether it is a face, a line or points.
    pub fn is_element(&self) -> bool {
        matches!(self.keyword, "f" | "l" | "p")
    }
}

/// Follows which object the statements belong to. What comes before the first is number 0.
pub(crate) struct Objects<'a> {
    keyword: &'static str,
    group_numbers: HashMap<&'a str, usize>,
    pub names: Vec<&'a str>,
    pub current: usize,
}

impl<'a> Objects<'a> {
    pub fn new(text: &str) -> Self {
        let has_objects = numbered_lines(text).any(|(_, line)| split_keyword(line).0 == "o");
        let keyword = if has_objects { "o" } else { "g" };
        Self { keyword, group_numbers: HashMap::new(), names: vec![""], current: 0 }
    }

    /// Returns whether the statement names an object. A group that is named again goes on; a
    /// second object of the same name is another object.
    pub fn follow(&mut self, statement: &Statement<'a>) -> bool {
        let (true, &Cow::Borrowed(name)) =
            (statement.keyword == self.keyword, &statement.arguments)
        else {
            return false;
        };
        let fresh = self.names.len();
        self.current = match self.keyword {
            "g" => *self.group_numbers.entry(name).or_insert(fresh),
            _ => fresh,
        };
        if self.current == fresh {
            self.names.push(name);
        }
        true
    }
}

/// The file without blank lines and comments, and with continued lines joined.
pub(crate) fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let mut lines = numbered_lines(text);
    std::iter::from_fn(move || {
        let (line, (keyword, rest)) = lines
            .by_ref()
            .map(|(line, content)| (line, split_keyword(content)))
            .find(|(_, (keyword, _))| !keyword.is_empty() && !keyword.starts_with('#'))?;
        // A name or a path may hold `#` or end in a backslash.
        if !matches!(keyword, "v" | "vt" | "vn" | "f" | "l" | "p") {
            return Some(Statement { line, keyword, arguments: rest.into() });
        }
        let mut arguments = Cow::from(without_comment(rest));
        while arguments.ends_with('\\') {
            let joined = arguments.to_mut();
            joined.pop();
            joined.push(' ');
            joined.push_str(lines.next().map_or("", |(_, next)| without_comment(next)));
        }
        Some(Statement { line, keyword, arguments })
    })
}

fn without_comment(text: &str) -> &str {
    text[..memchr::memchr(b'#', text.as_bytes()).unwrap_or(text.len())].trim_ascii_end()
}

/// The statements that `tobj` needs, as a stream.
struct Feed<'a, I> {
    statements: I,
    objects: Objects<'a>,
    vertex_count: usize,
    face_count: usize,
    has_elements: bool,
    first_unknown: Option<Fault>,
    refusal: Option<Fault>,
    pending: io::Cursor<Vec<u8>>,
}

impl<'a, I: Iterator<Item = Statement<'a>>> Feed<'a, I> {
    fn new(statements: I, objects: Objects<'a>) -> Self {
        Self {
            statements,
            objects,
            vertex_count: 0,
            face_count: 0,
            has_elements: false,
            first_unknown: None,
            refusal: None,
            pending: io::Cursor::default(),
        }
    }

    /// Writes the next statement that matters, or nothing at the end of the file.
    fn write_next(&mut self, out: &mut Vec<u8>) -> io::Result<()> {
        while out.is_empty() && self.refusal.is_none() {
            match self.statements.next() {
                Some(statement) => self.translate(statement, out)?,
                // A file of vertices alone is a point cloud.
                None if !std::mem::replace(&mut self.has_elements, true) => {
                    (1..=self.vertex_count).try_for_each(|vertex| writeln!(out, "f {vertex}"))?;
                }
                None => break,
            }
        }
        Ok(())
    }

    fn translate(&mut self, statement: Statement<'a>, out: &mut Vec<u8>) -> io::Result<()> {
        if self.objects.follow(&statement) {
            return writeln!(out, "o {}", self.objects.current);
        }
        self.has_elements |= statement.is_element();
        let Statement { line, keyword, arguments } = statement;
        match keyword {
            "v" => {
                self.vertex_count += 1;
                // A weight or a colour may follow the position.
                out.push(b'v');
                for word in arguments.split_ascii_whitespace().take(3) {
                    out.push(b' ');
                    out.extend_from_slice(word.as_bytes());
                }
                out.push(b'\n');
            }
            "f" | "l" | "p" if arguments.trim().is_empty() => {
                self.refusal = Some(Fault::at(line, format!("\"{keyword}\" lists no vertices")));
            }
            "f" => {
                out.extend_from_slice(b"f ");
                out.extend_from_slice(arguments.as_bytes());
                out.push(b'\n');
                self.face_count += 1;
                if self.face_count.is_multiple_of(FACES_AT_A_TIME) {
                    writeln!(out, "o {}", self.objects.current)?;
                }
            }
            // As faces of one corner, these count towards the box and give no triangle.
            "l" | "p" => {
                arguments.split_whitespace().try_for_each(|vertex| writeln!(out, "f {vertex}"))?;
            }
            "curv" | "surf" => {
                let cause = "free-form curves and surfaces are not supported; export polygons";
                self.refusal = Some(Fault::at(line, cause));
            }
            _ if self.first_unknown.is_some() || IRRELEVANT.split(' ').any(|k| k == keyword) => {}
            _ => {
                let cause = format!("skipped {}, which is not an OBJ statement", quoted(keyword));
                self.first_unknown = Some(Fault::at(line, cause));
            }
        }
        Ok(())
    }
}

impl<'a, I: Iterator<Item = Statement<'a>>> BufRead for Feed<'a, I> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.pending.fill_buf()?.is_empty() {
            let mut buffer = std::mem::take(&mut self.pending).into_inner();
            buffer.clear();
            self.write_next(&mut buffer)?;
            self.pending = io::Cursor::new(buffer);
        }
        self.pending.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.pending.consume(amount);
    }
}

impl<'a, I: Iterator<Item = Statement<'a>>> Read for Feed<'a, I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.pending.read(buffer)
    }
}

/// Finds the line and the cause of an error, once it is known that there is one.
fn first_fault(text: &str) -> Option<Fault> {
    let mut vertex_count = 0;
    statements(text).find_map(|Statement { line, keyword, arguments }| {
        let cause = match keyword {
            "v" => {
                vertex_count += 1;
                parse_vertex(&arguments).err()
            }
            "f" | "l" | "p" => {
                arguments.split_whitespace().find_map(|corner| corner_fault(corner, vertex_count))
            }
            _ => None,
        };
        cause.map(|cause| Fault::at(line, cause))
    })
}

/// A corner is `v`, `v/vt`, `v//vn` or `v/vt/vn`. A negative `v` counts back from the last vertex.
fn corner_fault(corner: &str, vertex_count: usize) -> Option<String> {
    let mut parts = corner.splitn(3, '/');
    let vertex = parts.next()?.parse::<isize>().ok();
    match vertex.filter(|_| parts.all(|part| part.is_empty() || part.parse::<isize>().is_ok())) {
        None => Some(format!("{} is not a vertex index", quoted(corner))),
        Some(0) => Some("there is no vertex 0: they are counted from 1".into()),
        Some(vertex) => (vertex.unsigned_abs() > vertex_count)
            .then(|| format!("there is no vertex {vertex}: {vertex_count} come before this line")),
    }
}
