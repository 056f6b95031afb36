//! Bytes in scripts: the items of a blob, files that are read as blobs, and CRCs.

use crate::folder::Folder;
use crate::support::{REFUSED, assert_passes, assert_passes_on_every_engine, run_script};

#[test]
fn a_blobs_items_are_integers_in_scripts_and_in_elements() {
    assert_passes_on_every_engine(
        r#"
        fn describe(bytes) {
            let text = "";
            for (byte, index) in bytes {
                let name = switch byte { 200 => "known", _ => "other" };
                text += `${index} ${name} ${byte + byte} ${(byte << 8) | 1} ${byte.to_int()};`;
            }
            text
        }
        define_element("reader", #{
            variables: #{ text: "" },
            inputs: #{ data: #{ type: "bytes", receive: |bytes| this.text = describe(bytes) } },
        });
        create("reader", "reader");
        inject("reader.data", blob(1, 200));
        assert_equal(describe(blob(1, 200)), "0 known 400 51201 200;");
        assert_is("reader.text", "0 known 400 51201 200;");
        "#,
        &[],
    );
}

#[test]
fn a_file_is_read_whole_from_beside_its_script() {
    let folder = Folder::with(&[
        ("board/script.rhai", r#"print(read_bytes("load.bin"));"#),
        ("load.bin", "wrong"),
    ]);
    // A byte-order mark and a line's end are bytes like any others.
    folder.write("board/load.bin", &[0xEF, 0xBB, 0xBF, 0x0D, 0x0A, 0x00]);
    let output = folder.run("run board/script.rhai");
    output.assert_prints(&["[efbbbf0d0a00]"]);
}

#[test]
fn a_file_that_has_been_read_is_not_overwritten() {
    let script = r#"read_bytes("load.bin"); save("load.bin");"#;
    let folder = Folder::with(&[("script.rhai", script), ("load.bin", "precious")]);
    let output = folder.run("run script.rhai");
    output.assert_ends(REFUSED, &["load.bin"]);
    assert_eq!(folder.read_text("load.bin"), "precious");
}

#[test]
fn a_file_that_has_been_read_is_among_those_of_a_flight() {
    let folder = Folder::with(&[
        (
            "craft.rhai",
            r#"import "galileo"; read_bytes("table.bin");"#,
        ),
        ("table.bin", "abc"),
        ("one.seqn", r#"R00:00:01 POWER "CAMERA" "OFF""#),
    ]);
    let output = folder.run("validate craft.rhai one.seqn --report report.html");
    assert_eq!(output.status, 0, "{output:#?}");
    let report = folder.read_text("report.html");
    // FIPS 180-2 gives this SHA-256 of "abc".
    assert!(report.contains("ba7816bf8f01cfea414140de5dae2223"));
}

#[test]
fn a_missing_or_huge_file_is_refused() {
    let folder = Folder::with(&[("script.rhai", r#"read_bytes("load.bin");"#)]);
    let output = folder.run("run script.rhai");
    output.assert_ends(REFUSED, &["script.rhai:1", "cannot read"]);
    let file = std::fs::File::create(folder.path().join("load.bin")).unwrap();
    file.set_len((32 << 20) + 1).unwrap();
    let output = folder.run("run script.rhai");
    output.assert_ends(REFUSED, &["limit of 32 MiB"]);
}

/// The expected values are the catalogue's check values, which are the CRCs of "123456789".
#[test]
fn crcs_give_the_catalogues_check_values() {
    assert_passes(
        r#"
        let text = "123456789";
        for data in [text, text.to_blob(), text.to_blob().to_array()] {
            assert_equal(crc("CRC-16/IBM-3740", data), 0x29B1);
        }
        assert_equal(crc("crc-16/ccitt-false", text), 0x29B1);
        assert_equal(crc("CRC-16/XMODEM", text), 0x31C3);
        assert_equal(crc("CRC-8/SMBUS", text), 0xF4);
        assert_equal(crc("crc32", text), 0xCBF43926);
        assert_equal(crc("CRC-32C", text), 0xE3069283);
        assert_equal(crc("CRC-64/XZ", text).to_hex(), "995dc9bbdf1939fa");
        assert_equal(crc(#{ width: 16, poly: 0x1021, init: 0xFFFF }, text), 0x29B1);
        let crc32 = #{ width: 32, poly: 0x04C11DB7, init: 0xFFFFFFFF, refin: true, xorout: 0xFFFFFFFF };
        assert_equal(crc(crc32, text), 0xCBF43926);
        assert_equal(crc("CRC-16/IBM-3740", []), 0xFFFF);
        "#,
    );
}

#[test]
fn an_element_computes_a_crc() {
    assert_passes_on_every_engine(
        r#"
        define_element("checker", #{
            variables: #{ sum: 0 },
            inputs: #{ data: #{ type: "bytes", receive: |bytes| this.sum = crc("CRC-32", bytes) } },
        });
        create("checker", "checker");
        inject("checker.data", "123456789");
        assert_is("checker.sum", 0xCBF43926);
        "#,
        &[],
    );
}

#[test]
fn a_crc_that_is_not_clear_is_refused() {
    for (arguments, message) in [
        (r#""CRC-16/XMODME", [1]"#, "CRC-16/XMODEM"),
        (r#""CRC-16/CCITT", [1]"#, "several CRCs"),
        (r#""CRC-32", [1, 256]"#, "item 1"),
        (r#""CRC-32", 5"#, "a blob, a list of bytes or text"),
        ("#{ width: 16, poly: 0x11021 }, [1]", "16 bits"),
        ("#{ width: 65, poly: 1 }, [1]", "from 1 to 64"),
        ("#{ width: 8 }, [1]", "`poly` must be given"),
    ] {
        run_script(&format!("crc({arguments});")).assert_ends(REFUSED, &[message]);
    }
}
