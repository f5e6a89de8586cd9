//! What is timed: a query on a pair of kinds of shape, over many poses.

use std::fmt;
use std::hint::black_box;

use fastrand::Rng;
use planetree::Shape;
use planetree::glam::DVec3;

use crate::reference::{Kind, Model, Placed, Scene, Space, direction, rotation};

/// Too many for the processor to learn the branches.
pub const CASES: usize = 2048;
const VARIANTS: usize = 8;
/// Box2D's and Box3D's, which cannot be changed.
pub const MARGIN: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Query {
    Separation,
    Manifold,
    Cast,
    /// The first shape is a point.
    Ray,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Regime {
    Apart,
    Touching,
    Deep,
}

pub const QUERIES: [Query; 4] = [Query::Separation, Query::Manifold, Query::Cast, Query::Ray];
pub const REGIMES: [Regime; 3] = [Regime::Apart, Regime::Touching, Regime::Deep];

#[derive(Clone, Copy)]
pub struct Cell {
    pub dimension: usize,
    pub kinds: [Kind; 2],
    pub query: Query,
    pub regime: Regime,
}

pub struct Case {
    pub scene: Scene,
    /// Which of the cell's models each shape is.
    pub variants: [usize; 2],
    /// Of the first shape.
    pub displacement: DVec3,
}

pub struct Inputs {
    pub models: [Vec<Model>; 2],
    pub cases: Vec<Case>,
}

/// Runs every case once, and counts the hits.
pub type Job = Box<dyn FnMut() -> usize>;

impl Cell {
    pub fn all<V: Space>() -> Vec<Self> {
        let is_timed =
            |kind: &Kind| *kind != Kind::Ellipsoid && (V::DIM, *kind) != (3, Kind::Segment);
        let kinds: Vec<Kind> = V::KINDS.iter().copied().filter(is_timed).collect();
        let pairs = kinds.iter().flat_map(|&a| kinds.iter().map(move |&b| [b, a]));
        let mut cells = Vec::new();
        for (kinds, query) in pairs.flat_map(|kinds| QUERIES.map(|query| (kinds, query))) {
            let is_wanted = match query {
                Query::Ray => kinds[0] == Kind::Ball,
                _ => kinds[0] >= kinds[1] && kinds[0] != Kind::HalfSpace,
            };
            if is_wanted {
                cells.extend(REGIMES.map(|regime| Self {
                    dimension: V::DIM,
                    kinds,
                    query,
                    regime,
                }));
            }
        }
        cells
    }

    pub fn shapes(&self) -> String {
        let [a, b] = self.kinds;
        match self.query {
            Query::Ray => format!("{b:?}"),
            _ => format!("{b:?}-{a:?}"),
        }
        .to_lowercase()
    }

    pub fn inputs<V: Space>(&self) -> Inputs {
        let rng = &mut Rng::with_seed(1);
        let mut models =
            self.kinds.map(|kind| Vec::from_iter((0..VARIANTS).map(|_| model::<V>(kind, rng))));
        if self.query == Query::Ray {
            models[0].fill(Model::new(Kind::Ball, DVec3::ZERO, |_| Vec::new()));
        }
        let shapes = models.each_ref().map(|it| it.iter().map(Model::shape::<V>).collect());
        Inputs { cases: (0..CASES).map(|_| self.case(&models, &shapes, rng)).collect(), models }
    }

    fn case<V: Space>(
        &self,
        models: &[Vec<Model>; 2],
        shapes: &[Vec<Shape<V>>; 2],
        rng: &mut Rng,
    ) -> Case {
        let variants = [(); 2].map(|()| rng.usize(..VARIANTS));
        let center = direction::<V>(rng) * 10.0;
        let [a, b] = [0, 1].map(|side| Placed {
            model: models[side][variants[side]].clone(),
            rotation: rotation::<V>(rng),
            position: center + direction::<V>(rng) * 0.4,
        });
        let mut scene = Scene { a, b };
        let (a, b) = (&shapes[0][variants[0]], &shapes[1][variants[1]]);
        let now = a.at(scene.a.pose()).separation(b.at(scene.b.pose()));
        let gap = match self.regime {
            Regime::Apart => 0.05 + 0.5 * rng.f64(),
            // Box2D and Box3D let a cast sink by 0.005 before it hits.
            Regime::Touching => -0.01,
            Regime::Deep => -0.1 - 0.2 * rng.f64(),
        };
        let normal = now.normal.lift();
        scene.b.position += normal * (gap - now.distance);
        // A move passes by at that gap, or ends at that depth.
        let random = direction::<V>(rng);
        let (displacement, before) = match self.regime {
            Regime::Apart => (random.reject_from(normal).normalize() * 3.0, 0.5),
            _ => ((normal + random * 0.7).normalize() * 2.0, 1.0),
        };
        if matches!(self.query, Query::Cast | Query::Ray) {
            scene.a.position -= displacement * before;
        }
        Case { scene, variants, displacement }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name =
            format!("{}d {} {:?} {:?}", self.dimension, self.shapes(), self.query, self.regime);
        formatter.pad(&name.to_lowercase())
    }
}

/// About a unit across. Polyhedra have 24 corners, and polygons 8, the most that Box2D takes.
fn model<V: Space>(kind: Kind, rng: &mut Rng) -> Model {
    let half = V::from_fn(|_| 0.3 + 0.4 * rng.f64()).lift();
    Model::new(kind, half, |count| {
        let count = if kind == Kind::Hull { [8, 24][V::DIM - 2] } else { count };
        let mut corner = |nth: usize| {
            let angle = std::f64::consts::TAU * (nth as f64 + 0.5 * rng.f64()) / count as f64;
            let is_solid = V::DIM == 3 && kind == Kind::Hull;
            if is_solid { direction::<V>(rng) } else { DVec3::new(angle.cos(), angle.sin(), 0.0) }
        };
        (0..count).map(|nth| corner(nth) * half).collect()
    })
}

impl Inputs {
    /// Converts the models and cases off the clock, and gives the loop over them.
    pub fn job<S: 'static, C: 'static>(
        &self,
        shape: impl Fn(&Model) -> Option<S>,
        case: impl Fn(&Case) -> C,
        mut query: impl FnMut(&S, &S, &C) -> bool + 'static,
    ) -> Option<Job> {
        let [a, b] =
            self.models.each_ref().map(|it| it.iter().map(&shape).collect::<Option<Vec<S>>>());
        let (a, b) = (a?, b?);
        let cases: Vec<_> = self.cases.iter().map(|it| (it.variants, case(it))).collect();
        Some(Box::new(move || {
            cases.iter().filter(|([i, j], case)| query(&a[*i], &b[*j], case)).count()
        }))
    }
}

/// Makes the compiler produce the whole of an answer.
#[inline(always)]
pub fn used<T>(answer: &T) -> &T {
    black_box(answer);
    answer
}
