//! The camera, steered by pointer and keys.

use std::f32::consts::FRAC_PI_2;
use std::ops::RangeInclusive;

use egui::{Key, PointerButton, Response};
use glam::{DAffine3, DVec3, UVec2, Vec3};
use railod_render::Camera;

pub(super) const DISTANCES: RangeInclusive<f32> = 2.0..=5000.0;

/// On a route it is measured from the track, so that it goes wherever the drive does.
pub(super) struct Orbit {
    pub(super) target: DVec3,
    pub(super) distance: f32,
    azimuth: f32,
    elevation: f32,
    pub(super) fov: f32,
}

impl Orbit {
    pub(super) fn new(camera: &Camera, distance: f32) -> Self {
        let (right, forward) = (camera.axes.x_axis, camera.axes.z_axis);
        Self {
            target: camera.position + (forward * distance).as_dvec3(),
            distance,
            azimuth: right.z.atan2(-right.x),
            elevation: (-forward.y).clamp(-1.0, 1.0).asin(),
            fov: camera.fov(),
        }
    }

    fn offset(&self) -> DVec3 {
        (Camera::orbit(self.azimuth, self.elevation) * self.distance).as_dvec3()
    }

    pub(super) fn camera(&self, size: UVec2) -> Camera {
        Camera::looking_at(self.target + self.offset(), self.target, self.fov, size)
    }

    /// Drag to orbit, right-drag to look round, scroll to come closer, pinch to zoom, and WASD with Q and E to fly.
    pub(super) fn steer(&mut self, view: &Response, dt: f32) {
        let eye = self.target + self.offset();
        let looking = view.dragged_by(PointerButton::Secondary);
        let turn = view.drag_delta() * if looking { self.fov / view.rect.height() } else { 0.006 };
        self.azimuth += turn.x;
        self.elevation = (self.elevation + turn.y).clamp(0.01 - FRAC_PI_2, FRAC_PI_2 - 0.01);
        if looking {
            self.target = eye - self.offset();
        }

        let typing = view.ctx.egui_wants_keyboard_input();
        let hovered = view.hovered();
        view.ctx.input(|input| {
            if hovered && input.smooth_scroll_delta().y != 0.0 {
                let distance = self.distance * (-0.003 * input.smooth_scroll_delta().y).exp();
                self.distance = distance.clamp(*DISTANCES.start(), *DISTANCES.end());
            }
            if hovered && input.zoom_delta() != 1.0 {
                self.fov =
                    (self.fov / input.zoom_delta()).clamp(1_f32.to_radians(), 120_f32.to_radians());
            }
            let held = |more, less| {
                f32::from(input.key_down(more) && !typing)
                    - f32::from(input.key_down(less) && !typing)
            };
            let level = self.camera(UVec2::ONE).axes
                * Vec3::new(held(Key::D, Key::A), 0.0, held(Key::W, Key::S));
            let speed = if input.modifiers.shift { 150.0 } else { 20.0 };
            self.target += ((level + Vec3::Y * held(Key::E, Key::Q)) * speed * dt).as_dvec3();
        });
    }
}

/// The same camera in other axes.
pub(super) fn transformed(camera: &Camera, transform: DAffine3) -> Camera {
    let position = transform.transform_point3(camera.position);
    Camera { position, axes: transform.matrix3.as_mat3() * camera.axes, ..*camera }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_starts_where_the_camera_stood() {
        let camera = Camera::looking_at(
            DVec3::new(9.0, 3.0, 13.0),
            DVec3::new(-1.0, 2.0, -16.0),
            0.7,
            UVec2::ONE,
        );
        let again = Orbit::new(&camera, 40.0).camera(UVec2::ONE);
        assert!(
            again.position.abs_diff_eq(camera.position, 1e-3)
                && again.axes.abs_diff_eq(camera.axes, 1e-5)
        );
    }
}
