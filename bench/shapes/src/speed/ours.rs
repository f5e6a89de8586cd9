//! planetree, through its public interface.

use planetree::Ray;

use super::cell::{Case, Inputs, Job, MARGIN, Query, used};
use crate::reference::{Model, Space};

pub fn job<V: Space>(query: Query, inputs: &Inputs) -> Option<Job> {
    let shape = |model: &Model| Some(model.shape::<V>());
    let poses = |it: &Case| (it.scene.a.pose::<V>(), it.scene.b.pose::<V>());
    match query {
        Query::Separation => inputs
            .job(shape, poses, |a, b, &(p, q)| used(&a.at(p).separation(b.at(q))).distance <= 0.0),
        Query::Manifold => inputs
            .job(shape, poses, |a, b, &(p, q)| used(&a.at(p).manifold(b.at(q), MARGIN)).is_some()),
        Query::Cast => inputs.job(
            shape,
            |it| (poses(it), V::lower(it.displacement)),
            |a, b, &((p, q), by)| matches!(used(&a.at(p).cast(by, b.at(q))), Ok(Some(_))),
        ),
        Query::Ray => inputs.job(
            shape,
            |it| {
                let ray = Ray::<V>::new(V::lower(it.scene.a.position), V::lower(it.displacement));
                (poses(it).1, ray.expect("the ray is finite"), it.displacement.length())
            },
            |_, b, &(pose, ray, length)| used(&b.at(pose).cast_ray(ray, length)).is_some(),
        ),
    }
}
