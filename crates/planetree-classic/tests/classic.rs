//! Every combination of insertion and upkeep against brute force, and the shapes they make.

use fastrand::Rng;
use planetree::glam::{DVec2, DVec3};
use planetree::{Aabb, Aabb2, Aabb3, MAX_COORDINATE, Ray, Ray2, Ray3, Vector};
use planetree_classic::{Error, Insertion, LeafId, Pick, Settings, Tree, Tree2, Tree3, Upkeep};

const INSERTIONS: [Insertion; 2] = [Insertion::SurfaceArea, Insertion::Manhattan];

fn combinations(margin: f64) -> impl Iterator<Item = Settings> {
    let reinsert = |pick| Upkeep::Reinsert { per_step: 3, pick };
    let (random, counter) = (reinsert(Pick::Random { seed: 1 }), reinsert(Pick::Counter));
    [Upkeep::None, Upkeep::Avl, Upkeep::AvlOnce, Upkeep::Area, random, counter]
        .into_iter()
        .flat_map(move |upkeep| INSERTIONS.map(|insertion| Settings { insertion, upkeep, margin }))
}

fn tile(x: f64) -> Aabb3 {
    Aabb3::from_center([x, 0.0, 0.0], [0.5; 3]).unwrap()
}

fn row(count: u32) -> impl Iterator<Item = Aabb3> {
    (0..count).map(|index| tile(2.0 * f64::from(index)))
}

fn built(settings: Settings, boxes: impl IntoIterator<Item = Aabb3>) -> Tree3<()> {
    let mut tree = Tree3::new(settings).unwrap();
    for aabb in boxes {
        tree.insert(aabb, ());
    }
    tree
}

/// Corners lie on a coarse grid, so boxes often touch, coincide, or are flat. A few are giants.
fn random_box<V: Vector>(rng: &mut Rng, origin: f64) -> Aabb<V> {
    let longest = if rng.u8(..20) == 0 { 200 } else { 8 };
    let min = V::from_fn(|_| origin + f64::from(rng.i32(-20..20)) * 0.25);
    Aabb::new(min, min + V::from_fn(|_| f64::from(rng.i32(0..longest)) * 0.25)).unwrap()
}

type Model<V> = Vec<(LeafId, Aabb<V>, u32)>;

fn edit<V: Vector>(tree: &mut Tree<V, u32>, model: &mut Model<V>, rng: &mut Rng, new: Aabb<V>) {
    let index = rng.usize(..model.len());
    let (id, old, data) = model[index];
    let nudged = old.translated(V::from_fn(|_| (rng.f64() - 0.5) * 0.3)).unwrap();
    let shrunk = Aabb::from_point(old.center()).unwrap();
    model[index].1 = [new, nudged, nudged, shrunk][rng.usize(..4)];
    tree.update(id, model[index].1).unwrap();
    assert_eq!((tree.aabb(id), tree.get(id)), (Ok(model[index].1), Ok(&data)));
}

fn check_queries<V: Vector>(tree: &Tree<V, u32>, model: &Model<V>, rng: &mut Rng, origin: f64) {
    let region = random_box(rng, origin);
    let mut found = Vec::new();
    tree.for_each_overlap(region, |id, &data| found.push((id, data)));
    found.sort();
    let inside = model.iter().filter(|entry| entry.1.overlaps(region));
    assert_eq!(found, inside.map(|entry| (entry.0, entry.2)).collect::<Vec<_>>());

    let Ok(ray) = Ray::new(region.min(), V::from_fn(|_| f64::from(rng.i32(-2..=2)))) else {
        return;
    };
    let reach = [0.0, 3.0, f64::INFINITY][rng.usize(..3)];
    // Some objects are missed, and some lie deeper than their boxes.
    let object = |data: u32, entry: f64| (data % 4 < 3).then(|| entry + f64::from(data % 2));
    let expected = model
        .iter()
        .filter_map(|&(id, aabb, data)| Some((object(data, ray.cast(aabb, reach)?)?, id)))
        .filter(|hit| hit.0 <= reach)
        .min_by(|a, b| a.partial_cmp(b).unwrap());
    let (hit, _) = tree.cast_ray(ray, reach, |_, &data, entry| object(data, entry)).unwrap();
    assert_eq!(hit.map(|hit| (hit.distance, hit.id)), expected);
}

fn check_pairs<V: Vector>(tree: &Tree<V, u32>, model: &Model<V>) {
    let mut expected = Vec::new();
    for (index, a) in model.iter().enumerate() {
        let later = model[index + 1..].iter();
        expected.extend(later.filter(|b| a.1.overlaps(b.1)).map(|b| (a.0, b.0)));
    }
    assert_eq!(tree.pairs(), expected);
}

