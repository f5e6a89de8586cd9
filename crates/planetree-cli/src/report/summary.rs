//! The report for people.

use std::io::{self, Write};

use planetree_scene::{BoxCheck, Listing, Overlap, Printable, Region, Scene};

pub fn write(
    out: &mut impl Write,
    scene: &Scene,
    regions: &[Region],
    found: &BoxCheck,
) -> io::Result<()> {
    write!(out, "{}", counted(scene.objects().len() as u64, "object"))?;
    if !scene.meshes().is_empty() {
        write!(out, ", {}", counted(scene.triangle_count(), "triangle"))?;
    }
    if let Some([min, max]) = &found.bounds {
        write!(out, ", from {} to {}", point(min), point(max))?;
    }
    writeln!(out)?;
    for (index, region) in regions.iter().enumerate() {
        writeln!(out, "half-space {index}: {}", region.description())?;
    }

    let both = |pair: &Overlap| format!("{} and {}", label(scene, pair.a), label(scene, pair.b));
    section(out, "Boxes that penetrate", &found.pairs, |pair| with_depth(pair.depth, both(pair)))?;
    section(out, "Boxes that only touch", &found.touching, both)?;
    section(out, "In a half-space", &found.in_half_space, |reach| {
        let verb = if reach.depth > 0.0 { "is in" } else { "touches" };
        let object = label(scene, reach.object);
        with_depth(reach.depth, format!("{object} {verb} half-space {}", reach.half_space))
    })?;

    if !found.penetrates() {
        return writeln!(out, "\nNothing penetrates.");
    }
    write!(out, "\nPenetrating: {}", counted(found.pairs.total, "pair"))?;
    if !regions.is_empty() {
        write!(out, ", and {} in a half-space", grouped(found.half_space_penetrations))?;
    }
    writeln!(out, ".")
}

fn section<T>(
    out: &mut impl Write,
    title: &str,
    listing: &Listing<T>,
    describe: impl Fn(&T) -> String,
) -> io::Result<()> {
    if listing.total > 0 {
        writeln!(out, "\n{title}: {}", grouped(listing.total))?;
    }
    for finding in &listing.listed {
        writeln!(out, "  {}", describe(finding))?;
    }
    match listing.unlisted() {
        0 => Ok(()),
        more => writeln!(out, "  and {} more (--limit all lists them)", grouped(more)),
    }
}

fn with_depth(depth: f64, subject: String) -> String {
    format!("depth {:<10} {subject}", six_digits(depth))
}

/// `#3 crate`, followed by the file if there are several.
fn label(scene: &Scene, at: usize) -> String {
    let object = &scene.objects()[at];
    let mut label = format!("#{}", object.index);
    if !object.name.is_empty() {
        label += &format!(" {}", Printable(&object.name));
    }
    if scene.files().len() > 1 {
        label += &format!(" ({})", Printable(&scene.files()[object.file].to_string_lossy()));
    }
    label
}

/// Six significant digits, so that a depth which is not zero never shows as zero.
fn six_digits(value: f64) -> String {
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    if rounded != 0.0 && rounded.abs() < 1e-4 {
        format!("{rounded:e}")
    } else {
        rounded.to_string()
    }
}

/// Large coordinates keep three decimals, which at map scale are millimetres.
fn point(coordinates: &[f64]) -> String {
    let coordinate = |&value: &f64| match value.abs() {
        1000.0.. => format!("{value:.3}").trim_end_matches('0').trim_end_matches('.').to_owned(),
        _ => six_digits(value),
    };
    format!("({})", coordinates.iter().map(coordinate).collect::<Vec<_>>().join(", "))
}

fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

fn grouped(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}
