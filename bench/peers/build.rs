//! Compiles the C interface to Bullet's btDbvt.

fn main() {
    let bullet = pkg_config::Config::new()
        .cargo_metadata(false)
        .probe("bullet")
        .expect("Bullet is needed: install libbullet-dev and pkg-config");
    let mut build = cc::Build::new();
    // The warnings would be about Bullet's headers.
    build.cpp(true).warnings(false).includes(&bullet.include_paths);
    build.file("src/bullet.cpp").compile("bullet_interface");
    for path in &bullet.link_paths {
        println!("cargo::rustc-link-search=native={}", path.display());
    }
    println!("cargo::rustc-link-lib=BulletCollision");
    println!("cargo::rustc-link-lib=LinearMath");
    println!("cargo::rerun-if-changed=src/bullet.cpp");
}
