//! The built-in crafts are embedded from these folders, so a change in them must rebuild the library.

fn main() {
    println!("cargo::rerun-if-changed=scripts");
    println!("cargo::rerun-if-changed=firmware-samples");
    #[cfg(feature = "links")]
    compile_protocol();
}

/// Writes the hub's messages as Rust, with no need of `protoc`.
#[cfg(feature = "links")]
fn compile_protocol() {
    println!("cargo::rerun-if-changed=proto");
    let files =
        protox::compile(["flatsat/hub.proto"], ["proto"]).expect("the protocol is well formed");
    prost_build::compile_fds(files).expect("the build folder can be written");
}
