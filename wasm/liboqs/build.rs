//! Compiles the portable implementation of each parameter set from the liboqs source inside the crate `oqs-sys`.
//! That crate's own build needs CMake and a C library, and WebAssembly has neither.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const HEADERS: &[&str] = &[
    "common.h",
    "rand/rand.h",
    "sha2/sha2.h",
    "sha2/sha2_ops.h",
    "sha3/sha3.h",
    "sha3/sha3_ops.h",
    "sha3/sha3x4.h",
    "sha3/sha3x4_ops.h",
];

const HASHES: &[&str] = &[
    "pqclean_shims/fips202.c",
    "pqclean_shims/fips202x4.c",
    "sha2/sha2.c",
    "sha2/sha2_c.c",
    "sha2/sha2_impl.c",
    "sha3/sha3.c",
    "sha3/sha3x4.c",
    "sha3/xkcp_sha3.c",
    "sha3/xkcp_sha3x4.c",
    "sha3/xkcp_low/KeccakP-1600/plain-64bits/KeccakP-1600-opt64.c",
    "sha3/xkcp_low/KeccakP-1600times4/serial/KeccakP-1600-times4-on1.c",
];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=include");
    let source = liboqs_source();
    let common = source.join("common");
    let base = base_build(&common);
    let compile = |folder: String, flags: &[&str]| {
        let mut build = base.clone();
        for flag in flags {
            build.flag(flag);
        }
        build.files(c_files(&source.join(&folder))).compile(&folder.replace('/', "_"));
    };

    for (size, rank) in [(512, 2), (768, 3), (1024, 4)] {
        let config = r#"-DMLK_CONFIG_FILE="../integration/liboqs/config_c.h""#;
        compile(format!("kem/ml_kem/mlkem-native_ml-kem-{size}_ref/mlkem"), &[&format!("-DMLKEM_K={rank}"), config]);
        compile(format!("kem/kyber/pqcrystals-kyber_kyber{size}_ref"), &[&format!("-DKYBER_K={rank}")]);
    }
    for (size, category) in [(44, 2), (65, 3), (87, 5)] {
        let mode = format!("-DDILITHIUM_MODE={category}");
        compile(format!("sig/ml_dsa/pqcrystals-dilithium-standard_ml-dsa-{size}_ref"), &[&mode]);
        compile(
            format!("sig/dilithium/pqcrystals-dilithium_dilithium{category}_ref"),
            &[&mode, "-DDILITHIUM_RANDOMIZED_SIGNING"],
        );
    }
    for size in [512, 1024] {
        compile(format!("sig/falcon/pqclean_falcon-{size}_clean"), &[]);
    }
    for variant in ["128s", "128f"] {
        compile(format!("sig/sphincs/pqclean_sphincs-sha2-{variant}-simple_clean"), &[]);
    }
    base.clone()
        .include(common.join("sha3/xkcp_low/KeccakP-1600/plain-64bits"))
        .files(HASHES.iter().map(|file| common.join(file)))
        .compile("hashes");
}

fn liboqs_source() -> PathBuf {
    let cargo = env::var("CARGO").expect("Cargo names itself");
    let output = Command::new(cargo).args(["metadata", "--format-version=1"]).output().expect("Cargo runs");
    assert!(output.status.success(), "cargo metadata failed: {}", String::from_utf8_lossy(&output.stderr));
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).expect("Cargo prints JSON");
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let manifest = packages.find(|package| package["name"] == "oqs-sys").and_then(|oqs| oqs["manifest_path"].as_str());
    Path::new(manifest.expect("oqs-sys is a dependency")).with_file_name("liboqs").join("src")
}

fn base_build(common: &Path) -> cc::Build {
    // The source includes these as <oqs/name.h>.
    let include = PathBuf::from(env::var("OUT_DIR").expect("Cargo names an output folder")).join("include");
    fs::create_dir_all(include.join("oqs")).expect("the output folder is writable");
    for header in HEADERS.iter().map(Path::new) {
        let name = header.file_name().expect("a header has a name");
        fs::copy(common.join(header), include.join("oqs").join(name)).expect("liboqs has this header");
    }

    let mut build = cc::Build::new();
    build.warnings(false).include("include").include(include).include(common.join("pqclean_shims"));
    if env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|architecture| architecture == "wasm32") {
        build.include("include/libc");
    }
    build
}

fn c_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "c"));
    files.sort();
    files
}
