//! Gives the shared library its own name, so that a program does not record the path that it was
//! linked from.

fn main() {
    let is = |key, value| std::env::var(key).is_ok_and(|it| it == value);
    println!("cargo::rerun-if-changed=build.rs");
    if is("CARGO_CFG_TARGET_VENDOR", "apple") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/liboutflank.dylib");
    } else if is("CARGO_CFG_TARGET_FAMILY", "unix") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,liboutflank.so");
        // The threads of a freed engine end a moment later, so their code must outlast `dlclose`.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    }
}
