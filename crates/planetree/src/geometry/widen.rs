use glam::{
    Affine2, Affine3, Affine3A, DAffine2, DAffine3, DMat3, DMat4, DQuat, Mat3, Mat3A, Mat4, Quat,
};

/// A quaternion, matrix or affine map that converts without loss to glam's `f64` type `T`.
///
/// It stands in for [`Into`], which glam provides only for vectors. Quaternion arrays are
/// `[x, y, z, w]`, and matrix arrays are in column-major order.
pub trait Widen<T> {
    /// The same value as a `T`.
    fn widen(self) -> T;
}

macro_rules! impl_widen {
    ($wide:ty: $($source:ty => $convert:expr),+ $(,)?) => {
        impl Widen<$wide> for $wide {
            #[inline]
            fn widen(self) -> $wide {
                self
            }
        }

        $(impl Widen<$wide> for $source {
            #[inline]
            fn widen(self) -> $wide {
                let convert: fn($source) -> $wide = $convert;
                convert(self)
            }
        })+
    };
}

impl_widen!(DQuat: Quat => Quat::as_dquat, [f64; 4] => DQuat::from_array);
impl_widen!(DAffine2:
    Affine2 => |map| map.as_daffine2(),
    [[f64; 2]; 3] => |columns| DAffine2::from_cols_array_2d(&columns),
);
impl_widen!(DAffine3:
    Affine3 => |map| map.as_daffine3(),
    Affine3A => |map| map.as_daffine3(),
    [[f64; 3]; 4] => |columns| DAffine3::from_cols_array_2d(&columns),
);
impl_widen!(DMat3:
    Mat3 => |matrix| matrix.as_dmat3(),
    Mat3A => |matrix| matrix.as_dmat3(),
    [f64; 9] => |entries| DMat3::from_cols_array(&entries),
    [[f64; 3]; 3] => |columns| DMat3::from_cols_array_2d(&columns),
);
impl_widen!(DMat4:
    Mat4 => |matrix| matrix.as_dmat4(),
    [f64; 16] => |entries| DMat4::from_cols_array(&entries),
    [[f64; 4]; 4] => |columns| DMat4::from_cols_array_2d(&columns),
);
