//! The report for people.

use std::io::{self, Write};
use std::path::Path;

use planetree_scene::{Bodies, Check, CheckOptions, Kind, Listing, Overlap, Reach, Scene};
use planetree_scene::{Printable, Repair};

use super::words::{counted, grouped, label, point, six_digits};
use super::{moves, of_kind, sunken};

pub fn write_check(
    out: &mut impl Write,
    bodies: &Bodies,
    options: &CheckOptions,
    found: &Check,
) -> io::Result<()> {
    let scene = bodies.scene();
    write_setting(out, bodies, options, found)?;
    section(out, "Pairs that penetrate", &found.pairs, |it| deep_pair(scene, it))?;
    section(out, "Pairs that only touch", &found.touching, |it| both(scene, it))?;
    section(out, "In a half-space", &found.in_half_space, |it| deep_reach(scene, it))?;
    let clearance = options.clearance;
    section(out, &format!("Pairs closer than {clearance}"), &found.close, |it| {
        measured("gap", -it.depth, both(scene, it))
    })?;
    section(
        out,
        &format!("Closer than {clearance} to a half-space"),
        &found.close_to_half_space,
        |it| {
            let subject = format!("{} and half-space {}", label(scene, it.object), it.half_space);
            measured("gap", -it.depth, subject)
        },
    )?;

    if !found.penetrates() {
        return writeln!(out, "\nNothing penetrates.");
    }
    write!(out, "\nPenetrating: {}", counted(found.pairs.total, "pair"))?;
    if !options.half_spaces.is_empty() {
        write!(out, ", and {} in a half-space", grouped(found.half_space_penetrations))?;
    }
    writeln!(out, ".")
}

pub fn write_repair(
    out: &mut impl Write,
    repair: &Repair,
    options: &CheckOptions,
    output: &Path,
) -> io::Result<()> {
    let (scene, found) = (&repair.after, &repair.remaining);
    let objects = counted(scene.objects().len() as u64, "object");
    writeln!(out, "{objects}, tolerance {}", six_digits(found.tolerance))?;
    write_half_spaces(out, options)?;
    let moves = moves(repair, options.limit);
    section(out, "Moved", &moves, |(at, by)| format!("{} by {}", label(scene, *at), point(by)))?;
    section(out, "Stuck in each other", &found.pairs, |it| deep_pair(scene, it))?;
    section(out, "Stuck in a half-space", &sunken(found), |it| deep_reach(scene, it))?;
    let verdict = match found.is_offender.iter().filter(|&&it| it).count() {
        0 if moves.total == 0 => "Nothing had to move".to_owned(),
        0 => "Nothing is stuck".to_owned(),
        count => format!("Still at fault: {}", counted(count as u64, "object")),
    };
    writeln!(out, "\nWrote {}. {verdict}.", Printable(&output.to_string_lossy()))
}

fn write_half_spaces(out: &mut impl Write, options: &CheckOptions) -> io::Result<()> {
    let mut all = options.half_spaces.iter().enumerate();
    all.try_for_each(|(index, it)| writeln!(out, "half-space {index}: {}", it.description()))
}

/// What was tested, and how.
fn write_setting(
    out: &mut impl Write,
    bodies: &Bodies,
    options: &CheckOptions,
    found: &Check,
) -> io::Result<()> {
    let scene = bodies.scene();
    write!(out, "{}", counted(scene.objects().len() as u64, "object"))?;
    if !scene.meshes().is_empty() {
        write!(out, ", {}", counted(scene.triangle_count(), "triangle"))?;
    }
    if let Some([min, max]) = &found.bounds {
        write!(out, ", from {} to {}", point(min), point(max))?;
    }
    let [boxes, solids, surfaces, bare] =
        [Kind::Box, Kind::Solid, Kind::Surface, Kind::NoTriangles]
            .map(|kind| of_kind(bodies, kind, options.limit));
    let kinds = [(&solids, "solid", "s"), (&surfaces, "surface", "s"), (&boxes, "box", "es")];
    let kinds = kinds.iter().filter(|kind| kind.0.total > 0).map(|(all, noun, plural)| {
        format!("{} {noun}{}, ", grouped(all.total), if all.total == 1 { "" } else { plural })
    });
    writeln!(out, "\n{}tolerance {}", kinds.collect::<String>(), six_digits(found.tolerance))?;
    write_half_spaces(out, options)?;
    section(out, "Taken as surfaces, with no inside", &surfaces, |&it| label(scene, it))?;
    section(out, "Only points or lines, so not tested in pairs", &bare, |&it| label(scene, it))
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

fn both(scene: &Scene, pair: &Overlap) -> String {
    format!("{} and {}", label(scene, pair.a), label(scene, pair.b))
}

fn deep_pair(scene: &Scene, pair: &Overlap) -> String {
    measured("depth", pair.depth, both(scene, pair))
}

fn deep_reach(scene: &Scene, reach: &Reach) -> String {
    let verb = if reach.depth > 0.0 { "is in" } else { "touches" };
    let object = label(scene, reach.object);
    measured("depth", reach.depth, format!("{object} {verb} half-space {}", reach.half_space))
}

fn measured(what: &str, length: f64, subject: String) -> String {
    format!("{what} {:<10} {subject}", six_digits(length))
}
