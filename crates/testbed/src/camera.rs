//! Orbits a point in 3D, or looks flat at the plane z = 0 in 2D.

use macroquad::prelude as mq;
use planetree::glam::{DQuat, DVec2, DVec3};

const FIELD_OF_VIEW: f64 = 0.7;

#[derive(Clone, Copy)]
pub struct Camera {
    pub target: DVec3,
    /// The height of the view at the target.
    pub span: f64,
    /// Yaw and pitch. A flat view has none.
    angles: Option<DVec2>,
}

impl Camera {
    pub fn flat(target: DVec2, span: f64) -> Self {
        Self { target: target.extend(0.0), span, angles: None }
    }

    pub fn orbit(target: DVec3, span: f64) -> Self {
        Self { target, span, angles: Some(DVec2::new(0.55, -0.42)) }
    }

    /// The wheel zooms, the right button pans, and the left one orbits.
    pub fn obey_mouse(&mut self) {
        let drag = widen(mq::mouse_delta_position());
        if mq::is_mouse_button_down(mq::MouseButton::Right) {
            self.target += self.rotation() * self.across_view(drag).extend(0.0);
        }
        if let Some(angles) = &mut self.angles
            && mq::is_mouse_button_down(mq::MouseButton::Left)
        {
            *angles += 2.0 * drag;
            angles.y = angles.y.clamp(-1.5, 1.5);
        }
        self.span *= 0.9_f64.powf(f64::from(mq::mouse_wheel().1.clamp(-1.0, 1.0)));
    }

    /// The point under the mouse, in a flat view.
    pub fn pointer(&self) -> DVec2 {
        self.target.truncate() + self.across_view(widen(mq::mouse_position_local()))
    }

    /// From the screen's coordinates, which run from -1 to 1 with y down.
    fn across_view(&self, on_screen: DVec2) -> DVec2 {
        let aspect = f64::from(mq::screen_width() / mq::screen_height());
        on_screen * DVec2::new(aspect, -1.0) * (0.5 * self.span)
    }

    pub fn yaw(&self) -> DQuat {
        DQuat::from_rotation_y(self.angles.unwrap_or_default().x)
    }

    pub fn rotation(&self) -> DQuat {
        self.yaw() * DQuat::from_rotation_x(self.angles.unwrap_or_default().y)
    }

    /// From the target to the eye, in spans.
    pub fn eye(&self) -> DVec3 {
        self.rotation() * DVec3::Z * (0.5 / (0.5 * FIELD_OF_VIEW).tan())
    }

    /// A point as the graphics see it: in spans from the target, so that `f32` does for any scene.
    pub fn local(&self, point: DVec3) -> mq::Vec3 {
        narrow((point - self.target) / self.span)
    }

    /// A [`local`](Self::local) point, brought so near along its line of sight that nothing hides it.
    pub fn in_front(&self, local: mq::Vec3) -> mq::Vec3 {
        match self.angles {
            Some(_) => local.lerp(narrow(self.eye()), 0.8),
            None => local + mq::Vec3::Z,
        }
    }

    pub fn apply(&self) {
        let (projection, fovy) = match self.angles {
            Some(_) => (mq::Projection::Perspective, FIELD_OF_VIEW as f32),
            None => (mq::Projection::Orthographics, 1.0),
        };
        let (position, target, up) = (narrow(self.eye()), mq::Vec3::ZERO, mq::Vec3::Y);
        let (z_near, z_far) = (0.1, 100.0);
        mq::set_camera(&mq::Camera3D {
            position,
            target,
            up,
            fovy,
            projection,
            z_near,
            z_far,
            ..Default::default()
        });
    }
}

fn narrow(vector: DVec3) -> mq::Vec3 {
    vector.to_array().map(|it| it as f32).into()
}

fn widen(vector: mq::Vec2) -> DVec2 {
    vector.to_array().map(f64::from).into()
}
