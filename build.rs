//! Names the condition under which the kernel for 128-bit vectors is the fastest there is.

fn main() {
    let features = std::env::var("CARGO_CFG_TARGET_FEATURE").unwrap_or_default();
    let is_little_endian = std::env::var("CARGO_CFG_TARGET_ENDIAN").is_ok_and(|it| it == "little");
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(simd128)");
    if is_little_endian && features.split(',').any(|it| matches!(it, "neon" | "simd128")) {
        println!("cargo::rustc-cfg=simd128");
    }
}
