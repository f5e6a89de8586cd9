//! `--json`. Lists are written as they are walked, since they can run to millions of entries.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use planetree_scene::{
    Bodies, Check, CheckOptions, Kind, Listing, Repair, Scene, controls_terminal,
};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::{moves, of_kind, sunken};

#[derive(Serialize)]
struct Bounds<'a> {
    min: &'a [f64],
    max: &'a [f64],
}

#[derive(Serialize)]
struct Object<'a> {
    index: usize,
    name: &'a str,
    file: &'a str,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Length {
    Depth(f64),
    Distance(f64),
}

#[derive(Serialize)]
struct Pair<'a> {
    a: Object<'a>,
    b: Object<'a>,
    #[serde(flatten)]
    length: Length,
}

#[derive(Serialize)]
struct Reach<'a> {
    object: Object<'a>,
    half_space: usize,
    #[serde(flatten)]
    length: Length,
}

#[derive(Serialize)]
struct Move<'a> {
    object: Object<'a>,
    translation: Vec<f64>,
}

impl Length {
    fn from_depth(depth: f64) -> Self {
        if depth < 0.0 { Self::Distance(-depth) } else { Self::Depth(depth) }
    }
}

/// A list whose entries are converted one at a time.
struct Lazy<'a, T, F>(&'a Listing<T>, F);

impl<T, Entry: Serialize, F: Fn(&T) -> Entry> Serialize for Lazy<'_, T, F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.listed.iter().map(&self.1))
    }
}

/// Turns positions in a scene into what the output shows.
struct Names<'a> {
    scene: &'a Scene,
    files: Vec<Cow<'a, str>>,
}

impl<'a> Names<'a> {
    fn new(scene: &'a Scene) -> Self {
        Self { scene, files: scene.files().iter().map(|file| file.to_string_lossy()).collect() }
    }

    fn object(&self, at: usize) -> Object<'_> {
        let object = &self.scene.objects()[at];
        Object { index: object.index, name: &object.name, file: &self.files[object.file] }
    }

    fn pairs(&self, all: &Listing<planetree_scene::Overlap>) -> impl Serialize {
        Lazy(all, |it: &planetree_scene::Overlap| {
            let length = Length::from_depth(it.depth);
            Pair { a: self.object(it.a), b: self.object(it.b), length }
        })
    }

    fn reaches(&self, all: &Listing<planetree_scene::Reach>) -> impl Serialize {
        Lazy(all, |it: &planetree_scene::Reach| {
            let length = Length::from_depth(it.depth);
            Reach { object: self.object(it.object), half_space: it.half_space, length }
        })
    }
}

pub fn write_check(
    out: &mut impl Write,
    bodies: &Bodies,
    options: &CheckOptions,
    found: &Check,
) -> io::Result<()> {
    let names = Names::new(bodies.scene());
    let mut serializer = serde_json::Serializer::with_formatter(&mut *out, TerminalSafe);
    let mut map = serializer.serialize_map(None)?;
    write_setting(&mut map, bodies.scene(), options, found)?;
    map.serialize_entry("tree", &json!({ "height": found.tree_height }))?;

    let mut sizes = Vec::new();
    let mut pair_lists = vec![("pairs", &found.pairs), ("touching", &found.touching)];
    let mut reach_lists = vec![("in_half_space", &found.in_half_space)];
    if options.clearance > 0.0 {
        map.serialize_entry("clearance", &options.clearance)?;
        pair_lists.push(("close", &found.close));
        reach_lists.push(("close_to_half_space", &found.close_to_half_space));
    }
    for (key, all) in pair_lists {
        map.serialize_entry(key, &names.pairs(all))?;
        sizes.push((key, all.total, all.unlisted()));
    }
    for (key, all) in reach_lists {
        map.serialize_entry(key, &names.reaches(all))?;
        sizes.push((key, all.total, all.unlisted()));
    }
    if bodies.has_meshes() {
        use Kind::{NoTriangles, Solid, Surface};
        for (key, kind) in [("solids", Solid), ("surfaces", Surface), ("no_triangles", NoTriangles)]
        {
            let all = of_kind(bodies, kind, options.limit);
            map.serialize_entry(key, &Lazy(&all, |&at: &usize| names.object(at)))?;
            sizes.push((key, all.total, all.unlisted()));
        }
    }
    write_counts(&mut map, &sizes)?;
    map.end()?;
    writeln!(out)
}