fn churn<V: Vector>(settings: Settings, seed: u64, origin: f64) {
    let rng = &mut Rng::with_seed(seed);
    let mut tree = Tree::<V, u32>::new(settings).unwrap();
    let mut model = Model::new();
    for turn in 0..3000 {
        // The tree grows, drains to nothing, and grows again.
        let inserts = if (1000..2200).contains(&turn) { 1 } else { 4 };
        let (roll, aabb) = (rng.u8(..10), random_box(rng, origin));
        if roll < inserts || model.is_empty() {
            model.push((tree.insert(aabb, turn), aabb, turn));
            model.sort_by_key(|entry| entry.0);
        } else if roll < 6 {
            let (id, _, data) = model.remove(rng.usize(..model.len()));
            assert_eq!(tree.remove(id), Ok(data));
        } else {
            edit(&mut tree, &mut model, rng, aabb);
        }
        tree.step();
        assert_eq!((tree.validate(), tree.len()), (Ok(()), model.len()), "{settings:?}");
        check_queries(&tree, &model, rng, origin);
        if turn % 50 == 0 {
            check_pairs(&tree, &model);
        }
    }
}

fn every_combination_equals_brute_force<V: Vector>() {
    let mut seeds = 0..;
    for (margin, origin) in [(0.0, 0.0), (0.2, 0.0), (0.1, 5e6), (30.0, -4e6)] {
        for (settings, seed) in combinations(margin).zip(&mut seeds) {
            churn::<V>(settings, seed, origin);
        }
    }
}

#[test]
fn random_edits_equal_brute_force_in_2d() {
    every_combination_equals_brute_force::<DVec2>();
}

#[test]
fn random_edits_equal_brute_force_in_3d() {
    every_combination_equals_brute_force::<DVec3>();
}

/// Orders of arrival that unbalance a tree.
fn awkward_inputs(count: u32) -> [Vec<Aabb3>; 6] {
    let each = |make: fn(f64) -> Aabb3| (0..count).map(|index| make(f64::from(index))).collect();
    [
        row(count).collect(),
        each(|at| tile(-at)),
        each(|_| tile(0.0)),
        each(|at| tile(0.0).grown(at).unwrap()),
        each(|at| tile(2f64.powf(at % 49.0))),
        each(|at| Aabb3::from_point([at; 3]).unwrap()),
    ]
}

#[test]
fn avl_height_is_bounded_whatever_the_order() {
    for insertion in INSERTIONS {
        for boxes in awkward_inputs(20_000) {
            let tree = built(Settings { insertion, upkeep: Upkeep::Avl, margin: 0.0 }, boxes);
            assert_eq!(tree.validate(), Ok(()));
            assert!(tree.height() as f64 <= 1.0 + 1.45 * 20_000f64.log2());
        }
    }
}

#[test]
fn awkward_inputs_give_exact_pairs() {
    for settings in combinations(0.1) {
        for boxes in awkward_inputs(200) {
            let mut tree = Tree3::new(settings).unwrap();
            let model = boxes.into_iter().map(|aabb| (tree.insert(aabb, 0), aabb, 0)).collect();
            tree.step();
            check_pairs(&tree, &model);
        }
    }
}

#[test]
fn a_row_without_upkeep_is_a_list_and_fills_the_stack() {
    for insertion in INSERTIONS {
        let tree = built(Settings { insertion, upkeep: Upkeep::None, margin: 0.1 }, row(300));
        let cost = tree.for_each_overlap(tile(598.0), |_, _| ());
        assert_eq!((tree.height(), cost.visited, cost.deepest_stack), (300, 599, 300));
    }
}

#[test]
fn one_rotation_an_ancestor_is_too_few_for_a_leaf_beside_a_tall_subtree() {
    let imbalance = |upkeep| {
        let boxes = row(256).chain([tile(1e6)]);
        built(Settings { upkeep, ..Settings::BOX2D }, boxes).worst_imbalance()
    };
    // The far box lands beside all 9 levels, and one rotation sinks it beside 8.
    assert_eq!((imbalance(Upkeep::AvlOnce), imbalance(Upkeep::Avl)), (7, 1));
}

/// The figures are those of Box2D 2.4.1's `b2DynamicTree` on the same squares, with leaves counted
/// in the height and left out of the area. The area depends on how ties are settled.
#[test]
fn the_box2d_preset_grows_the_tree_that_box2d_does() {
    let mut tree = Tree2::new(Settings::BOX2D).unwrap();
    for index in (0..1000).map(f64::from) {
        let min = DVec2::from([2.0, 3.0].map(|n: f64| 64.0 * (n.sqrt() * index * index).fract()));
        tree.insert(Aabb2::new(min, min + 1.0).unwrap(), ());
    }
    assert_eq!((tree.height(), tree.worst_imbalance()), (13, 1));
    assert!((tree.area_cost() - 96.630).abs() < 0.002, "{}", tree.area_cost());
}

