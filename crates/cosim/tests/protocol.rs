//! `src/protocol.rs` is generated from `proto/flatsat/hub.proto` and kept in the repository, so that
//! a build needs no protocol compiler. `UPDATE_EXPECT=1 cargo test -p flatsat-cosim` writes it anew.

use std::path::Path;

#[test]
fn the_generated_messages_match_the_protocol() {
    let crate_folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let proto_folder = crate_folder.join("../../proto");
    let descriptors = protox::compile(["flatsat/hub.proto"], [proto_folder]).unwrap();

    let output = tempfile::tempdir().unwrap();
    prost_build::Config::new()
        .out_dir(output.path())
        .compile_fds(descriptors)
        .unwrap();

    let generated = std::fs::read_to_string(output.path().join("flatsat.rs")).unwrap();
    expect_test::expect_file![crate_folder.join("src/protocol.rs")].assert_eq(&generated);
}
