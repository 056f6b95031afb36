//! The built-in crafts are embedded from these folders, so a change in them must rebuild the library.

fn main() {
    println!("cargo::rerun-if-changed=scripts");
    println!("cargo::rerun-if-changed=firmware-samples");
}
