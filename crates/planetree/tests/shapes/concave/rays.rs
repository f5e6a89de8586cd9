use fastrand::Rng;
use planetree::glam::DVec3;
use planetree::{HeightField, Mesh, Pose, Pose3, Ray, Ray3, Shape3};

use super::models::Soup;
use crate::reference::{Space, direction, rotation};
use crate::support::{SITES, TOLERANCE, assert_near, assert_vector};

in_2d_and_3d!(no_ray_leaks_through_an_edge_or_vertex);

#[test]
fn a_ray_on_the_diagonal_of_a_square_hits() {
    let corners = [[-5.0, -5.0, 0.0], [5.0, -5.0, 0.0], [5.0, 5.0, 0.0], [-5.0, 5.0, 0.0]];
    let square: Shape3 = Mesh::surface(corners, [[0, 1, 2], [0, 2, 3]]).unwrap().into();
    for site in SITES {
        let ray =
            Ray3::new(site.point([0.0, 0.0, 10.0]), [0.30458447, 0.30458447, -0.9024725]).unwrap();
        let hit = square.at(site.pose([0.0; 3])).cast_ray(ray, 100.0).unwrap();
        assert_vector(ray.at(hit.distance), site.point([3.375, 3.375, 0.0]));
        assert_vector(hit.normal, DVec3::Z);
        let facet = hit.facet.unwrap();
        assert_near(facet.barycentric[0], 0.1625, TOLERANCE);
        assert_near(facet.barycentric[2 - facet.index as usize], 0.8375, TOLERANCE);
    }
}

#[test]
fn vertical_rays_hit_a_height_field_at_every_quarter_cell() {
    for (site, [across, along]) in SITES.into_iter().flat_map(|it| [(it, [24, 24]), (it, [16, 17])])
    {
        let rng = &mut Rng::with_seed(3);
        let heights: Vec<f64> = (0..(across + 1) * (along + 1)).map(|_| rng.f64()).collect();
        let field = HeightField::new(heights.clone(), [across + 1, along + 1], [1.0, 0.5]);
        let field = Shape3::from(field.unwrap());
        for (i, j) in (0..=4 * across).flat_map(|i| (0..=4 * along).map(move |j| (i, j))) {
            let cell = [(i / 4).min(across - 1), (j / 4).min(along - 1)];
            let [u, v] = [i - 4 * cell[0], j - 4 * cell[1]].map(|it| it as f64 / 4.0);
            let at = |x: usize, z: usize| heights[cell[0] + x + (cell[1] + z) * (across + 1)];
            let expected = match u + v <= 1.0 {
                true => at(0, 0) * (1.0 - u - v) + at(1, 0) * u + at(0, 1) * v,
                false => at(1, 1) * (u + v - 1.0) + at(1, 0) * (1.0 - v) + at(0, 1) * (1.0 - u),
            };
            let ray =
                Ray3::new(site.point([i as f64 / 4.0, 3.0, j as f64 / 8.0]), DVec3::NEG_Y).unwrap();
            let hit = field.at(site.pose([0.0; 3])).cast_ray(ray, 10.0).unwrap();
            assert_near(3.0 - hit.distance, expected, 1e-12);
            assert!(hit.normal.y > 0.0 && hit.facet.is_some(), "{hit:?} at {i}, {j}");
        }
    }
}

fn no_ray_leaks_through_an_edge_or_vertex<V: Space>() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        // Closing the solid welds its seam. As a surface, it then takes rays from inside.
        let solid = Soup::lumpy::<V>(rng).mesh::<V>().to_solid().unwrap();
        let room =
            planetree::FacetMesh::<V>::surface(solid.vertices().to_vec(), solid.facets().to_vec());
        let (room, shape) =
            (planetree::Shape::from(room.unwrap()), planetree::Shape::from(solid.clone()));
        let pose = if seed % 2 == 0 {
            Pose::IDENTITY
        } else {
            V::pose(rotation::<V>(rng), direction::<V>(rng))
        };
        for facet in solid.facets() {
            let [a, b] = [0, 1].map(|nth| solid.vertices()[facet[nth] as usize]);
            for target in
                [a, (a + b) * 0.5, a + (b - a) * rng.f64()].map(|it| pose.transform_point(it))
            {
                let (center, way) = (pose.translation(), target - pose.translation());
                let out = room.at(pose).cast_ray(Ray::<V>::new(center, way).unwrap(), 9.0);
                assert_near(out.unwrap().distance, way.length(), 1e-9);
                let back =
                    shape.at(pose).cast_ray(Ray::<V>::new(center + way * 4.0, -way).unwrap(), 9.0);
                assert_near(back.unwrap().distance, 3.0 * way.length(), 1e-9);
            }
        }
    }
}

#[test]
fn containment_is_right_in_line_with_edges_and_vertices() {
    let cells = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 2, 1], [1, 2, 0], [1, 0, 1]];
    let shape = Soup::voxels(&cells, 2).solid();
    let steps = || (-1..14).map(|step| f64::from(step) / 4.0);
    for point in steps().flat_map(|x| steps().flat_map(move |y| steps().map(move |z| [x, y, z]))) {
        let holds = |cell: &[i32; 3]| {
            (0..3).all(|i| (0.0..=1.0).contains(&(point[i] - f64::from(cell[i]))))
        };
        let is_inside = cells.iter().any(holds);
        assert_eq!(shape.at(Pose3::IDENTITY).contains_point(point), is_inside, "{point:?}");
        for way in [DVec3::X, DVec3::NEG_Y, DVec3::ONE] {
            let hit = shape.at(Pose3::IDENTITY).cast_ray(Ray3::new(point, way).unwrap(), 0.1);
            assert_eq!(hit.is_some_and(|it| it.started_inside), is_inside, "{point:?} along {way}");
        }
    }
}
