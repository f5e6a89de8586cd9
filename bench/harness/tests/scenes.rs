//! Scenes and motions are what the docs say they are.

use std::collections::BTreeSet;

use harness::geometry::{Bounds, Segment, length};
use harness::motion::Animation;
use harness::scene::{Scene, World};

fn pairs_per_box<const D: usize>(World { boxes, .. }: &World<D>) -> f64 {
    let with_earlier = |at: usize| boxes[..at].iter().filter(|it| it.overlaps(&boxes[at])).count();
    (0..boxes.len()).map(with_earlier).sum::<usize>() as f64 / boxes.len() as f64
}

#[test]
fn scenes_are_repeatable_and_neither_empty_of_pairs_nor_choked() {
    fn check<const D: usize>(scene: &Scene) {
        let world = scene.world::<D>(1500, 3);
        assert_eq!(world.boxes.len(), 1500);
        assert_eq!(world.boxes, scene.world::<D>(1500, 3).boxes);
        assert_ne!(world.boxes, scene.world::<D>(1500, 4).boxes);
        let pairs = pairs_per_box(&world);
        assert!((0.2..6.0).contains(&pairs), "{D}d {}: {pairs} pairs a box", scene.name());
    }
    Scene::GENERATED.iter().for_each(check::<2>);
    Scene::GENERATED.iter().for_each(check::<3>);
}

#[test]
fn mixed_sizes_span_four_orders_of_magnitude_without_the_floor() {
    let world = Scene::Mixed.world::<3>(10_000, 0);
    let widths = || world.boxes[1..].iter().map(Bounds::width);
    assert!(widths().fold(0.0, f32::max) > 1e4 * widths().fold(f32::MAX, f32::min));
    assert!(world.boxes[0].size()[0] > 5.0 * Bounds::enclosing(&world.boxes[1..]).size()[0]);
}

#[test]
fn the_asked_share_of_boxes_moves_at_the_asked_speed() {
    let world = Scene::Scattered.world::<3>(10_000, 0);
    for speed in [0.01, 0.1, 2.0] {
        let mut animation = Animation::new(&world, 1000, speed, 1);
        let (before, after) = (animation.next_frame(), animation.next_frame());
        assert_eq!(after.iter().map(|it| it.0).collect::<BTreeSet<_>>().len(), 1000);
        let steps = before.iter().zip(&after).map(|((_, from), (_, to))| {
            length(to.shifted(from.min.map(|part| -part)).min) / from.width() / speed
        });
        // A box that bounces ends up less far away.
        let steps: Vec<_> = steps.collect();
        assert!(steps.iter().all(|&step| step < 1.01));
        assert!(steps.iter().filter(|&&step| step > 0.99).count() > 880);
    }
}

#[test]
fn a_tile_world_drifts_forward_and_announces_every_move() {
    let mut world = Scene::Tiles.world::<2>(1000, 0);
    let start = Bounds::enclosing(&world.boxes);
    let mut animation = Animation::new(&world, 100, 0.01, 1).streaming();
    let will_move = animation.will_move(500);
    for _ in 0..500 {
        let moves = animation.next_frame();
        assert_eq!(moves.iter().map(|it| it.0).collect::<BTreeSet<_>>().len(), moves.len());
        for (id, bounds) in moves {
            assert!(will_move[id as usize]);
            world.boxes[id as usize] = bounds;
        }
    }
    let drift = (Bounds::enclosing(&world.boxes).center()[0] - start.center()[0]) / start.size()[0];
    assert!((0.45..0.55).contains(&drift), "half the tiles were streamed, for a drift of {drift}");
}

#[test]
fn a_segment_hits_from_outside_and_inside_but_not_past_its_end() {
    let bounds = Bounds { min: [3.0, 4.0], max: [9.0, 9.0] };
    assert!((Segment::new([0.0; 2], [3.0, 4.0], 6.0).entry(&bounds) - 5.0).abs() < 1e-5);
    assert_eq!(Segment::new([0.0; 2], [3.0, 4.0], 4.9).entry(&bounds), f32::INFINITY);
    assert_eq!(Segment::new([0.0; 2], [-3.0, -4.0], 9.0).entry(&bounds), f32::INFINITY);
    assert_eq!(Segment::new([5.0; 2], [0.0, 1.0], 1.0).entry(&bounds), 0.0);
}