#[test]
fn area_rotations_mend_a_row_but_not_identical_boxes() {
    let settings = Settings { upkeep: Upkeep::Area, ..Settings::BOX2D };
    assert!(built(settings, row(1000)).height() < 20);
    assert_eq!(built(settings, [tile(0.0); 1000]).height(), 1000);
}

#[test]
fn reinsertion_shortens_a_list_and_k_a_step_equals_k_steps() {
    for pick in [Pick::Random { seed: 7 }, Pick::Counter] {
        let shape_after = |per_step, steps| {
            let upkeep = Upkeep::Reinsert { per_step, pick };
            let mut tree = built(Settings { upkeep, ..Settings::BULLET }, row(100));
            (0..steps).for_each(|_| tree.step());
            (tree.height(), tree.area_cost())
        };
        assert_eq!(shape_after(1, 0).0, 100);
        assert!(shape_after(1, 5000).0 < 50);
        assert_eq!(shape_after(1, 500), shape_after(50, 10));
    }
}

#[test]
fn area_cost_and_nodes_of_three_squares_match_a_count_on_paper() {
    let mut tree = Tree2::new(Settings { margin: 0.0, ..Settings::BULLET }).unwrap();
    assert_eq!((tree.height(), tree.area_cost(), tree.is_empty()), (0, 0.0, true));
    let ids =
        [0.0, 2.0, 4.0].map(|x| tree.insert(Aabb2::new([x, 0.0], [x + 1.0, 1.0]).unwrap(), ()));
    assert_eq!(tree.area_cost(), (12.0 + 8.0) / 12.0);
    let [leaf, branch] = tree.root().unwrap().children().unwrap();
    assert_eq!((leaf.leaf(), branch.leaf()), (Some(ids[0]), None));
    assert_eq!(branch.aabb(), Aabb2::new([2.0, 0.0], [5.0, 1.0]).unwrap());
    assert!(tree.iter().map(|(id, ..)| id).eq(ids));
}

#[test]
fn a_leaf_is_reinserted_only_when_its_box_escapes_or_shrinks_a_lot() {
    let mut tree = Tree3::new(Settings::BOX2D).unwrap();
    let id = tree.insert(tile(0.0), ());
    let moves = [tile(0.05), tile(-0.05), tile(0.2), tile(0.2).grown(9.0).unwrap(), tile(0.2)];
    assert_eq!(moves.map(|to| tree.update(id, to).unwrap()), [false, false, true, true, true]);
}

#[test]
fn a_box_at_the_coordinate_limit_is_found() {
    let corner = Aabb3::from_point([MAX_COORDINATE; 3]).unwrap();
    assert_eq!(built(Settings { margin: 1.0, ..Settings::BOX2D }, [corner; 2]).pairs().len(), 1);
}

#[test]
fn a_ray_that_lies_in_a_face_hits() {
    let tree = built(Settings::BOX2D, [Aabb3::new([0.0; 3], [1.0; 3]).unwrap()]);
    let ray = Ray3::new([-1.0, 1.0, 0.5], [1.0, -0.0, 0.0]).unwrap();
    let (hit, _) = tree.cast_ray(ray, 1.0, |_, _, entry| Some(entry)).unwrap();
    assert_eq!(hit.map(|hit| hit.distance), Some(1.0));
}

#[test]
fn a_removed_id_is_an_error_even_after_its_slot_is_reused() {
    let mut tree = Tree3::new(Settings::BOX2D).unwrap();
    let old = tree.insert(tile(0.0), "old");
    tree.remove(old).unwrap();
    let new = tree.insert(tile(5.0), "new");
    let errors = [
        tree.remove(old).err(),
        tree.update(old, tile(1.0)).err(),
        tree.get(old).err(),
        tree.aabb(old).err(),
    ];
    assert_eq!(errors, [Some(Error::StaleId(old)); 4]);
    assert_eq!((tree.get(new), tree.aabb(new)), (Ok(&"new"), Ok(tile(5.0))));
}

#[test]
fn bad_settings_and_distances_are_refused() {
    let refusal = |settings| Tree2::<()>::new(settings).err();
    for margin in [-0.1, f64::NAN, f64::INFINITY, 1e16] {
        let error = refusal(Settings { margin, ..Settings::BOX2D });
        assert!(matches!(error, Some(Error::BadMargin(_))));
    }
    let upkeep = Upkeep::Reinsert { per_step: 0, pick: Pick::Counter };
    assert_eq!(refusal(Settings { upkeep, ..Settings::BULLET }), Some(Error::NoReinsertions));

    let tree = Tree2::<()>::new(Settings::BOX2D).unwrap();
    for distance in [-1.0, f64::NAN] {
        let cast = tree.cast_ray(Ray2::new([0.0; 2], [1.0; 2]).unwrap(), distance, |_, _, _| None);
        assert!(matches!(cast, Err(Error::BadDistance(_))));
    }
}
