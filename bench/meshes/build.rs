//! Compiles the shims for Embree and FCL.

fn main() {
    for shim in ["embree", "fcl"] {
        let source = format!("src/{shim}.cpp");
        println!("cargo::rerun-if-changed={source}");
        let mut build = cc::Build::new();
        build.cpp(true).std("c++17").debug(false).warnings(false).include("/usr/include/eigen3");
        build.file(source).compile(&format!("{shim}_shim"));
    }
    println!("cargo::rustc-link-lib=embree3");
    println!("cargo::rustc-link-lib=fcl");
}
