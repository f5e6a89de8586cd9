//! parry in `f32`. Manifolds start empty, and stay in the shapes' own frames.

use super::cell::{Case, Inputs, Job, MARGIN, Query, used};

macro_rules! job {
    ($name:ident, $parry:ident, $conversions:ident) => {
        pub fn $name(query: Query, inputs: &Inputs) -> Option<Job> {
            use $parry::math::Vector;
            use $parry::query::{self, DefaultQueryDispatcher, PersistentQueryDispatcher};

            use crate::parry::$conversions::{pose, shape, vector};

            let case = |it: &Case| (pose(&it.scene.a), pose(&it.scene.b), vector(it.displacement));
            let mut manifold = query::ContactManifold::<(), ()>::new();
            let options = query::ShapeCastOptions::with_max_time_of_impact(1.0);
            match query {
                Query::Separation => inputs.job(shape, case, |a, b, (p, q, _)| {
                    // Any half-space is `b`, and parry is wrong if it comes second.
                    let contact = query::contact(q, &**b, p, &**a, 1e3);
                    matches!(used(&contact), Ok(Some(it)) if it.dist <= 0.0)
                }),
                Query::Manifold => inputs.job(shape, case, move |a, b, (p, q, _)| {
                    manifold.clear();
                    manifold.local_n1 = Vector::ZERO;
                    let (relative, margin) = (p.inv_mul(q), MARGIN as f32);
                    let _ = DefaultQueryDispatcher.contact_manifold_convex_convex(
                        &relative, &**a, &**b, None, None, margin, &mut manifold,
                    );
                    used(&manifold).points.iter().any(|it| it.dist <= margin)
                }),
                Query::Cast => inputs.job(shape, case, move |a, b, (p, q, by)| {
                    let hit = query::cast_shapes(p, *by, &**a, q, Vector::ZERO, &**b, options);
                    matches!(used(&hit), Ok(Some(_)))
                }),
                Query::Ray => inputs.job(shape, case, |_, b, (p, q, by)| {
                    let ray = query::Ray::new(p.translation, *by);
                    used(&b.cast_ray_and_get_normal(q, &ray, 1.0, true)).is_some()
                }),
            }
        }
    };
}

job!(job_2d, parry2d, single_2d);
job!(job_3d, parry3d, single_3d);
