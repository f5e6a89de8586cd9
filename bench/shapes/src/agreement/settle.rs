//! Decides who is right from the shapes' support functions, which share no code with planetree.

use planetree::glam::DVec3;
use planetree::{Ray3, Separation};

use crate::reference::Scene;

/// What became of a peer's answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finding {
    Agrees,
    /// One hits and one misses, where the shapes pass within the tolerance.
    Grazes,
    NoAnswer,
    TooNear,
    TooFar,
    TooDeep,
    TooShallow,
    Early,
    Late,
}

impl Finding {
    pub fn description(self) -> &'static str {
        match self {
            Self::Agrees => "agrees",
            Self::Grazes => "differs on a graze",
            Self::NoAnswer => "none, or not finite",
            Self::TooNear => "too near",
            Self::TooFar => "too far",
            Self::TooDeep => "too deep",
            Self::TooShallow => "too shallow",
            Self::Early => "hits while still apart",
            Self::Late => "hits late, or misses",
        }
    }
}

/// A finding and the size of the peer's error, or else what is wrong with planetree's answer.
type Verdict = Result<(Finding, f64), String>;

fn certified(scene: &Scene) -> Result<Separation<DVec3>, String> {
    let ours = scene.separation::<DVec3>();
    scene.certify(&ours).map(|()| ours)
}

/// Twice the documented error, as both libraries may be out by it.
fn allowance(scene: &Scene) -> f64 {
    2.0 * scene.tolerance()
}

pub fn distance(scene: &Scene, theirs: Option<f64>, has_gaps: bool) -> Verdict {
    let ours = certified(scene)?.distance;
    let theirs = theirs.or((!has_gaps && ours > -allowance(scene)).then_some(ours));
    let error = theirs.filter(|it| it.is_finite()).map(|theirs| theirs - ours);
    if error.is_some_and(|error| error.abs() <= allowance(scene)) {
        return Ok((Finding::Agrees, 0.0));
    }
    // The certificate settles all else. It leaves open that some shorter move parts the shapes.
    if ours < 0.0 && error.is_none_or(|error| error > 0.0) {
        let widest = scene.widest_gap::<DVec3>();
        if widest > ours + scene.tolerance() {
            return Err(format!("the distance is {ours:e}, but brute force finds {widest:e}"));
        }
    }
    let Some(error) = error else { return Ok((Finding::NoAnswer, ours.abs())) };
    let finding = match (ours < 0.0, error < 0.0) {
        (true, true) => Finding::TooDeep,
        (true, false) => Finding::TooShallow,
        (false, true) => Finding::TooNear,
        (false, false) => Finding::TooFar,
    };
    Ok((finding, error.abs()))
}

pub fn is_ray(scene: &Scene) -> bool {
    scene.a.model.half == DVec3::ZERO
}

/// The fraction and the normal toward the second shape.
fn our_cast(scene: &Scene, displacement: DVec3) -> Result<Option<(f64, DVec3)>, planetree::Error> {
    scene.ask::<DVec3, _>(|a, b| {
        if !is_ray(scene) {
            return Ok(a.cast(displacement, b)?.map(|hit| (hit.fraction, hit.normal)));
        }
        let (ray, length) = (Ray3::new(scene.a.position, displacement)?, displacement.length());
        Ok(b.cast_ray(ray, length).map(|hit| (hit.distance / length, -hit.normal)))
    })
}

pub fn cast(scene: &Scene, displacement: DVec3, theirs: Option<f64>) -> Verdict {
    let at = |fraction: f64| {
        let mut moved = scene.clone();
        moved.a.position += displacement * fraction;
        moved
    };
    let ours = our_cast(scene, displacement).map_err(|error| error.to_string())?;
    let tolerance = scene.tolerance().max(at(1.0).tolerance()) + 1e-14 * displacement.length();
    let distance_at = |fraction: f64| at(fraction).separation::<DVec3>().distance;
    if let Some((fraction, normal)) = ours {
        // A plane parts the shapes until the hit, and at the hit they touch.
        let (gap, distance) = (at(fraction).gap_along(normal), distance_at(fraction));
        if gap < -tolerance || distance > tolerance || normal.dot(displacement) < -tolerance {
            return Err(format!("at the hit the gap is {gap:e} and the distance {distance:e}"));
        }
    }
    Ok(match (ours, theirs) {
        (None, None) => (Finding::Agrees, 0.0),
        (_, Some(theirs)) if !theirs.is_finite() => (Finding::NoAnswer, f64::INFINITY),
        (Some((ours, normal)), Some(theirs)) if theirs >= ours => {
            let overshoot = (theirs - ours) * displacement.dot(normal);
            if overshoot <= 2.0 * tolerance {
                (Finding::Agrees, 0.0)
            } else {
                (Finding::Late, overshoot)
            }
        }
        (Some((ours, _)), None) => {
            // The distance is convex along the move, so bisecting on its slope finds the least.
            let (mut low, mut high, mut depth) = (ours, 1.0, 0.0_f64);
            for _ in 0..30 {
                let middle = 0.5 * (low + high);
                let now = at(middle).separation::<DVec3>();
                depth = depth.max(-now.distance);
                *(if now.normal.dot(displacement) > 0.0 { &mut low } else { &mut high }) = middle;
            }
            if depth <= 2.0 * tolerance { (Finding::Grazes, 0.0) } else { (Finding::Late, depth) }
        }
        (_, Some(theirs)) => {
            let gap = at(theirs).gap_along(at(theirs).separation::<DVec3>().normal);
            match gap {
                _ if gap < -tolerance => return Err(format!("it misses a depth of {:e}", -gap)),
                _ if gap > 2.0 * tolerance => (Finding::Early, gap),
                _ => (if ours.is_some() { Finding::Agrees } else { Finding::Grazes }, 0.0),
            }
        }
    })
}