pub fn write_repair(
    out: &mut impl Write,
    repair: &Repair,
    options: &CheckOptions,
    output: &Path,
) -> io::Result<()> {
    let (names, found) = (Names::new(&repair.before), &repair.remaining);
    let (moves, sunken) = (moves(repair, options.limit), sunken(found));
    let entry =
        |(at, by): &(usize, Vec<f64>)| Move { object: names.object(*at), translation: by.clone() };
    let mut serializer = serde_json::Serializer::with_formatter(&mut *out, TerminalSafe);
    let mut map = serializer.serialize_map(None)?;
    write_setting(&mut map, &repair.before, options, found)?;
    map.serialize_entry("output", &output.to_string_lossy())?;
    map.serialize_entry("moved", &Lazy(&moves, entry))?;
    map.serialize_entry("stuck", &names.pairs(&found.pairs))?;
    map.serialize_entry("stuck_in_half_space", &names.reaches(&sunken))?;
    let sizes = [
        ("moved", moves.total, moves.unlisted()),
        ("stuck", found.pairs.total, found.pairs.unlisted()),
        ("stuck_in_half_space", sunken.total, sunken.unlisted()),
    ];
    write_counts(&mut map, &sizes)?;
    map.end()?;
    writeln!(out)
}

/// What was tested, and how.
fn write_setting<M: SerializeMap>(
    map: &mut M,
    scene: &Scene,
    options: &CheckOptions,
    found: &Check,
) -> Result<(), M::Error> {
    let half_spaces = options.half_spaces.iter().map(|region| {
        json!({ "coefficients": region.coefficients(), "description": region.description() })
    });
    let warnings = scene.warnings().iter().map(ToString::to_string);
    map.serialize_entry("objects", &scene.objects().len())?;
    map.serialize_entry("triangles", &scene.triangle_count())?;
    map.serialize_entry("bounds", &found.bounds.as_ref().map(|[min, max]| Bounds { min, max }))?;
    map.serialize_entry("tolerance", &found.tolerance)?;
    map.serialize_entry("half_spaces", &half_spaces.collect::<Vec<_>>())?;
    map.serialize_entry("warnings", &warnings.collect::<Vec<_>>())
}

/// Takes each list's key, its full length, and how many entries were left out.
fn write_counts<M: SerializeMap>(map: &mut M, sizes: &[(&str, u64, u64)]) -> Result<(), M::Error> {
    let counts: serde_json::Map<_, _> =
        sizes.iter().map(|&(key, total, _)| (key.to_owned(), total.into())).collect();
    map.serialize_entry("counts", &counts)?;
    map.serialize_entry("truncated", &sizes.iter().any(|&(.., unlisted)| unlisted > 0))
}

/// Compact JSON that also escapes the control characters which JSON would allow as they are.
struct TerminalSafe;

impl serde_json::ser::Formatter for TerminalSafe {
    #[inline]
    fn write_string_fragment<W>(&mut self, out: &mut W, fragment: &str) -> io::Result<()>
    where
        W: Write + ?Sized,
    {
        if fragment.is_ascii() && !fragment.contains('\x7f') {
            return out.write_all(fragment.as_bytes());
        }
        fragment.chars().try_for_each(|character| match controls_terminal(character) {
            true => write!(out, "\\u{:04x}", u32::from(character)),
            false => write!(out, "{character}"),
        })
    }
}
