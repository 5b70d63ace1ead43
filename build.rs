//! Generates the C header, and tells the linker what a plugin needs.

use std::{env, error::Error, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=cbindgen.toml");
    println!("cargo::rerun-if-changed=src/ffi");
    cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file("cbindgen.toml")?)
        .with_src("src/ffi/mod.rs")
        .generate()?
        .write_to_file(Path::new(&env::var("OUT_DIR")?).join("haarboost.h"));

    // Our dependencies leave destructors on the host's threads, so the code must outlive `dlclose`.
    let os = env::var("CARGO_CFG_TARGET_OS")?;
    if matches!(os.as_str(), "linux" | "android" | "freebsd") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
    // Newer phones have 16 KB pages, and NDKs before r28 align to 4 KB.
    if os == "android" {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,max-page-size=16384,-soname,libhaarboost.so");
    }
    Ok(())
}
