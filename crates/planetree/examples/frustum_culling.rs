//! Which houses of a town a turning camera has to draw.

use planetree::glam::DQuat;
use planetree::glam::dcamera::rh::proj::directx;
use planetree::{Aabb3, DepthRange, Error, Frustum3, Pose3, Tree3};

fn main() -> Result<(), Error> {
    let house = |number: u32| {
        let [x, z] = [number % 300, number / 300].map(|it| 10.0 * f64::from(it));
        Ok((Aabb3::from_center([x, 4.0, z], [3.0, 4.0, 3.0])?, number))
    };
    let town: Tree3<u32> = (0..90_000).map(house).collect::<Result<_, Error>>()?;

    let projection = directx::perspective(60_f64.to_radians(), 16.0 / 9.0, 0.1, 500.0);
    let lens = Frustum3::from_view_projection(projection, DepthRange::ZeroToOne)?;
    for degrees in [0.0_f64, 90.0, 180.0, 270.0] {
        let camera = Pose3::new(DQuat::from_rotation_y(degrees.to_radians()), [205.0, 2.0, 95.0])?;
        let mut visible = 0;
        town.for_each_overlap(lens.transformed(camera), |_, _| visible += 1);
        println!("facing {degrees:>3}°: draw {visible} of {} houses", town.len());
    }
    Ok(())
}
