//! Names and numbers, as people read them.

use planetree_scene::{Printable, Scene};

/// `#3 crate`, followed by the file if there are several.
pub fn label(scene: &Scene, at: usize) -> String {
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
pub fn six_digits(value: f64) -> String {
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    if rounded != 0.0 && rounded.abs() < 1e-4 {
        format!("{rounded:e}")
    } else {
        rounded.to_string()
    }
}

/// Large coordinates keep three decimals, which at map scale are millimetres.
pub fn point(coordinates: &[f64]) -> String {
    let coordinate = |&value: &f64| match value.abs() {
        1000.0.. => format!("{value:.3}").trim_end_matches('0').trim_end_matches('.').to_owned(),
        _ => six_digits(value),
    };
    format!("({})", coordinates.iter().map(coordinate).collect::<Vec<_>>().join(", "))
}

pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

pub fn grouped(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}
