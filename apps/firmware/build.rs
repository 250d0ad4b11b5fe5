fn main() {
    println!("cargo::rerun-if-changed=link");
    println!("cargo::rustc-link-search=link");
    for (binary, script) in [("esp32", "linkall.x"), ("esp32", "esp32.ld"), ("qemu", "qemu.ld")] {
        println!("cargo::rustc-link-arg-bin={binary}=-T{script}");
    }
}
