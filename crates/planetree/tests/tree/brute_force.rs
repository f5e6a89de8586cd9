//! The right answers, from looking at every box.

use fastrand::Rng;
use planetree::{
    Aabb, BroadPhase, HalfSpace, Hit, Motion, ProxyId, Ray, Tree, Vector, box_distance, max_height,
};

use crate::scenes::point;

pub type Pair = (ProxyId, ProxyId);

pub fn ids<V: Vector>(tree: &Tree<V, u32>) -> Vec<ProxyId> {
    tree.iter().map(|(id, ..)| id).collect()
}

pub fn contents<V: Vector>(tree: &Tree<V, u32>) -> Vec<(ProxyId, Aabb<V>)> {
    tree.iter().map(|(id, aabb, _)| (id, aabb)).collect()
}

pub fn sorted_ids<'a>(found: impl Iterator<Item = (ProxyId, &'a u32)>) -> Vec<ProxyId> {
    let mut ids: Vec<_> = found.map(|(id, _)| id).collect();
    ids.sort_unstable();
    ids
}

/// Sorted, each with the lower id first. It skips only boxes that are apart along x.
pub fn pairs<V: Vector>(mut boxes: Vec<(ProxyId, Aabb<V>)>) -> Vec<Pair> {
    boxes.sort_by(|(_, a), (_, b)| a.min()[0].total_cmp(&b.min()[0]));
    let mut pairs = Vec::new();
    for (position, &(a, first)) in boxes.iter().enumerate() {
        let near = boxes[position + 1..].iter().take_while(|(_, b)| b.min()[0] <= first.max()[0]);
        let touching = near.filter(|&&(_, second)| first.overlaps(second));
        pairs.extend(touching.map(|&(b, _)| (a.min(b), a.max(b))));
    }
    pairs.sort_unstable();
    pairs
}

/// What a broad phase must hold after a step without a veto.
pub fn broad_pairs<V: Vector>(scene: &BroadPhase<V, u32>) -> Vec<Pair> {
    let boxes: Vec<_> =
        scene.iter().filter_map(|(id, _)| Some((id, scene.aabb(id).ok()?))).collect();
    let mut found = pairs(boxes.clone());
    for (wall, solid) in scene.half_spaces() {
        let reaching = boxes.iter().filter(|&&(_, aabb)| solid.overlaps(aabb));
        found.extend(reaching.map(|&(id, _)| (id.min(wall), id.max(wall))));
    }
    found.retain(|&(a, b)| {
        [a, b].iter().any(|&id| scene.motion(id) == Ok(Motion::Moving))
            && scene.layers(a).unwrap().meets(scene.layers(b).unwrap())
    });
    found.sort_unstable();
    found
}

#[track_caller]
pub fn assert_sound<V: Vector>(tree: &Tree<V, u32>) {
    tree.validate().unwrap();
    assert!(tree.height() <= max_height(tree.len()), "{:?}", tree.stats());
}

/// Compares each kind of query, made near some of the boxes. `boxes` is sorted by id.
pub fn assert_queries_agree<V: Vector>(
    tree: &Tree<V, u32>,
    boxes: &[(ProxyId, Aabb<V>)],
    samples: usize,
) {
    let those = |touches: &dyn Fn(Aabb<V>) -> bool| -> Vec<_> {
        boxes.iter().filter(|&&(_, aabb)| touches(aabb)).map(|&(id, _)| id).collect()
    };
    let first = |distance_to: &dyn Fn(Aabb<V>) -> Option<f64>| {
        let hit = |&(id, aabb)| Some(Hit { id, distance: distance_to(aabb)? });
        boxes.iter().filter_map(hit).reduce(|a, b| if b.distance < a.distance { b } else { a })
    };
    let mut rng = Rng::with_seed(3);
    for _ in 0..samples {
        let (_, area) = boxes[rng.usize(..boxes.len())];
        let corner = Aabb::from_point(area.max()).unwrap();
        for region in [area, corner] {
            let expected = those(&|aabb| aabb.overlaps(region));
            assert!(sorted_ids(tree.overlaps(region)) == expected, "{region:?}");
        }

        let direction = point::<V>(&mut rng, 1.0);
        let solid = HalfSpace::from_normal_and_point(direction, area.center() * 0.5).unwrap();
        assert!(sorted_ids(tree.overlaps(solid)) == those(&|aabb| solid.overlaps(aabb)), "{solid}");

        let start = area.center() * 0.999 - direction * 20.0;
        let ray = Ray::new(start, area.center() - start).unwrap();
        let expected = first(&|aabb| ray.cast(aabb, f64::INFINITY));
        assert_eq!(tree.cast_ray(ray, f64::INFINITY, box_distance), expected, "{ray:?}");
        let expected = first(&|aabb| Some(aabb.distance(start)));
        assert_eq!(tree.nearest(start, f64::INFINITY, box_distance), Ok(expected), "{start:?}");
    }
}

/// The mean number of nodes that a query for each region visits.
pub fn mean_cost<V: Vector>(tree: &Tree<V, u32>, regions: &[Aabb<V>]) -> f64 {
    let costs = regions.iter().map(|region| tree.overlap_cost(region).nodes_visited as f64);
    costs.sum::<f64>() / regions.len() as f64
}
