/// Makes a 2D and a 3D test of each function that is generic over `Space`.
macro_rules! in_2d_and_3d {
    ($($test:ident),+ $(,)?) => {
        $(mod $test {
            #[test]
            fn in_2d() {
                super::$test::<planetree::glam::DVec2>();
            }

            #[test]
            fn in_3d() {
                super::$test::<planetree::glam::DVec3>();
            }
        })+
    };
}
