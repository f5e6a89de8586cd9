//! `--json`. Lists are written as they are walked, since they can run to millions of entries.

use std::borrow::Cow;
use std::io::{self, Write};

use planetree_scene::{BoxCheck, Listing, Overlap, Region, Scene, controls_terminal};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

#[derive(Serialize)]
struct Report<'a, Pairs, Reaches> {
    objects: usize,
    triangles: u64,
    bounds: Option<Bounds<'a>>,
    tree: Value,
    half_spaces: Vec<Value>,
    counts: Value,
    truncated: bool,
    warnings: Vec<String>,
    pairs: Pairs,
    touching: Pairs,
    in_half_space: Reaches,
}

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
struct Pair<'a> {
    a: Object<'a>,
    b: Object<'a>,
    depth: f64,
}

#[derive(Serialize)]
struct Reach<'a> {
    object: Object<'a>,
    half_space: usize,
    depth: f64,
}

/// A list whose entries are converted one at a time.
struct Lazy<'a, T, F>(&'a Listing<T>, F);

impl<T, Entry: Serialize, F: Fn(&T) -> Entry> Serialize for Lazy<'_, T, F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.listed.iter().map(&self.1))
    }
}

pub fn write(
    out: &mut impl Write,
    scene: &Scene,
    regions: &[Region],
    found: &BoxCheck,
) -> io::Result<()> {
    let files: Vec<Cow<str>> = scene.files().iter().map(|file| file.to_string_lossy()).collect();
    let object = |at: usize| {
        let object = &scene.objects()[at];
        Object { index: object.index, name: &object.name, file: &files[object.file] }
    };
    let pair = |pair: &Overlap| Pair { a: object(pair.a), b: object(pair.b), depth: pair.depth };
    let half_space = |region: &Region| json!({ "coefficients": region.coefficients(), "description": region.description() });
    let BoxCheck { pairs, touching, in_half_space, .. } = found;
    let report = Report {
        objects: scene.objects().len(),
        triangles: scene.triangle_count(),
        bounds: found.bounds.as_ref().map(|[min, max]| Bounds { min, max }),
        tree: json!({ "height": found.tree_height }),
        half_spaces: regions.iter().map(half_space).collect(),
        counts: json!({
            "pairs": pairs.total,
            "touching": touching.total,
            "in_half_space": in_half_space.total,
        }),
        truncated: pairs.unlisted() + touching.unlisted() + in_half_space.unlisted() > 0,
        warnings: scene.warnings().iter().map(ToString::to_string).collect(),
        pairs: Lazy(pairs, pair),
        touching: Lazy(touching, pair),
        in_half_space: Lazy(in_half_space, |reach: &planetree_scene::Reach| Reach {
            object: object(reach.object),
            half_space: reach.half_space,
            depth: reach.depth,
        }),
    };
    report.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, TerminalSafe))?;
    writeln!(out)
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
