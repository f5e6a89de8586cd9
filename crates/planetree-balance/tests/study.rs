//! The study from end to end. Nothing here depends on how long anything takes.

use planetree::glam::{DVec2, DVec3};
use planetree::{Aabb, Aabb2, Aabb3, MAX_COORDINATE, Vector};
use planetree_balance::{Contender, Error, Measured, Options, Report, Scene, chart, run};

fn quick() -> Options {
    Options { rounds: Some(3), repair_rows: vec![], ..Options::default() }
}

fn study<V: Vector>(name: &str, boxes: &[Aabb<V>]) -> Report {
    run(&[Scene::from_boxes(name, boxes, 1000).unwrap()], &quick(), |_| ()).unwrap()
}

fn find<'a>(report: &'a Report, scene: &str, tree: &str) -> &'a Measured {
    let is_it = |result: &&Measured| result.scene == scene && result.tree.to_string() == tree;
    report.results.iter().find(is_it).unwrap()
}

/// The text of each element of the chart, as an XML parser reads it.
fn chart_text(report: &Report) -> Vec<String> {
    let svg = chart(report).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let known = ["svg", "rect", "text", "polyline", "circle"];
    let elements = || document.descendants().filter(|node| node.is_element());
    assert!(elements().all(|node| known.contains(&node.tag_name().name())));
    assert!(!svg.contains("NaN") && !svg.contains("inf"));
    elements().filter_map(|node| Some(node.text()?.trim().to_owned())).collect()
}

fn built_in_scenes_make_the_known_shapes<V: Vector>() {
    let report = run(&Scene::<V>::built_in(100).unwrap(), &quick(), |_| ()).unwrap();
    assert_eq!((report.dimensions, report.results.len()), (V::DIM, 5 * 13));

    for scene in ["row", "identical"] {
        let list = find(&report, scene, "manhattan + none");
        assert_eq!((list.shape.height, list.shape.least_height), (100, 8));
        assert_eq!((list.shape.worst_imbalance, list.work.deepest_stack), (98, 100));
    }
    // Among identical boxes a ray can rule out no node, whatever the tree's shape.
    assert_eq!(find(&report, "identical", "area + avl").work.nodes_per_ray, 199.0);

    for (scene, results) in report.by_scene() {
        assert_eq!((scene.boxes, scene.rounds), (100, 3));
        for result in results {
            assert_eq!(result.scene, scene.name);
            assert!(result.shape.relative_height() >= 1.0);
            assert_eq!(result.verdict.is_none(), result.tree.to_string().ends_with("none"));
        }
        assert!(find(&report, &scene.name, "area + avl").shape.worst_imbalance <= 1);
        assert_eq!(find(&report, &scene.name, "planetree").shape.least_height, 2);
    }
}

#[test]
fn built_in_scenes_make_the_known_shapes_in_2d() {
    built_in_scenes_make_the_known_shapes::<DVec2>();
}

#[test]
fn built_in_scenes_make_the_known_shapes_in_3d() {
    built_in_scenes_make_the_known_shapes::<DVec3>();
}

#[test]
fn a_repair_is_counted_to_the_reinsertion_and_one_fewer_is_not_enough() {
    let repairs = |repair_cap| {
        let options = Options { repair_rows: vec![100], repair_cap, ..quick() };
        run::<DVec3>(&[], &options, |_| ()).unwrap().repairs
    };
    assert_eq!(repairs(0).iter().map(|repair| repair.height).collect::<Vec<_>>(), [100, 100]);
    for (index, repair) in repairs(100_000).into_iter().enumerate() {
        assert!(repair.avl_height == 8 && repair.height <= 16);
        let needed = repair.reinsertions.unwrap();
        assert_eq!(repairs(needed)[index].reinsertions, Some(needed));
        let cut_short = repairs(needed - 1)[index];
        assert!(cut_short.reinsertions.is_none() && cut_short.height > 16);
    }
}

#[test]
fn awkward_scenes_give_finite_figures_and_a_chart() {
    let point = |at: f64| Aabb3::from_point([at; 3]).unwrap();
    let world = point(-MAX_COORDINATE).union(point(MAX_COORDINATE));
    let flat = |x: f64| Aabb3::new([x, 0.0, 0.0], [x + 1.0, 1.0, 0.0]).unwrap();
    let scenes = [
        vec![point(0.0)],
        vec![point(3.0); 20],
        vec![point(MAX_COORDINATE), point(-MAX_COORDINATE)],
        vec![world; 3],
        vec![point(0.0), point(1e-300), point(5e-324)],
        (0..40).map(|x| flat(5e6 + f64::from(x))).collect(),
    ];
    for boxes in scenes {
        let report = study("awkward", &boxes);
        for result in &report.results {
            assert!(result.shape.area_cost.is_finite() && result.shape.relative_height() >= 1.0);
        }
        assert!(chart_text(&report).contains(&"planetree".to_owned()));
    }
}

#[test]
fn a_scenes_name_stays_text_in_the_chart() {
    let square = [Aabb2::new([0.0; 2], [1.0; 2]).unwrap()];
    let text = chart_text(&study("</text><b a=\"'\">&amp;\u{1b}é", &square));
    assert!(text.contains(&"</text><b a=\"'\">&amp;\u{fffd}é: 1 box".to_owned()));
    assert!(text.contains(&"height 24".to_owned()), "the row's list is drawn");
}

#[test]
fn trees_serialise_by_insertion_upkeep_variant_and_preset() {
    use planetree_classic::Settings;
    let names = |tree: Contender| serde_json::to_string(&tree).unwrap();
    assert_eq!(
        [Settings::BOX2D.into(), Settings::BULLET.into(), Contender::Planetree].map(names),
        [
            r#"{"insertion":"area","upkeep":"avl","variant":"once","preset":"Box2D"}"#,
            r#"{"insertion":"manhattan","upkeep":"reinsert","variant":"counter","preset":"Bullet"}"#,
            r#"{"insertion":"area","upkeep":"planetree","variant":null,"preset":null}"#,
        ]
    );
}

#[test]
fn progress_rises_from_nothing_to_all() {
    let mut shares = Vec::new();
    let options = Options { rounds: None, repair_rows: vec![10, 20], ..quick() };
    let scenes = Scene::<DVec2>::built_in(5).unwrap();
    run(&scenes, &options, |progress| shares.push(progress.done)).unwrap();
    assert!(shares.is_sorted());
    assert_eq!((shares.first(), shares.last()), (Some(&0.0), Some(&1.0)));
}

#[test]
fn empty_scenes_and_useless_options_are_refused() {
    assert!(matches!(Scene::<DVec3>::built_in(0), Err(Error::NoBoxes)));
    assert!(matches!(Scene::<DVec3>::from_boxes("empty", &[], 10), Err(Error::NoBoxes)));
    let scenes = Scene::<DVec3>::built_in(2).unwrap();
    let refusal = |options| run(&scenes, &options, |_| ()).unwrap_err();
    assert!(matches!(refusal(Options { rounds: Some(2), ..quick() }), Error::TooFewRounds(2)));
    assert!(matches!(refusal(Options { reinsertions: 0, ..quick() }), Error::Classic(_)));
}
