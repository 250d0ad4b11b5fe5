//! Compiles the portable implementation of each parameter set from the liboqs source inside the crate `oqs-sys`.
//! That crate's own build needs CMake and a C library, and neither WebAssembly nor a bare chip has them.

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
    "sha3/xkcp_low/KeccakP-1600times4/serial/KeccakP-1600-times4-on1.c",
];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=include");
    let source = liboqs_source();
    let common = source.join("common");
    let base = base_build(&common);
    let compile = |folder: String, flags: &[&str]| {
        if is_chip() && !folder.contains("/ml_") {
            return;
        }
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
    let keccak = common.join("sha3/xkcp_low/KeccakP-1600/plain-64bits");
    base.clone()
        .include(&keccak)
        .file(keccak_source(&keccak))
        .files(HASHES.iter().map(|file| common.join(file)))
        .compile("hashes");
}

fn is_chip() -> bool {
    env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "none")
}

fn output_folder(name: &str) -> PathBuf {
    let folder = PathBuf::from(env::var("OUT_DIR").expect("Cargo names an output folder")).join(name);
    fs::create_dir_all(&folder).expect("the output folder is writable");
    folder
}

/// A chip gets a loop in place of the 24 unrolled rounds, which would not fit an ESP32-C3's cache of 16 KiB and so would
/// run at the flash's pace.
fn keccak_source(folder: &Path) -> PathBuf {
    let original = folder.join("KeccakP-1600-opt64.c");
    if !is_chip() {
        return original;
    }
    let (text, copy) =
        (fs::read_to_string(original).expect("liboqs has this file"), output_folder("keccak").join("loop.c"));
    let looped = text.replace("\trounds24\n", "\t{ unsigned int i; roundsN(24) }\n");
    assert!(looped != text, "liboqs has changed its Keccak");
    fs::write(&copy, looped).expect("the output folder is writable");
    copy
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
    let (include, oqs) = (output_folder("include"), output_folder("include/oqs"));
    for header in HEADERS.iter().map(Path::new) {
        let name = header.file_name().expect("a header has a name");
        fs::copy(common.join(header), oqs.join(name)).expect("liboqs has this header");
    }

    let mut build = cc::Build::new();
    build.warnings(false).include("include").include(include).include(common.join("pqclean_shims"));
    if is_chip() || env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|architecture| architecture == "wasm32") {
        build.include("include/libc");
    }
    if is_chip() {
        build.compiler("clang").archiver("llvm-ar").pic(false);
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
